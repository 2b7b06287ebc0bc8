use crate::{distance, matrices, plain_product, seeded, shaped, size};
use proptest::prelude::*;
use rpca_linalg::{
    Factors, Matrix, Random, gram, multiply, multiply_add, residual_products, soft, sweep, vector,
};

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn products_match_the_plain_sums(a in matrices(), cols in 1..70_usize) {
        let b = Random::new(1).normal_matrix(a.cols(), cols);
        let (plain, bound) = (plain_product(a.view(), b.view()), 1e-13 * size(&a) * size(&b));
        prop_assert!(distance(&multiply(a.view(), b.view()), &plain) <= bound);
        prop_assert!(distance(&gram(a.view()), &plain_product(a.t(), a.view())) <= 1e-13 * size(&a).powi(2));

        let (mut forward, mut back) = (vec![1.0; a.rows()], vec![1.0; a.cols()]);
        vector::apply(&mut forward, &a, b.col(0));
        vector::apply_transposed(&mut back, &a, &forward);
        prop_assert!(vector::distance(&forward, plain.col(0)) <= bound);
        prop_assert!(vector::distance(&back, plain_product(a.t(), plain.view()).col(0)) <= bound * size(&a));
    }

    #[test]
    fn long_thin_products_match_the_plain_sums(a in shaped(120..1700_usize, 1..140_usize), cols in 1..34_usize, keep: bool) {
        let inner = a.view().subrows(3, a.rows() - 3);
        prop_assert!(distance(&gram(inner), &plain_product(inner.transpose(), inner)) <= 1e-13 * size(&a).powi(2));

        let b = Random::new(1).normal_matrix(a.rows(), cols);
        let plain = plain_product(a.t(), b.view());
        let mut target = plain.clone();
        multiply_add(target.view_mut(), keep, if keep { -2.0 } else { -1.0 }, a.t(), b.view());
        target.add(&plain);
        prop_assert!(size(&target) <= 1e-13 * size(&a) * size(&b));
    }

    #[test]
    fn residual_products_match_the_stored_residual(data in prop_oneof![matrices(), shaped(450..1100_usize, 90..200_usize)], rank in 0..6_usize) {
        let (mut random, (rows, cols)) = (Random::new(1), data.shape());
        let (u, v) = (random.normal_matrix(rows, rank), random.normal_matrix(cols, rank));
        let mut factors = Factors { left: random.normal_matrix(rows, rank), right: random.normal_matrix(cols, rank) };
        let usual = vector::max_abs(data.as_slice()) / 4.0;
        factors.left.scale_cols(|_| usual);
        let low_rank = plain_product(factors.left.view(), factors.right.t());
        let stored = Matrix::from_fn(rows, cols, |i, j| soft(data[(i, j)] - low_rank[(i, j)], usual));
        let (ev, etu, energy) = residual_products(&data, &factors, (&u, &v), |x| soft(x, usual));
        let bound = 1e-13 * (size(&data) + size(&low_rank));
        prop_assert!(distance(&ev, &plain_product(stored.view(), v.view())) <= bound * size(&v));
        prop_assert!(distance(&etu, &plain_product(stored.t(), u.view())) <= bound * size(&u));
        prop_assert!((energy.sqrt() - size(&stored)).abs() <= bound);
    }

    #[test]
    fn a_sweep_visits_every_entry_once(rows in prop_oneof![1..20_usize, 900..3000_usize], cols in 1..90_usize, rank in 0..6_usize) {
        let mut random = Random::new(1);
        let factors = Factors { left: random.normal_matrix(rows, rank), right: random.normal_matrix(cols, rank) };
        let (data, old) = (random.normal_matrix(rows, cols), random.normal_matrix(rows, cols));
        let (mut new, low_rank) = (old.clone(), plain_product(factors.left.view(), factors.right.t()));
        let [count, energy] = sweep(&factors, [&data], [&mut new], |l, [m], [x]| {
            *x += soft(m - l, 0.5);
            [1.0, *x * *x]
        });
        let expected = Matrix::from_fn(rows, cols, |i, j| {
            let residual = data[(i, j)] - low_rank[(i, j)];
            old[(i, j)] + residual.signum() * (residual.abs() - 0.5).max(0.0)
        });
        prop_assert!(distance(&new, &expected) < 1e-11 && count == (rows * cols) as f64);
        prop_assert!((energy.sqrt() / size(&expected) - 1.0).abs() < 1e-12);
    }
}

#[test]
fn long_products_that_are_split_among_threads_match_the_plain_sums() {
    let a = Random::new(1).normal_matrix(9001, 17);
    let plain = plain_product(a.t(), a.view());
    assert!(distance(&multiply(a.t(), a.view()), &plain) < 1e-8 && distance(&gram(a.view()), &plain) < 1e-8);
}

#[test]
fn the_largest_magnitude_notices_nan() {
    assert_eq!(vector::max_abs(&[1.0, -3.0, 2.0]), 3.0);
    assert!(vector::max_abs(&[1.0, f64::NAN, f64::INFINITY]).is_nan());
}
