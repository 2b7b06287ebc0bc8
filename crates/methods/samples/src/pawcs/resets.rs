//! What PAWCS does when the whole scene changes, or the camera turns out to be moving.

use super::colour::distortion;
use super::pixels::{PERIODS, Pixels, limits};
use super::seeding::seed;
use super::word::OFFSET;
use super::{BOOTSTRAP, Model};
use crate::lanes::{Floats, LANES, Lanes, lanes};
use crate::scene::{CELL, QUIET_FRAMES};

/// The mean ℓ₁ distance between shrunken frames that marks a change of scene.
const LARGE_CHANGE: f32 = 45.0;
/// The model's mean ℓ₁ distance and distortion from the scene that mark a moving camera, and a still one.
const MOVING: [f32; 2] = [LARGE_CHANGE, 4.0];
const STILL: [f32; 2] = [11.0, 1.0];
/// t₀ under a moving camera, where new words must count at once.
const MOVING_OFFSET: f32 = 5.0;

impl<const C: usize> Model<C> {
    pub(super) fn follow_scene(&mut self, change: f32, cooldown: usize) {
        self.armed |= change >= 2.0 * LARGE_CHANGE;
        if self.armed || self.moment.moving_camera {
            if self.time == BOOTSTRAP || (self.moment.moving_camera && self.time.is_multiple_of(BOOTSTRAP)) {
                self.judge_camera();
            }
            if self.quiet_frames > QUIET_FRAMES {
                self.armed = false;
            } else if change >= LARGE_CHANGE && self.moment.cooldown == 0 {
                self.reseed((self.moment.clock.offset / 8.0).floor(), false);
                (self.quiet_frames, self.moment.cooldown) = (0, cooldown);
                for (_, state) in &mut self.sweep.strips {
                    state.feedback.period = Lanes::all(PERIODS[0]);
                }
            } else if !self.moment.bootstrap {
                self.quiet_frames += 1;
            }
        }
        self.moment.cooldown = self.moment.cooldown.saturating_sub(1);
    }

    fn judge_camera(&mut self) {
        let [distance, distortion] = self.misfit();
        let [most_distance, most_distortion] = if self.moment.moving_camera { STILL } else { MOVING };
        let moving = distance >= most_distance || distortion >= most_distortion;
        if moving != self.moment.moving_camera {
            self.moment.moving_camera = moving;
            self.moment.clock.offset = if moving { MOVING_OFFSET } else { OFFSET };
            self.reseed(1.0, true);
        }
    }

    /// How far the words' weighted mean lies from the scene's long mean, in ℓ₁ and in distortion.
    fn misfit(&self) -> [f32; 2] {
        let mut planes: [Vec<u8>; C] = std::array::from_fn(|_| Vec::new());
        for (strip, (_, state)) in self.sweep.strips.iter().enumerate() {
            let (mut total, mut sums) = (Floats::default(), [Floats::default(); C]);
            for (record, word) in state.records.iter().zip(self.sweep.slots(strip)) {
                let weight = record.weight(self.moment.clock);
                total = lanes!(|i| total[i] + weight[i]);
                for (sum, colour) in sums.iter_mut().zip(&word.features.colour) {
                    *sum = lanes!(|i| sum[i] + weight[i] * f32::from(colour[i]));
                }
            }
            for (plane, sum) in planes.iter_mut().zip(&sums) {
                plane.extend((0..LANES).map(|i| (sum[i] / total[i]).round() as u8));
            }
        }
        let shape = self.sweep.shape;
        let model = self.scene.shrink(planes.each_ref().map(|plane| &plane[..shape.pixels()]));
        // The outermost cells hold the border, which has no words.
        let (rows, columns, mut misfit) = (shape.height / CELL, shape.width / CELL, [0.0; 2]);
        for row in 1..rows.saturating_sub(1) {
            let cells = self.scene.long.iter().zip(&model).skip(row * columns + 1);
            for (&seen, &stored) in cells.take(columns.saturating_sub(2)) {
                misfit[0] += seen.iter().zip(stored).map(|(a, b)| (a - b).abs()).sum::<f32>();
                misfit[1] += distortion(seen, stored);
            }
        }
        misfit.map(|sum| sum / model.len().max(1) as f32)
    }

    /// Draws words from the latest frame, new ones with this `count`, after setting all counts to 0 if
    /// told to `forget`. Then the first words of some evenly spaced pixels vote for global words.
    pub(super) fn reseed(&mut self, count: f32, forget: bool) {
        let (method, clock) = (self.moment.method, self.moment.clock);
        self.sweep.revisit(
            #[inline(always)]
            |place, strip, notes| {
                let Pixels { mut words, feedback } = Pixels::of(strip);
                if forget {
                    words.records.iter_mut().for_each(|word| word.count = Lanes::default());
                }
                seed(&mut words, count, &limits::<C>(feedback, &method), clock, place, notes);
            },
        );
        let area = self.sweep.shape.pixels();
        let spacing = area / self.global.count();
        for pixel in [spacing, spacing / 3].into_iter().flat_map(|step| (0..area).step_by(step.max(1))) {
            let ((place, state), i) = (&self.sweep.strips[pixel / LANES], pixel % LANES);
            if place.inside[i] {
                let (word, limits) =
                    (&self.sweep.slots(pixel / LANES)[0], limits::<C>(&state.feedback, &method));
                let (colour, bits) = (word.features.colour_at(i), word.features.bits()[i]);
                self.global.seed(
                    pixel,
                    colour,
                    bits,
                    state.records[0].weight(clock)[i],
                    (limits.colour[i], limits.texture[i]),
                );
            }
        }
        self.global.sort_preferences();
    }
}
