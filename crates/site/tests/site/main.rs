//! The front page's ranks and tally. The `cli` tests cover the command and its files.

use rpca_records::views::Claim;
use rpca_records::{DataNote, FORMAT_VERSION, Manifest, MethodFacts, Results, Row};

/// One trial each of `a` and `b`, and a claim that the error of each of `a` and `c` is at most 1.
fn results(errors: [f64; 2]) -> Results {
    let mut manifest = Manifest { format_version: FORMAT_VERSION, complete: true, ..Manifest::default() };
    manifest.data = vec![DataNote { name: String::new(), synthetic: true, description: String::new() }];
    manifest.methods =
        ["a", "b"].map(|name| MethodFacts { name: name.into(), ..MethodFacts::default() }).into();
    manifest.experiment.title = "Twins".into();
    let claim = |label: &str| -> Claim {
        let claim = serde_json::json!({ "source": "A paper", "where": { "label": label }, "at_most": 1 });
        serde_json::from_value(claim).unwrap()
    };
    manifest.experiment.claims = ["a", "c"].map(claim).into();
    let row = |(name, error): (&str, f64)| Row {
        method: name.into(),
        label: name.into(),
        measures: [("l_error".into(), error)].into(),
        ..Row::default()
    };
    Results { manifest, rows: ["a", "b"].into_iter().zip(errors).map(row).collect(), traces: Vec::new() }
}

fn front_page(runs: &[(&str, Results)]) -> String {
    let (folder, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (name, results) in runs {
        std::fs::create_dir(folder.path().join(name)).unwrap();
        results.write(&folder.path().join(name)).unwrap();
    }
    rpca_site::build(folder.path(), Vec::new(), out.path()).unwrap();
    std::fs::read_to_string(out.path().join("index.html")).unwrap()
}

#[test]
fn results_tie_if_they_agree_in_the_digits_shown() {
    assert!(front_page(&[("one", results([0.12301, 0.12302]))]).contains("All 2 tie"));
    assert!(front_page(&[("one", results([0.123, 0.124]))]).contains("first of 2"));
}

#[test]
fn two_runs_of_one_experiment_are_told_apart_and_leave_a_claim_open_once() {
    let mut unfinished = results([0.1, 0.2]);
    unfinished.manifest.complete = false;
    let page = front_page(&[("one", unfinished), ("two", results([0.1, 0.2]))]);
    for text in ["1</strong> reproduced", "1</strong> not run", "Twins (one)", "Twins (two)"] {
        assert!(page.contains(text), "{text}");
    }
}
