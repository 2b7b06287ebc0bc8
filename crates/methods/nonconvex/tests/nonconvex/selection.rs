//! The selection kernels against their plain forms.

use rpca_linalg::selection::{LowRankPlusSparse, Probe, Top, cutoff, map_residuals};
use rpca_linalg::selection::{pooled_deviations, row_medians, take_cols, take_rows};
use rpca_linalg::{Entries, Factors, Matrix, Operator, Random, multiply, statistics, vector};

const SHAPES: [(usize, usize); 6] = [(1, 1), (1, 9), (7, 1), (13, 21), (150, 70), (40, 1100)];

/// Gaussian; with many ties and zeros; spread over forty decades; and tiny with a few huge.
fn draw(kind: usize, random: &mut Random) -> f64 {
    match kind {
        0 => random.normal(),
        1 => random.normal().round(),
        2 => random.sign() * 10_f64.powf(random.uniform(-20.0, 20.0)),
        _ => 1e-9 * random.normal() + f64::from(random.chance(0.1)),
    }
}

/// The largest magnitude that is not among the `count` largest.
fn plain_cutoff(values: impl Iterator<Item = f64>, count: usize) -> f64 {
    let mut magnitudes: Vec<f64> = values.map(f64::abs).collect();
    magnitudes.sort_by(|a, b| b.total_cmp(a));
    magnitudes.get(count).copied().unwrap_or(0.0)
}

fn assert_close(found: &[f64], expected: &[f64]) {
    assert!(vector::distance(found, expected) <= 1e-13 * (1.0 + vector::norm(expected)));
}

#[test]
fn cutoff_picks_the_same_entries_from_any_guess() {
    let mut random = Random::new(1);
    for (length, kind) in [1, 2, 33, 1000, 140_000].into_iter().flat_map(|n| (0..4).map(move |k| (n, k))) {
        let values: Vec<f64> = (0..length).map(|_| draw(kind, &mut random)).collect();
        let above = |cutoff: f64| values.iter().filter(|x| x.abs() > cutoff).count();
        for count in [0, 1, length / 10, length - 1, length] {
            let expected = above(plain_cutoff(values.iter().copied(), count));
            for guess in [0.0, 1e-300, 1e-9, 1.0, 1e300, f64::INFINITY, f64::NAN] {
                assert_eq!(
                    above(cutoff(&values, count, guess, &mut Vec::new())),
                    expected,
                    "{length}, {kind}"
                );
            }
        }
    }
}

#[test]
fn quantiles_match_a_sort() {
    let mut random = Random::new(4);
    for (length, kind) in [1, 100, 4096, 140_001].into_iter().flat_map(|n| (0..4).map(move |k| (n, k))) {
        let mut values: Vec<f64> = (0..length).map(|_| draw(kind, &mut random)).collect();
        values[length / 2] = f64::NAN;
        let mut sorted = values.clone();
        sorted.sort_by(f64::total_cmp);
        for fraction in [0.0, 0.001, 0.3, 0.5, 0.99, 1.0] {
            let expected = sorted[((length - 1) as f64 * fraction).round() as usize];
            for values in [&values, &sorted] {
                assert_eq!(statistics::quantile(&mut values.clone(), fraction).to_bits(), expected.to_bits());
            }
        }
    }
}

#[test]
fn a_quantile_survives_a_misleading_sample() {
    // The sample is at the multiples of the golden ratio.
    let (length, golden) = (8000, (5_f64.sqrt() - 1.0) / 2.0);
    for planted in [-1.0, 1.0] {
        let mut values = vec![0.0; length];
        (0..500).for_each(|k| values[((f64::from(k) * golden).fract() * length as f64) as usize] = planted);
        assert_eq!(statistics::median(&mut values), 0.0);
    }
}

#[test]
fn row_medians_are_those_of_each_row() {
    let mut random = Random::new(5);
    for (rows, cols) in SHAPES {
        let a = random.normal_matrix(rows, cols);
        assert_eq!(
            row_medians(&a),
            Vec::from_iter(Matrix::from_view(a.t()).columns_mut().map(statistics::median))
        );
    }
}

#[test]
fn top_removes_what_leads_both_its_row_and_its_column() {
    let mut random = Random::new(2);
    for (rows, cols) in SHAPES {
        let mut top = Top::default();
        for (kind, tenths) in [(0, 2), (0, 2), (1, 3), (2, 5), (3, 1), (0, 0), (0, 10), (0, 1)] {
            let mut a = Matrix::from_fn(rows, cols, |_, _| draw(kind, &mut random));
            let of_row = |i| plain_cutoff((0..cols).map(|j| a[(i, j)]), cols * tenths / 10);
            let of_col = |j| plain_cutoff(a.col(j).iter().copied(), rows * tenths / 10);
            let (of_rows, of_cols) =
                (Vec::from_iter((0..rows).map(of_row)), Vec::from_iter((0..cols).map(of_col)));
            let expected = Matrix::from_fn(rows, cols, |i, j| {
                if a[(i, j)].abs() > of_rows[i].max(of_cols[j]) { 0.0 } else { a[(i, j)] }
            });
            let norm = top.remove(&mut a, tenths as f64 / 10.0);
            assert!(a == expected, "{rows} × {cols} of kind {kind}");
            assert_close(&[norm], &[vector::norm(expected.as_slice())]);
        }
    }
}

#[test]
fn sparse_kernels_match_the_dense_ones() {
    let mut random = Random::new(3);
    for ((rows, cols), (rank, width, share)) in SHAPES
        .into_iter()
        .flat_map(|shape| [(0, 1, 0.5), (3, 16, 0.0), (19, 35, 0.7)].map(|case| (shape, case)))
    {
        let data = random.normal_matrix(rows, cols);
        let low_rank =
            Factors { left: random.normal_matrix(rows, rank), right: random.normal_matrix(cols, rank) };
        let sparse = Entries::select(&data, |_| random.chance(share));
        let mut sum = low_rank.to_dense();
        vector::add_scaled(sum.as_mut_slice(), 1.0, sparse.to_dense(0.0).as_slice());
        let (operator, mut product) =
            (LowRankPlusSparse { low_rank: &low_rank, sparse: &sparse }, Matrix::default());
        let (x, y) = (random.normal_matrix(cols, width), random.normal_matrix(rows, width));
        operator.apply(&mut product, &x);
        assert_close(product.as_slice(), multiply(sum.view(), x.view()).as_slice());
        operator.apply_transposed(&mut product, &y);
        assert_close(product.as_slice(), multiply(sum.t(), y.view()).as_slice());

        let (mut residuals, seen, fit) = (sparse.clone(), sparse.to_dense(f64::NAN), low_rank.to_dense());
        map_residuals(&mut residuals, &sparse, &low_rank, |x| 2.0 * x);
        let doubled = Matrix::from_fn(rows, cols, |i, j| 2.0 * (seen[(i, j)] - fit[(i, j)]));
        assert_close(&residuals.values, &Entries::select(&doubled, |x| !x.is_nan()).values);
        assert_eq!(sparse.filter(|x| x > 0.0), Entries::select(&seen, |x| x > 0.0));
    }
}

#[test]
fn lines_samples_and_deviations_are_those_asked_for() {
    let (a, mut out) = (Matrix::from_fn(3, 3, |i, j| (i * i + 10 * j) as f64), Matrix::default());
    take_rows(&mut out, &a, &[2, 0]);
    assert_eq!(out.as_slice(), [4.0, 0.0, 14.0, 10.0, 24.0, 20.0]);
    take_cols(&mut out, &a, &[1]);
    assert_eq!(out.as_slice(), [10.0, 11.0, 14.0]);
    assert_eq!(pooled_deviations(&a, |j| if j == 0 { 0..1 } else { 0..3 }), [1.0, 9.0, 9.0]);

    let data = Matrix::from_vec(2, 2, vec![5.0, f64::NAN, 7.0, 9.0]);
    let fit = Factors {
        left: Matrix::from_vec(2, 1, vec![1.0, 2.0]),
        right: Matrix::from_vec(2, 1, vec![1.0, 3.0]),
    };
    assert_eq!(Probe::new(&data, 1, &mut Random::new(1)).residuals(&fit), [4.0, 4.0, 3.0]);
}
