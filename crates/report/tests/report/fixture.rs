//! Made-up results, and the files that a report makes of them.

use rpca_records::{
    DataNote, Experiment, ExperimentFile, FORMAT_VERSION, Manifest, MethodFacts, Results, Row, Size, Status,
    Trace,
};
use rpca_report::{Options, write_report};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;
use tempfile::TempDir;

pub const AWKWARD_LABELS: [&str; 7] = [
    "my_alg&v2 (50%)",
    "<b>",
    "=1+1",
    "a|b *c* [d](e) `f`",
    "\\input{x} $#~^\"",
    "λ = 1/√n, ε², L̂ 中",
    "two\nlines\u{1b}[31m",
];

pub fn experiment(toml: &str) -> Experiment {
    ExperimentFile::parse(toml, Path::new("test.toml"), Size::Default).unwrap().experiment
}

/// One trial for each of `errors`. Trials of one number and setting share their seed.
pub fn trials(label: &str, settings: Value, errors: &[f64]) -> Vec<Row> {
    let row = |(index, &error): (usize, &f64)| Row {
        method: label.to_lowercase(),
        label: label.into(),
        data: "made up".into(),
        settings: settings.as_object().unwrap().clone().into(),
        trial: index + 1,
        seed: index as u64,
        measures: [("l_error".into(), error), ("seconds".into(), 1.0 + index as f64)].into(),
        threads: 1,
        jobs: 1,
        id: format!("{label} {settings} {index}"),
        ..Row::default()
    };
    errors.iter().enumerate().map(row).collect()
}

pub fn plain(label: &str, errors: &[f64]) -> Vec<Row> {
    trials(label, json!({}), errors)
}

pub fn fail(row: &mut Row, status: Status) {
    row.status = status;
    row.measures.clear();
}

pub fn results(toml: &str, rows: impl IntoIterator<Item = Vec<Row>>) -> Results {
    let manifest = Manifest {
        format_version: FORMAT_VERSION,
        complete: true,
        data: vec![DataNote { name: "made up".into(), synthetic: true, description: String::new() }],
        experiment: experiment(toml),
        ..Manifest::default()
    };
    Results { manifest, rows: rows.into_iter().flatten().collect(), traces: Vec::new() }
}

pub fn trace(row: &Row, series: &str, points: &[(f64, f64)]) -> Trace {
    Trace { id: row.id.clone(), series: series.into(), points: points.into() }
}

/// Every kind of view, with awkward text wherever text can go.
pub fn awkward() -> Results {
    let toml = r#"
        title = "<b> & 100% of $x_1$"
        notes = ["`<b>` and `rpca`", "a lone ` <b>"]
        [[table]]
        name = "wide"
        columns = "rank"
        measures = ["l_error", "seconds"]
        facts = ["time", "year", "citation"]
        ranks = true
        [[table]]
        name = "tall"
        rows = ["rank", "label"]
        [[plot]]
        name = "curve"
        x = "rank"
        [[claim]]
        text = "<b>"
        source = "=1+1 & <b>"
        where = { rank = 1 }
        values = { "<b>" = 1e-5 }
        factor = 2
    "#;
    let cell = |index: usize, label, rank: u32| {
        let error = f64::from(rank) * 10f64.powi(-(index as i32 * 3 % 7));
        trials(label, json!({ "rank": rank }), &[error, 1.1 * error, 1.3 * error])
    };
    let cells = AWKWARD_LABELS
        .iter()
        .enumerate()
        .flat_map(|(index, label)| (1..=6).map(move |rank| cell(index, label, rank)));
    let mut results = results(toml, cells);
    fail(&mut results.rows[0], Status::OutOfMemory);
    results.rows[4].status = Status::MaxIter;
    results.manifest.methods = vec![MethodFacts {
        name: "<b>".into(),
        citation: "Candès, Skočaj <b>".into(),
        time: "nd·r_L² log(1/ε) × √n r^1.5 <b>".into(),
        fidelity: "reconstruction".into(),
        ..MethodFacts::default()
    }];
    results
}

pub struct Report {
    pub folder: TempDir,
    pub terminal: String,
}

impl Report {
    pub fn of(results: &Results) -> Self {
        let folder = TempDir::new().unwrap();
        let terminal = write_report(results, folder.path(), &Options::default()).unwrap();
        Self { folder, terminal }
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// The cells of a CSV file by column.
    pub fn csv(&self, name: &str) -> BTreeMap<String, Vec<String>> {
        let mut reader = csv::Reader::from_path(self.folder.path().join(name)).unwrap();
        let header = reader.headers().unwrap().clone();
        let records: Vec<_> = reader.records().map(Result::unwrap).collect();
        let column = |(index, name): (usize, &str)| {
            (name.into(), records.iter().map(|record| record[index].into()).collect())
        };
        header.iter().enumerate().map(column).collect()
    }

    /// Checks a column of `table-1.csv`.
    #[track_caller]
    pub fn assert_numbers(&self, column: &str, expected: &[f64]) {
        let found: Vec<f64> =
            self.csv("table-1.csv")[column].iter().map(|cell| cell.parse().unwrap()).collect();
        let close = found.len() == expected.len()
            && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-6 * b.abs().max(1.0));
        assert!(close, "{column}: {found:?}, not {expected:?}");
    }

    /// The texts in a figure.
    pub fn labels(&self, name: &str) -> Vec<String> {
        let svg = self.text(name);
        let lines: Vec<&str> = svg.lines().collect();
        lines.windows(2).filter(|pair| pair[0].starts_with("<text")).map(|pair| pair[1].into()).collect()
    }
}
