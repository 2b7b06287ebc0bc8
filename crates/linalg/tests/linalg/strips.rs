//! Matrices large enough for an SVD's products to be taken in strips.

use crate::svd::plainly_thresholded;
use crate::{distance, seeded, shaped, size};
use proptest::prelude::*;
use rpca_linalg::{Factors, Matrix, PartialSvd, Svd, leading_svd};

fn large() -> impl Strategy<Value = Matrix> {
    (shaped(9000..9400_usize, 117..125_usize), any::<bool>())
        .prop_map(|(a, wide)| if wide { Matrix::from_view(a.t()) } else { a })
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(12) })]

    #[test]
    fn a_sweep_that_begins_the_svd_changes_no_answer(a in large(), decades in 0.0..10.0_f64) {
        let threshold = size(&a).max(1e-30) * 10_f64.powf(-decades);
        let (mut fused, mut apart) = (PartialSvd::default(), PartialSvd::default());
        let (mut answer, mut expected) = (Factors::zero(a.rows(), a.cols()), Factors::default());
        let mut written = a.clone();
        for _ in 0..5 {
            written.as_mut_slice().fill(0.0);
            let (swept, [energy]) = fused.sweep(&answer, [&a], [&mut written], |l, [m], [z]| {
                *z = m;
                [l * l]
            });
            prop_assert!(*swept.matrix == a && (energy.sqrt() - size(&answer.to_dense())).abs() <= 1e-12 * size(&a));
            swept.threshold(threshold, &mut answer).unwrap();
            apart.threshold(&a.view(), threshold, &mut expected).unwrap();
            prop_assert!(distance(&answer.to_dense(), &expected.to_dense()) <= 1e-8 * size(&a));
        }
        prop_assert!(distance(&answer.to_dense(), &plainly_thresholded(&a, threshold)) <= 0.01 * threshold + 1e-8 * size(&a));
    }

    #[test]
    fn the_leading_triplets_are_those_of_the_dense_svd(a in large(), rank in 1..5_usize) {
        let (leading, mut dense) = (leading_svd(a.view(), rank).unwrap(), Svd::new(a.view()).unwrap());
        dense.truncate(rank);
        prop_assert!(distance(&Factors::from(leading).to_dense(), &Factors::from(dense).to_dense()) <= 1e-8 * size(&a));
    }
}
