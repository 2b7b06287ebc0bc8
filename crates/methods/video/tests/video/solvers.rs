use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rpca_conformance::fixtures::static_matrix;
use rpca_core::Context;
use rpca_data::Generator;
use rpca_linalg::weighted::Regressions;
use rpca_linalg::{Matrix, Random, vector};
use rpca_measures::relative_error;
use rpca_video::block_pursuit::{Block, pursue};
use rpca_video::group_lasso::{GroupLasso, Layer};
use rpca_video::vision::graph_cut::GridCut;
use rpca_video::vision::superpixels::Superpixels;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn regressions_meet_their_normal_equations(
        seed: u64, count in 1..20_usize, length in 1..12_usize, rank in 1..6_usize, grading in 0..4_i32,
    ) {
        let (mut random, ridge, mut out) = (Random::new(seed), 1e-3, Matrix::default());
        let (data, mut basis) = (random.normal_matrix(count, length), random.normal_matrix(length, rank));
        basis.scale_cols(|k| 0.1_f64.powi(grading * k as i32));
        let weights = Matrix::from_fn(count, length, |_, _| random.uniform(-1.0, 3.0).max(0.0));
        let weighted = Matrix::from_fn(count, length, |i, j| weights[(i, j)] * data[(i, j)]);
        Regressions::default().solve(weights.view(), weighted.view(), &basis, ridge, &mut out);
        let fitted = rpca_linalg::multiply(out.view(), basis.t());
        for (i, k) in (0..count).flat_map(|i| (0..rank).map(move |k| (i, k))) {
            let pull = |j: usize| weights[(i, j)] * (data[(i, j)] - fitted[(i, j)]) * basis[(j, k)];
            prop_assert!(((0..length).map(pull).sum::<f64>() - ridge * out[(i, k)]).abs() < 1e-9);
        }
    }

    #[test]
    fn no_mask_beats_the_cut(seed: u64, height in 1..4_usize, width in 1..5_usize, edge_cost in 0..4_u8) {
        let (mut random, pixels, edge_cost) = (Random::new(seed), height * width, f32::from(edge_cost));
        let worth = |gains: &[f32], inside: &dyn Fn(usize) -> bool| -> f32 {
            let parted = |i: usize| {
                f32::from(!(i + 1).is_multiple_of(width) && inside(i) != inside(i + 1))
                    + f32::from(i + width < pixels && inside(i) != inside(i + width))
            };
            (0..pixels).map(|i| f32::from(inside(i)) * gains[i] - edge_cost * parted(i)).sum()
        };
        let (mut cut, mut mask) = (GridCut::new(height, width), vec![false; pixels]);
        // The second frame meets what the first left in the buffers.
        for _ in 0..2 {
            let gains: Vec<_> = (0..pixels).map(|_| random.below(15) as f32 - 7.0).collect();
            cut.solve(&gains, edge_cost, &mut mask);
            let best = (0..1 << pixels).map(|set| worth(&gains, &|i| set >> i & 1 == 1)).fold(f32::MIN, f32::max);
            prop_assert_eq!(worth(&gains, &|i| mask[i]), best);
        }
    }
}

#[test]
fn blocks_of_one_entry_recover_what_pcp_does() {
    let instance = static_matrix().instance(1).unwrap();
    let column = |_| (0..200).map(|row| Block::new(vec![row..row + 1; 1], 1.0 / 200_f64.sqrt())).collect();
    let (low_rank, ..) =
        pursue(&instance.data, (0..200).map(column).collect(), 1e-7, 100, &mut Context::new(1)).unwrap();
    let error = relative_error(&low_rank.to_dense(), &instance.low_rank).unwrap();
    assert!(error < 1e-5, "{error}");
}

#[test]
fn groups_that_do_not_overlap_are_soft_thresholded() {
    let (labels, lambda) = ((0..60).map(|i| i / 5 % 3).collect::<Vec<u32>>(), 0.5);
    let mut random = Random::new(1);
    let frame: Vec<_> = labels.iter().map(|&g| [0.1, 1.0, 3.0][g as usize] * random.normal()).collect();
    let length =
        |g| frame.iter().zip(&labels).filter(|(_, l)| **l == g).map(|(v, _)| v * v).sum::<f64>().sqrt();
    let expected: Vec<_> =
        frame.iter().zip(&labels).map(|(v, &g)| v * (1.0 - 1.0 / (lambda * length(g))).max(0.0)).collect();
    let (layer, mut x) = (Layer::new(&Superpixels { labels, count: 3 }, 1), vec![0.0; 60]);
    GroupLasso::new(lambda, 1e-9).solve(&Matrix::zeros(60, 0), &frame, &[layer], &mut x);
    // The penalty grows so fast that the iteration freezes a little short of the optimum.
    let error = vector::distance(&x, &expected) / vector::norm(&expected);
    assert!(error < 0.1, "{error}");
}
