//! PAWCS: each pixel keeps words, weighted by how persistent they have been, and the scene keeps some too.
//!
//! This module holds the parameters and the frame's loop. The first 500 frames are a bootstrap, in which
//! words gain weight twice as fast and the running means are half as long.

mod blur;
pub mod colour;
mod global;
mod pixels;
mod resets;
mod seeding;
mod spreading;
pub mod word;

use crate::cleanup::{Cleanup, relative_size};
use crate::feedback::Rates;
use crate::scene::Scene;
use crate::stream::{self, Background, First, Seed};
use crate::sweep::Sweep;
use crate::tolerance::{Rounding, Tolerance};
use global::Global;
use pixels::{Pixels, Remarks, State};
use rpca_core::{Conformance, Context, Facts, Family, FrameShape, Mask, Result, Segment, Segmenter};
use rpca_linalg::vectorized;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use word::{Clock, Look, OFFSET};

pub const FACTS: Facts = Facts {
    title: "Pixel-based adaptive word consensus segmenter",
    citation: "St-Charles, Bilodeau, Bergevin, WACV 2015 and IEEE TIP 2016; follows St-Charles's LITIV code, \
               as BGSLibrary keeps it",
    year: 2015,
    family: Family::Subtraction,
    hints: &[],
    conformance: Conformance::under(0.1),
    ..Facts::named("pawcs")
};

const BOOTSTRAP: usize = 500;
/// The frames between two blurs of the global words' maps.
const BLUR_PERIOD: usize = 16;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pawcs {
    /// The words kept for each pixel. The scene keeps half as many, and grey video halves both.
    #[schemars(range(min = 2, max = 2 * global::MOST_WORDS))]
    pub words: usize,
    /// The colour threshold in grey levels, before feedback widens it.
    pub colour_threshold: u8,
    /// The bits added to the texture threshold, twice over where a pixel is unstable.
    #[schemars(range(max = 16))]
    pub texture_offset: u8,
    /// A neighbour sets its bit when it differs by more than this share of the level. A third for grey.
    #[schemars(range(min = 0, max = 1))]
    pub relative_threshold: f64,
    /// The frames in the long running means. The short ones have a quarter as many.
    #[schemars(range(min = 8))]
    pub window: usize,
}

impl Default for Pawcs {
    fn default() -> Self {
        Self { words: 50, colour_threshold: 20, texture_offset: 2, relative_threshold: 0.333, window: 100 }
    }
}

impl Segment for Pawcs {
    fn start(&self, shape: FrameShape, _: Option<usize>, _: &mut Context) -> Result<Box<dyn Segmenter + '_>> {
        stream::start(self, shape)
    }
}

impl Seed for Pawcs {
    fn seed<const C: usize>(&self, first: First) -> Box<dyn Background> {
        let (shape, size, most_global) = (first.shape, relative_size(first.shape), self.words / 2);
        let global_words = ((most_global as f32 * size).powi(2) as usize + 1).min(most_global);
        let [words, global_words] =
            [self.words, global_words].map(|count| if C == 1 { (count / 2).max(1) } else { count });
        let tolerance =
            Tolerance::new(self.relative_threshold, if C == 1 { 3.0 } else { 1.0 }, Rounding::Nearest);
        let mut model = Model {
            sweep: Sweep::new(first, tolerance, words, Look::<C>::BLANK, &State::new(words)),
            global: Global::new(shape, global_words),
            moment: Moment {
                method: *self,
                clock: Clock { time: 0.0, offset: OFFSET },
                rates: Rates::default(),
                last_rates: Rates::default(),
                bootstrap: true,
                moving_camera: false,
                cooldown: 0,
                cleanup: Cleanup::new(shape, (5.0 + 18.0 * size).min(9.0)),
            },
            scene: Scene::new(shape),
            time: 0,
            armed: true,
            quiet_frames: 0,
        };
        model.reseed(1.0, false);
        Box::new(model)
    }
}

/// What all strips are told in one frame.
struct Moment {
    method: Pawcs,
    clock: Clock,
    rates: Rates,
    last_rates: Rates,
    bootstrap: bool,
    moving_camera: bool,
    /// The frames left, after a reset, in which words gain weight faster.
    cooldown: usize,
    cleanup: Cleanup,
}

struct Model<const C: usize> {
    sweep: Sweep<C, Look<C>, State, Remarks>,
    global: Global<C>,
    moment: Moment,
    scene: Scene<C>,
    time: usize,
    /// A change of scene may reset the model.
    armed: bool,
    /// Since the last reset, not counting the bootstrap.
    quiet_frames: usize,
}

impl<const C: usize> Background for Model<C> {
    fn segment(&mut self, frame: &[u8]) -> &Mask {
        self.time += 1;
        let Self { sweep, global, moment, scene, time, .. } = self;
        (moment.clock.time, moment.bootstrap) = (*time as f32, *time <= BOOTSTRAP);
        let haste = if moment.bootstrap { 2 } else { 1 };
        let window = moment.method.window / haste;
        (moment.last_rates, moment.rates) = (moment.rates, Rates::new(*time, window));
        sweep.pass(
            frame,
            #[inline(always)]
            |place, strip, seen, notes, note| {
                Pixels::of(strip).step((moment, global), place, seen, notes, note);
            },
        );
        let objects = moment.cleanup.widened.clone();
        let ((), change) = rayon::join(
            || {
                vectorized(
                    #[inline(always)]
                    || global.count_votes(&sweep.notes),
                );
                global.age(*time, BLUR_PERIOD / haste, &objects);
            },
            || {
                moment.cleanup.update(sweep.raw_mask());
                scene.change(sweep.planes(), moment.rates, |gaps| gaps.iter().sum())
            },
        );
        sweep.adapt_tolerance();
        self.follow_scene(change, window / 4);
        &self.moment.cleanup.mask
    }
}
