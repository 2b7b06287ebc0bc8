//! Each fast kernel against its plain form.

mod basis;
mod passes;
mod strips;
mod svd;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rpca_linalg::{Factors, Matrix, Random, Svd, View, gram, vector};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Tiny, tall, wide and square matrices, of any rank and scale, with condition numbers up to 1e12.
fn matrices() -> impl Strategy<Value = Matrix> {
    let side = || prop_oneof![1..4_usize, 4..40_usize, 100..260_usize];
    shaped(side(), side())
}

fn shaped(
    rows: impl Strategy<Value = usize>,
    cols: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Matrix> {
    (rows, cols, 0.0..1.2_f64, 0.0..12.0_f64, -20..20_i32, any::<u64>()).prop_map(
        |(rows, cols, share, decades, scale, seed)| {
            let (mut random, most) = (Random::new(seed), rows.min(cols));
            let rank = ((share * share * most as f64) as usize).min(most);
            let value = |k: usize| 10_f64.powf(f64::from(scale) - decades * k as f64 / rank as f64);
            let (u, v) = (random.basis(rows, rank).unwrap(), random.basis(cols, rank).unwrap());
            Factors::from(Svd { u, values: (0..rank).map(value).collect(), v }).to_dense()
        },
    )
}

fn plain_product(a: View, b: View) -> Matrix {
    Matrix::from_fn(a.nrows(), b.ncols(), |i, j| (0..a.ncols()).map(|k| a[(i, k)] * b[(k, j)]).sum())
}

fn distance(a: &Matrix, b: &Matrix) -> f64 {
    assert_eq!(a.shape(), b.shape());
    vector::distance(a.as_slice(), b.as_slice())
}

fn size(a: &Matrix) -> f64 {
    vector::norm(a.as_slice())
}

fn skewness(basis: &Matrix) -> f64 {
    distance(&gram(basis.view()), &Matrix::identity(basis.cols(), basis.cols()))
}
