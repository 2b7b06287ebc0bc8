use crate::fixture::{Report, fail, plain, results, trials};
use rpca_records::{DataNote, MethodFacts, ParamsSource, Row, Status};
use serde_json::json;

fn table(keys: &str, rows: impl IntoIterator<Item = Vec<Row>>) -> Report {
    Report::of(&results(&format!("[[table]]\n{keys}"), rows))
}

fn each(mut rows: Vec<Row>, change: impl FnMut(&mut Row)) -> Vec<Row> {
    rows.iter_mut().for_each(change);
    rows
}

/// The expected values are NumPy's and SciPy's.
#[test]
fn centres_and_spreads_match_known_values() {
    let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0, 11.0, 30.0];
    for (keys, expected) in [
        ("", [5.0, 2.0, 30.0]),
        ("spread = 'quartiles'", [5.0, 4.0, 8.5]),
        ("spread = 'ci'", [5.0, 4.0, 11.0]),
        ("statistic = 'mean'\nspread = 'sd'", [8.1, -0.04384567, 16.24384567]),
        ("statistic = 'mean'\nspread = 'ci'", [8.1, 2.27424376, 13.92575624]),
    ] {
        let report = table(keys, [plain("A", &values)]);
        for (column, expected) in ["l_error", "l_error low", "l_error high"].into_iter().zip(expected) {
            report.assert_numbers(column, &[expected]);
        }
    }
}

/// Against A, the log ratios give t = 4.0 and 4.6, either side of the critical 4.303.
#[test]
fn bold_goes_to_the_best_and_those_that_a_paired_test_cannot_tell_from_it() {
    let best = [1e-6, 1e-3, 1.0];
    let worse = |t: f64| {
        [-1.0, 0.0, 1.0]
            .iter()
            .zip(best)
            .map(|(noise, x)| x * (0.1 * (t / 3f64.sqrt() + noise)).exp())
            .collect::<Vec<_>>()
    };
    let mut reversed = plain("C", &worse(4.6));
    reversed.reverse();
    let columns =
        table("ranks = true", [plain("A", &best), plain("B", &worse(4.0)), reversed]).csv("table-1.csv");
    assert_eq!(columns["l_error best"], ["true", "true", ""]);
    assert_eq!(columns["l_error rank"], ["1", "2", "3"]);
}

#[test]
fn a_gap_of_decades_is_not_bold_however_noisy() {
    let columns = table("", [plain("A", &[1e-9; 3]), plain("B", &[1e-8, 1e-7, 1.0])]).csv("table-1.csv");
    assert_eq!(columns["l_error best"], ["true", ""]);
}

#[test]
fn failures_are_counted_by_kind_and_never_win() {
    let mut lucky = plain("A", &[1e-9, 1e-9, 1e-9, f64::NAN, 3e-9]);
    fail(&mut lucky[0], Status::Timeout);
    lucky[1].status = Status::Diverged;
    lucky[4].status = Status::MaxIter;
    let report = table("", [lucky, plain("B", &[0.1; 5]), plain("C", &[0.2; 5])]);
    let columns = report.csv("table-1.csv");
    assert_eq!(columns["l_error"][0], "2e-9");
    assert_eq!(columns["l_error note"][0], "max-iter, 1/5 NaN, 1/5 diverged, 1/5 timeout");
    assert_eq!(columns["l_error best"], ["", "true", ""]);
    assert!(report.terminal.contains("1/5 timeout") && report.text("table-1.tex").contains("1/5 timeout"));
}

#[test]
fn swept_settings_parameters_and_hints_are_never_pooled_unasked() {
    let sweeps: [fn(&mut Row) -> &mut rpca_records::Settings; 3] =
        [|row| std::sync::Arc::make_mut(&mut row.settings), |row| &mut row.params, |row| &mut row.hints];
    for (sweep, column) in sweeps.into_iter().zip(["x", "params.x", "hints.x"]) {
        let rows = || {
            [1.0, 3.0].map(|x| each(plain("A", &[x, x]), |row| drop(sweep(row).insert("x".into(), json!(x)))))
        };
        table("", rows()).assert_numbers(column, &[1.0, 3.0]);
        table(&format!("average_over = ['{column}']"), rows()).assert_numbers("l_error", &[2.0]);
    }
}

#[test]
fn a_hint_that_follows_the_problem_is_not_a_sweep() {
    let told = |rank: u32| {
        let hints = |row: &Row| json!({ "rank": rank, "noise": row.trial }).as_object().unwrap().clone();
        each(trials("A", json!({ "rank": rank }), &[1.0, 2.0, 3.0]), |row| row.hints = hints(row))
    };
    let columns = table("columns = 'rank'", [told(2), told(4)]).csv("table-1.csv");
    assert_eq!(columns["hints"], ["noise, rank"]);
    assert_eq!(columns["4 l_error"], ["2"]);
}

#[test]
fn times_are_ranked_only_among_rows_alike_in_threads() {
    let timed = |label, seconds: f64, threads| {
        each(plain(label, &[1.0]), |row| {
            (row.threads, row.measures) = (threads, [("seconds".into(), seconds)].into())
        })
    };
    let columns = table("ranks = true", [timed("A", 3.0, 1), timed("B", 1.0, 8), timed("C", 2.0, 1)])
        .csv("table-1.csv");
    assert_eq!(columns["seconds rank"], ["2", "", "1"]);
}

fn video(label: &str, category: &str, name: &str, errors: &[f64]) -> Vec<Row> {
    trials(label, json!({ "category": category, "video": name, "frames": name.len() }), errors)
}

const NESTED: &str = "columns = 'category'\nmeasures = ['l_error']\naverage_over = ['video']\noverall = ['l_error']\nstatistic = 'mean'";

#[test]
fn means_nest_and_say_what_they_cover() {
    let rows = [
        video("A", "baseline", "highway", &[1.0, 2.0, 3.0]),
        video("A", "baseline", "office", &[4.0]),
        video("A", "shadow", "bungalows", &[9.0]),
        video("B", "baseline", "highway", &[0.0]),
        video("B", "shadow", "bungalows", &[0.0]),
    ];
    let report = table(NESTED, rows);
    report.assert_numbers("baseline l_error", &[3.0, 0.0]);
    report.assert_numbers("overall l_error", &[6.0, 0.0]);
    let columns = report.csv("table-1.csv");
    assert_eq!(columns["overall l_error note"], ["", "without baseline/office"]);
    assert!(!columns.contains_key("overall l_error best"));
    assert!(report.text("table-1.md").contains("highway, office (baseline); bungalows (shadow)"));
}

#[test]
fn synthetic_and_real_data_are_never_averaged_together() {
    let real = each(video("A", "baseline", "highway", &[1.0]), |row| row.data = "cdnet".into());
    let mut results =
        results(&format!("[[table]]\n{NESTED}"), [real, video("A", "baseline", "clip", &[3.0])]);
    results.manifest.data.push(DataNote { name: "cdnet".into(), ..DataNote::default() });
    let report = Report::of(&results);
    report.assert_numbers("overall l_error", &[1.0, 3.0]);
    assert!(report.text("table-1.md").contains("Synthetic data: made up"));
}

/// The interval is that of `scipy.stats.linregress`.
#[test]
fn exponents_are_fitted_along_each_sweep() {
    let cell = |n: f64, d: f64, wobble: f64| trials("A", json!({ "n": n, "d": d }), &[n * d * d * wobble]);
    let rows = [
        cell(1.0, 1.0, 1.0),
        cell(2.0, 1.0, 1.1),
        cell(4.0, 1.0, 1.0),
        cell(1.0, 3.0, 1.0),
        cell(1.0, 9.0, 1.0),
    ];
    let report = table("exponents_in = ['n', 'd']\nmeasures = ['l_error']", rows);
    report.assert_numbers("l_error exponent in n", &[1.0]);
    report.assert_numbers("l_error exponent in n high", &[2.00871632]);
    report.assert_numbers("l_error exponent in d", &[2.0]);
}

#[test]
fn a_published_figure_stands_beside_its_own_cell_with_its_source() {
    let keys =
        "[[claim]]\nsource = 'Thesis'\nsecond_hand = true\nwhere.rank = 2\nvalues.A = 4.23e-4\nfactor = 2";
    let rows = [1, 2]
        .into_iter()
        .flat_map(|rank| ["A", "B"].map(|label| trials(label, json!({ "rank": rank }), &[0.1])));
    let report = table(keys, rows);
    assert_eq!(report.csv("table-1.csv")["l_error published"], ["", "", "0.000423", ""]);
    assert!(report.text("table-1.tex").contains("Published: Thesis (second-hand)."));
}

#[test]
fn facts_sort_by_year_and_mark_reconstructions_and_tuning() {
    let tuned = each(plain("B", &[1.0]), |row| row.params_source = ParamsSource::Tuned);
    let mut results = results("[[table]]\nfacts = ['year']\nsort = 'year'", [plain("A", &[1.0]), tuned]);
    let facts = |name: &str, year, fidelity: &str| MethodFacts {
        name: name.into(),
        year,
        fidelity: fidelity.into(),
        ..MethodFacts::default()
    };
    results.manifest.methods = vec![facts("a", 2018, "reconstruction"), facts("b", 2011, "faithful")];
    let columns = Report::of(&results).csv("table-1.csv");
    assert_eq!(columns["year"], ["2011", "2018"]);
    assert_eq!(columns["label note"], ["tuned", "reconstruction"]);
}

#[test]
fn a_wide_table_is_cut_to_fit_the_terminal_and_loses_no_number() {
    let report =
        table("columns = 'n'", (100..130).map(|n| trials("A", json!({ "n": n }), &[f64::from(n) + 400.0])));
    assert!(report.terminal.lines().all(|line| line.chars().count() <= 120));
    assert!((500..530).all(|value| report.terminal.contains(&value.to_string())));
}
