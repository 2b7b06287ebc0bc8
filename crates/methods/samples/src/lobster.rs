//! LOBSTER: a pixel is background when two of its 35 samples match it in colour and in texture.
//!
//! With c the difference in colour and h the Hamming distance from the sample's pattern to the inter
//! pattern, both by channel, a sample matches when
//!
//! ```text
//! colour:  every c ≤ 1.5θ_c,  every h ≤ 1.5θ_d,  Σc ≤ 3θ_c,  Σh ≤ 3θ_d
//! grey:    c ≤ θ_c/2,  h ≤ θ_d
//! ```
//!
//! One time in 16 a background pixel replaces one of its samples, and as often one of a neighbour's.
//! The mask is the 9 × 9 median of the labels.

use crate::lanes::{Bytes, Flags, Lanes, difference, lanes};
use crate::lbsp::{Features, Observation};
use crate::samples::{Samples, check_counts};
use crate::stream::{self, Background, First, Seed};
use crate::sweep::Sweep;
use crate::tolerance::{Rounding, Tolerance};
use rpca_core::{Conformance, Context, Facts, Family, FrameShape, Mask, Result, Segment, Segmenter};
use rpca_masks::shape::median;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Local binary similarity segmenter",
    citation: "St-Charles, Bilodeau, WACV 2014; follows St-Charles's LITIV code, with BGSLibrary's constants",
    year: 2014,
    family: Family::Subtraction,
    hints: &[],
    conformance: Conformance::under(0.1),
    ..Facts::named("lobster")
};

const MEDIAN_SIDE: usize = 9;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Lobster {
    /// The samples kept for each pixel.
    #[schemars(range(min = 1))]
    pub samples: u8,
    /// A pixel is background when this many samples match it.
    #[schemars(range(min = 1))]
    pub matches: u8,
    /// θ_c, the mean difference in grey levels that a match may have.
    pub colour_threshold: u8,
    /// θ_d, the mean number of a pattern's 16 bits in which a match may differ.
    #[schemars(range(max = 16))]
    pub texture_threshold: u8,
    /// A neighbour sets its bit when it differs by more than this share of the level. Halved for grey.
    #[schemars(range(min = 0, max = 1))]
    pub relative_threshold: f64,
    /// The mean number of frames between a background pixel's updates.
    #[schemars(range(min = 1))]
    pub update_period: u16,
}

impl Default for Lobster {
    fn default() -> Self {
        Self {
            samples: 35,
            matches: 2,
            colour_threshold: 30,
            texture_threshold: 4,
            relative_threshold: 0.365,
            update_period: 16,
        }
    }
}

impl Segment for Lobster {
    fn start(&self, shape: FrameShape, _: Option<usize>, _: &mut Context) -> Result<Box<dyn Segmenter + '_>> {
        check_counts(self.samples, self.matches)?;
        stream::start(self, shape)
    }
}

impl Seed for Lobster {
    fn seed<const C: usize>(&self, first: First) -> Box<dyn Background> {
        let tolerance = Tolerance::new(self.relative_threshold, if C == 1 { 2.0 } else { 1.0 }, Rounding::Up);
        let mut sweep = Sweep::new(first, tolerance, self.samples.into(), Features::<C>::BLANK, &());
        let mask = sweep.raw_mask();
        sweep.revisit(
            #[inline(always)]
            |place, strip, notes| Samples(strip.slots).seed(self.samples.into(), &mask, place, notes),
        );
        Box::new(Model { method: *self, sweep, mask })
    }
}

struct Model<const C: usize> {
    method: Lobster,
    sweep: Sweep<C, Features<C>, (), ()>,
    mask: Mask,
}

impl<const C: usize> Background for Model<C> {
    fn segment(&mut self, frame: &[u8]) -> &Mask {
        let (needed, limits) = (self.method.matches, Limits::new::<C>(&self.method));
        let period = Lanes::all(f32::from(self.method.update_period));
        let coarse_limit = Lanes::all(limits.colour.min(255) as u8);
        self.sweep.pass(
            frame,
            #[inline(always)]
            |place, strip, seen, notes, note| {
                let mut samples = Samples(strip.slots);
                samples.listen(1, &period, place, notes);
                let lacking = samples.shortfall(
                    &seen.features,
                    needed,
                    &coarse_limit,
                    place,
                    #[inline(always)]
                    |sample, candidates| limits.matches(seen, sample, candidates),
                );
                let background = lanes!(|i| place.inside[i] & (lacking[i] == 0));
                samples.learn(&seen.features, &background, &period, place);
                note.foreground = lanes!(|i| lacking[i] > 0);
                (note.reach, note.period) = (lanes!(|i| background[i].into()), period);
            },
        );
        self.mask = median(&self.sweep.raw_mask(), MEDIAN_SIDE);
        &self.mask
    }
}

/// The most by which a match may differ, over all channels and in each.
#[derive(Clone, Copy)]
struct Limits {
    colour: u16,
    channel_colour: u8,
    texture: u8,
    channel_texture: u8,
}

impl Limits {
    fn new<const C: usize>(method: &Lobster) -> Self {
        let (colour, texture) =
            (C as u16 * u16::from(method.colour_threshold), C as u8 * method.texture_threshold);
        let channel_texture = if C == 1 { texture } else { texture / 2 };
        Self { colour, channel_colour: (colour / 2).min(255) as u8, texture, channel_texture }
    }

    #[inline(always)]
    fn matches<const C: usize>(
        self,
        seen: &Observation<C>,
        sample: &Features<C>,
        candidates: &Flags,
    ) -> Flags {
        let mut fits = lanes!(|i| {
            let (mut fits, mut sum) = (candidates[i], 0_u16);
            for c in 0..C {
                let gap = difference(seen.features.colour[c][i], sample.colour[c][i]);
                (fits, sum) = (fits & (gap <= self.channel_colour), sum.wrapping_add(gap.into()));
            }
            fits & (sum <= self.colour)
        });
        let mut texture = Bytes::default();
        for c in 0..C {
            if !fits.any() {
                break;
            }
            let distance = seen.inter_distance(sample, c);
            texture = lanes!(|i| texture[i].wrapping_add(distance[i]));
            fits = lanes!(|i| fits[i] & (distance[i] <= self.channel_texture) & (texture[i] <= self.texture));
        }
        fits
    }
}
