use crate::solve;
use rpca_conformance::fixtures::static_matrix;
use rpca_core::{Ending, Hints, Problem};
use rpca_data::{Generator, LowRankSparse, Outliers, Placement};
use rpca_linalg::{Factors, Matrix, Svd, soft, vector};
use rpca_measures::{Counts, relative_error};
use serde_json::json;

#[test]
fn recovers_the_rank_and_support_of_candes_table_one() {
    for outlier_fraction in [0.05, 0.1] {
        let settings = LowRankSparse {
            rows: 500,
            rank: 25,
            outlier_fraction,
            placement: Placement::Exact,
            ..Default::default()
        };
        let instance = settings.instance(1).unwrap();
        let (answer, context) = solve("pcp", json!({}), &instance.problem().unwrap());
        let mut support = Counts::default();
        support.add_support(answer.sparse.as_slice(), instance.sparse.as_slice(), 1e-3);
        assert!(relative_error(&answer.low_rank, &instance.low_rank).unwrap() < 1e-5);
        assert_eq!((answer.basis.cols(), support.support_error()), (25, Some(0.0)));
        assert!(context.iterations <= 25, "{} iterations", context.iterations);
    }
}

#[test]
fn the_fixed_penalty_form_reaches_the_same_answer_in_more_steps() {
    let instance = static_matrix().instance(2).unwrap();
    let (growing, few) = solve("pcp", json!({}), &instance.problem().unwrap());
    let (fixed, many) = solve("pcp", json!({ "growth": 1 }), &instance.problem().unwrap());
    assert_eq!(fixed.ending, Ending::Converged);
    assert!(relative_error(&fixed.low_rank, &growing.low_rank).unwrap() < 1e-6);
    assert!(many.iterations > few.iterations);
}

#[test]
fn transposing_the_input_transposes_the_answer() {
    let tall =
        LowRankSparse { rows: 300, cols: Some(40), rank: 2, ..static_matrix() }.instance(1).unwrap().data;
    let wide = Matrix::from_view(tall.t());
    let [tall, wide] =
        [tall, wide].map(|m| solve("pcp", json!({}), &Problem::new(&m, Hints::default()).unwrap()).0);
    assert!(relative_error(&Matrix::from_view(wide.low_rank.t()), &tall.low_rank).unwrap() < 1e-6);
    assert!(relative_error(&Matrix::from_view(wide.sparse.t()), &tall.sparse).unwrap() < 1e-6);
}

#[test]
fn completes_a_corrupted_matrix_with_half_its_entries_missing() {
    let settings = LowRankSparse {
        rows: 100,
        rank: 3,
        outlier_fraction: 0.05,
        outlier_size: 5.8,
        missing_fraction: 0.5,
        ..static_matrix()
    };
    let instance = settings.instance(1).unwrap();
    for params in [json!({}), json!({ "growth": 1 })] {
        let (answer, _) = solve("pcp", params, &instance.problem().unwrap());
        let error = relative_error(&answer.low_rank, &instance.low_rank).unwrap();
        assert!(error < 1e-5, "{error}");
    }
}

/// Medians of three draws, within a factor of three of the prototype's, but for one that is lower.
#[test]
fn completion_needs_the_mask_and_a_weight_that_allows_for_it() {
    let mut missed = Vec::new();
    for (observed, prototype) in [
        (1.0, [7e-8, 7e-8, 7e-8]),
        (0.8, [9e-8, 1e-7, 0.056]),
        (0.5, [2e-7, 0.064, 0.89]),
        (0.3, [0.071, 0.32, 1.0]),
        (0.2, [0.21, 0.82, 1.0]),
    ] {
        let settings = LowRankSparse {
            rows: 100,
            rank: 3,
            scale: 100.0,
            outlier_fraction: 0.05,
            outliers: Outliers::Uniform,
            outlier_size: 10.0,
            missing_fraction: 1.0 - observed,
            ..Default::default()
        };
        let draws = [1, 2, 3].map(|seed| {
            let instance = settings.instance(seed).unwrap();
            let mut filled = instance.data.clone();
            filled.as_mut_slice().iter_mut().filter(|entry| entry.is_nan()).for_each(|entry| *entry = 0.0);
            [
                (&instance.data, json!({ "growth": 1 })),
                (&instance.data, json!({ "growth": 1, "lambda": 0.1 })),
                (&filled, json!({ "growth": 1, "max_iterations": 200 })),
            ]
            .map(|(data, params)| {
                let (answer, _) = solve("pcp", params, &Problem::new(data, Hints::default()).unwrap());
                relative_error(&answer.low_rank, &instance.low_rank).unwrap()
            })
        });
        for (solver, wanted) in prototype.into_iter().enumerate() {
            let mut errors = draws.map(|draw| draw[solver]);
            errors.sort_by(f64::total_cmp);
            if !(wanted / 3.0..wanted * 3.0).contains(&errors[1]) {
                missed.push((observed, solver, errors[1] < wanted));
            }
        }
    }
    assert_eq!(missed, [(0.5, 1, true)]);
}

/// Beyond the region of recovery, the optimum is not the truth, and the partial SVD is at its roughest.
#[test]
fn reaches_the_optimum_that_a_plain_solver_finds() {
    let data = LowRankSparse { rows: 70, rank: 6, outlier_fraction: 0.3, ..Default::default() }
        .instance(1)
        .unwrap()
        .data;
    let (lambda, penalty) = (1.0 / 70_f64.sqrt(), 8.0);
    let [mut l, mut s, mut y] = [(); 3].map(|()| Matrix::zeros(70, 70));
    for _ in 0..600 {
        let mut svd =
            Svd::new(Matrix::from_fn(70, 70, |i, j| data[(i, j)] - s[(i, j)] + y[(i, j)]).view()).unwrap();
        svd.values.iter_mut().for_each(|value| *value = soft(*value, 1.0 / penalty));
        l = Factors::from(svd).to_dense();
        s = Matrix::from_fn(70, 70, |i, j| soft(data[(i, j)] - l[(i, j)] + y[(i, j)], lambda / penalty));
        y = Matrix::from_fn(70, 70, |i, j| y[(i, j)] + data[(i, j)] - l[(i, j)] - s[(i, j)]);
    }
    let objective = |l: &Matrix| {
        let outliers = vector::sum_pairs(data.as_slice(), l.as_slice(), |m, l| (m - l).abs());
        Svd::new(l.view()).unwrap().values.iter().sum::<f64>() + lambda * outliers
    };
    let (answer, _) =
        solve("pcp", json!({ "growth": 1.05 }), &Problem::new(&data, Hints::default()).unwrap());
    let gap = objective(&answer.low_rank) / objective(&l) - 1.0;
    assert!(gap.abs() < 1e-5, "{gap}");
}
