use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rpca_records::{FORMAT_VERSION, Manifest, Results, Row, Status, Trace};
use serde_json::json;

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn results(text: &str, number: f64) -> Results {
    let row = Row {
        label: text.into(),
        message: text.into(),
        status: Status::MaxIter,
        params: json!({ "lambda": number, "form": text }).as_object().unwrap().clone(),
        settings: json!({ "kind": "k", "rank": 5, "noise": -0.25 }).as_object().unwrap().clone().into(),
        measures: [("l_error".into(), number), ("extra".into(), 0.0)].into(),
        id: "t1".into(),
        ..Row::default()
    };
    let traces =
        vec![Trace { id: "t1".into(), series: "a_by_b".into(), points: vec![(1.0, number), (2.0, 0.0)] }];
    Results {
        manifest: Manifest { format_version: FORMAT_VERSION, ..Manifest::default() },
        rows: vec![row],
        traces,
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn results_come_back_exactly_and_hold_no_formula(text in "[-=+@'\",\n\t a1é]{0,6}", number in proptest::num::f64::NORMAL) {
        let (folder, results) = (tempfile::tempdir().unwrap(), results(&text, number));
        results.write(folder.path()).unwrap();
        prop_assert_eq!(Results::read(folder.path()).unwrap(), results);
        let record = csv::Reader::from_path(folder.path().join("trials.csv")).unwrap().into_records().next().unwrap().unwrap();
        prop_assert!(!record[1].trim_start().starts_with(['=', '+', '-', '@']));
    }
}

#[test]
fn a_damaged_or_newer_folder_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    results("label", 0.5).write(folder.path()).unwrap();
    let spoil = |name: &str, from: &str, to: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
        Results::read(folder.path()).unwrap_err().to_string()
    };
    assert!(spoil("trials.csv", ",0.5,", ",half,").contains("line 2: `half` is not a valid `l_error`"));
    assert!(
        spoil("manifest.json", "\"format_version\": 1", "\"format_version\": 99").contains("upgrade rpca")
    );
}
