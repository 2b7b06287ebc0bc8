//! The vector kernels against their plain forms.

use crate::plain::{pattern, share_of};
use proptest::prelude::*;
use rpca_core::Frame;
use rpca_linalg::{Random, vectorized};
use rpca_samples::lanes::{Dice, LANES, Lanes};
use rpca_samples::lbsp::{Features, Observation};
use rpca_samples::pawcs::colour::gap;
use rpca_samples::pawcs::word::{Clock, Look, OFFSET, Record, Words};
use rpca_samples::tolerance::{Rounding, Tolerance};

const SHAPE: (usize, usize, usize) = (5, LANES + 4, 1);

/// The 64 pixels that are clear of the border in a frame of `SHAPE`.
fn observe(frame: &Frame) -> Observation<1> {
    let (planes, tolerance) = ([frame.iter().copied().collect()], Tolerance::new(0.333, 1.0, Rounding::Up));
    let mut seen = Observation::new(tolerance);
    vectorized(
        #[inline(always)]
        || seen.look(&planes, SHAPE.1, 2 * SHAPE.1 + 2),
    );
    seen
}

fn joined(features: &Features<1>, lane: usize) -> u16 {
    u16::from_le_bytes(features.pattern[0].map(|half| half[lane]))
}

fn table(tolerance: &Tolerance) -> Vec<u8> {
    (0..4)
        .flat_map(|part| tolerance.at(&Lanes(std::array::from_fn(|i| (part * LANES + i) as u8))).0)
        .collect()
}

#[test]
fn a_step_sets_six_bits_beside_it_and_three_further_off() {
    let frame = Frame::from_shape_fn(SHAPE, |(_, x, _)| if x < 12 { 50 } else { 200 });
    assert_eq!(observe(&frame).features.bits()[6..14], [0, 0, 3, 6, 6, 3, 0, 0]);
}

#[test]
fn tolerance_follows_the_authors_table() {
    for (divisor, swings) in [(1.0, [-100, 30, -10, 100, -40]), (3.0, [20, -5, 120, -150, 60])] {
        let mut tolerance = Tolerance::new(0.333, divisor, Rounding::Up);
        let start: Vec<_> = (0..=255).map(|level| share_of(level, 0.333 / divisor)).collect();
        let (mut expected, mut last) = (start.clone(), 0.0);
        for swing in swings {
            let textured = if swing > 0 { 0.9 } else { 0.0 };
            for _ in 0..i32::abs(swing) {
                tolerance.adapt(textured);
                for (level, entry) in expected.iter_mut().enumerate().filter(|_| textured == last) {
                    let floor = ((level as f64 * 0.333 / 4.0).ceil() as u8).min(start[level]);
                    *entry = entry.saturating_add_signed(swing.signum() as i8).clamp(floor, 85);
                }
                last = textured;
                assert_eq!(table(&tolerance), expected, "during the swing of {swing}");
            }
        }
    }
}

#[test]
fn dice_come_up_at_their_rate_in_each_lane_and_independently() {
    let (mut random, mut hits, mut pairs) = (Random::new(1), [0; LANES], 0);
    for dice in (0..16_000).map(|_| Dice::roll(&mut random)) {
        (0..LANES).for_each(|i| hits[i] += i32::from(dice.one_in(16.0, i)));
        pairs += (1..LANES).filter(|&i| dice.one_in(16.0, i) && dice.one_in(16.0, i - 1)).count();
        assert!(dice.one_in(1.0, 7));
    }
    assert!(hits.iter().all(|hits| (hits - 1000).abs() < 130), "{hits:?}");
    assert!(pairs.abs_diff(63 * 16_000 / 256) < 300, "{pairs}");
}

#[test]
fn a_word_weighs_its_count_over_its_age() {
    let mut words = Words { records: &mut [Record::VACANT], looks: &mut [Look::<1>::BLANK] };
    let (all, at) = (Lanes::all(true), |time| Clock { time, offset: OFFSET });
    words.create(0, &all, &Features::BLANK, &Lanes::all(1.0), at(0.0));
    words.recur(0, &all, &Lanes::all(99.0), at(99.0));
    assert_eq!(words.records[0].weight(at(199.0)), Lanes::all(100.0 / 1299.0));
}

#[test]
fn a_change_of_brightness_costs_half_its_size() {
    assert_eq!(gap([100, 50, 20], [50, 25, 10]).mixed, 42);
    assert_eq!(gap([30, 40, 0], [0, 0, 0]).mixed, 35 + 4 * 50);
    assert_eq!(gap([100], [50]).mixed, 50);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn patterns_equal_the_plain_ones(seed: u64, level in 0.0..255.0, noise in 0.0..200.0) {
        let mut random = Random::new(seed);
        let [frame, earlier] = [(); 2].map(|()| crate::clips::noisy(SHAPE, noise, &mut random, |_, _| level));
        let (seen, sample) = (observe(&frame), observe(&earlier).features);
        let distances = vectorized(#[inline(always)] || seen.inter_distance(&sample, 0));
        for i in 0..LANES {
            let against = |reference| pattern(&frame, (2, i + 2, 0), reference, share_of(reference, 0.333));
            prop_assert_eq!(joined(&seen.features, i), against(frame[(2, i + 2, 0)]));
            let inter = against(earlier[(2, i + 2, 0)]);
            prop_assert_eq!(u32::from(distances[i]), (inter ^ joined(&sample, i)).count_ones());
        }
    }

    #[test]
    fn distortion_is_the_distance_to_the_line(seen: [u8; 3], stored in [1_u8..=255, 0..=255, 0..=255]) {
        let [a, b] = [seen, stored].map(|colour| colour.map(f64::from));
        let cross = (0..3).map(|c| (a[c] * b[(c + 1) % 3] - a[(c + 1) % 3] * b[c]).powi(2)).sum::<f64>();
        let exact = (cross / b.iter().map(|x| x * x).sum::<f64>()).sqrt();
        prop_assert!((-0.01..1.01).contains(&(exact - f64::from(gap(seen, stored).distortion))));
    }
}
