//! `--executor slurm`. The tests that need a Slurm run only under `.ci/with-slurm`, which sets RPCA_TEST_SLURM.

use crate::{refuses, rpca, succeeds};
use rpca_records::{Results, Row};
use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// It means something to a shell, and to Slurm's patterns for file names.
const OUT: &str = "it's $(touch injected) `touch injected` 100%j";

struct Bench(TempDir);

impl Bench {
    fn new(size: usize, trials: usize) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write(size, trials);
        bench
    }

    fn on_slurm(size: usize, trials: usize) -> Option<Self> {
        std::env::var_os("RPCA_TEST_SLURM").map(|_| Self::new(size, trials))
    }

    fn write(&self, size: usize, trials: usize) {
        let text = format!(
            "trials = {trials}\nthreads = 1\njobs = 1\n[[method]]\nname = 'pcp'\n[[method]]\nname = 'pca'\n\
             [data]\nkind = 'low-rank-sparse'\nrows = {size}\ncols = {size}\nrank = [2, 3]\n"
        );
        fs::write(self.path("test.toml"), text).unwrap();
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, out: &str, options: &str) -> Command {
        let mut command =
            rpca(["run", "test.toml", "--out", out].into_iter().chain(options.split_whitespace()));
        command.current_dir(&self.0);
        command
    }

    fn submit(&self, options: &str) -> Command {
        self.run(OUT, &format!("--executor slurm {options}"))
    }

    fn assert_equals_a_local_run(&self) {
        succeeds(&mut self.run("local", ""));
        let answers = |out: &str| {
            let Results { manifest, mut rows, .. } = Results::read(&self.path(out)).unwrap();
            let is_cost = |name: &str| ["seconds", "ms_per_frame", "peak_bytes"].contains(&name);
            rows.iter_mut().for_each(|row: &mut Row| row.measures.retain(|name, _| !is_cost(name)));
            assert!(manifest.complete && self.path(out).join("index.html").exists());
            (manifest.name, manifest.command, manifest.experiment, rows)
        };
        assert_eq!(answers(OUT), answers("local"));
    }
}

/// The command in the background.
struct Watcher(Child, Lines<BufReader<ChildStderr>>);

impl Watcher {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        Self(child, lines)
    }

    /// The last word of its next line that holds `text`.
    #[track_caller]
    fn says(&mut self, text: &str) -> String {
        let mut said = Vec::new();
        for line in self.1.by_ref().map(Result::unwrap) {
            if line.contains(text) {
                return line.rsplit(' ').next().unwrap().into();
            }
            said.push(line);
        }
        panic!("it never said `{text}`: {said:#?}");
    }

    /// All else that it says.
    fn finish(mut self) -> String {
        let said = self.1.by_ref().map(Result::unwrap).collect::<Vec<_>>().join("\n");
        assert!(self.0.wait().unwrap().success(), "{said}");
        said
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

fn slurm(line: &str) -> String {
    let mut words = line.split(' ');
    succeeds(Command::new(words.next().unwrap()).args(words))
}

#[test]
fn a_task_cancelled_part_way_is_resumed_alone() {
    let Some(bench) = Bench::on_slurm(150, 120) else { return };
    let mut watcher = Watcher::start(&mut bench.submit("--tasks 2"));
    let job = watcher.says("Submitted 2 of 2 tasks");
    let journal =
        || fs::read_to_string(bench.path(OUT).join("slurm/2-of-2/journal.jsonl")).unwrap_or_default();
    while journal().lines().count() < 3 {
        assert!(watcher.0.try_wait().unwrap().is_none(), "{}", watcher.finish());
        std::thread::sleep(Duration::from_millis(5));
    }
    slurm(&format!("scancel {job}_1"));
    let before = journal();

    watcher.says("Submitted 1 of 2 tasks");
    assert!(!watcher.finish().contains("Submitted"));
    assert!(journal().starts_with(&before) && journal().lines().count() == 240, "a trial ran twice");
    bench.assert_equals_a_local_run();
    assert!(!bench.path("injected").exists() && !bench.path(OUT).join("slurm/injected").exists());
}

#[test]
fn the_same_command_takes_over_and_an_edit_reaches_no_task() {
    let Some(bench) = Bench::on_slurm(30, 3) else { return };
    let options = "--tasks 9 --partition other --account ours --time 7 --memory 300M";
    slurm("scontrol update PartitionName=other State=DOWN");
    let mut first = Watcher::start(&mut bench.submit(options));
    // The test's Slurm has MaxArraySize=4.
    let job = first.says("Submitted 4 of 4 tasks");
    assert_eq!(slurm(&format!("squeue -h -j {job} -o %P,%a,%l,%m,%c")).trim(), "other,ours,7:00,300M,1");
    assert!(refuses(&mut bench.submit(options)).contains("another rpca is watching"));
    drop(first);

    bench.write(31, 3);
    let message = refuses(&mut bench.submit(options));
    assert!(message.contains("the experiment has changed") && message.contains(&format!("scancel {job}")));
    bench.write(30, 3);
    let mut second = Watcher::start(bench.submit(options).env("SQUEUE_PARTITION", "main"));
    second.says(&format!("job {job} is already running"));
    second.says("0 of 4 tasks done, 0 running, 4 waiting");
    fs::write(bench.path("test.toml"), "half an edit").unwrap();
    slurm("scontrol update PartitionName=other State=UP");
    assert!(!second.finish().contains("Submitted"));

    bench.write(30, 3);
    assert!(!Watcher::start(&mut bench.submit(options)).finish().contains("Submitted"));
    bench.assert_equals_a_local_run();
    bench.write(31, 2);
    assert!(Watcher::start(&mut bench.submit(options)).finish().contains("Submitted 4 of 4"));
    bench.assert_equals_a_local_run();
}

#[test]
fn a_plugin_edited_during_a_task_is_never_merged() {
    let has_python = std::env::var_os("RPCA_TEST_TOOLS").is_some();
    let Some(bench) = Bench::on_slurm(30, 1).filter(|_| has_python) else { return };
    let edits_itself =
        "def decompose(M, **others):\n    open(__file__, 'a').write('# edited\\n')\n    return M, 0 * M\n";
    fs::write(bench.path("mine.py"), edits_itself).unwrap();
    let message = refuses(&mut bench.submit("--tasks 1 --add mine.py:decompose"));
    assert!(message.contains("has changed since it was submitted"), "{message}");
    assert!(Results::read(&bench.path(OUT)).unwrap().rows.is_empty());
}

#[test]
fn tasks_train_from_a_file_beside_the_experiment_and_the_merge_keeps_the_weights() {
    let Some(bench) = Bench::on_slurm(30, 1) else { return };
    fs::create_dir(bench.path("files")).unwrap();
    let recorded = include_str!("../../../methods/learned/tests/learned/version-1.toml");
    fs::write(bench.path("files/net.toml"), recorded).unwrap();
    let experiment = "trials = 2\ndata = { kind = 'low-rank-sparse', rows = 12, rank = 2 }\n\
                      [[method]]\nname = 'unfolded'\nparams.weights = 'net.toml'\n\
                      [[method]]\nname = 'unfolded'\ntrain = { like = 'net.toml', recipe.epochs = 1 }";
    fs::write(bench.path("files/test.toml"), experiment).unwrap();
    succeeds(
        rpca("run files/test.toml --out out --executor slurm --tasks 2".split(' ')).current_dir(&bench.0),
    );
    let rows = Results::read(&bench.path("out")).unwrap().rows;
    assert!(rows.len() == 4 && rows.iter().all(|row| row.status.has_answer()));
    assert!(bench.path("out").join(rows[3].params["weights"].as_str().unwrap()).is_file());
}

#[test]
fn it_gives_up_with_the_words_of_the_task_or_of_slurm() {
    let Some(bench) = Bench::on_slurm(30, 1) else { return };
    assert!(refuses(&mut bench.submit("--tasks 1 --partition absent")).contains("invalid partition"));

    let shard = bench.path(OUT).join("slurm/1-of-1");
    fs::create_dir(&shard).unwrap();
    fs::write(shard.join("mine.csv"), "").unwrap();
    let message = refuses(&mut bench.submit(""));
    assert_eq!(message.matches("Submitted").count(), 2, "{message}");
    assert!(message.contains("mine.csv was not written by rpca"), "{message}");
}

#[test]
fn what_cannot_work_is_refused_before_anything_is_submitted() {
    let bench = Bench::new(30, 1);
    assert!(refuses(&mut bench.run("out", "--partition main")).contains("need --executor slurm"));
    assert!(refuses(&mut bench.submit("--shard 1/2")).contains("leave out --shard"));
    assert!(refuses(bench.submit("").env("PATH", bench.0.path())).contains("needs Slurm's commands"));
}
