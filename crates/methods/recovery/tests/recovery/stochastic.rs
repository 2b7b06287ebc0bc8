use crate::{error, haystack, solve};
use rpca_data::{Generator, Haystack, HaystackOutliers};
use rpca_linalg::{Eigen, Matrix, Random, Svd, multiply, orthonormalize, project_out, vector};
use rpca_measures::subspace_error;
use serde_json::json;

/// The model of Goes et al., with a random subspace.
fn elongated() -> Haystack {
    let (outliers, outlier_size) = (HaystackOutliers::Elongated, 10_f64.sqrt());
    Haystack { rows: 30, cols: 3000, rank: 3, outliers, outlier_size, ..haystack(0.45) }
}

#[test]
fn mirror_descent_copes_with_elongated_outliers() {
    assert!(error("r-md", json!({ "spherise": false }), &elongated()) < 0.05);
    assert!(error("r-md", json!({}), &elongated()) < 0.005);
}

#[test]
fn the_incremental_variant_converges_and_the_released_weight_does_not() {
    assert!(error("r-inc", json!({}), &elongated()) < 1e-8);
    assert!(error("r-inc", json!({ "weight": "released" }), &elongated()) > 0.05);
}

#[test]
fn descent_on_the_residual_beats_ascent_on_the_projection() {
    let [first, second] =
        ["projection", "residual"].map(|form| error("r-sgd", json!({ "form": form }), &elongated()));
    assert!(second < 0.03 && (0.05..0.3).contains(&first), "{first} and {second}");
}

#[test]
fn the_rank_one_updates_equal_the_published_ones() {
    let data = Haystack { rows: 8, cols: 20, rank: 3, ..haystack(0.5) }.instance(1).unwrap().data;
    let complement = |basis: &Matrix| {
        let mut projector = Matrix::identity(8, 8);
        project_out(&mut projector, basis.view());
        Matrix::from_view(Svd::new(projector.view()).unwrap().u.col_range(0..8 - basis.cols()))
    };
    let follow = |mut basis: Matrix, sign: f64| {
        for j in 0..data.cols() {
            let mut coefficients = multiply(basis.t(), data.col_range(j..j + 1));
            vector::normalize(coefficients.as_mut_slice());
            vector::add_outer(
                &mut basis,
                sign / (j as f64 + 1.0).sqrt(),
                data.col(j),
                coefficients.as_slice(),
            );
            orthonormalize(&mut basis).unwrap();
        }
        basis
    };
    let start = Random::new(1).basis(8, 3).unwrap();
    let residual = complement(&follow(complement(&start), -1.0));
    for (form, expected) in [("projection", follow(start, 1.0)), ("residual", residual)] {
        let found = solve("r-sgd", &json!({ "form": form, "spherise": false }), &data, 3).basis;
        assert!(subspace_error(&found, &expected).unwrap() < 1e-9, "{form}");
    }
}

#[test]
fn mirror_descent_in_few_directions_equals_the_published_step() {
    for (rows, cols, rank, step) in
        [(2, 9, 1, 1.0), (8, 200, 3, 1.0), (8, 60, 7, 0.1), (30, 12, 2, 0.3), (30, 300, 2, 8.0)]
    {
        let data = Haystack { rows, cols, rank, noise: 0.01, ..haystack(0.3) }.instance(1).unwrap().data;
        let ceiling = 1.0 / (rows - rank) as f64;
        let (mut vectors, mut values) = (Matrix::identity(rows, rows), vec![1.0 / rows as f64; rows]);
        for (x, time) in data.columns().zip(1..) {
            let function = |of: fn(f64) -> f64| {
                let mut scaled = vectors.clone();
                scaled.scale_cols(|k| of(values[k]));
                multiply(scaled.view(), vectors.t())
            };
            let (mut logarithm, mut image) = (function(f64::ln), vec![0.0; rows]);
            vector::apply(&mut image, &function(|m| m), x);
            let factor = -step / f64::from(time).sqrt() / (2.0 * vector::norm(&image));
            vector::add_outer(&mut logarithm, factor, x, &image);
            vector::add_outer(&mut logarithm, factor, &image, x);
            let eigen = Eigen::new(logarithm.view()).unwrap();
            let (mut low, mut high) = (-50.0, 50.0);
            for _ in 0..60 {
                let middle = (low + high) / 2.0;
                values = eigen.values.iter().map(|log| (log + middle).exp().min(ceiling)).collect();
                *(if values.iter().sum::<f64>() < 1.0 { &mut low } else { &mut high }) = middle;
            }
            vectors = eigen.vectors;
        }
        let found = solve("r-md", &json!({ "step": step, "spherise": false }), &data, rank).basis;
        let error = subspace_error(&found, &Matrix::from_view(vectors.col_range(rows - rank..rows))).unwrap();
        assert!(error < 1e-7, "{error} on {rows} × {cols}");
    }
}
