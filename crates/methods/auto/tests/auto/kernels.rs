//! The kernels of `rpca_linalg::robust` against their plain forms.

use rpca_linalg::robust::{Influence, Mixture, Outer, Side, Squares, clean_chance, downhill};
use rpca_linalg::robust::{line_sizes, line_sums, rescale_and_add, step_towards};
use rpca_linalg::{Factors, Matrix, Random, multiply};

const ODDS: f64 = 0.05;
/// Rows, columns and rank. The last three have several tiles, and the last has several groups in each.
const SHAPES: [(usize, usize, usize); 7] =
    [(1, 1, 1), (3, 70, 5), (37, 5, 0), (16, 9, 2), (2100, 70, 3), (41, 5000, 2), (2000, 290, 1)];

fn assert_close(got: f64, wanted: f64) {
    assert!((got - wanted).abs() <= 1e-10 * (1.0 + wanted.abs()), "{got} is not {wanted}");
}

fn at(outer: &Outer, i: usize, j: usize) -> f64 {
    outer.rows[i] * outer.cols[j]
}

/// Squares of unit normal residuals, of which `share` are replaced by uniform ones within ±`width`.
fn squares(share: f64, width: f64) -> Vec<f64> {
    let mut random = Random::new(1);
    let mut residual = || if random.chance(share) { random.uniform(-width, width) } else { random.normal() };
    (0..20_000).map(|_| residual().powi(2)).collect()
}

/// With missing and huge entries.
fn data(rows: usize, cols: usize, random: &mut Random) -> Matrix {
    Matrix::from_fn(rows, cols, |_, _| match random.below(10) {
        0 => f64::NAN,
        1 => 1e60,
        _ => 2.0 * random.normal(),
    })
}

fn scales<const N: usize>(rows: usize, cols: usize, random: &mut Random) -> [Outer; N] {
    let mut line = |length| (0..length).map(|_| random.uniform(0.5, 2.0)).collect();
    [(); N].map(|()| Outer { rows: line(rows), cols: line(cols) })
}

/// Each direction is a thousandth of the last.
fn low_rank(rows: usize, cols: usize, rank: usize, random: &mut Random) -> Factors {
    let mut left = random.normal_matrix(rows, rank);
    left.scale_cols(|k| 1e-3_f64.powi(k as i32));
    Factors { left, right: random.normal_matrix(cols, rank) }
}

fn assert_all_close(got: &[f64], wanted: &[f64]) {
    assert_eq!(got.len(), wanted.len());
    got.iter().zip(wanted).for_each(|(&got, &wanted)| assert_close(got, wanted));
}

#[test]
fn sums_along_lines_match_their_plain_forms() {
    let random = &mut Random::new(1);
    for (rows, cols, _) in SHAPES {
        let (data, guess) = (data(rows, cols, random), random.normal_matrix(rows, cols));
        let [precision] = scales(rows, cols, random);
        let mut plain = [(); 4].map(|()| Outer::zeros((rows, cols)));
        let positions = (0..cols).flat_map(|j| (0..rows).map(move |i| (i, j)));
        for (i, j) in positions.filter(|&at| !data[at].is_nan()) {
            let x = (data[(i, j)] - guess[(i, j)]).powi(2) * at(&precision, i, j);
            let w = clean_chance(x, ODDS);
            for (lines, term) in plain.iter_mut().zip([w, w * x, 1.0, data[(i, j)].abs().min(1.5)]) {
                lines.rows[i] += term;
                lines.cols[j] += term;
            }
        }
        let (sums, [counts, sizes]) = (line_sums(&data, &guess, &precision, ODDS), line_sizes(&data, 1.5));
        for (fast, plain) in [sums.clean, sums.energy, counts, sizes].iter().zip(&plain) {
            assert_all_close(&fast.rows, &plain.rows);
            assert_all_close(&fast.cols, &plain.cols);
        }
    }
}

#[test]
fn stored_squares_give_the_same_sums_at_any_scale() {
    let (random, mut spare) = (&mut Random::new(5), Matrix::default());
    for ((rows, cols, _), unit) in SHAPES.into_iter().zip([1.0, 1e-50, 1e50].into_iter().cycle()) {
        let mut matrices = [data(rows, cols, random), random.normal_matrix(rows, cols)];
        matrices.iter_mut().for_each(|matrix| matrix.scale_cols(|_| unit));
        let [first, second] = scales(rows, cols, random).map(|lines| lines.scaled(unit.powi(-2)));
        let [data, guess] = &matrices;
        let fast = Squares::new(data, guess, first.scaled(1e6), &mut spare).line_sums(&second, ODDS);
        let plain = line_sums(data, guess, &second, ODDS);
        for (fast, plain) in [(fast.clean, plain.clean), (fast.energy, plain.energy)] {
            let mut pairs = Side::BOTH.into_iter().flat_map(|side| fast[side].iter().zip(&plain[side]));
            assert!(pairs.all(|(fast, plain)| (fast - plain).abs() <= 1e-5 * plain), "{rows} × {cols}");
        }
    }
}

#[test]
fn the_step_matches_its_plain_form() {
    let (random, sample) = (&mut Random::new(2), squares(0.3, 5.0));
    let influences = [Influence::plain(&sample, ODDS), Influence::learned(&sample, ODDS).unwrap()];
    for (rows, cols, _) in SHAPES {
        let (data, start) = (data(rows, cols, random), random.normal_matrix(rows, cols));
        let [precision, step, scale] = scales(rows, cols, random);
        for (influence, keep) in influences.into_iter().zip([false, true]) {
            let plain = Matrix::from_fn(rows, cols, |i, j| {
                let r = if data[(i, j)].is_nan() { 0.0 } else { data[(i, j)] - start[(i, j)] };
                let w = influence.weight(r * r * at(&precision, i, j));
                at(&scale, i, j) * (start[(i, j)] + at(&step, i, j) * w * r)
            });
            let (mut guess, mut earlier) = (start.clone(), keep.then(Matrix::default));
            let energy =
                step_towards(&data, &mut guess, earlier.as_mut(), [&precision, &step, &scale], influence);
            assert_all_close(guess.as_slice(), plain.as_slice());
            assert_close(energy, plain.as_slice().iter().map(|z| z * z).sum());
            assert!(earlier.is_none_or(|earlier| earlier == start));
        }
    }
}

#[test]
fn rescaling_matches_its_plain_form() {
    let random = &mut Random::new(3);
    for ((rows, cols, rank), factor) in
        SHAPES.into_iter().flat_map(|shape| [(shape, None), (shape, Some(0.2))])
    {
        let [mut target, other] = [(); 2].map(|()| random.normal_matrix(rows, cols));
        let ([scale, less], mut added) = (scales(rows, cols, random), low_rank(rows, cols, rank, random));
        let dense = added.to_dense();
        let plain = Matrix::from_fn(rows, cols, |i, j| {
            let (scale, less) = (at(&scale, i, j), at(&less, i, j));
            (scale - less) * target[(i, j)] + less * dense[(i, j)] + factor.unwrap_or(0.0) * other[(i, j)]
        });
        less.multiply(&mut added);
        rescale_and_add(&mut target, [&scale, &less], &added, factor.map(|factor| (factor, &other)));
        assert_all_close(target.as_slice(), plain.as_slice());
    }
}

#[test]
fn the_gradient_matches_its_plain_form() {
    let random = &mut Random::new(4);
    for (rows, cols, rank) in SHAPES {
        let (data, fit) = (random.normal_matrix(rows, cols), low_rank(rows, cols, rank, random));
        let dense = fit.to_dense();
        let weights = Matrix::from_fn(rows, cols, |i, j| (data[(i, j)] - dense[(i, j)]).clamp(-1.0, 1.0));
        let loss = rpca_linalg::vector::distance(data.as_slice(), dense.as_slice()).powi(2);
        for (side, weights) in [(Side::Rows, weights.view()), (Side::Cols, weights.t())] {
            let other = random.normal_matrix(weights.ncols(), 3);
            let (product, total) = downhill(&data, &fit, side, other.view(), |e| [e.clamp(-1.0, 1.0), e * e]);
            assert_all_close(product.as_slice(), multiply(weights, other.view()).as_slice());
            assert_close(total, loss);
        }
    }
}

#[test]
fn the_mixture_finds_its_parts() {
    let mixture = Mixture::fit(&mut squares(0.4, 25.0), 0.2, 0.0);
    assert!(
        (mixture.variance - 1.0).abs() < 0.1 && (mixture.outlier_share - 0.4).abs() < 0.03,
        "{mixture:?}"
    );
}

#[test]
fn learned_weights_carry_less_noise_at_the_same_slope() {
    let sample = squares(0.4, 4.0);
    let clean: f64 = sample.iter().map(|&x| clean_chance(x, ODDS)).sum();
    let noise = |influence: Influence| {
        let pull = |r: f64| r * influence.weight(r * r);
        let slope: f64 = sample.iter().map(|x| (pull(x.sqrt() + 1e-6) - pull(x.sqrt() - 1e-6)) / 2e-6).sum();
        assert!((slope / clean - 1.0).abs() < 1e-4);
        sample.iter().map(|x| pull(x.sqrt()).powi(2)).sum::<f64>()
    };
    assert!(noise(Influence::learned(&sample, ODDS).unwrap()) < 0.9 * noise(Influence::plain(&sample, ODDS)));
}
