use crate::{error, generate, solve, solve_with};
use rpca_core::Ending;
use rpca_data::{ChangingSubspace, Generator, Instance, Support};
use serde_json::{Value, json};

fn assert_exact(instance: &Instance) {
    let (answer, context) = solve(&instance.data);
    let error = error(&answer, &instance.low_rank);
    assert!(error < 1e-6, "error {error:.1e} for {:?}", instance.layout);
    assert_eq!((answer.basis.cols(), answer.ending), (instance.layout.total_rank, Ending::Converged));
    assert_eq!((&context.derived["fit"], &context.derived["unfitted_lines"]), (&json!("exact"), &json!(0)));
}

/// Rank 10, with outliers of 5 to 10 deviations, and one more setting.
fn standard(key: &str, value: Value) -> Instance {
    generate(json!({
        "rank": 10, "outliers": "uniform", "units": "deviations", "outlier_min": 5, "outlier_size": 10,
        key: value,
    }))
}

#[test]
fn recovers_high_ranks_and_many_outliers() {
    assert_exact(&generate(json!({ "rows": 120, "rank": 24, "outlier_fraction": 0.45 })));
    assert_exact(&generate(json!({ "rows": 120, "rank": 54, "outlier_fraction": 0.15 })));
}

#[test]
fn learned_weights_recover_outliers_of_the_size_of_l() {
    let instance = generate(json!({
        "rank": 50, "outlier_fraction": 0.35, "outliers": "uniform", "units": "deviations", "outlier_size": 3,
    }));
    assert_exact(&instance);
    let plain = solve_with(&instance.data, json!({ "learned_weights": false })).0;
    assert!(error(&plain, &instance.low_rank) > 0.1);
}

#[test]
fn recovers_tall_wide_and_tiny_matrices() {
    for (rows, cols) in [(3000, 30), (30, 3000), (30, 30), (20_000, 40)] {
        assert_exact(&generate(json!({ "rows": rows, "cols": cols, "rank": 2, "outlier_fraction": 0.05 })));
    }
}

#[test]
fn takes_missing_entries_and_ill_conditioning() {
    assert_exact(&standard("missing_fraction", json!(0.6)));
    assert_exact(&standard("condition_number", json!(1000)));
}

#[test]
fn finds_the_weak_directions_of_a_changing_subspace() {
    for support in [Support::Bernoulli, Support::MovingObject] {
        let (rows, cols, rank, first_change, change_every) = (300, 2000, 6, 600, 700);
        let settings =
            ChangingSubspace { rows, cols, rank, first_change, change_every, support, ..Default::default() };
        assert_exact(&settings.instance(1).unwrap());
    }
}

#[test]
fn is_near_the_oracle_in_noise() {
    for noise in [0.01, 0.1] {
        let instance = standard("noise", json!(noise));
        let (answer, context) = solve(&instance.data);
        // Least squares on the clean entries leaves this, to first order.
        let (freedom, clean) = (10.0 * 390.0_f64, 0.9 * 200.0 * 200.0);
        assert!(error(&answer, &instance.low_rank) < 1.1 * noise * (freedom / clean).sqrt());
        assert_eq!((answer.basis.cols(), &context.derived["fit"]), (10, &json!("noisy")));
    }
}

#[test]
fn the_sparse_part_holds_the_outliers_alone() {
    let instance = generate(json!({}));
    let found = solve(&instance.data).0.sparse;
    let pairs = found.as_slice().iter().zip(instance.sparse.as_slice());
    assert!(pairs.clone().all(|(found, truth)| (found - truth).abs() < 1e-6));
    assert!(pairs.filter(|&(&found, &truth)| found != 0.0 && truth == 0.0).count() < 400);
}

#[test]
fn a_fit_to_far_too_few_entries_is_reported_as_diverged() {
    assert_eq!(solve(&standard("missing_fraction", json!(0.97)).data).0.ending, Ending::Diverged);
}
