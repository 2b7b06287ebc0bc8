//! Local binary similarity patterns (Bilodeau, Jodoin, Saunier, CRV 2013).
//!
//! A pixel has 16 neighbours: the 8 next to it, and the 8 twice as far. In each channel, a neighbour's
//! bit is set when it differs from a reference level a by more than τ(a). The *intra* pattern takes the
//! pixel's own level for a, and the *inter* pattern the level of a stored sample.

use crate::lanes::{Bytes, Flags, Lanes, difference, lanes, pick};
use crate::tolerance::Tolerance;

/// How far the neighbours reach. Pixels this close to the frame's edge are never foreground.
pub const BORDER: usize = 2;
pub const BITS: u8 = 16;
const COMPASS: [(isize, isize); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// The colour and the intra pattern of 64 pixels with `C` channels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features<const C: usize> {
    pub colour: [Bytes; C],
    /// The bits of the near neighbours, and of the far ones.
    pub pattern: [[Bytes; 2]; C],
}

impl<const C: usize> Features<C> {
    pub const BLANK: Self = Self { colour: [Lanes::all(0); C], pattern: [[Lanes::all(0); 2]; C] };

    #[inline(always)]
    pub fn colour_at(&self, lane: usize) -> [u8; C] {
        let mut colour = [0; C];
        for (level, plane) in colour.iter_mut().zip(&self.colour) {
            *level = plane[lane];
        }
        colour
    }

    #[inline(always)]
    pub fn set_colour(&mut self, chosen: &Flags, new: &Self) {
        for c in 0..C {
            self.colour[c].set(chosen, &new.colour[c]);
        }
    }

    #[inline(always)]
    pub fn set_pattern(&mut self, chosen: &Flags, new: &Self) {
        for (mine, new) in self.pattern.as_flattened_mut().iter_mut().zip(new.pattern.as_flattened()) {
            mine.set(chosen, new);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, chosen: &Flags, new: &Self) {
        self.set_colour(chosen, new);
        self.set_pattern(chosen, new);
    }

    #[inline(always)]
    pub fn exchange(&mut self, chosen: &Flags, other: &mut Self) {
        for c in 0..C {
            self.colour[c].exchange(chosen, &mut other.colour[c]);
            for half in 0..2 {
                self.pattern[c][half].exchange(chosen, &mut other.pattern[c][half]);
            }
        }
    }

    #[inline(always)]
    pub fn copy_lane(&mut self, lane: usize, source: &Self, source_lane: usize) {
        for c in 0..C {
            self.colour[c][lane] = source.colour[c][source_lane];
            for half in 0..2 {
                self.pattern[c][half][lane] = source.pattern[c][half][source_lane];
            }
        }
    }

    /// The Hamming distance between the patterns in one channel.
    #[inline(always)]
    pub fn channel_distance(&self, other: &Self, channel: usize, lane: usize) -> u8 {
        let (mine, theirs) = (&self.pattern[channel], &other.pattern[channel]);
        ones(mine[0][lane] ^ theirs[0][lane], mine[1][lane] ^ theirs[1][lane])
    }

    /// The Hamming distance between the patterns, over all channels.
    #[inline(always)]
    pub fn pattern_distance(&self, other: &Self) -> Bytes {
        lanes!(|i| {
            let mut distance = 0_u8;
            for c in 0..C {
                distance = distance.wrapping_add(self.channel_distance(other, c, i));
            }
            distance
        })
    }

    /// The number of bits set, over all channels.
    #[inline(always)]
    pub fn bits(&self) -> Bytes {
        self.pattern_distance(&Self::BLANK)
    }

    /// Whether a pattern with so many bits set has next to no texture.
    #[inline(always)]
    pub fn is_flat(bits: u8) -> bool {
        bits < if C == 1 { 2 } else { 4 }
    }

    /// The `open` lanes whose colours are within `limit` in ℓ₁. A limit of 255 passes all.
    #[inline(always)]
    pub fn screen(&self, colour: &[Bytes; C], limit: &Bytes, open: &Flags) -> Flags {
        lanes!(|i| {
            let mut sum = 0_u8;
            for (mine, theirs) in self.colour.iter().zip(colour) {
                sum = sum.saturating_add(difference(mine[i], theirs[i]));
            }
            open[i] & (sum <= limit[i])
        })
    }
}

#[inline(always)]
fn ones(near: u8, far: u8) -> u8 {
    (near.count_ones() as u8).wrapping_add(far.count_ones() as u8)
}

/// 64 pixels of the current frame, with their neighbours.
pub struct Observation<const C: usize> {
    pub features: Features<C>,
    neighbours: [[[Bytes; 8]; 2]; C],
    tolerance: Tolerance,
}

impl<const C: usize> Observation<C> {
    pub fn new(tolerance: Tolerance) -> Self {
        Self { features: Features::BLANK, neighbours: [[[Lanes::all(0); 8]; 2]; C], tolerance }
    }

    /// Moves to the pixels from `start` on, in planes that go on for two rows and two pixels either side.
    #[inline(always)]
    pub fn look(&mut self, planes: &[Vec<u8>; C], width: usize, start: usize) {
        for (c, plane) in planes.iter().enumerate() {
            for (ring, reach) in self.neighbours[c].iter_mut().zip([1, 2]) {
                for (neighbour, (down, across)) in ring.iter_mut().zip(COMPASS) {
                    let offset = reach * (down * width as isize + across);
                    *neighbour = Lanes::load(plane, start.wrapping_add_signed(offset));
                }
            }
            self.features.colour[c] = Lanes::load(plane, start);
            self.features.pattern[c] = self.pattern(c, &self.features.colour[c]);
        }
    }

    #[inline(always)]
    fn pattern(&self, channel: usize, reference: &Bytes) -> [Bytes; 2] {
        let tolerance = self.tolerance.at(reference);
        let mut pattern = [Lanes::all(0); 2];
        for (bits, ring) in pattern.iter_mut().zip(&self.neighbours[channel]) {
            *bits = lanes!(|i| {
                let low = reference[i].saturating_sub(tolerance[i]);
                let span = reference[i].saturating_add(tolerance[i]).wrapping_sub(low);
                let mut bits = 0;
                for (bit, neighbour) in ring.iter().enumerate() {
                    // Levels under `low` wrap round to above the span, so one comparison does.
                    bits |= pick(neighbour[i].wrapping_sub(low) > span, 1 << bit, 0);
                }
                bits
            });
        }
        pattern
    }

    /// The Hamming distance from the sample's pattern to the inter pattern, in one channel.
    #[inline(always)]
    pub fn inter_distance(&self, sample: &Features<C>, channel: usize) -> Bytes {
        let ([near, far], stored) =
            (self.pattern(channel, &sample.colour[channel]), &sample.pattern[channel]);
        lanes!(|i| ones(near[i] ^ stored[0][i], far[i] ^ stored[1][i]))
    }
}
