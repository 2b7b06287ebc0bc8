//! PAWCS's step for one strip of pixels.
//!
//! A word matches when m ≤ θ_c and the mean of the intra and inter Hamming distances is at most θ_d.
//! A pixel is background when the weights of its matches add up to W, the first word's weight over 2R.
//!
//! ```text
//! θ_c = 3⌊20√R⌋  (grey: a sixth of that)        θ_d = C·(2^round(R) + 2 + 2u)
//! ```

use super::colour::{Gaps, Limits};
use super::global::{Ballot, Global};
use super::spreading::listen;
use super::word::{Look, Record, Tally, Words};
use super::{Moment, Pawcs};
use crate::feedback::{Feedback, MODULATOR_STEP, Signals};
use crate::lanes::{Bytes, Dice, Flags, Floats, Lanes, lanes, least, most, pick, whole};
use crate::lbsp::{BITS, Features, Observation};
use crate::neighbours::Neighbours;
use crate::sweep::{Note, Place, Strip};

/// The least and the greatest update period.
pub const PERIODS: [f32; 2] = [1.0, 256.0];

/// What the neighbours and the global words need to know of a strip's frame.
#[derive(Clone, Default)]
pub struct Remarks {
    pub limits: Limits,
    /// The bits set in the intra pattern.
    pub bits: Bytes,
    /// What an occurrence adds to a word's count.
    pub step: Floats,
    /// W.
    pub needed: Floats,
    /// A word took on a change of lighting.
    pub relit: Flags,
    pub ballot: Ballot,
}

/// What a strip keeps beside its words' looks.
#[derive(Clone)]
pub struct State {
    pub records: Vec<Record>,
    pub feedback: Feedback,
}

impl State {
    pub fn new(words: usize) -> Self {
        Self { records: vec![Record::VACANT; words], feedback: Feedback::new(2.0, PERIODS[0]) }
    }
}

pub struct Pixels<'a, const C: usize> {
    pub words: Words<'a, C>,
    pub feedback: &'a mut Feedback,
}

/// When a word that matches in hue and texture, but not well in brightness, takes the current features.
struct Relighting {
    allowed: Flags,
    period: Floats,
    /// A pixel beside this one did so lately, which doubles the chance.
    beside: Flags,
}

#[inline(always)]
pub fn limits<const C: usize>(feedback: &Feedback, method: &Pawcs) -> Limits {
    let colour = lanes!(|i| {
        let threshold = whole(least(feedback.factor[i].sqrt() * f32::from(method.colour_threshold), 4096.0));
        if C == 1 { threshold / 2 } else { threshold.wrapping_mul(3) }
    });
    Limits { colour, texture: feedback.texture_limit(method.texture_offset, C) }
}

impl<'a, const C: usize> Pixels<'a, C> {
    #[inline(always)]
    pub fn of(Strip { slots, state }: Strip<'a, Look<C>, State>) -> Self {
        Self { words: Words { records: &mut state.records, looks: slots }, feedback: &mut state.feedback }
    }

    #[inline(always)]
    pub fn step(
        &mut self,
        (moment, global): (&Moment, &Global<C>),
        place: &mut Place,
        seen: &Observation<C>,
        notes: &[Note<C, Remarks>],
        note: &mut Note<C, Remarks>,
    ) {
        for reach in [1, 2] {
            listen(&mut self.words, reach, moment, place, notes);
        }
        let (remarks, covered, bits) =
            (&mut note.extra, place.read(&moment.cleanup.mask), seen.features.bits());
        let flat = lanes!(|i| Features::<C>::is_flat(bits[i]));
        let period = lanes!(|i| {
            let period = self.feedback.period[i].ceil();
            pick(flat[i], (0.5 * (period + 1.0)).floor(), period)
        });
        let heaviest = self.words.records[0].weight(moment.clock);
        remarks.needed = lanes!(|i| heaviest[i] / (2.0 * self.feedback.factor[i]));
        remarks.step = lanes!(|i| (1 + moment.cooldown) as f32 * pick(flat[i] | moment.bootstrap, 2.0, 1.0));
        (remarks.limits, remarks.bits) = (limits::<C>(self.feedback, &moment.method), bits);

        let mut beside = place.note(notes).extra.relit;
        for side in [-1, 1] {
            let relit = Neighbours::at(side, place, notes).read(|note| &note.extra.relit);
            beside = lanes!(|i| beside[i] | relit[i]);
        }
        let relighting =
            Relighting { allowed: lanes!(|i| flat[i] | !self.feedback.unstable[i]), period, beside };
        let step = lanes!(|i| pick(moment.moving_camera | !covered[i], remarks.step[i], 0.0));
        let (tally, distance) = self.consult(seen, &relighting, &step, moment, place, remarks);
        let (last, unknown) = (self.words.slots() - 1, tally.unknown(&tally.open));
        self.words.create(last, &unknown, &seen.features, &remarks.step, moment.clock);
        let foreground = global.consult(&seen.features, &tally, &period, place, remarks);

        let dice = Dice::roll(&mut place.random);
        let offers = lanes!(
            |i| place.inside[i] & (moment.moving_camera | (!foreground[i] & dice.one_in(period[i], i)))
        );
        note.reach = lanes!(|i| pick(offers[i], pick(flat[i] | moment.moving_camera, 2, 1), 0));
        (note.foreground, note.period) = (foreground, period);

        let feedback = &mut *self.feedback;
        feedback.distance.add(&distance, moment.rates);
        feedback.raw_label.add_labels(&tally.open, moment.rates);
        feedback.final_label.add_labels(&covered, moment.last_rates);
        feedback.judge_stability();
        let fall =
            lanes!(|i| MODULATOR_STEP * pick(moment.bootstrap | flat[i], 2.0, pick(covered[i], 0.5, 1.0)));
        let (blinking, rise) = (place.read(&moment.cleanup.blinking), pick(moment.bootstrap, 2.0, 1.0));
        feedback.adjust(&Signals { foreground, covered, blinking, rise, fall, periods: PERIODS });
    }

    /// Scans the words, and gives them one pass of a bubble sort. Also returns the distance to the model.
    #[inline(always)]
    fn consult(
        &mut self,
        seen: &Observation<C>,
        relighting: &Relighting,
        step: &Floats,
        moment: &Moment,
        place: &mut Place,
        remarks: &mut Remarks,
    ) -> (Tally, Floats) {
        let (limits, features) = (&remarks.limits, &seen.features);
        let (coarse_limit, mut tally) = (limits.coarse::<C>(), Tally::new(&remarks.needed, &place.inside));
        let (mut least_colour, mut least_texture) = (Lanes::all(255 * C as u16), Lanes::all(BITS * C as u8));
        let (mut lightest, mut relit) = (Lanes::all(f32::MAX), Flags::default());
        for slot in 0..self.words.slots() {
            self.words.prefetch_record(slot);
            let weight = self.words.records[slot].weight(moment.clock);
            'matching: {
                if !tally.open.any() {
                    break 'matching;
                }
                self.words.prefetch_look(slot);
                let word = &mut self.words.looks[slot];
                let near = features.screen(&word.features.colour, &coarse_limit, &tally.open);
                if !near.any() {
                    break 'matching;
                }
                let gaps = Gaps::between(features, &word.features);
                let close = limits.admit(&gaps, &near);
                if !close.any() {
                    break 'matching;
                }
                let intra = features.pattern_distance(&word.features);
                let mut texture = intra;
                for c in 0..C {
                    let inter = seen.inter_distance(&word.features, c);
                    texture = lanes!(|i| texture[i].wrapping_add(inter[i]));
                }
                texture = lanes!(|i| texture[i] / 2);
                let matched = lanes!(|i| close[i] & (texture[i] <= limits.texture[i]));
                let dimmed = lanes!(|i| {
                    let in_light_only =
                        (gaps.sum[i] >= limits.colour[i] / 2) & (intra[i] <= limits.texture[i] / 2);
                    close[i] & relighting.allowed[i] & in_light_only
                });
                if dimmed.any() {
                    let dice = Dice::roll(&mut place.random);
                    let drawn = lanes!(|i| {
                        let (period, eager) = (relighting.period[i], relighting.beside[i] | relit[i]);
                        dimmed[i] & dice.one_in(pick(eager, (0.5 * period).floor() + 1.0, period), i)
                    });
                    word.features.set(&drawn, features);
                    relit = lanes!(|i| relit[i] | drawn[i]);
                }
                tally.add(&mut self.words, slot, &matched, step, moment.clock);
                least_colour.lower(&matched, &gaps.mixed);
                least_texture.lower(&matched, &texture);
            }
            self.words.promote(slot, &lanes!(|i| place.inside[i] & (weight[i] > lightest[i])));
            lightest = lanes!(|i| least(weight[i], lightest[i]));
        }
        remarks.relit = relit;
        let distance = lanes!(|i| {
            let colour = f32::from(least_colour[i]) * (1.0 / (255 * C) as f32);
            let texture = f32::from(least_texture[i]) * (1.0 / (f32::from(BITS) * C as f32));
            most(most(colour, texture), pick(tally.open[i], 1.0 - tally.sum[i] / tally.needed[i], 0.0))
        });
        (tally, distance)
    }
}
