//! `rpca decompose`, `rpca recommend` and experiments, on a user's own files.

use crate::{refuses, rpca, succeeds};
use rpca_data::{Generator, Instance, LowRankSparse};
use rpca_files::{Names, Options, write_csv, write_npy};
use rpca_linalg::Matrix;
use rpca_measures::relative_error;
use rpca_records::Results;
use std::fs::{self, File};
use std::process::Command;
use tempfile::TempDir;

/// A folder with `m.npy`, its true L in `l.npy`, and `m.csv`, whose samples are named rows.
struct Folder(TempDir, Instance);

impl Folder {
    fn new() -> Self {
        let settings =
            LowRankSparse { rows: 90, cols: Some(70), rank: 2, outlier_fraction: 0.03, ..Default::default() };
        let folder = Self(tempfile::tempdir().unwrap(), settings.instance(1).unwrap());
        let Instance { data, low_rank, .. } = &folder.1;
        write_npy(folder.create("m.npy"), data.array().into_dyn()).unwrap();
        write_npy(folder.create("l.npy"), low_rank.array().into_dyn()).unwrap();
        let list = |stem: &str, count: usize| (0..count).map(|k| format!("{stem}{k}")).collect();
        let names = Names { columns: list("f", 90), labels: vec![("name".into(), list("<b>", 70))] };
        write_csv(folder.create("m.csv"), data.array().t(), &names).unwrap();
        folder
    }

    fn create(&self, name: &str) -> File {
        File::create(self.0.path().join(name)).unwrap()
    }

    fn rpca(&self, line: &str) -> Command {
        let mut command = rpca(line.split(' '));
        command.current_dir(&self.0);
        command
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn summary(&self) -> serde_json::Value {
        serde_json::from_str(&self.text("out/summary.json")).unwrap()
    }

    fn matrix(&self, name: &str) -> Matrix {
        rpca_files::read(&self.0.path().join(name), &Options::default()).unwrap().values.dense().into_owned()
    }

    #[track_caller]
    fn assert_close(&self, name: &str, truth: &Matrix) {
        let error = relative_error(&self.matrix(name), truth).unwrap();
        assert!(error < 1e-3, "{name}: {error}");
    }
}

#[test]
fn an_array_is_split_with_an_estimated_rank() {
    let folder = Folder::new();
    let printed = succeeds(&mut folder.rpca("decompose m.npy --method altproj --out out"));
    assert!(
        printed.contains("70 samples (the columns)") && printed.contains("Estimated rank: 2"),
        "{printed}"
    );
    folder.assert_close("out/low_rank.npy", &folder.1.low_rank);
    folder.assert_close("out/sparse.npy", &folder.1.sparse);
    assert_eq!(folder.matrix("out/basis.npy").shape(), (90, 2));
    let summary = folder.summary();
    assert!(summary["status"] == "ok" && summary["rank"] == 2 && summary["params"]["beta"].is_number());
    assert!(summary["peak_bytes"].as_u64().unwrap() > 8 * 90 * 70);
}

#[test]
fn a_scaled_table_comes_back_in_its_own_form_and_its_basis_fits_new_samples() {
    let folder = Folder::new();
    succeeds(&mut folder.rpca("decompose m.csv --samples rows --scale --method pcp --format csv --out out"));
    let truth = Matrix::from_view(folder.1.low_rank.t());
    folder.assert_close("out/low_rank.csv", &truth);
    assert!(folder.text("out/sparse.csv").starts_with("name,f0,f1,"));
    let page = folder.text("out/index.html");
    assert!(page.contains("&lt;b&gt;") && !page.contains("<b>"));

    succeeds(&mut folder.rpca("decompose m.csv --samples rows --basis out --out new"));
    folder.assert_close("new/low_rank.npy", &truth);
    assert!(refuses(&mut folder.rpca("decompose m.csv --basis out --out new")).contains("90 features"));
    fs::write(folder.0.path().join("other.csv"), folder.text("m.csv").replacen("f0,f1,", "f1,f0,", 1))
        .unwrap();
    assert!(
        refuses(&mut folder.rpca("decompose other.csv --samples rows --basis out")).contains("same order")
    );
}

#[test]
fn a_sample_with_too_few_entries_to_fit_is_named() {
    let folder = Folder::new();
    write_npy(folder.create("basis.npy"), folder.1.source.bases()[0].array().into_dyn()).unwrap();
    let mut new = Matrix::from_view(folder.1.low_rank.col_range(0..3));
    new.col_mut(1)[1..].fill(f64::NAN);
    write_npy(folder.create("new.npy"), new.array().into_dyn()).unwrap();
    succeeds(&mut folder.rpca("decompose new.npy --basis basis.npy --out out"));
    let cautions = folder.summary()["cautions"].as_array().unwrap().clone();
    assert!(cautions.len() == 1 && cautions[0].to_string().contains("the first is column 2"), "{cautions:?}");
}

#[test]
fn a_run_that_stops_early_warns_and_one_that_diverges_fails() {
    let folder = Folder::new();
    let output =
        folder.rpca("decompose m.npy --method pcp --param max_iterations=2 --out out").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("max-iter"));
    assert_eq!(folder.summary()["status"], "max-iter");
    let message =
        refuses(&mut folder.rpca("decompose m.npy --method scaledgd --rank 2 --param step=1e6 --out bad"));
    assert!(message.contains("diverged") && !folder.0.path().join("bad/low_rank.npy").exists(), "{message}");
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::new();
    fs::rename(folder.0.path().join("m.npy"), folder.0.path().join("sparse.npy")).unwrap();
    assert!(refuses(&mut folder.rpca("decompose sparse.npy --method pcp --out .")).contains("is an input"));
    assert_eq!(folder.matrix("sparse.npy"), folder.1.data);
}

#[test]
fn an_experiment_on_a_file_runs_again_only_when_the_file_changes() {
    let folder = Folder::new();
    let experiment =
        "[data]\nkind = 'file'\npath = 'm.npy'\nlow_rank = 'l.npy'\n[[method]]\nname = 'altproj'\n";
    let (file, out) = (folder.0.path().join("e.toml"), folder.0.path().join("out"));
    fs::write(&file, experiment).unwrap();
    let run = || {
        succeeds(rpca(["run"]).arg(&file).arg("--out").arg(&out));
        Results::read(&out).unwrap().rows.remove(0)
    };
    let first = run();
    assert!(first.measures["l_error"] < 1e-3 && run() == first);
    assert!(
        !(folder.text("out/manifest.json") + &folder.text("out/trials.csv"))
            .contains(folder.0.path().to_str().unwrap())
    );
    write_npy(folder.create("m.npy"), folder.1.sparse.array().into_dyn()).unwrap();
    assert!(run().measures["l_error"] > 0.5);
}

#[test]
fn a_true_low_rank_part_that_was_saved_rounded_keeps_its_rank() {
    let folder = Folder::new();
    let step = folder.1.low_rank.as_slice().iter().fold(0.0, |most, x| x.abs().max(most)) / 300.0;
    let rounded = folder.1.low_rank.array().mapv(|x| (x / step).round() * step);
    write_npy(folder.create("l.npy"), rounded.view().into_dyn()).unwrap();
    let experiment =
        "[data]\nkind = 'file'\npath = 'm.npy'\nlow_rank = 'l.npy'\n[[method]]\nname = 'altproj'\n";
    fs::write(folder.0.path().join("e.toml"), experiment).unwrap();
    succeeds(&mut folder.rpca("run e.toml --out out"));
    let row = Results::read(&folder.0.path().join("out")).unwrap().rows.remove(0);
    assert!(row.hints["rank"] == 2 && row.measures["subspace_error"] < 0.01, "{row:?}");
}

#[test]
fn the_recommendation_is_robust_and_its_command_is_quoted() {
    let folder = Folder::new();
    fs::rename(folder.0.path().join("m.csv"), folder.0.path().join("my $data.csv")).unwrap();
    let printed = succeeds(folder.rpca("recommend --method pca altproj --samples rows").arg("my $data.csv"));
    let command = "rpca decompose 'my $data.csv' --method altproj --rank 2 --samples rows";
    assert_eq!(printed.lines().last(), Some(command), "{printed}");
}
