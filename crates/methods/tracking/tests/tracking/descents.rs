//! The closed forms of TF-ORPCA's descents, against their loops.

use crate::kernels::{SHAPES, assert_close, minus, normals, times};
use rpca_linalg::tracking::{GroupedRows, HeavyBall, hadamard_threshold};
use rpca_linalg::{Matrix, Random, Svd, gram, vector};

#[test]
fn the_hadamard_threshold_follows_its_descent() {
    let rate = 4.0 * 5e-3 / 80.0;
    for y in [0.0, 5.0, 9.0, 10.0, 11.0, 12.0, 20.0, -100.0] {
        let (mut a, mut b, mut closed) = (1e-5, 1e-5, [y]);
        for _ in 0..4800 {
            let step = rate * (y - (a * a - b * b));
            (a, b) = (a * (1.0 + step), b * (1.0 - step));
        }
        hadamard_threshold(&mut closed, 1e-5, rate, 4800.0);
        assert_close(&closed, &[a * a - b * b], 0.03);
    }
}

#[test]
fn the_hadamard_threshold_gives_the_values_of_the_prototype() {
    let mut found = [5.0, 9.0, 10.0, 11.0, 12.0, 13.0, 20.0, -100.0];
    hadamard_threshold(&mut found, 1e-5, 4.0 * 5e-3 / 80.0, 4800.0);
    assert_close(&found, &[0.0, 0.234, 2.094, 7.990, 11.569, 12.953, 20.0, -100.0], 1e-5);
}

#[test]
fn the_hadamard_threshold_is_its_formula_at_any_size() {
    let mut random = Random::new(11);
    let values: Vec<f64> = (0..2000).map(|k| random.normal() * [0.0, 1e-9, 10.0, 1e3, 1e80][k % 5]).collect();
    for start in [1.0, 1e-5, 1e-30] {
        let mut found = values.clone();
        hadamard_threshold(&mut found, start, 0.25, 4.0);
        for (found, y) in found.iter().zip(&values) {
            let wanted = y / (1.0 + y.abs() / (start * start) * (-2.0 * y.abs()).exp());
            assert!((found - wanted).abs() <= 1e-12 * wanted.abs(), "{found} for {wanted}");
        }
    }
}

#[test]
fn the_heavy_ball_is_its_loop() {
    let mut random = Random::new(9);
    for (rows, rank) in SHAPES {
        let normal = gram(random.normal_matrix(rows.min(5), rank).view());
        let rate = 0.01 / Svd::new(normal.view()).unwrap().values[0];
        let (mut right, mut c, mut velocity) = (normals(rank, &mut random), vec![0.1; rank], vec![0.0; rank]);
        for _ in 0..37 {
            vector::scale(&mut velocity, 0.9);
            vector::add_scaled(&mut velocity, rate, &minus(&right, &times(&normal, &c)));
            vector::add_scaled(&mut c, 1.0, &velocity);
        }
        HeavyBall::new(&normal, 0.1, rate, 0.9, 37).unwrap().solve(&mut right);
        assert_close(&right, &c, 1e-10);
    }
}

#[test]
fn grouped_rows_follow_their_descent() {
    let mut random = Random::new(10);
    for ((rows, rank), size) in SHAPES.into_iter().zip([1.0, 0.0, 10.0, 1.0, 3.0]) {
        let (mut y, mut c, rate) = (normals(rows, &mut random), normals(rank, &mut random), 5e-3 / 400.0);
        vector::scale(&mut y, 3.0);
        vector::scale(&mut c, size);
        let mut start = random.normal_matrix(rows, rank);
        start.scale_cols(|_| 0.1);
        let (mut plain, along, energy) = (start.clone(), times(&start, &c), vector::dot(&c, &c));
        for i in 0..rows {
            let (mut g, mut gained) = (1.0, 0.0);
            for _ in 0..4000 {
                let q = along[i] + gained * energy;
                let misfit = y[i] - g * g * q;
                g += rate * misfit * g * q;
                gained += rate * misfit * g * g;
            }
            (0..rank).for_each(|k| plain[(i, k)] = g * g * (start[(i, k)] + gained * c[k]));
        }
        let (mut grouped, mut fast) =
            (GroupedRows { gains: vec![1.0; rows], directions: start }, Matrix::default());
        grouped.descend(&mut y, &c, rate * 4000.0);
        grouped.write(&mut fast);
        assert_close(fast.as_slice(), plain.as_slice(), 0.005);
    }
}
