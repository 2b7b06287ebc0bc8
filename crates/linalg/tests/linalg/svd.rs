use crate::{distance, matrices, seeded, size, skewness};
use proptest::prelude::*;
use rpca_linalg::{Error, Factors, Matrix, PartialSvd, Random, Svd, leading_svd, soft, spectral_norm};

pub fn plainly_thresholded(a: &Matrix, threshold: f64) -> Matrix {
    let mut svd = Svd::new(a.view()).unwrap();
    svd.values.iter_mut().for_each(|value| *value = soft(*value, threshold));
    Factors::from(svd).to_dense()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_leading_triplets_are_those_of_the_dense_svd(a in matrices(), rank in 1..12_usize) {
        let (leading, mut dense) = (leading_svd(a.view(), rank).unwrap(), Svd::new(a.view()).unwrap());
        dense.truncate(rank);
        prop_assert!(skewness(&leading.u) < 1e-7 && skewness(&leading.v) < 1e-7);
        prop_assert!((spectral_norm(a.view()).unwrap() - dense.values[0]).abs() <= 0.01 * dense.values[0]);
        prop_assert!(distance(&Factors::from(leading).to_dense(), &Factors::from(dense).to_dense()) <= 1e-8 * size(&a));
    }

    #[test]
    fn thresholding_is_close_at_once_and_exact_once_settled(a in matrices(), decades in 0.0..10.0_f64) {
        let threshold = size(&a).max(1e-30) * 10_f64.powf(-decades);
        let (expected, mut svd, mut factors) = (plainly_thresholded(&a, threshold), PartialSvd::default(), Factors::default());
        svd.threshold(&a.view(), threshold, &mut factors).unwrap();
        prop_assert!(distance(&factors.to_dense(), &expected) <= 0.2 * threshold + 1e-8 * size(&a));
        (0..40).for_each(|_| svd.threshold(&a.view(), threshold, &mut factors).unwrap());
        prop_assert!(distance(&factors.to_dense(), &expected) <= 1e-4 * threshold + 1e-8 * size(&a));
    }
}

#[test]
fn a_warm_start_notices_a_rank_that_has_outgrown_it() {
    let (mut random, mut svd, mut factors) = (Random::new(1), PartialSvd::default(), Factors::default());
    for rank in [2, 45, 3] {
        let a = Factors { left: random.basis(500, rank).unwrap(), right: random.basis(400, rank).unwrap() }
            .to_dense();
        svd.threshold(&a.view(), 0.5, &mut factors).unwrap();
        assert!(
            factors.width() == rank && distance(&factors.to_dense(), &plainly_thresholded(&a, 0.5)) < 1e-9
        );
    }
}

#[test]
fn a_matrix_with_nan_is_an_error_and_no_hang() {
    for side in [3, 300] {
        let mut a = Random::new(1).normal_matrix(side, side);
        a[(1, 2)] = f64::NAN;
        assert_eq!(leading_svd(a.view(), 2).err(), Some(Error::NotFinite));
    }
}
