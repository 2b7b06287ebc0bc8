//! The first case of the TF-ORPCA comparison: 80 × 200 of rank 10, with a hundredth of the entries huge.

use crate::{Run, corrupted};
use rpca_core::Hints;
use rpca_linalg::{Random, orthonormalize, vector};
use rpca_measures::expressed_variance;
use serde_json::{Value, json};

/// The last expressed variance, as a mean of three draws, with the data multiplied by `scale`.
fn expressed(name: &str, params: &Value, scale: f64) -> f64 {
    expressed_at(200, 3, name, params, scale)
}

fn expressed_at(sample: usize, draws: u64, name: &str, params: &Value, scale: f64) -> f64 {
    let draw = |seed| {
        let mut random = Random::new(seed);
        let mut basis = random.normal_matrix(80, 10);
        let (_, mut data) = corrupted(&basis, 200, 0.01, 1000.0, &mut random);
        vector::scale(data.as_mut_slice(), scale);
        orthonormalize(&mut basis).unwrap();
        let run = Run::new(name, params.clone(), &data, Hints::with_rank(10), None).unwrap();
        expressed_variance(run.basis(sample), &basis)
    };
    (11..11 + draws).map(draw).sum::<f64>() / draws as f64
}

fn penalties(sparse: f64) -> Value {
    let lambda = 1.0 / 80.0_f64.sqrt();
    json!({ "lambda_low_rank": lambda, "lambda_sparse": sparse * lambda, "norm_cap": true })
}

#[test]
fn tf_orpca_depends_on_the_scale_unless_its_unit_follows_the_data() {
    let published = [0.01, 1.0, 10.0].map(|scale| expressed("tf-orpca", &json!({ "unit": 1 }), scale));
    assert!(published[0] < 0.5 && published[1] > 0.95 && published[2] < 0.5, "{published:?}");
    assert!(expressed("tf-orpca", &json!({}), 0.01) > 0.95);
}

#[test]
fn orpca_needs_tuning() {
    let [usual, tuned] = [1.0, 100.0].map(|sparse| {
        let mut params = penalties(sparse);
        params["start"] = "random".into();
        expressed("orpca", &params, 1.0)
    });
    assert!(usual < 0.9 && tuned > 0.95, "{usual} and {tuned}");
}

/// The second sample meets what was learnt from the first. The bound leaves out chance, which is 0.125.
#[test]
fn default_orpca_starts_where_the_published_curve_does() {
    let mut params = penalties(1.0);
    params["start"] = "random".into();
    let found = expressed_at(2, 20, "orpca", &params, 1.0);
    assert!((found - 0.16).abs() < 0.02, "{found}");
}

#[test]
fn omw_rpca_works_from_a_short_burn_in() {
    let mut params = penalties(100.0);
    params["burn_in"] = 20.into();
    let found = expressed("omw-rpca", &params, 1.0);
    assert!(found > 0.8, "{found}");
}
