use crate::fixture::{Report, fail, plain, results, trials};
use rpca_records::{Results, Row, Size, Status};
use rpca_report::Verdict::{self, NotReproduced, NotRun, Reproduced};
use rpca_report::{Attachments, Judgement, Options, draw_report};
use serde_json::json;

fn judge_claims(results: &Results) -> Vec<Judgement> {
    let attachments = Attachments::in_folder(tempfile::tempdir().unwrap().path());
    draw_report(results, &attachments, &Options::default()).unwrap().judgements
}

fn claimed(keys: &str, rows: &[Vec<Row>]) -> Results {
    results(&format!("[[claim]]\nsource = 'A paper'\n{keys}"), rows.to_vec())
}

#[track_caller]
fn assert_verdicts(rows: &[Vec<Row>], cases: &[(&str, &[Verdict])]) {
    for (keys, expected) in cases {
        let judgements = judge_claims(&claimed(keys, rows));
        assert_eq!(
            judgements.iter().map(|judgement| judgement.verdict).collect::<Vec<_>>(),
            *expected,
            "{keys}\n{judgements:#?}"
        );
    }
}

#[test]
fn values_bounds_orders_and_ratios() {
    assert_verdicts(
        &[plain("A", &[0.29]), plain("B", &[0.6]), plain("C", &[0.5])],
        &[
            ("values = { A = 0.34, B = 0.54, D = 1 }\nwithin = 0.05", &[Reproduced, NotReproduced, NotRun]),
            ("values = { A = 0.1, B = 0.1, C = 2 }\nfactor = 3", &[Reproduced, NotReproduced, NotReproduced]),
            ("values = { B = 0.1, C = 2 }\nfactor = 3\nor_better = true", &[NotReproduced, Reproduced]),
            ("at_most = 0.6", &[Reproduced]),
            ("at_most = 0.55", &[NotReproduced]),
            ("at_least = 0.3", &[NotReproduced]),
            ("at_least = 0.3\nmeasure = 'f1'", &[NotRun]),
            ("order = ['A', ['B', 'C']]", &[Reproduced]),
            ("order = ['A', 'B', 'C']", &[NotReproduced]),
            ("order = ['A', 'D']", &[NotRun]),
            ("where.label = 'B'\nrelative_to.label = 'A'\nat_least = 2", &[Reproduced]),
            ("where.label = ['B', 'C']\nrelative_to.label = 'A'\nat_least = 2", &[NotReproduced]),
        ],
    );
}

#[test]
fn a_claim_must_hold_in_every_cell_and_compares_like_with_like() {
    let cell = |label, n: u32, error| trials(label, json!({ "n": n }), &[error]);
    let rows = [
        cell("A", 1, 1.0),
        cell("B", 1, 2.0),
        cell("A", 2, 10.0),
        cell("B", 2, 40.0),
        cell("A", 3, 2.0),
        cell("B", 3, 3.0),
    ];
    assert_verdicts(
        &rows,
        &[
            ("order = ['A', 'B']", &[Reproduced]),
            ("where.label = 'A'\nat_most = 5", &[NotReproduced]),
            ("where.label = 'A'\nat_most = 5\naverage_over = ['n']", &[Reproduced]),
            ("where.n = 2\nrelative_to.n = 1\nat_least = 10\nat_most = 20", &[Reproduced]),
            ("where.n = [2, 3]\nrelative_to.n = 1\nat_least = 1.5", &[Reproduced]),
            (
                "by = ['label', 'n']\nvalues.B = { 2 = 40, '3.0' = 4 }\nwithin = 0",
                &[Reproduced, NotReproduced],
            ),
        ],
    );
    let worst = &judge_claims(&claimed("where.label = 'A'\nat_most = 1.5", &rows))[0];
    assert_eq!(
        (worst.value, worst.remark.as_str()),
        (Some(10.0), "holds in 1 of 3 cells; the worst is n = 2")
    );
}

#[test]
fn a_failed_trial_never_lets_a_claim_pass() {
    let mut rows =
        [plain("A", &[0.1; 3]), plain("B", &[1.0; 3]), plain("C", &[0.1, 0.1, f64::NAN]), plain("D", &[0.1])];
    fail(&mut rows[1][0], Status::Timeout);
    fail(&mut rows[3][0], Status::Skipped);
    assert_verdicts(
        &rows,
        &[
            (
                "values = { A = 0.1, B = 1, C = 0.1, D = 0.1 }\nfactor = 2",
                &[Reproduced, NotReproduced, NotReproduced, NotRun],
            ),
            ("order = ['A', 'B']", &[NotReproduced]),
            ("where.label = 'A'\nrelative_to.label = 'B'\nat_most = 1", &[NotReproduced]),
        ],
    );
}

#[test]
fn a_boundary_is_the_last_success_before_the_first_failure() {
    let line = |label, errors: [[f64; 2]; 4]| -> Vec<Row> {
        [0.1, 0.2, 0.3, 0.4]
            .iter()
            .zip(errors)
            .flat_map(|(rho, errors)| trials(label, json!({ "rho": rho }), &errors))
            .collect()
    };
    let (good, half, bad) = ([0.0, 1e-3], [0.0, 1.0], [2e-3, 1.0]);
    let mut rows = [
        line("A", [good, half, bad, good]),
        line("B", [good; 4]),
        line("C", [bad; 4]),
        line("D", [good, good, bad, bad]),
    ];
    fail(&mut rows[3][4], Status::Timeout);
    assert_verdicts(
        &rows,
        &[
            (
                "largest = 'rho'\nvalues = { A = 0.2, B = 0.4, C = 0.1, D = 0.2 }\nwithin = 0.01",
                &[Reproduced, NotRun, NotReproduced, NotRun],
            ),
            (
                "largest = 'rho'\nvalues = { A = 0.3, B = 0.3, D = 0.2 }\nwithin = 0.01\nor_better = true",
                &[NotReproduced, Reproduced, Reproduced],
            ),
            ("largest = 'rho'\norder = ['B', 'A', 'C']", &[Reproduced]),
            ("largest = 'rho'\norder = ['B', 'D']", &[NotRun]),
        ],
    );
}

#[test]
fn boundaries_are_averaged_with_zero_for_a_line_that_never_succeeds() {
    let cells = [(1, 0.1, 0.0), (1, 0.2, 0.0), (1, 0.3, 1.0), (2, 0.1, 1.0)];
    let rows = cells.map(|(rank, rho, error)| trials("A", json!({ "rank": rank, "rho": rho }), &[error]));
    let claim =
        |value: f64| format!("largest = 'rho'\naverage_over = ['rank']\nwithin = 1e-9\nvalue = {value}");
    assert_verdicts(&rows, &[(&claim(0.1), &[Reproduced]), (&claim(0.2), &[NotReproduced])]);
}

#[test]
fn a_claim_is_not_run_at_another_size_on_too_little_data_or_unfinished() {
    let rows = ["a", "b"].map(|video| trials("A", json!({ "video": video }), &[0.1]));
    assert_verdicts(
        &rows,
        &[
            ("at_most = 1\naverage_over = ['video']\nneeds.video = 2", &[Reproduced]),
            ("at_most = 1\naverage_over = ['video']\nneeds.video = 31", &[NotRun]),
            ("at_most = 1\nsizes = ['full']", &[NotRun]),
        ],
    );
    let (mut quick, mut unfinished) = (claimed("at_most = 1", &rows), claimed("at_most = 1", &rows));
    quick.manifest.size = Size::Quick;
    unfinished.manifest.complete = false;
    assert_eq!([quick, unfinished].map(|results| judge_claims(&results)[0].verdict), [NotRun; 2]);
}

#[test]
fn times_on_unlike_threads_decide_nothing() {
    let mut rows = [plain("A", &[1.0]), plain("B", &[1.0; 3]), plain("C", &[1.0; 3])];
    rows[2].iter_mut().for_each(|row| row.threads = 8);
    assert_verdicts(
        &rows,
        &[
            ("measure = 'seconds'\norder = ['A', 'B']", &[Reproduced]),
            ("measure = 'seconds'\norder = ['A', 'C']", &[NotRun]),
        ],
    );
}

#[test]
fn memory_counted_in_unlike_ways_decides_nothing() {
    let mut rows = [plain("A", &[1.0]), plain("B", &[1.0]), plain("C", &[1.0])];
    for (rows, (bytes, memory)) in
        rows.iter_mut().zip([(1.0, "allocated"), (2.0, "allocated"), (2.0, "resident")])
    {
        rows[0].measures.insert("peak_bytes".into(), bytes);
        rows[0].memory = memory.into();
    }
    let order = |worse: &str| format!("measure = 'peak_bytes'\norder = ['A', '{worse}']");
    assert_verdicts(&rows, &[(&order("B"), &[Reproduced]), (&order("C"), &[NotRun])]);
}

/// One trial for each of 0.1, 0.2, 0.3 and 0.4, of which the first `successes` succeed.
fn line(label: &str, rank: u32, successes: usize) -> Vec<Row> {
    let cell =
        |(step, rho)| trials(label, json!({ "rank": rank, "rho": rho }), &[f64::from(step >= successes)]);
    [0.1, 0.2, 0.3, 0.4].into_iter().enumerate().flat_map(cell).collect()
}

#[test]
fn boundaries_decide_only_what_the_sweep_covers() {
    let rows = [line("A", 1, 3), line("B", 1, 2), line("C", 1, 0), line("D", 1, 4)];
    let ratio = |top: &str| {
        format!("largest = 'rho'\nwhere.label = '{top}'\nrelative_to.label = 'B'\nat_least = 1.5")
    };
    assert_verdicts(
        &rows,
        &[
            // In floating point, 0.3/0.2 is under 1.5.
            (&ratio("A"), &[Reproduced]),
            ("largest = 'rho'\nvalues.C = 0.05\nwithin = 0.01", &[NotRun]),
            ("largest = 'rho'\nwhere.label = 'C'\nat_most = 0.05", &[NotRun]),
            ("largest = 'rho'\nwhere.label = 'C'\nat_most = 0.1", &[Reproduced]),
            ("largest = 'rho'\nmeasure = 'f1'\nsuccess = 0.9\nwhere.label = 'A'\nat_most = 0.2", &[NotRun]),
        ],
    );
    assert_eq!(judge_claims(&claimed(&ratio("D"), &rows))[0].ours, "≥ 2.00");
}

#[test]
fn areas_over_different_lines_decide_nothing() {
    let rows = [line("A", 1, 3), line("B", 1, 3), line("B", 2, 1), line("C", 1, 3), line("C", 2, 2)];
    let order = |better: &str| format!("largest = 'rho'\naverage_over = ['rank']\norder = ['{better}', 'B']");
    assert_verdicts(&rows, &[(&order("A"), &[NotRun]), (&order("C"), &[Reproduced])]);
}

#[test]
fn the_cell_shown_is_the_worst_and_has_the_digits_that_decide() {
    let cell = |label, n: u32, error| trials(label, json!({ "n": n }), &[error]);
    let rows = [cell("A", 1, 0.01), cell("B", 1, 1.002), cell("A", 2, 10.0), cell("B", 2, 20.0)];
    let judged = |keys| judge_claims(&claimed(keys, &rows)).remove(0);
    assert!(judged("order = ['A', 'B']").remark.ends_with("the worst is n = 2"));
    assert_eq!(judged("values.A = 1\nfactor = 2").value, Some(0.01));
    assert_eq!(judged("where = { label = 'B', n = 1 }\nat_most = 1.001").ours, "1.002");
}

#[test]
fn our_own_claims_are_tallied_apart() {
    let both = "at_most = 1\n[[claim]]\nsource = 'Us'\nours = true\nat_most = 0.1";
    let tally =
        "1 reproduced, 0 not reproduced, 0 not run. Our own, not published: 0 reproduced, 1 not reproduced";
    assert!(Report::of(&claimed(both, &[plain("A", &[0.5])])).text("claims.md").contains(tally));
}
