use crate::{assert_solves, run, solve};
use rpca_conformance::fixtures::{Clip, static_matrix};
use rpca_core::{Ending, Hints, Problem};
use rpca_data::{Generator, LowRankSparse, Placement};
use rpca_linalg::Entries;
use rpca_measures::relative_error;
use serde_json::json;

#[test]
fn each_recovers_a_static_matrix() {
    assert_solves("accaltproj", json!({ "tolerance": 1e-5 }), 1e-4, 30);
    assert_solves("ircur", json!({ "tolerance": 1e-5 }), 1e-4, 35);
    assert_solves("ircur", json!({ "tolerance": 1e-5, "resample": false }), 1e-4, 35);
    assert_solves("no-rmc", json!({ "sample_fraction": 0.5, "eta": 0.05, "tolerance": 1e-10 }), 1e-8, 60);
    assert_solves("rsl", json!({}), 0.02, 100);
}

#[test]
fn no_rmc_recovers_from_a_thin_sample_and_from_a_crowded_one() {
    let settings = json!({ "rows": 600, "rank": 2 });
    let instance = serde_json::from_value::<LowRankSparse>(settings).unwrap().instance(1).unwrap();
    for share in [0.2, 0.5, 1.0] {
        let (error, _) = solve("no-rmc", json!({ "sample_fraction": share, "tolerance": 1e-10 }), &instance);
        assert!(error < 1e-5, "{error} from a share of {share}");
    }
}

#[test]
fn godec_needs_the_true_count() {
    let instance = LowRankSparse { placement: Placement::Exact, ..static_matrix() }.instance(1).unwrap();
    let error = |params| solve("godec", params, &instance).0;
    assert!(error(json!({ "outlier_fraction": 0.1 })) < 1e-6);
    assert!(error(json!({ "outlier_fraction": 0.1, "power": 1 })) < 1e-6);
    assert!(error(json!({ "outlier_fraction": 0.09 })) > 1e-3);
    assert!(error(json!({ "outlier_fraction": 0.12 })) > 1e-3);
    assert!((1e-3..0.02).contains(&error(json!({ "soft_threshold": 1e-3 }))));
}

#[test]
fn gross_outliers_need_only_the_rank_but_swamp_the_published_starts() {
    let instance = LowRankSparse::default().instance(1).unwrap();
    let problem = Problem::new(&instance.data, Hints::with_rank(5)).unwrap();
    let error =
        |name, params| relative_error(&run(name, params, &problem).0.low_rank, &instance.low_rank).unwrap();
    for name in ["accaltproj", "ircur", "no-rmc", "rpca-gd", "scaledgd", "rsl"] {
        assert!(error(name, json!({})) < 1e-4, "{name}");
    }
    assert!(error("godec", json!({})) < 0.05);
    assert!(error("godec", json!({ "start_threshold": 1e9 })) > 1.0);
    assert!(error("accaltproj", json!({ "beta_start": 2.0 / 200_f64.sqrt() })) > 1.0);
}

#[test]
fn a_list_of_entries_is_completed() {
    let instance = LowRankSparse { missing_fraction: 0.4, ..static_matrix() }.instance(1).unwrap();
    let entries = Entries::select(&instance.data, |x| !x.is_nan());
    let problem = Problem::observed(&entries, Hints::with_rank(5)).unwrap();
    for (name, params) in
        [("no-rmc", json!({})), ("no-rmc", json!({ "sample_fraction": 0.5 })), ("rpca-gd", json!({}))]
    {
        let (answer, _) = run(name, params, &problem);
        assert!(relative_error(&answer.low_rank, &instance.low_rank).unwrap() < 1e-5, "{name}");
    }
}

#[test]
fn each_finds_the_background_of_a_clip() {
    let clip = Clip::new(24, 64, 64, 0);
    let error = |name| {
        let (answer, _) = run(name, json!({}), &clip.problem(1).unwrap());
        assert_ne!(answer.ending, Ending::Diverged, "{name}");
        relative_error(&answer.low_rank, &clip.background).unwrap()
    };
    for name in ["accaltproj", "ircur", "no-rmc", "rpca-gd", "scaledgd", "godec"] {
        assert!(error(name) < 0.2 * error("pca"), "{name}: {} against {}", error(name), error("pca"));
    }
    assert!(error("rsl").is_finite());
}
