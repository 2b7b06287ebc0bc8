//! A local word: features that a pixel has shown q times, first at time f and last at time l.
//!
//! ```text
//! weight = q / ((l − f) + 2(t − l) + t₀) = q / (2t + t₀ − (f + l))
//! ```

use crate::lanes::{Flags, Floats, Lanes, lanes, pick, prefetch};
use crate::lbsp::Features;

/// The usual t₀, which keeps new words from outweighing old ones.
pub const OFFSET: f32 = 1000.0;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// t, in frames.
    pub time: f32,
    /// t₀.
    pub offset: f32,
}

/// What the weight needs of one word for each pixel of a strip.
#[derive(Clone, Copy)]
pub struct Record {
    /// q; negative in a slot that has no word yet.
    pub count: Floats,
    /// f + l.
    ends: Floats,
}

impl Record {
    pub const VACANT: Self = Self { count: Lanes::all(-1.0), ends: Lanes::all(0.0) };

    #[inline(always)]
    pub fn weight(&self, clock: Clock) -> Floats {
        lanes!(|i| self.count[i] / (2.0 * clock.time + clock.offset - self.ends[i]))
    }
}

/// The rest of the word.
#[derive(Clone, Copy)]
pub struct Look<const C: usize> {
    pub features: Features<C>,
    first: Floats,
}

impl<const C: usize> Look<C> {
    pub const BLANK: Self = Self { features: Features::BLANK, first: Lanes::all(0.0) };
}

/// A strip's words, roughly by falling weight. Every frame reads all the records and only a few of the
/// looks, so they are kept apart.
pub struct Words<'a, const C: usize> {
    pub records: &'a mut [Record],
    pub looks: &'a mut [Look<C>],
}

impl<const C: usize> Words<'_, C> {
    #[inline(always)]
    pub fn slots(&self) -> usize {
        self.records.len()
    }

    /// Starts the word in `slot` afresh in the `chosen` lanes.
    #[inline(always)]
    pub fn create(
        &mut self,
        slot: usize,
        chosen: &Flags,
        features: &Features<C>,
        count: &Floats,
        clock: Clock,
    ) {
        if chosen.any() {
            self.looks[slot].features.set(chosen, features);
            self.looks[slot].first.set(chosen, &Lanes::all(clock.time));
            self.records[slot].count.set(chosen, count);
            self.records[slot].ends.set(chosen, &Lanes::all(2.0 * clock.time));
        }
    }

    /// Records an occurrence, worth `step`, in the `chosen` lanes.
    #[inline(always)]
    pub fn recur(&mut self, slot: usize, chosen: &Flags, step: &Floats, clock: Clock) {
        let (record, first) = (&mut self.records[slot], &self.looks[slot].first);
        record.ends = lanes!(|i| pick(chosen[i], first[i] + clock.time, record.ends[i]));
        record.count = lanes!(|i| record.count[i] + pick(chosen[i], step[i], 0.0));
    }

    /// Exchanges the word in `slot` with the one before it, in the `chosen` lanes.
    #[inline(always)]
    pub fn promote(&mut self, slot: usize, chosen: &Flags) {
        if chosen.any()
            && let [.., record_before, record] = &mut self.records[..=slot]
            && let [.., look_before, look] = &mut self.looks[..=slot]
        {
            record.count.exchange(chosen, &mut record_before.count);
            record.ends.exchange(chosen, &mut record_before.ends);
            look.features.exchange(chosen, &mut look_before.features);
            look.first.exchange(chosen, &mut look_before.first);
        }
    }

    /// For a scan of the looks that has reached `slot`.
    #[inline(always)]
    pub fn prefetch_look(&self, slot: usize) {
        if let Some(look) = self.looks.get(slot + 3) {
            prefetch(look);
        }
    }

    /// For a scan of the records that has reached `slot`.
    #[inline(always)]
    pub fn prefetch_record(&self, slot: usize) {
        if let Some(record) = self.records.get(slot + 8) {
            prefetch(record);
        }
    }
}

/// A scan of the words that adds up the weights of matches, and ends for a pixel once it has enough.
pub struct Tally {
    pub needed: Floats,
    pub sum: Floats,
    /// The pixels that are still short.
    pub open: Flags,
}

impl Tally {
    #[inline(always)]
    pub fn new(needed: &Floats, pixels: &Flags) -> Self {
        Self { needed: *needed, sum: Lanes::default(), open: lanes!(|i| pixels[i] & (needed[i] > 0.0)) }
    }

    /// Counts the word in `slot` where it `matched`. Its count stops growing at a weight of 1.
    #[inline(always)]
    pub fn add<const C: usize>(
        &mut self,
        words: &mut Words<C>,
        slot: usize,
        matched: &Flags,
        step: &Floats,
        clock: Clock,
    ) {
        let weight = words.records[slot].weight(clock);
        words.recur(slot, matched, &lanes!(|i| pick(weight[i] < 1.0, step[i], 0.0)), clock);
        self.sum = lanes!(|i| self.sum[i] + pick(matched[i], weight[i], 0.0));
        self.open = lanes!(|i| self.open[i] & (self.sum[i] < self.needed[i]));
    }

    /// Those of `pixels` whose matches weigh less than a new word.
    #[inline(always)]
    pub fn unknown(&self, pixels: &Flags) -> Flags {
        lanes!(|i| pixels[i] & (self.sum[i] < 1.0 / OFFSET))
    }
}
