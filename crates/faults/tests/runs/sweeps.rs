//! Which trials a file asks for, and what they measure.

use crate::{Bench, TINY};
use rpca_records::{ParamsSource, Row, Status};
use std::collections::{BTreeMap, BTreeSet};

#[test]
fn settings_parameters_and_hints_multiply_out_less_the_skipped_cells() {
    let bench = Bench::new(&format!(
        "trials = 2\nhints = {{ rank = [1, 2] }}\n{TINY}outlier_fraction = {{ from = 0.05, to = 0.15, steps = 3 }}\n\
         [[method]]\nname = 'pcp'\nparams = {{ growth = [1.2, 1.5] }}\n[[method]]\nname = 'pca'\n\
         [[skip]]\nmethod = 'pca'\noutlier_fraction = {{ min = 0.15 }}"
    ));
    assert_eq!(bench.run(&[]), 2 * (3 * 2 + 2 * 2));
    let (rows, answers) = (bench.rows(), bench.answers());
    assert_eq!(
        rows.iter().map(|row| row.seed).collect::<BTreeSet<_>>().len(),
        3 * 2,
        "methods share problems"
    );
    assert!(rows.iter().all(|row| row.hints.is_empty() == (row.method == "pcp")));
    assert!(
        rows.iter()
            .filter(|row| row.method == "pca")
            .all(|row| row.number("estimated_rank") == row.number("hints.rank"))
    );

    std::fs::remove_dir_all(bench.path("out")).unwrap();
    bench.run(&["--jobs", "3"]);
    assert_eq!(bench.answers(), answers);
}

#[test]
fn an_answer_of_zero_gets_the_scores_that_it_should() {
    let bench = Bench::new(&format!(
        "{TINY}placement = 'exact'\noutlier_fraction = 0.25\n[scoring]\nsupport_threshold = 1e-12\n[[method]]\nname = 'faulty'"
    ));
    bench.run(&[]);
    let row = &bench.rows()[0];
    let expected = [
        ("l_error", 1.0),
        ("subspace_error", 1.0),
        ("estimated_rank", 0.0),
        ("precision", 0.25),
        ("recall", 1.0),
        ("support_error", 3.0),
        ("f1", 0.4),
    ];
    for (measure, value) in expected {
        assert!((row.number(measure).unwrap() - value).abs() < 1e-12, "{measure}");
    }
}

#[test]
fn a_trackers_memory_does_not_grow_with_the_stream() {
    let data = "[data]\nkind = 'changing-subspace'\nrows = 200\nrank = 5\nchanges = 0\noutlier_fraction = 0.1\ncols = [2000, 8000]\n";
    let bench = Bench::new(&format!("{data}[[method]]\nname = 'norst'"));
    bench.run(&[]);
    let [short, long] = [0, 1].map(|index| bench.rows()[index].number("peak_bytes").unwrap());
    assert!(long < 1.05 * short && long < 200.0 * 2000.0 * 8.0, "{short} and {long}");
}

#[test]
fn tuning_picks_the_best_setting_on_problems_that_are_never_scored() {
    let bench = Bench::new(&format!(
        "trials = 3\n[tuning]\nbudget = 4\n{TINY}outlier_fraction = 0.03\n[[method]]\nname = 'pcp'\ntune = {{ lambda = [0.001, 0.2, 50] }}\n\
         [[method]]\nname = 'altproj'\ntune = {{ beta = {{ from = 0.01, to = 1, steps = 50, log = true }} }}"
    ));
    assert_eq!(bench.run(&[]), 2 * 3 + 2 * (3 + 4));
    let tuning = std::fs::read_to_string(bench.path("out/tuning.csv")).unwrap();
    for row in bench.rows() {
        assert!(row.params_source == ParamsSource::Tuned && !tuning.contains(&row.seed.to_string()));
        assert!(row.method != "pcp" || row.number("used.lambda") == Some(0.2));
    }
}

/// For each rank, the largest step of outlier fraction at which most trials succeed.
fn boundary(rows: &[Row]) -> BTreeMap<i64, i64> {
    let mut votes = BTreeMap::<_, i64>::new();
    for row in rows {
        let cell = (
            row.number("rank").unwrap() as i64,
            (row.number("outlier_fraction").unwrap() / 0.025).round() as i64,
        );
        *votes.entry(cell).or_default() +=
            if row.status == Status::Ok && row.number("l_error").unwrap() <= 1e-3 { 1 } else { -1 };
    }
    votes.into_iter().filter(|&(_, lead)| lead >= 0).map(|(cell, _)| cell).collect()
}

#[test]
fn refinement_finds_the_same_boundary_with_a_fifth_of_the_trials() {
    let sweep = "[data]\nkind = 'low-rank-sparse'\nrows = 40\nrank = [1, 2, 4]\noutlier_fraction = { from = 0, to = 0.4, steps = 17 }\n[[method]]\nname = 'pcp'";
    let [whole, refined] =
        ["", "[refine]\n"].map(|refine| Bench::new(&format!("trials = 7\nthreads = 1\n{refine}{sweep}")));
    let (all, few) = (whole.run(&[]), refined.run(&[]));
    assert!(5 * few <= all, "{few} of {all}");
    let (expected, found) = (boundary(&whole.rows()), boundary(&refined.rows()));
    assert!(
        expected.len() == 3 && expected.iter().all(|(rank, step)| (found[rank] - step).abs() <= 1),
        "{expected:?} and {found:?}"
    );
    assert_eq!((refined.rows().len(), refined.run(&[])), (few, 0));
}

#[test]
fn refinement_by_a_measure_of_which_more_is_better_settles_where_it_falls() {
    let bench = Bench::new(
        "refine = { measure = 'f1', at_most = 0.99 }\nmethod = [{ name = 'pcp' }]\n[data]\nkind = 'low-rank-sparse'\n\
         rows = 40\nrank = 1\noutlier_fraction = { from = 0.05, to = 0.85, steps = 17 }",
    );
    bench.run(&[]);
    let succeeded: Vec<bool> = bench.rows().iter().map(|row| row.number("f1") >= Some(0.99)).collect();
    assert!(succeeded.first() == Some(&true) && succeeded.last() == Some(&false), "{succeeded:?}");
}
