//! The eigenpairs of a diagonal matrix plus a term of rank one, against the dense solver's.

use crate::kernels::{assert_close, assert_orthonormal};
use rpca_linalg::tracking::rank_one_eigen;
use rpca_linalg::{Eigen, Error, Matrix, Random, multiply, vector};

/// Graded over some decades, with zeros, ties and near ties.
fn awkward(count: usize, random: &mut Random) -> Vec<f64> {
    let decades = random.uniform(0.0, 6.0).powi(2);
    let (zeros, ties) = (random.uniform(0.0, 1.0).powi(3), random.uniform(0.0, 1.0).powi(2));
    let mut last = 1.0;
    let next = |_| {
        let near = last * (1.0 + 10_f64.powf(random.uniform(-18.0, -8.0)));
        last = if random.chance(ties) { near } else { 10_f64.powf(-decades * random.uniform(0.0, 1.0)) };
        if random.chance(zeros) { 0.0 } else { last }
    };
    (0..count).map(next).collect()
}

#[test]
fn a_rank_one_update_matches_the_dense_solver() {
    let (mut random, mut eigen) = (Random::new(1), Eigen::default());
    for trial in 0..4000 {
        let (size, scale) = ([1, 2, 3, 8, 9, 14, 41][trial % 7], [1.0, 1e-100, 1e100][trial % 3]);
        let mut diagonal = awkward(size - trial % 2, &mut random);
        diagonal.sort_by(|a, b| b.total_cmp(a));
        vector::scale(&mut diagonal, scale);
        let z: Vec<f64> = awkward(size, &mut random).iter().map(|z| z * random.sign()).collect();
        let weight = scale * [1.0, 1.0, 0.0, 1e-9, 1e9][trial % 5];
        rank_one_eigen(&mut eigen, &diagonal, weight, &z).unwrap();

        let mut plain = Matrix::from_fn(size, size, |i, j| weight * z[i] * z[j]);
        diagonal.iter().enumerate().for_each(|(k, d)| plain[(k, k)] += d);
        let unit = vector::max_abs(plain.as_slice()).max(1e-200);
        vector::scale(plain.as_mut_slice(), 1.0 / unit);
        vector::scale(&mut eigen.values, 1.0 / unit);
        assert_orthonormal(&eigen.vectors);
        assert_close(&eigen.values, &Eigen::new(plain.view()).unwrap().values, 1e-13);
        let mut scaled = eigen.vectors.clone();
        scaled.scale_cols(|k| eigen.values[k]);
        assert_close(multiply(scaled.view(), eigen.vectors.t()).as_slice(), plain.as_slice(), 1e-13);
    }
    assert_eq!(rank_one_eigen(&mut eigen, &[1.0], 1.0, &[f64::NAN, 1.0]), Err(Error::NotFinite));
}
