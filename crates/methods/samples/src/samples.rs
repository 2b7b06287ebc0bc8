//! The model of LOBSTER and SuBSENSE: each pixel keeps samples of its past, and replaces them at random.
//!
//! The pixels of a strip draw on their own whether to replace a sample, and together which one.

use crate::lanes::{Bytes, Dice, Flags, Floats, lanes, least, prefetch};
use crate::lbsp::Features;
use crate::neighbours::{Neighbours, Surroundings};
use crate::sweep::{Note, Place};
use rpca_core::{Error, Mask, Result};

pub struct Samples<'a, const C: usize>(pub &'a mut [Features<C>]);

pub fn check_counts(samples: u8, matches: u8) -> Result<()> {
    if matches > samples {
        let problem = format!("`matches` is {matches}, but there are only {samples} `samples`; lower it");
        return Err(Error::parameter("matches", problem));
    }
    Ok(())
}

impl<const C: usize> Samples<'_, C> {
    /// Redraws `count` samples from the surroundings. Pixels in `foreground` neither give nor take.
    #[inline(always)]
    pub fn seed(&mut self, count: usize, foreground: &Mask, place: &mut Place, notes: &[Note<C, ()>]) {
        let (surroundings, covered) = (Surroundings::of(place), place.read(foreground));
        let labels = foreground.as_slice().expect("masks are in standard layout");
        let (total, first) = (self.0.len(), place.random.below(self.0.len()));
        for slot in first..first + count {
            let (pixels, features) = surroundings.draw(place, notes);
            self.0[slot % total].set(&lanes!(|i| !covered[i] & (labels[pixels[i]] == 0)), &features);
        }
    }

    /// How many matches each pixel lacks, of those `needed`. A pixel's scan ends when it has them.
    ///
    /// `judge` narrows the lanes whose colour is within `coarse_limit` in ℓ₁ down to the matches.
    #[inline(always)]
    pub fn shortfall(
        &self,
        seen: &Features<C>,
        needed: u8,
        coarse_limit: &Bytes,
        place: &Place,
        mut judge: impl FnMut(&Features<C>, &Flags) -> Flags,
    ) -> Bytes {
        let mut open = place.inside;
        let mut lacking = lanes!(|i| u8::from(open[i]).wrapping_neg() & needed);
        let ahead = |slot: usize| &self.0[slot.min(self.0.len() - 1)];
        for (slot, sample) in self.0.iter().enumerate() {
            prefetch(&ahead(slot + 6).colour);
            let candidates = seen.screen(&sample.colour, coarse_limit, &open);
            if candidates.any() {
                prefetch(&ahead(slot + 3).pattern);
                let matched = judge(sample, &candidates);
                lacking = lanes!(|i| lacking[i].wrapping_sub(matched[i].into()));
                open = lanes!(|i| lacking[i] > 0);
                if !open.any() {
                    break;
                }
            }
        }
        lacking
    }

    /// With probability 1/`period`, each `willing` pixel puts `features` in place of a random sample.
    #[inline(always)]
    pub fn learn(&mut self, features: &Features<C>, willing: &Flags, period: &Floats, place: &mut Place) {
        let (dice, slot) = (Dice::roll(&mut place.random), place.random.below(self.0.len()));
        let chosen = lanes!(|i| willing[i] & dice.one_in(period[i], i));
        if chosen.any() {
            self.0[slot].set(&chosen, features);
        }
    }

    /// Learns from a neighbour within `reach`, at its period or at `longest_period` if that is shorter.
    #[inline(always)]
    pub fn listen(&mut self, reach: u8, longest_period: &Floats, place: &mut Place, notes: &[Note<C, ()>]) {
        let (neighbours, offered) = Neighbours::offering(reach, place, notes);
        if offered.any() {
            let period = neighbours.read(|note| &note.period);
            self.learn(
                &neighbours.features(),
                &offered,
                &lanes!(|i| least(period[i], longest_period[i])),
                place,
            );
        }
    }
}
