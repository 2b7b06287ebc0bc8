use crate::fixture::{Report, fail, plain, results, trace, trials};
use rpca_records::{Row, Status};
use serde_json::json;
use std::collections::BTreeSet;

const EVERY_KIND: &str = "
    [[plot]]
    x = 'n'
    [[plot]]
    x = 'n'
    y_scale = 'linear'
    [[plot]]
    kind = 'phase'
    x = 'n'
    y = 'trial'
    [[plot]]
    kind = 'pareto'
    where.n = 1
    [[plot]]
    kind = 'trace'
    series = 'l_error_by_frame'
    [[plot]]
    kind = 'scatter'
    series = 'l_error_by_frame'
    unit_circle = true
";

fn sweep(label: &str, errors: &[f64]) -> Vec<Row> {
    errors
        .iter()
        .enumerate()
        .flat_map(|(n, &error)| trials(label, json!({ "n": n }), &[error, error]))
        .collect()
}

/// The value of an attribute on each element of a figure that has `marker` in its tag.
fn attribute(svg: &str, marker: &str, name: &str) -> Vec<String> {
    let value = |line: &str| Some(line.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0.to_string());
    svg.lines().filter(|line| line.contains(marker)).filter_map(value).collect()
}

#[test]
fn zero_nan_and_infinity_are_marked_apart_from_the_scale() {
    let report =
        Report::of(&results("[[plot]]\nx = 'n'", [sweep("A", &[1e-8, 0.0, f64::NAN, f64::INFINITY, 1.0])]));
    let labels = report.labels("plot-1.svg");
    assert!(
        ["0", "∞", "failed", "10⁻⁴"].iter().all(|label| labels.contains(&label.to_string())),
        "{labels:?}"
    );
    let markers = attribute(&report.text("plot-1.svg"), "<polygon opacity=\"1\"", "points");
    let depth = |index: usize| markers[index].split([',', ' ']).nth(1).unwrap().parse::<i32>().unwrap();
    assert!([2, 3, 4, 0, 1].map(depth).is_sorted_by(|a, b| a < b), "from the top: failed, ∞, 1, 1e-8, 0");
}

#[test]
fn no_values_make_any_kind_of_plot_hang_or_panic() {
    let series: [&[f64]; 8] = [
        &[],
        &[0.0, 0.0],
        &[f64::NAN; 2],
        &[f64::INFINITY, f64::NEG_INFINITY],
        &[5e-324, f64::MAX],
        &[f64::MIN, f64::MAX],
        &[1.0, 1.0 + f64::EPSILON],
        &[-1.0, 1e-320, 0.0],
    ];
    for errors in series {
        let mut results = results(EVERY_KIND, [sweep("A", errors)]);
        let points: Vec<_> = errors.iter().map(|&error| (error, error)).collect();
        results.traces = results.rows.iter().map(|row| trace(row, "l_error_by_frame", &points)).collect();
        assert!(!Report::of(&results).text("index.html").contains("NaN\""), "{errors:?}");
    }
}

#[test]
fn ticks_are_round() {
    let labels =
        Report::of(&results("[[plot]]\nx = 'n'", [sweep("A", &[1e-4, 3e-4, 7e-4])])).labels("plot-1.svg");
    assert!(
        labels.contains(&"3e−4".into())
            && !labels.iter().any(|label| label.contains("999") || label.contains("0001")),
        "{labels:?}"
    );
}

#[test]
fn twenty_methods_look_different_and_a_method_keeps_its_colour() {
    let colours = |labels: &[String]| {
        let report =
            Report::of(&results("[[plot]]\nx = 'n'", labels.iter().map(|label| sweep(label, &[1.0]))));
        let svg = report.text("plot-1.svg");
        let shapes = attribute(&svg, "<polygon opacity=\"1\"", "points").into_iter().take(labels.len());
        attribute(&svg, "<polygon opacity=\"1\"", "fill").into_iter().zip(shapes).collect::<Vec<_>>()
    };
    let labels: Vec<String> = (0..19).map(|index| format!("M{index}")).chain(["NORST".into()]).collect();
    let many = colours(&labels);
    assert_eq!(BTreeSet::from_iter(&many).len(), 20);
    assert_eq!(many[19].0, colours(&labels[19..])[0].0);
}

#[test]
fn a_curve_splits_on_what_else_is_swept() {
    let cell = |(noise, step): (u32, u32)| {
        let mut rows = trials("A", json!({ "n": 1, "noise": noise }), &[1.0]);
        rows[0].params.insert("step".into(), step.into());
        rows
    };
    let labels = Report::of(&results("[[plot]]\nx = 'n'", [(0, 1), (0, 2), (1, 1), (1, 2)].map(cell)))
        .labels("plot-1.svg");
    assert!(
        ["noise = 0", "noise = 1", "A, step = 1", "A, step = 2"]
            .iter()
            .all(|label| labels.contains(&label.to_string())),
        "{labels:?}"
    );
}

#[test]
fn refinement_infers_the_cells_beyond_those_measured() {
    let toml = "
        refine.along = 'rho'
        skip = [{ rho = 1 }]
        data = { kind = 'any', rho = { from = 0, to = 1, steps = 11 } }
        plot = [{ kind = 'phase', x = 'rank', y = 'rho' }]
    ";
    let cell = |(rho, error): (f64, f64)| trials("A", json!({ "rank": 1, "rho": rho }), &[error]);
    let report = Report::of(&results(toml, [(0.2, 0.0), (0.3, 0.0), (0.4, 1.0), (0.5, 1.0)].map(cell)));
    let fills = attribute(&report.text("plot-1.svg"), "<polygon", "fill");
    let runs: Vec<usize> = fills.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    // Inferred successes, measured ones, measured failures, and inferred ones short of the skipped cell.
    assert_eq!(runs[..4], [2, 2, 2, 4]);
    assert!(report.labels("plot-1.svg").contains(&"inferred success".into()));
    assert!(report.labels("plot-1-boundaries.svg").contains(&"1".into()));
}

#[test]
fn a_trace_combines_trials_whose_x_values_differ_and_counts_failures() {
    let mut results = results(
        "[[plot]]\nkind = 'trace'\nseries = 'l_error_by_seconds'\nstatistic = 'mean'",
        [plain("A", &[1.0; 3])],
    );
    fail(&mut results.rows[2], Status::Crashed);
    let series = [[(1.0, 8.0), (3.0, 4.0)], [(2.0, 6.0), (4.0, 2.0)]];
    results.traces = results
        .rows
        .iter()
        .zip(&series)
        .map(|(row, points)| trace(row, "l_error_by_seconds", points))
        .collect();
    let report = Report::of(&results);
    let line = attribute(&report.text("plot-1.svg"), "stroke-width=\"15\"", "points").remove(0);
    let depths: Vec<i32> =
        line.split_whitespace().map(|point| point.split_once(',').unwrap().1.parse().unwrap()).collect();
    // The means at 2, 3 and 4 seconds are 7, 5 and 3.
    assert!(
        depths.len() == 3 && depths[0] < depths[1] && (depths[0] + depths[2] - 2 * depths[1]).abs() <= 2,
        "{depths:?}"
    );
    assert!(report.labels("plot-1.svg").contains(&"A (1/3 crashed)".into()));
}

#[test]
fn a_file_without_views_gets_ones_that_suit_its_sweep() {
    let grid = [(1, 1), (1, 2), (2, 1), (2, 2)]
        .map(|(a, b)| trials("A", json!({ "a": a, "b": b }), &[0.1]))
        .concat();
    for (rows, figure) in [
        (plain("A", &[0.1]), "accuracy-and-time.svg"),
        (sweep("A", &[0.1, 0.2]), "accuracy.svg"),
        (grid, "phase.svg"),
    ] {
        let report = Report::of(&results("", [rows]));
        assert!(report.labels(figure).contains(&"A".into()) && report.text("summary.md").contains("0.100"));
    }
}

#[test]
fn a_boundary_breaks_where_nothing_succeeds_and_marks_the_end_of_an_even_sweep() {
    let cell = |rank: usize, step: usize| {
        let settings = json!({ "rank": rank, "rho": 0.001 + 0.1 * step as f64 });
        trials("A", settings, &[f64::from(step >= [5, 3, 0, 2, 1][rank])])
    };
    let rows = (0..25).map(|index| cell(index / 5, index % 5));
    let report = Report::of(&results("plot = [{ kind = 'phase', x = 'rank', y = 'rho' }]", rows));
    let labels = report.labels("plot-1-boundaries.svg");
    assert!(
        labels.contains(&"0.3".into()) && labels.iter().any(|label| label.starts_with("end of the sweep"))
    );
    let lines = attribute(&report.text("plot-1-boundaries.svg"), "stroke-width=\"15\"", "points");
    // Two stretches, and the legend's sample.
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line.split_whitespace().count())), [2, 2, 2]);
}

#[test]
fn a_pareto_plot_names_its_points_or_else_has_a_legend() {
    let markers = |count: usize, error: fn(f64) -> f64| {
        let names: Vec<String> = (0..count).map(|index| format!("The method numbered {index}")).collect();
        let rows = names.iter().enumerate().map(|(index, name)| plain(name, &[error(index as f64)]));
        let report = Report::of(&results("[[plot]]\nkind = 'pareto'", rows));
        assert!(names.iter().all(|name| report.labels("plot-1.svg").contains(name)));
        attribute(&report.text("plot-1.svg"), "<polygon opacity=\"1\"", "points").len()
    };
    assert_eq!(markers(10, |index| 1.0 + index), 10);
    assert_eq!(markers(40, |_| 1.0), 2 * 40);
}

#[test]
fn lines_that_hide_each_other_are_named() {
    let rows = [sweep("A", &[1.0, 2.0]), sweep("B", &[1.0, 2.1]), sweep("C", &[1.0, 2.0001])];
    let text = Report::of(&results("[[plot]]\nx = 'n'", rows)).labels("plot-1.svg").join(" ");
    assert!(text.contains("Lines that coincide: A ≈ C."), "{text}");
}
