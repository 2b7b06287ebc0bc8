//! The column kernels against their plain forms.

use rpca_linalg::recovery::{Scatter, column_distances, normalize_trace, ridged_cholesky, spherise};
use rpca_linalg::recovery::{Trimmed, subspace_distances};
use rpca_linalg::{Factors, Matrix, Random, gram, multiply, vector};

#[test]
fn distances_and_scatter_match_plain_sums() {
    let mut random = Random::new(1);
    for (rows, cols, rank) in [(1, 1, 1), (3, 2, 0), (7, 40, 3), (33, 1500, 2)] {
        let mut points = random.normal_matrix(rows, cols);
        points.scale_cols(|j| [1.0, 0.0, 1e-12, 1e6][j % 4]);
        let fit = Factors { left: random.normal_matrix(rows, rank), right: random.normal_matrix(cols, rank) };
        let (fitted, mut scatter) = (fit.to_dense(), Scatter::new(&points));
        let (images, lengths) = (multiply(fit.left.t(), points.view()), scatter.mapped_norms(fit.left.t()));
        let (distances, mut units) = (column_distances(&points, &fit), points.clone());
        spherise(&mut units);
        let close = |found: f64, expected: f64| (found - expected).abs() <= 1e-12 * expected;
        for j in 0..cols {
            assert!(close(distances[j], vector::distance(points.col(j), fitted.col(j))));
            assert!(close(lengths[j], vector::norm(images.col(j))));
            assert!(close(vector::norm(units.col(j)), f64::from(j % 4 != 1)));
        }
        let term = |a, b, j: usize| points[(a, j)] * points[(b, j)] / (j + 1) as f64;
        let expected = Matrix::from_fn(rows, rows, |a, b| (0..cols).map(|j| term(a, b, j)).sum());
        let found = scatter.divided_by((1..=cols).map(|j| j as f64));
        assert!(
            vector::distance(found.as_slice(), expected.as_slice())
                <= 1e-12 * vector::norm(expected.as_slice())
        );
    }
}

#[test]
fn a_tiny_distance_from_a_subspace_is_resolved() {
    let axes = Random::new(2).basis(20, 2).unwrap();
    let point = Matrix::from_fn(20, 1, |i, _| axes[(i, 0)] + 1e-12 * axes[(i, 1)]);
    assert!((subspace_distances(&point, &Matrix::from_view(axes.col_range(0..1)))[0] - 1e-12).abs() < 1e-14);
}

#[test]
fn a_singular_scatter_matrix_has_a_factor() {
    let mut scatter = gram(Random::new(3).normal_matrix(2, 200).view());
    normalize_trace(&mut scatter);
    let lower = ridged_cholesky(&scatter, 0.0).unwrap().lower;
    assert!(vector::distance(gram(lower.t()).as_slice(), scatter.as_slice()) < 1e-12);
}

#[test]
fn a_trimmed_variance_is_the_sum_of_the_sorted_squares() {
    let mut random = Random::new(4);
    for (rows, trusted) in [(1, 1), (2, 1), (9, 9), (40, 13), (700, 525)] {
        let mut trimmed = Trimmed::new(trusted);
        // Coarse grids give ties and zeros, and each call starts from the last one's cutoffs.
        for grid in [1e9, 1e9, 2.0, 0.3, 0.0, 1e9] {
            let entry = |i: usize, _| (grid * random.normal()).round() * if i % 7 == 1 { 1e12 } else { 1.0 };
            let coefficients = Matrix::from_fn(rows, 3, entry);
            let smallest = |column: &[f64]| {
                let mut squares: Vec<f64> = column.iter().map(|y| y * y).collect();
                squares.sort_by(f64::total_cmp);
                squares[..trusted].iter().sum::<f64>()
            };
            let expected: f64 = coefficients.columns().map(smallest).sum();
            assert!((trimmed.variance(&coefficients) - expected).abs() <= 1e-12 * expected);
        }
    }
}
