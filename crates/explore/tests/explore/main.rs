//! Rank, scaling, projection and hold-out scores, on problems whose truth is known.

use rpca_core::{Answer, Ending};
use rpca_data::{Generator, Instance, LowRankSparse, Units};
use rpca_explore::holdout::{Holdout, compare};
use rpca_explore::{Scaling, Standardise, cautions, estimate_rank, leading_values, project};
use rpca_files::Values;
use rpca_linalg::{Matrix, Random, Svd, multiply};
use rpca_measures::relative_error;

fn problem(change: impl FnOnce(&mut LowRankSparse)) -> Instance {
    let mut settings = LowRankSparse {
        rows: 120,
        cols: Some(80),
        outlier_size: 20.0,
        units: Units::Deviations,
        ..Default::default()
    };
    change(&mut settings);
    settings.instance(1).unwrap()
}

#[test]
fn outliers_do_not_fool_the_rank() {
    let changes: [fn(&mut LowRankSparse); 6] = [
        |_| {},
        |p| (p.outlier_fraction, p.outlier_size) = (0.2, 1e6),
        |p| p.outlier_fraction = 0.0,
        |p| p.noise = 0.1,
        |p| p.condition_number = Some(20.0),
        |p| p.missing_fraction = 0.3,
    ];
    for (case, change) in changes.into_iter().enumerate() {
        assert_eq!(estimate_rank(&problem(change).data).unwrap(), 5, "case {case}");
    }
    let (mut data, mut random) = (problem(|p| p.outlier_fraction = 0.0).data, Random::new(2));
    data.columns_mut().step_by(8).flatten().for_each(|x| *x = 1e3 * random.normal());
    assert_eq!(estimate_rank(&data).unwrap(), 5, "outlying samples");
    for (rows, cols, entry) in [(1, 1, 1.0), (9, 1, 2.0), (6, 4, 0.0), (4, 6, 1.0)] {
        assert_eq!(estimate_rank(&Matrix::from_fn(rows, cols, |_, _| entry)).unwrap(), 1);
    }
}

#[test]
fn a_saved_basis_recovers_samples_with_outliers_and_gaps() {
    let instance = problem(|p| (p.outlier_fraction, p.missing_fraction) = (0.15, 0.2));
    let problem = instance.problem().unwrap();
    let fitted = project(&problem, &instance.source.bases()[0], &Scaling::none(120)).unwrap();
    let answer = fitted.into_answer(&problem).unwrap();
    assert_eq!(answer.ending, Ending::Converged);
    assert!(relative_error(&answer.low_rank, &instance.low_rank).unwrap() < 1e-8);
    assert!(relative_error(&answer.sparse, &instance.sparse).unwrap() < 1e-8);
}

fn answer(low_rank: Matrix, sparse: Matrix, rank: usize) -> Answer {
    let basis = Matrix::identity(low_rank.rows(), rank);
    Answer { low_rank, sparse, basis, outlier_scores: None, ending: Ending::Converged }
}

#[test]
fn scaling_ignores_outliers_and_is_undone() {
    let rows = [[1.0, 2.0, 3.0, 4.0, 1e9], [7.0; 5]];
    let matrix = Matrix::from_fn(2, 5, |i, j| rows[i][j]);
    let values = Values::Dense(matrix.clone());
    let scaling = Standardise { centre: true, scale: true }.fit(&values);
    assert_eq!(scaling, Scaling { centre: vec![3.0, 7.0], scale: vec![1.4826, 7.0] });
    let mut answer =
        answer(scaling.apply(&values).dense().into_owned(), Matrix::from_fn(2, 5, |_, _| 1.0), 1);
    scaling.undo(&mut answer).unwrap();
    assert!(
        answer.low_rank.as_slice().iter().zip(matrix.as_slice()).all(|(a, b)| (a / b - 1.0).abs() < 1e-12)
    );
    assert_eq!(answer.sparse.col(0), scaling.scale);
}

#[test]
fn a_trivial_answer_is_called_trivial() {
    let (ones, zeros) = (Matrix::from_fn(9, 9, |_, _| 1.0), Matrix::zeros(9, 9));
    assert!(cautions(&answer(ones.clone(), zeros, 1))[0].contains("S is empty"));
    assert!(cautions(&answer(ones.clone(), ones.clone(), 9))[0].contains("full rank"));
    assert!(cautions(&answer(ones.clone(), ones, 2)).is_empty());
}

#[test]
fn the_held_out_error_sees_through_the_data_s_own_outliers() {
    let Instance { mut data, low_rank, .. } = problem(|_| {});
    let holdout = Holdout::plant(&mut data, 0.05, 1);
    let mut one_tenth_wrong = low_rank.clone();
    one_tenth_wrong.scale_cols(|j| if j < 8 { 0.0 } else { 1.0 });
    let errors =
        compare(&[&low_rank, &low_rank, &one_tenth_wrong, &data].map(|estimate| holdout.misses(estimate)));
    assert!(errors[0] == 0.0 && errors[2] > 0.1 && errors[3] > 1.0, "{errors:?}");
}

#[test]
fn the_chart_s_singular_values_are_those_of_a_dense_svd() {
    let mut random = Random::new(1);
    for (rows, cols, count) in [(1, 1, 30), (3, 7, 30), (130, 170, 6), (450, 400, 30)] {
        let mut of_rank = |rank: usize, fall: f64| {
            let mut left = random.normal_matrix(rows, rank);
            left.scale_cols(|k| fall.powi(k as i32));
            multiply(left.view(), random.normal_matrix(rank, cols).view())
        };
        let cases = [
            (of_rank(3, 1.0), 1e-9),
            (of_rank(40, 0.3), 1e-3),
            (of_rank(11, 0.8), 1e-9),
            (of_rank(50, 1.0), 0.01),
            (Matrix::zeros(rows, cols), 0.0),
            (Matrix::from_fn(rows, cols, |_, _| 1.0), 1e-9),
            (Matrix::from_fn(rows, cols, |i, j| f64::from(i == j && i < 35)), 1e-9),
            (random.normal_matrix(rows, cols), 0.04),
        ];
        for (case, (matrix, tolerance)) in cases.into_iter().enumerate() {
            let exact = Svd::new(matrix.view()).unwrap().values;
            let resolved = exact.iter().take(count).filter(|&&value| value > 1e-6 * exact[0]).count();
            let found = leading_values(&matrix, count).unwrap();
            let worst = found.iter().zip(&exact).map(|(a, b)| (a / b - 1.0).abs()).fold(0.0, f64::max);
            assert!(found.len() == resolved && worst <= tolerance, "{rows} × {cols}, case {case}: {worst}");
        }
    }
}
