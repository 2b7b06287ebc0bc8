//! Methods on the models of their own papers, where the inliers lie along the first axis.

use crate::{error, haystack, median, solve};
use rpca_core::{Context, Hints, Problem};
use rpca_data::Haystack;
use rpca_linalg::{Matrix, Random, leading_svd};
use rpca_recovery::{online_pca::OnlinePca, xu_yuille::XuYuille};
use serde_json::json;

/// Inliers are a signal of this deviation plus unit noise. Outliers are uniform on the second axis.
fn spiked(seed: u64, (rows, cols): (usize, usize), signal: f64, tenths: usize, reach: f64) -> Matrix {
    let mut random = Random::new(seed);
    Matrix::from_fn(rows, cols, |i, j| match (j % 10 < tenths, i) {
        (true, 1) => random.uniform(-reach, reach),
        (true, _) => 0.0,
        (false, 0) => signal * random.normal() + random.normal(),
        (false, _) => random.normal(),
    })
}

fn expressed(basis: &Matrix) -> f64 {
    basis[(0, 0)].powi(2)
}

#[test]
fn hr_pca_finds_a_signal_that_pca_misses() {
    let data = |seed| spiked(seed, (100, 100), 10.0, 2, 100.0);
    for removal in ["random", "deterministic"] {
        let params = json!({ "removal": removal, "outlier_fraction": 0.2 });
        assert!(
            median(9, |seed| expressed(&solve("hr-pca", &params, &data(seed), 1).basis)) > 0.7,
            "{removal}"
        );
    }
    assert!(median(9, |seed| expressed(&leading_svd(data(seed).view(), 1).unwrap().u)) < 0.05);
}

#[test]
fn hr_pca_keeps_no_rounding_from_the_huge_points_that_it_removes() {
    let model = Haystack { rows: 20, cols: 60, rank: 2, outlier_size: 1e9, ..haystack(0.1) };
    assert!(error("hr-pca", json!({ "rounds": 7 }), &model) < 1e-10);
}

#[test]
fn online_pca_holds_a_good_start_only_without_rescaling() {
    let start = Matrix::from_fn(20, 1, |i, _| [0.8_f64, 0.1, 0.1].get(i).map_or(0.0, |x| x.sqrt()));
    let outcomes = |rescale| {
        let (method, start) = (OnlinePca { batch: Some(500), rescale }, start.clone());
        (1..=10).map(move |seed| {
            let data = spiked(seed, (20, 10_000), 5.0, 3, 50.0);
            expressed(&method.follow(&data, Some(start.clone()), 1, &mut Context::new(seed)).unwrap())
        })
    };
    assert!(outcomes(false).all(|share| share > 0.97));
    assert!(outcomes(true).any(|share| share < 0.2));
}

#[test]
fn the_gate_of_xu_yuille_shuts_on_far_points() {
    let method = XuYuille { threshold: Some(4.0), sharpness: Some(1.0), step: Some(0.01), passes: 20 };
    let degrees = |basis: &Matrix| expressed(basis).sqrt().acos().to_degrees();
    for seed in 1..=5 {
        let mut random = Random::new(seed);
        let data = Matrix::from_fn(3, 400, |i, j| match j {
            0..10 => random.normal() + if i == 1 { 20.0 * random.sign() } else { 0.0 },
            _ => [2.0, 0.3, 0.3][i] * random.normal(),
        });
        let start = Matrix::from_vec(3, 1, vec![0.5_f64.sqrt(), 0.5_f64.sqrt(), 0.0]);
        let problem = Problem::new(&data, Hints::with_rank(1)).unwrap();
        assert!(degrees(&method.train(&problem, start, &mut Context::new(seed)).unwrap().0) < 3.0);
        assert!(degrees(&leading_svd(data.view(), 1).unwrap().u) > 85.0);
    }
}
