//! Experiments that train a method's weights.

use crate::{refuses, rpca};
use rpca_learned::Weights;
use rpca_records::{Results, Row, Status};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const TINY: &str = "train.settings = { rows = 12, rank = 2 }\n\
                    train.recipe = { layers = 3, problems = 8, validation = 4, epochs = 2 }";

struct Bench(tempfile::TempDir);

impl Bench {
    /// Eight trials of `unfolded`, with the keys `method`, and eight of PCA, two at a time.
    fn new(method: &str) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        fs::create_dir(bench.path("files")).unwrap();
        bench.write(method);
        bench
    }

    fn write(&self, method: &str) {
        let text = format!(
            "trials = 4\njobs = 2\ndata = {{ kind = 'low-rank-sparse', rows = 12, rank = [1, 2] }}\n\
             [[method]]\nname = 'pca'\n[[method]]\nname = 'unfolded'\n{method}"
        );
        fs::write(self.path("files/test.toml"), text).unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = rpca(arguments.split_whitespace());
        command.current_dir(&self.0);
        command
    }

    /// How many trainings it ran.
    #[track_caller]
    fn trainings(&self, arguments: &str) -> usize {
        let output = self.command(arguments).output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments}: {log}");
        log.matches("Trained unfolded").count()
    }

    #[track_caller]
    fn run(&self, options: &str) -> usize {
        self.trainings(&format!("run files/test.toml {options}"))
    }

    fn rows(&self, out: &str) -> Vec<Row> {
        let mut rows = Results::read(&self.path(out)).unwrap().rows;
        rows.retain(|row| row.method == "unfolded");
        rows
    }

    fn errors(&self, out: &str) -> Vec<f64> {
        self.rows(out).iter().map(|row| row.number("l_error").unwrap()).collect()
    }

    /// The file that the folder's rows name.
    fn weights(&self, out: &str) -> PathBuf {
        self.path(out).join(self.rows(out)[0].params["weights"].as_str().unwrap())
    }
}

#[test]
fn weights_are_trained_once_and_kept_and_are_those_of_rpca_train() {
    let bench = Bench::new(TINY);
    assert_eq!(bench.run("--out out --method pca"), 0);
    assert_eq!(bench.run("--out out"), 1);
    let (path, errors) = (bench.weights("out"), bench.errors("out"));
    assert!(path.with_file_name("loss.svg").is_file());
    let seconds = Weights::open(path.to_str().unwrap()).unwrap().training.unwrap().seconds;
    assert!(bench.rows("out").iter().all(|row| row.number("training_seconds") == Some(seconds)));

    assert_eq!(bench.run("--out out --trials 5 --add pcp"), 0, "new trials use the weights that are there");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("relative", "absolute")).unwrap();
    assert_eq!(bench.run("--out out --trials 6"), 1, "edited weights are not the trained ones");

    let recipe = "--param layers=3 --param problems=8 --param validation=4 --param epochs=2";
    bench.trainings(&format!("train --method unfolded --set rows=12 --set rank=2 {recipe} --out files/net"));
    bench.write("params.weights = 'net/weights.toml'");
    assert_eq!((bench.run("--out given"), bench.errors("given")), (0, errors.clone()));
    bench.write("tune.weights = ['net/weights.toml']");
    assert_eq!((bench.run("--out tuned"), bench.errors("tuned")), (0, errors.clone()));

    bench.write(&TINY.replace("layers = 3", "layers = 4"));
    assert_eq!(bench.run("--out out"), 1);
    assert_ne!(bench.errors("out"), errors);
}

#[test]
fn shards_merge_and_publish_keep_the_weights_and_verify_trains_them_again() {
    let bench = Bench::new("params.weights = 'unfolded-general'\nfull.train.like = 'net.toml'");
    let recorded = include_str!("../../../methods/learned/tests/learned/version-1.toml");
    fs::write(bench.path("files/net.toml"), recorded.replace("problems = 800", "problems = 2")).unwrap();
    assert_eq!(bench.run("--out usual"), 0);
    for options in ["--out whole", "--out 1 --shard 1/2", "--out 2 --shard 2/2"] {
        assert_eq!(bench.run(&format!("--full {options}")), 1, "{options}");
    }
    // The manifest spells the training out.
    fs::remove_file(bench.path("files/net.toml")).unwrap();
    assert_eq!(bench.trainings("merge 1 2 --out merged"), 0);
    assert_eq!(bench.errors("merged"), bench.errors("whole"));
    assert_ne!(bench.errors("merged"), bench.errors("usual"));
    assert_eq!(bench.trainings("publish merged --out published"), 0);
    assert_eq!(fs::read(bench.weights("published")).unwrap(), fs::read(bench.weights("1")).unwrap());
    assert_eq!(bench.trainings("verify published --sample 16"), 1);
}

#[test]
fn a_training_that_fails_becomes_rows_and_the_sweep_goes_on() {
    let bench = Bench::new(&TINY.replace("layers = 3", "step = 1e200"));
    assert_eq!(bench.run("--out out"), 0);
    let says_why = |row: &Row| row.status == Status::Crashed && row.message.contains("blew up in epoch 1");
    assert_eq!(bench.rows("out").into_iter().filter(says_why).count(), 8);
    assert!(Results::read(&bench.path("out")).unwrap().manifest.complete);
}

#[test]
fn an_interrupted_training_leaves_no_weights_and_no_rows() {
    let bench = Bench::new(&TINY.replace("epochs = 2", "epochs = 100000").replace("= 8", "= 100000"));
    let mut run = bench.command("run files/test.toml --out out").stderr(Stdio::null()).spawn().unwrap();
    // PCA's first trial is followed by the training.
    while fs::read(bench.path("out/journal.jsonl")).unwrap_or_default().is_empty() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap().success());
    assert_eq!(run.wait().unwrap().code(), Some(1));
    assert!(bench.rows("out").is_empty() && !bench.path("out/training").exists());
}

#[test]
fn a_faulty_training_is_refused_with_its_line() {
    for (method, cause) in [
        ("train.recip.epochs = 1", "line 8: unknown parameter `recip`; did you mean `recipe`?"),
        ("train.recipe.epochs = 0", "line 8: `epochs` must be at least 1"),
        ("train.settings.rows = 100000", "the limit is"),
        ("train.like = 'absent'", "the shipped sets are"),
        ("train = {}\ntune.weights = ['unfolded-general']", "line 9: `train` makes the `weights`"),
        ("[[method]]\nname = 'pcp'\ntrain = {}", "line 10: `pcp` has no weights to train"),
    ] {
        let bench = Bench::new(method);
        let message = refuses(&mut bench.command("run files/test.toml --out out"));
        assert!(message.contains(cause) && !bench.path("out").exists(), "{method}: {message}");
    }
}
