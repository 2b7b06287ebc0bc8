//! The per-sample kernels, against their plain forms.

use crate::corrupted;
use rpca_linalg::tracking::*;
use rpca_linalg::{Matrix, Random, gram, multiply, soft, vector};

/// Tiny, square, across a tile's edge, and across a group of columns.
pub const SHAPES: [(usize, usize); 5] = [(1, 1), (3, 3), (7, 2), (65, 9), (200, 20)];

pub fn assert_close(found: &[f64], wanted: &[f64], tolerance: f64) {
    let (miss, size) = (vector::distance(found, wanted), vector::norm(wanted));
    assert!(miss <= tolerance * size.max(1.0), "off by {miss} in {size}");
}

pub fn times(a: &Matrix, x: &[f64]) -> Vec<f64> {
    (0..a.rows()).map(|i| (0..a.cols()).map(|k| a[(i, k)] * x[k]).sum()).collect()
}

fn transposed_times(a: &Matrix, x: &[f64]) -> Vec<f64> {
    a.columns().map(|column| vector::dot(column, x)).collect()
}

pub fn minus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

pub fn normals(count: usize, random: &mut Random) -> Vec<f64> {
    (0..count).map(|_| random.normal()).collect()
}

fn outside(basis: &Matrix, x: &[f64]) -> Vec<f64> {
    minus(x, &times(basis, &transposed_times(basis, x)))
}

pub fn assert_orthonormal(basis: &Matrix) {
    assert_close(
        gram(basis.view()).as_slice(),
        Matrix::identity(basis.cols(), basis.cols()).as_slice(),
        1e-12,
    );
}

#[test]
fn a_row_fit_leaves_a_residual_orthogonal_to_its_rows() {
    let mut random = Random::new(1);
    for (rows, rank) in SHAPES {
        let mut fit = RowFit::new(random.basis(rows, rank).unwrap());
        // The last two shares leave too few rows, or none.
        for (share, tolerance) in [(0.0, 1e-12), (0.3, 1e-4), (0.7, 1e-4), (0.97, 1e-3), (1.0, 0.0)] {
            let excluded: Vec<bool> = (0..rows).map(|_| random.chance(share)).collect();
            for _ in 0..2 {
                let sample: Vec<f64> =
                    excluded.iter().map(|&out| if out { f64::NAN } else { random.normal() }).collect();
                fit.fit(&sample, &excluded).unwrap();
                let residual: Vec<f64> = minus(&sample, &fit.prediction).into_iter().map(or_zero).collect();
                assert_close(&transposed_times(fit.basis(), &residual), &vec![0.0; rank], tolerance);
                fit.set_basis(&random.basis(rows, rank).unwrap());
            }
        }
    }
}

#[test]
fn sums_and_transposed_products_match_the_plain_ones_at_every_length() {
    let mut random = Random::new(13);
    for rows in 0..100 {
        let (mut a, x) = (random.normal_matrix(rows, rows % 11), normals(rows, &mut random));
        a.scale_cols(|k| [1.0, 0.0, 1e-100, 1e100][k % 4]);
        let mut products = vec![f64::NAN; a.cols()];
        vector::apply_transposed(&mut products, &a, &x);
        for (product, column) in products.into_iter().zip(a.columns()) {
            let plain: f64 = column.iter().zip(&x).map(|(a, x)| a * x).sum();
            let bound = 1e-14 * vector::norm(column) * vector::norm(&x);
            assert!((product - plain).abs() <= bound && (vector::dot(column, &x) - plain).abs() <= bound);
        }
    }
}

#[test]
fn every_entry_is_visited_once_with_its_own_values() {
    for length in 0..50 {
        let (input, mut sums) = (Vec::from_iter((0..length).map(f64::from)), vec![1.0; length as usize]);
        let mut squares = input.clone();
        each_entry([&input], [&mut sums, &mut squares], |[x], [sum, square]| {
            (*sum, *square) = (*sum + x, *square * x)
        });
        assert!(
            input.iter().zip(sums).zip(squares).all(|((x, sum), square)| sum == x + 1.0 && square == x * x)
        );
    }
}

#[test]
fn marks_cover_the_missing_and_the_distant_and_report_a_change() {
    let mut random = Random::new(12);
    for (rows, _) in SHAPES {
        let (mut sample, fit, mut marks) =
            (normals(rows, &mut random), normals(rows, &mut random), vec![false; rows]);
        sample[rows - 1] = f64::NAN;
        assert!(mark(&mut marks, &sample, &fit, 1.0) && !mark(&mut marks, &sample, &fit, 1.0));
        let mut chosen = vec![0.0; rows];
        each_masked(&mut chosen, &marks, [&sample, &fit], |marked, m, l| if marked { l } else { m });
        let wanted = sample.iter().zip(&fit).map(|(&m, &l)| if (m - l).abs() <= 1.0 { m } else { l });
        assert_eq!(chosen, Vec::from_iter(wanted));
    }
}

#[test]
fn the_l1_solver_agrees_with_plain_admm_at_any_scale() {
    let mut random = Random::new(2);
    for ((rows, rank), scale) in SHAPES.into_iter().zip([1.0, 1.0, 1e-50, 1e50, 1.0]) {
        let basis = random.basis(rows, rank).unwrap();
        let y = outside(&basis, corrupted(&basis, 1, 0.2, 10.0, &mut random).1.as_slice());
        let (mut x, mut u, radius) = (vec![0.0; rows], vec![0.0; rows], 0.5);
        for _ in 0..1000 {
            let e = minus(&outside(&basis, &minus(&x, &u)), &y);
            let shrink = (1.0 - radius / vector::norm(&e)).max(0.0);
            for i in 0..rows {
                let t = x[i] - shrink * e[i];
                (x[i], u[i]) = (soft(t, 0.2), t - soft(t, 0.2));
            }
        }
        let mut solver = ProjectedL1::new(&basis);
        let settings =
            L1Settings { radius: radius * scale, threshold: scale, tolerance: 0.0, max_passes: 1000 };
        solver.solve(&y.iter().map(|y| y * scale).collect::<Vec<_>>(), &vec![1.0; rows], settings, |_| false);
        let found: Vec<f64> = (0..rows).map(|row| (solver.magnitude(row) / scale).copysign(x[row])).collect();
        assert_close(&found, &x, 1e-3);
    }
}

#[test]
fn weighted_l1_finds_a_support_of_seven_tenths_and_plain_l1_never_does() {
    let mut random = Random::new(3);
    let basis = random.basis(200, 20).unwrap();
    let settings = L1Settings { radius: 0.0, threshold: 5.0, tolerance: 0.0, max_passes: 3000 };
    let (mut solver, mut support) = (ProjectedL1::new(&basis), [false; 200]);
    for _ in 0..10 {
        let sparse: Vec<f64> =
            (0..200).map(|row| if row < 140 { random.uniform(10.0, 20.0) } else { 0.0 }).collect();
        for discount in [0.02, 1.0] {
            let weights: Vec<f64> =
                (0..200).map(|row| if (2..142).contains(&row) { discount } else { 1.0 }).collect();
            solver.solve(&outside(&basis, &sparse), &weights, settings, |_| false);
            solver.write_support(&mut support);
            assert_eq!((0..200).all(|row| support[row] == (row < 140)), discount < 1.0);
        }
    }
}

#[test]
fn a_huber_fit_is_stationary_even_on_dependent_atoms() {
    let mut random = Random::new(4);
    for ((rows, rank), momentum) in SHAPES.into_iter().flat_map(|shape| [(shape, true), (shape, false)]) {
        let mut atoms = random.normal_matrix(rows, rank);
        atoms.scale_cols(|k| if k == 1 { 0.0 } else { 0.5_f64.powi(k as i32) });
        let mut sample = corrupted(&atoms, 1, 0.2, 10.0, &mut random).1.as_slice().to_vec();
        sample[rows / 2] = f64::NAN;
        let huber = Huber { ridge: 0.1, threshold: 0.3, tolerance: 1e-12, max_passes: 10_000, momentum };
        let (mut low_rank, mut sparse) = (vec![0.0; rows], vec![0.0; rows]);
        let a =
            huber.fit(&Dictionary::new(atoms.clone()).unwrap(), &sample, &mut low_rank, &mut sparse).unwrap();
        let error: Vec<f64> = minus(&minus(&sample, &low_rank), &sparse).into_iter().map(or_zero).collect();
        assert!(vector::max_abs(&error) <= 0.3 + 1e-12);
        assert_close(&transposed_times(&atoms, &error), &a.iter().map(|a| 0.1 * a).collect::<Vec<_>>(), 1e-8);
    }
}

#[test]
fn a_smoothed_lp_fit_is_stationary() {
    let mut random = Random::new(5);
    for ((rows, rank), p) in SHAPES.into_iter().zip([0.5, 0.25, 0.7, 0.5, 0.25]) {
        let basis = random.basis(rows, rank).unwrap();
        let (sample, mut low_rank) = (corrupted(&basis, 1, 0.1, 5.0, &mut random).1, vec![0.0; rows]);
        let weights: Vec<f64> = (0..rows).map(|_| random.uniform(0.5, 1.0)).collect();
        SmoothedLp::new(rows, p, 0.01).fit(
            &basis,
            [sample.as_slice(), &weights],
            (1e-13, 1000),
            &mut low_rank,
        );
        let residuals = minus(sample.as_slice(), &low_rank).into_iter().zip(&weights);
        let pull: Vec<f64> = residuals.map(|(e, w)| w * e * (e * e + 0.01).powf(p / 2.0 - 1.0)).collect();
        assert_close(&transposed_times(&basis, &pull), &vec![0.0; rank], 1e-8);
    }
}

#[test]
fn grouped_column_descent_is_the_plain_sweep() {
    let mut random = Random::new(6);
    for ((rows, rank), cap) in SHAPES.into_iter().flat_map(|shape| [(shape, true), (shape, false)]) {
        let (a, b) = (gram(random.normal_matrix(3, rank).view()), random.normal_matrix(rows, rank));
        let mut plain = random.normal_matrix(rows, rank);
        let mut fast = plain.clone();
        descend_columns(&mut fast, &a, &b, 0.1, cap, &mut Matrix::default());
        for j in 0..rank {
            let mut gap = minus(b.col(j), &times(&plain, a.col(j)));
            vector::add_scaled(&mut gap, -0.1, plain.col(j));
            vector::add_scaled(plain.col_mut(j), 1.0 / (a[(j, j)] + 0.1), &gap);
            let length = if cap { vector::norm(plain.col(j)).max(1.0) } else { 1.0 };
            vector::scale(plain.col_mut(j), 1.0 / length);
        }
        assert_close(fast.as_slice(), plain.as_slice(), 1e-10);
    }
}

#[test]
fn a_projection_to_the_level_nears_every_basis_without_loss() {
    let mut random = Random::new(7);
    for (rows, rank) in SHAPES {
        let (best, coefficients) = (random.normal_matrix(rows, rank), random.normal_matrix(12, rank));
        let samples = multiply(best.view(), coefficients.t());
        let (a, b) = (gram(coefficients.view()), multiply(samples.view(), coefficients.view()));
        let (mut u, constant) =
            (random.normal_matrix(rows, rank), 0.5 * vector::norm(samples.as_slice()).powi(2) - 1e-6);
        for _ in 0..3 {
            let before = vector::distance(u.as_slice(), best.as_slice());
            let moved = project_to_level(&mut u, [&a, &b], constant, 1.5, &mut Default::default());
            assert_eq!(moved, vector::distance(u.as_slice(), best.as_slice()) < before);
            assert!(moved || before < 1e-2);
        }
    }
}

#[test]
fn turning_and_growing_keep_a_basis_orthonormal() {
    let mut random = Random::new(8);
    for (rows, rank) in SHAPES {
        let mut basis = random.basis(rows, rank).unwrap();
        let a = normals(rank, &mut random);
        let inside = times(&basis, &a);
        if rows > rank {
            let mut outward = outside(&basis, &normals(rows, &mut random));
            turn(&mut basis, &a, &inside, &mut outward, 0.3);
            assert_close(
                &[vector::dot(&times(&basis, &a), &inside) / vector::dot(&a, &a)],
                &[0.3_f64.cos()],
                1e-12,
            );
        }
        for size in [0.0, 1e-9, 1.0] {
            let (mut growing, mut x) = (GrowingBasis::new(basis.clone()), times(&basis, &a));
            vector::add_scaled(&mut x, size, &normals(rows, &mut random));
            let z = growing.extend(&x);
            assert_eq!(z.len(), if size > 0.0 { rows.min(rank + 1) } else { rank });
            assert_close(&times(&growing.basis, &z), &x, 1e-12);
            assert_orthonormal(&growing.basis);
            growing.find_strongest(&Matrix::from_fn(z.len(), z.len(), |i, j| z[i] * z[j]), 1).unwrap();
            growing.keep_strongest();
            assert_close(&outside(&growing.basis, &x), &vec![0.0; rows], 1e-12);
        }
    }
}
