//! SuBSENSE: LOBSTER's samples, with thresholds and update periods that each pixel tunes by feedback.
//!
//! This module handles the frame as a whole. When the scene changes it shortens every period, and on a
//! large change it redraws a tenth of the samples. Frames under 320 × 240 get neither, and their periods
//! are twice as long, so downscaling changes the algorithm.

mod pixels;

use crate::cleanup::{Cleanup, relative_size};
use crate::feedback::Rates;
use crate::lanes::Lanes;
use crate::lbsp::Features;
use crate::samples::{Samples, check_counts};
use crate::scene::{QUIET_FRAMES, Scene};
use crate::stream::{self, Background, First, Seed};
use crate::sweep::Sweep;
use crate::tolerance::{Rounding, Tolerance};
use pixels::{Moment, Pixels};
use rpca_core::{Conformance, Context, Facts, Family, FrameShape, Mask, Result, Segment, Segmenter};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Self-balanced sensitivity segmenter",
    citation: "St-Charles, Bilodeau, Bergevin, IEEE TIP 2015; follows St-Charles's LITIV code",
    year: 2015,
    family: Family::Subtraction,
    hints: &[],
    conformance: Conformance::under(0.1),
    ..Facts::named("subsense")
};

/// The least and the greatest update period.
const PERIODS: [f32; 2] = [2.0, 256.0];

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Subsense {
    /// The samples kept for each pixel.
    #[schemars(range(min = 1))]
    pub samples: u8,
    /// A pixel is background when this many samples match it.
    #[schemars(range(min = 1))]
    pub matches: u8,
    /// The colour threshold in grey levels, before feedback widens it.
    #[schemars(range(min = 2))]
    pub colour_threshold: u8,
    /// The bits added to the texture threshold, twice over where a pixel is unstable.
    #[schemars(range(max = 16))]
    pub texture_offset: u8,
    /// A neighbour sets its bit when it differs by more than this share of the level. A third for grey.
    #[schemars(range(min = 0, max = 1))]
    pub relative_threshold: f64,
    /// The frames in the long running means. The short ones have a quarter as many.
    #[schemars(range(min = 4))]
    pub window: usize,
}

impl Default for Subsense {
    fn default() -> Self {
        Self {
            samples: 50,
            matches: 2,
            colour_threshold: 30,
            texture_offset: 3,
            relative_threshold: 0.333,
            window: 100,
        }
    }
}

impl Segment for Subsense {
    fn start(&self, shape: FrameShape, _: Option<usize>, _: &mut Context) -> Result<Box<dyn Segmenter + '_>> {
        check_counts(self.samples, self.matches)?;
        stream::start(self, shape)
    }
}

impl Seed for Subsense {
    fn seed<const C: usize>(&self, first: First) -> Box<dyn Background> {
        let (shape, size) = (first.shape, relative_size(first.shape));
        let periods = PERIODS.map(|period| if size < 1.0 { 2.0 * period } else { period });
        let tolerance = Tolerance::new(self.relative_threshold, if C == 1 { 3.0 } else { 1.0 }, Rounding::Up);
        let mut model = Model {
            sweep: Sweep::new(
                first,
                tolerance,
                self.samples.into(),
                Features::<C>::BLANK,
                &Pixels::new(periods[0]),
            ),
            moment: Moment {
                method: *self,
                rates: Rates::default(),
                last_rates: Rates::default(),
                periods,
                spreads_far: size > 2.0,
                cooldown: 0,
                cleanup: Cleanup::new(shape, 9.0),
            },
            scene: (size >= 1.0).then(|| Scene::new(shape)),
            time: 0,
            quiet_frames: Some(0),
        };
        model.redraw(self.samples.into(), periods[0]);
        Box::new(model)
    }
}

struct Model<const C: usize> {
    sweep: Sweep<C, Features<C>, Pixels, ()>,
    moment: Moment,
    scene: Option<Scene<C>>,
    time: usize,
    /// Since the last reset, while resets are armed.
    quiet_frames: Option<usize>,
}

impl<const C: usize> Background for Model<C> {
    fn segment(&mut self, frame: &[u8]) -> &Mask {
        self.time += 1;
        let moment = &mut self.moment;
        (moment.last_rates, moment.rates) = (moment.rates, Rates::new(self.time, moment.method.window));
        self.sweep.pass(
            frame,
            #[inline(always)]
            |place, strip, seen, notes, note| {
                strip.state.step(Samples(strip.slots), moment, place, seen, notes, note)
            },
        );
        moment.cleanup.update(self.sweep.raw_mask());
        self.sweep.adapt_tolerance();
        if let Some(scene) = &mut self.scene {
            let largest = |gaps: [f32; C]| gaps.iter().fold(0, |top, &gap| top.max(gap as u8));
            let size = |gaps| f32::from(largest(gaps) / if C == 1 { 2 } else { 1 });
            let change = scene.change(self.sweep.planes(), moment.rates, size);
            self.follow_scene(change);
        }
        &self.moment.cleanup.mask
    }
}

impl<const C: usize> Model<C> {
    fn follow_scene(&mut self, change: f32) {
        let method = self.moment.method;
        let (large, change) = (u32::from(method.colour_threshold / 2), change as u32);
        self.quiet_frames = match self.quiet_frames {
            None => (change >= 2 * large).then_some(0),
            Some(frames) if frames > QUIET_FRAMES => None,
            Some(_) if change >= large && self.moment.cooldown == 0 => {
                self.redraw(usize::from(method.samples) / 10, 1.0);
                self.moment.cooldown = method.window / 4;
                Some(0)
            }
            Some(frames) => Some(frames + 1),
        };
        let halvings = if change >= large / 2 { change / 2 } else { 0 };
        self.moment.periods = PERIODS.map(|period| (period * 0.5_f32.powi(halvings as i32)).max(1.0));
        self.moment.cooldown = self.moment.cooldown.saturating_sub(1);
    }

    /// Redraws `count` samples of each background pixel, and sets every period.
    fn redraw(&mut self, count: usize, period: f32) {
        self.sweep.revisit(
            #[inline(always)]
            |place, strip, notes| {
                Samples(strip.slots).seed(count, &self.moment.cleanup.mask, place, notes);
                strip.state.feedback.period = Lanes::all(period);
            },
        );
    }
}
