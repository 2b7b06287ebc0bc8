//! SuBSENSE's step for one strip of pixels.
//!
//! By channel, let c be the difference in colour, h the mean of the intra and inter Hamming distances,
//! and m = c + 15⌊h/2⌋ (grey: ⌊h/4⌋). With u = 1 where a pixel is unstable, a sample matches when
//!
//! ```text
//! colour:  every m ≤ 1.5θ_c,  Σm ≤ 3θ_c,  Σh ≤ 3θ_d        θ_c = 30R − 6(1 − u)
//! grey:    m ≤ θ_c/2,  h ≤ θ_d                             θ_d = 2^round(R) + 3 + 3u
//! ```

use super::{PERIODS, Subsense};
use crate::cleanup::Cleanup;
use crate::feedback::{Feedback, MODULATOR_STEP, Rates, Signals, follow};
use crate::lanes::{Bytes, Flags, Floats, Lanes, difference, lanes, least, pick, whole};
use crate::lbsp::{BITS, Features, Observation};
use crate::samples::Samples;
use crate::sweep::{Note, Place};

/// A ghost is a pixel that has been foreground in this share of recent frames, and has hardly changed.
const GHOST_SHARE: f32 = 0.995;
const GHOST_CHANGE: f32 = 0.01;

/// What all strips are told in one frame.
pub struct Moment {
    pub method: Subsense,
    pub rates: Rates,
    pub last_rates: Rates,
    pub periods: [f32; 2],
    /// Stable pixels too spread their samples over 5 × 5.
    pub spreads_far: bool,
    /// The frames for which foreground is still learnt after a reset.
    pub cooldown: usize,
    pub cleanup: Cleanup,
}

#[derive(Clone)]
pub struct Pixels {
    pub feedback: Feedback,
    /// The short mean of the distance from one frame to the next.
    change: Floats,
}

impl Pixels {
    pub fn new(period: f32) -> Self {
        Self { feedback: Feedback::new(1.0, period), change: Lanes::default() }
    }

    #[inline(always)]
    pub fn step<const C: usize>(
        &mut self,
        mut samples: Samples<C>,
        moment: &Moment,
        place: &mut Place,
        seen: &Observation<C>,
        notes: &[Note<C, ()>],
        note: &mut Note<C, ()>,
    ) {
        self.listen(&mut samples, moment, place, notes);
        self.follow_change(&seen.features, &place.note(notes).features, moment.rates);
        let (feedback, covered) = (&mut self.feedback, place.read(&moment.cleanup.mask));
        feedback.final_label.add_labels(&covered, moment.last_rates);
        let mut matcher = Matcher::new::<C>(&moment.method, feedback);
        feedback.judge_stability();

        let (needed, coarse_limit) = (moment.method.matches, lanes!(|i| least(matcher.colour[i], 255) as u8));
        let lacking = samples.shortfall(
            &seen.features,
            needed,
            &coarse_limit,
            place,
            #[inline(always)]
            |sample, candidates| matcher.matches(seen, sample, candidates),
        );
        let foreground = lanes!(|i| lacking[i] > 0);
        let distance = lanes!(|i| {
            let nearest = mean_distance::<C>(matcher.least_colour[i], matcher.least_texture[i]);
            least(nearest + f32::from(lacking[i]) * (1.0 / f32::from(needed)), 1.0)
        });
        feedback.distance.add(&distance, moment.rates);
        feedback.raw_label.add_labels(&foreground, moment.rates);

        let period = lanes!(|i| pick(foreground[i], PERIODS[0], feedback.period[i].ceil()));
        let willing = lanes!(|i| place.inside[i] & (!foreground[i] | (moment.cooldown > 0)));
        samples.learn(&seen.features, &willing, &period, place);
        let far = lanes!(|i| moment.spreads_far | feedback.unstable[i]);
        note.foreground = foreground;
        note.reach = lanes!(|i| pick(place.inside[i] & !foreground[i], pick(far[i], 2, 1), 0));
        note.period = lanes!(|i| pick(far[i], (0.5 * period[i]).floor() + 1.0, period[i]));

        let fall = lanes!(|i| MODULATOR_STEP * pick(covered[i], 0.25, pick(feedback.unstable[i], 0.5, 1.0)));
        let blinking = place.read(&moment.cleanup.blinking);
        feedback.adjust(&Signals { foreground, covered, blinking, rise: 1.0, fall, periods: moment.periods });
    }

    /// Takes what the neighbours offered in the last frame. Ghosts take it at the shortest period.
    #[inline(always)]
    fn listen<const C: usize>(
        &self,
        samples: &mut Samples<C>,
        moment: &Moment,
        place: &mut Place,
        notes: &[Note<C, ()>],
    ) {
        let longest_period = lanes!(|i| {
            let ghost = (self.feedback.raw_label.short[i] > GHOST_SHARE) & (self.change[i] < GHOST_CHANGE);
            pick(ghost, moment.periods[0], f32::MAX)
        });
        for reach in [1, 2] {
            samples.listen(reach, &longest_period, place, notes);
        }
    }

    #[inline(always)]
    fn follow_change<const C: usize>(&mut self, now: &Features<C>, before: &Features<C>, rates: Rates) {
        let texture = now.pattern_distance(before);
        self.change = lanes!(|i| {
            let mut colour = 0_u16;
            for c in 0..C {
                colour = colour.wrapping_add(difference(now.colour[c][i], before.colour[c][i]).into());
            }
            follow(self.change[i], mean_distance::<C>(colour, texture[i]), rates.short)
        });
    }
}

/// The mean of a colour and a texture distance, each scaled to at most 1.
#[inline(always)]
fn mean_distance<const C: usize>(colour: u16, texture: u8) -> f32 {
    f32::from(colour) * (0.5 / (255 * C) as f32) + f32::from(texture) * (0.5 / (f32::from(BITS) * C as f32))
}

/// The pixels' limits in this frame, and their least distances to a match so far.
struct Matcher {
    colour: Lanes<u16>,
    channel_colour: Bytes,
    texture: Bytes,
    least_colour: Lanes<u16>,
    least_texture: Bytes,
}

impl Matcher {
    #[inline(always)]
    fn new<const C: usize>(method: &Subsense, feedback: &Feedback) -> Self {
        let (base, discount) = (f32::from(method.colour_threshold), f32::from(method.colour_threshold / 5));
        let colour = lanes!(|i| {
            let threshold = base * feedback.factor[i] - pick(feedback.unstable[i], 0.0, discount);
            whole(least(threshold, 510.0)).wrapping_mul(C as u16)
        });
        Self {
            colour: lanes!(|i| if C == 1 { colour[i] / 2 } else { colour[i] }),
            channel_colour: lanes!(|i| least(colour[i] / 2, 255) as u8),
            texture: feedback.texture_limit(method.texture_offset, C),
            least_colour: Lanes::all(255 * C as u16),
            least_texture: Lanes::all(BITS * C as u8),
        }
    }

    #[inline(always)]
    fn matches<const C: usize>(
        &mut self,
        seen: &Observation<C>,
        sample: &Features<C>,
        candidates: &Flags,
    ) -> Flags {
        let (mut matched, mut colour, mut texture) = (*candidates, Lanes::all(0_u16), Bytes::default());
        for c in 0..C {
            let inter = seen.inter_distance(sample, c);
            let mean = lanes!(|i| seen.features.channel_distance(sample, c, i).wrapping_add(inter[i]) / 2);
            let mixed = lanes!(|i| {
                let penalty = (mean[i] / if C == 1 { 4 } else { 2 }).wrapping_mul(u8::MAX / BITS);
                difference(seen.features.colour[c][i], sample.colour[c][i]).saturating_add(penalty)
            });
            texture = lanes!(|i| texture[i].wrapping_add(mean[i]));
            colour = lanes!(|i| colour[i].wrapping_add(mixed[i].into()));
            matched = lanes!(|i| {
                let in_colour = (mixed[i] <= self.channel_colour[i]) & (colour[i] <= self.colour[i]);
                matched[i] & in_colour & (texture[i] <= self.texture[i])
            });
            if !matched.any() {
                return matched;
            }
        }
        self.least_colour.lower(&matched, &colour);
        self.least_texture.lower(&matched, &texture);
        matched
    }
}
