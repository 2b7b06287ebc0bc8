//! Data that the generators do not make.

use crate::{error, solve};
use rpca_core::Ending;
use rpca_linalg::{Factors, Matrix, Random};

const ROWS: usize = 160;
const COLS: usize = 120;

/// Direction k has the weight `strength(k)`.
fn low_rank(rank: usize, strength: impl Fn(usize) -> f64) -> Matrix {
    let mut random = Random::new(1);
    let (mut left, right) = (random.normal_matrix(ROWS, rank), random.normal_matrix(COLS, rank));
    left.scale_cols(strength);
    Factors { left, right }.to_dense()
}

fn changed(matrix: &Matrix, change: impl Fn(usize, usize, f64, &mut Random) -> f64) -> Matrix {
    let mut random = Random::new(2);
    Matrix::from_fn(ROWS, COLS, |i, j| change(i, j, matrix[(i, j)], &mut random))
}

fn corrupted(matrix: &Matrix) -> Matrix {
    changed(matrix, |_, _, l, random| if random.chance(0.1) { l + 10.0 * random.normal() } else { l })
}

fn assert_recovers(data: &Matrix, truth: &Matrix) {
    let error = error(&solve(data).0, truth);
    assert!(error < 1e-5, "error {error:.1e}");
}

#[test]
fn outliers_of_every_size() {
    let truth = low_rank(4, |_| 1.0);
    let hit = |_, _, l, random: &mut Random| {
        if random.chance(0.2) { l + 10_f64.powf(random.uniform(-5.0, 9.0)) } else { l }
    };
    assert_recovers(&changed(&truth, hit), &truth);
}

#[test]
fn dropouts_in_data_far_from_zero() {
    let truth = changed(&low_rank(4, |_| 0.5), |_, _, l, _| l + 5.0);
    assert_recovers(&changed(&truth, |_, _, l, random| if random.chance(0.3) { 0.0 } else { l }), &truth);
}

#[test]
fn rows_in_different_units() {
    let rescaled = |matrix: &Matrix| changed(matrix, |i, _, x, _| x * 10_f64.powi(i as i32 % 4));
    let truth = low_rank(4, |_| 1.0);
    assert_recovers(&rescaled(&corrupted(&truth)), &rescaled(&truth));
}

#[test]
fn most_rows_are_zero() {
    let truth = changed(&low_rank(4, |_| 1.0), |i, _, l, _| if i < 50 { l } else { 0.0 });
    assert_recovers(&corrupted(&truth), &truth);
}

#[test]
fn a_dead_row_and_a_wild_column_go_to_s_and_are_counted() {
    let truth = changed(&low_rank(4, |_| 1.0), |i, j, l, _| if i == 7 || j == 3 { 0.0 } else { l });
    let data = changed(&corrupted(&truth), |i, j, m, random| match (i, j) {
        (7, _) => -9999.0,
        (_, 3) => 1e3 * random.normal(),
        _ => m,
    });
    let (answer, context) = solve(&data);
    assert!(error(&answer, &truth) < 1e-5);
    assert_eq!(context.derived["unfitted_lines"], 2);
}

#[test]
fn noise_and_sparse_matrices_have_no_low_rank_part() {
    for share in [1.0, 0.05] {
        let entry = |_, _, _, random: &mut Random| if random.chance(share) { random.normal() } else { 0.0 };
        let data = changed(&Matrix::zeros(ROWS, COLS), entry);
        let answer = solve(&data).0;
        assert_eq!((answer.basis.cols(), &answer.sparse), (0, &data));
    }
}

#[test]
fn a_spectrum_without_end_gets_a_modest_rank() {
    let truth = low_rank(COLS, |k| (k as f64 + 1.0).powi(-2));
    let (answer, context) = solve(&corrupted(&truth));
    assert!((3..=12).contains(&answer.basis.cols()), "rank {}", answer.basis.cols());
    assert!(error(&answer, &truth) < 0.05);
    assert_eq!((answer.ending, context.derived["fit"].as_str()), (Ending::Converged, Some("rough")));
}

#[test]
fn ratings_are_not_mistaken_for_a_constant() {
    // Two fifths of the ratings are 3. Near a half, they are taken for the background.
    let truth = changed(&low_rank(3, |_| 0.7), |_, _, l, _| l + 3.0);
    let rate = |_, _, l: f64, random: &mut Random| if random.chance(0.6) { f64::NAN } else { l.round() };
    let error = error(&solve(&changed(&truth, rate)).0, &truth);
    assert!(error < 0.05, "error {error}");
}

#[test]
fn clean_products_of_positive_factors() {
    for (rank, levels) in [(2, 10), (3, 3), (8, 100)] {
        let mut random = Random::new(1);
        let mut factor = |rows| Matrix::from_fn(rows, rank, |_, _| random.below(levels) as f64);
        let truth = Factors { left: factor(ROWS), right: factor(COLS) }.to_dense();
        assert_recovers(&truth, &truth);
    }
}
