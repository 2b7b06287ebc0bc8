//! The solvers that skip passes over the data, against their plain forms.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rpca_core::Context;
use rpca_linalg::weighted::{LaplaceFit, Regressions, Scaled};
use rpca_linalg::{Factors, Matrix, Random, Svd, soft, spectral_norm, vector};
use rpca_video::block_pursuit::{Block, pursue};
use rpca_video::soft_impute::SoftImpute;
use rpca_video::three_term::ThreeTerm;
use std::ops::Range;

/// Tiny and tall matrices, of full rank or not, whose terms span up to 12 decades.
fn matrices(most_rows: usize) -> impl Strategy<Value = Matrix> {
    (prop_oneof![1..5_usize, 5..most_rows], 1..8_usize, 1..8_usize, 0..3_i32, any::<u64>()).prop_map(
        |(rows, cols, rank, grading, seed)| {
            let mut random = Random::new(seed);
            let (left, mut right) = (random.normal_matrix(rows, rank), random.normal_matrix(cols, rank));
            right.scale_cols(|k| 0.1_f64.powi(grading * k as i32));
            Factors { left, right }.to_dense()
        },
    )
}

fn like(matrix: &Matrix, entry: impl Fn((usize, usize)) -> f64) -> Matrix {
    Matrix::from_fn(matrix.rows(), matrix.cols(), |i, j| entry((i, j)))
}

fn gap(a: &Matrix, b: &Matrix) -> f64 {
    vector::distance(a.as_slice(), b.as_slice())
}

fn thresholded(matrix: &Matrix, threshold: f64) -> Matrix {
    let mut svd = Svd::new(matrix.view()).unwrap();
    svd.values.iter_mut().for_each(|value| *value = soft(*value, threshold));
    Factors::from(svd).to_dense()
}

/// For each column, two runs that do not overlap.
fn some_runs(data: &Matrix, random: &mut Random) -> Vec<Vec<Range<usize>>> {
    let runs = |_| {
        let mut ends = [(); 4].map(|()| random.below(data.rows() + 1));
        ends.sort_unstable();
        vec![ends[0]..ends[1], ends[2]..ends[3]]
    };
    (0..data.cols()).map(runs).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_sweep_in_bands_is_two_reweighted_regressions(small in matrices(50), tall: bool, rank in 1..4_usize, seed: u64) {
        // The tall ones have many bands, in more than one task.
        let ((rows, cols), mut random) = (if tall { (1100, 520) } else { small.shape() }, Random::new(seed));
        let data = Matrix::from_fn(rows, cols, |i, j| {
            if random.below(10) == 0 { f64::NAN } else { small[(i % small.rows(), j % small.cols())] }
        });
        let (floor, ridge) = (0.1, 0.5);
        let mut plain = Factors { left: random.normal_matrix(rows, rank), right: random.normal_matrix(cols, rank) };
        let columns: Vec<_> = data.columns().map(|values| Scaled { values, offset: 0.5, gain: 2.0 }).collect();
        let mut fit = LaplaceFit::new(&columns, plain.clone(), floor, ridge);
        let change = fit.update_both();

        let x = like(&data, |at| if data[at].is_nan() { 0.0 } else { 2.0 * (data[at] - 0.5) });
        let weigh = |factors: &Factors| {
            let fitted = factors.to_dense();
            let weights = like(&x, |at| f64::from(!data[at].is_nan()) / (x[at] - fitted[at]).abs().max(floor));
            (like(&x, |at| weights[at] * x[at]), weights)
        };
        let (weighted, weights) = weigh(&plain);
        Regressions::default().solve(weights.t(), weighted.t(), &plain.left, ridge, &mut plain.right);
        let (weighted, before) = weigh(&plain);
        Regressions::default().solve(before.view(), weighted.view(), &plain.right, ridge, &mut plain.left);
        let (_, after) = weigh(&plain);
        prop_assert!(gap(&fit.factors().to_dense(), &plain.to_dense()) <= 1e-9 * vector::norm(x.as_slice()));
        let [moved, total] = [&like(&x, |at| after[at] - before[at]), &after].map(|m| vector::norm_l1(m.as_slice()));
        prop_assert!(total == 0.0 || (change - moved / total).abs() < 1e-9);
    }

    #[test]
    fn soft_impute_knows_its_misfit_without_a_pass(data in matrices(60), decades in 0.1..5.0_f64, seed: u64) {
        let (mut random, size) = (Random::new(seed), vector::norm(data.as_slice()));
        let (mut impute, [largest, _]) = SoftImpute::new(&data).unwrap();
        let alpha = largest * 0.1_f64.powf(decades);
        // The second mask meets what the first left.
        for _ in 0..2 {
            let mask = some_runs(&data, &mut random);
            let is_masked = |(i, j): (usize, usize)| mask[j].iter().any(|run| run.contains(&i));
            let mut plain = impute.background.to_dense();
            impute.set_mask(mask.clone());
            // A negative tolerance is never met, so all 20 steps are taken.
            let fit = impute.complete(alpha, -1.0).unwrap();
            for _ in 0..20 {
                plain = thresholded(&like(&data, |at| if is_masked(at) { plain[at] } else { data[at] }), alpha);
            }
            prop_assert!(gap(&impute.background.to_dense(), &plain) < 1e-8 * size);
            let masked: usize = mask.iter().flatten().map(|run| run.len()).sum();
            let misfit = like(&data, |at| if is_masked(at) { 0.0 } else { data[at] - plain[at] });
            let count = (data.as_slice().len() - masked).max(1) as f64;
            let mean = misfit.as_slice().iter().sum::<f64>() / count;
            let variance = vector::norm(misfit.as_slice()).powi(2) / count - mean * mean;
            prop_assert_eq!(fit.masked, masked as f64);
            prop_assert!((fit.variance - variance).abs() < 1e-12 * size * size);
        }
    }

    #[test]
    fn block_pursuit_is_its_update_rule(data in matrices(60), weight in 0.0..1.5_f64, seed: u64) {
        let (runs, steps) = (some_runs(&data, &mut Random::new(seed)), 6);
        let blocks = runs.iter().map(|runs| vec![Block::new(runs.clone(), weight)]).collect();
        let (mut s, mut y) = (like(&data, |_| 0.0), like(&data, |_| 0.0));
        let (mut mu, size, mut misfits) = (1.25 / spectral_norm(data.view()).unwrap(), vector::norm(data.as_slice()), vec![]);
        let mut history = Vec::new();
        for _ in 0..steps {
            let l = thresholded(&like(&data, |at| data[at] - s[at] + y[at] / mu), 1.0 / mu);
            let g = like(&data, |at| data[at] - l[at] + y[at] / mu);
            let inside = like(&g, |(i, j)| if runs[j].iter().any(|run| run.contains(&i)) { g[(i, j)] } else { 0.0 });
            s = like(&g, |at| inside[at] * (1.0 - weight / (mu * vector::norm(inside.col(at.1)))).max(0.0));
            y = like(&g, |at| mu * (g[at] - s[at]));
            mu *= 1.5;
            misfits.push(gap(&data, &like(&l, |at| l[at] + s[at])) / size);
            history.push((l, s.clone()));
        }
        let (tolerance, mut context) = (0.03, Context::new(1));
        let (low_rank, sparse, _) = pursue(&data, blocks, tolerance, steps, &mut context).unwrap();
        let last = misfits.iter().position(|&misfit| misfit < tolerance).unwrap_or(steps - 1);
        prop_assert_eq!(context.iterations, last + 1);
        prop_assert!(gap(&low_rank.to_dense(), &history[last].0) + gap(&sparse, &history[last].1) < 1e-8 * size);
    }

    #[test]
    fn three_terms_follow_their_update_rule(frames in matrices(60), seed: u64) {
        let (mut random, tau, lambda, steps) = (Random::new(seed), 0.2, 5.0, 8);
        let confidence = Matrix::from_fn(frames.rows(), frames.cols(), |_, _| random.uniform(0.0, 1.0));
        let d = like(&frames, |at| frames[at] / vector::norm(frames.col(at.1)));
        let mut mu = 1.25 / spectral_norm(d.view()).unwrap();
        let (mut o, mut e, mut y) = (like(&d, |_| 0.0), like(&d, |_| 0.0), like(&d, |at| d[at] * mu / 1.25));
        for _ in 0..steps {
            let a = thresholded(&like(&d, |at| d[at] - o[at] - e[at] + y[at] / mu), 1.0 / mu);
            o = like(&d, |at| soft(d[at] - a[at] - e[at] + y[at] / mu, tau * (1.0 - confidence[at]) / mu));
            e = like(&d, |at| (d[at] - a[at] - o[at] + y[at] / mu) / (1.0 + 2.0 * lambda / mu));
            y = like(&d, |at| y[at] + mu * (d[at] - a[at] - o[at] - e[at]));
            mu *= 1.25;
        }
        o.scale_cols(|j| vector::norm(frames.col(j)));
        let (method, mut context) = (ThreeTerm { tau: Some(tau), lambda, tolerance: 0.0, max_iterations: steps }, Context::new(1));
        let found = method.solve(&frames, &confidence, &mut context).unwrap();
        prop_assume!(context.iterations == steps);
        let rpca_core::Sparse::Dense(objects) = found.sparse else { panic!("O is stored") };
        prop_assert!(gap(&objects, &o) < 1e-8 * vector::norm(frames.as_slice()));
        prop_assert!(objects.as_slice().iter().zip(o.as_slice()).all(|(ours, plain)| *plain != 0.0 || *ours == 0.0));
    }
}
