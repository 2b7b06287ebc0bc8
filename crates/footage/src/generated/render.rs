//! A clip's frames and their truth, drawn a row at a time.

use super::object::Pose;
use super::{Challenge, Clip};
use crate::score::{MOVING, SHADOW, Truth};
use rpca_core::Frame;
use rpca_linalg::{Random, vectorized};

/// What hides or darkens the scenery at a pixel.
enum Cover {
    Object([f32; 3]),
    Shadow,
}

/// One moment: the point in the scene of each column and row of pixels, and the objects in sight.
struct Shot<'a> {
    xs: Vec<f32>,
    ys: Vec<f32>,
    poses: Vec<Pose<'a>>,
}

impl Clip {
    pub fn frame(&self, place: usize) -> Frame {
        let (time, thermal) = (place as f32, self.challenge == Challenge::Thermal);
        let (shot, width) = (self.shot(time), self.shape.width);
        let gain = 255.0 * (1.0 + 0.04 * self.texture.at(time / 120.0, 20.0));
        let mut random = Random::new(self.noise_seed.wrapping_add(place as u64));
        let (mut values, mut scene) = (vec![0; self.shape.entries()], vec![[0.0; 3]; width]);
        let mut noise = vec![[0.0; 3]; width];
        for (row, values) in values.chunks_mut(3 * width).enumerate() {
            self.paint_scenery(&mut scene, &shot, row, time);
            // A thermal camera has little contrast, and the cooler parts of an object are close to the ground's warmth.
            if thermal {
                scene.iter_mut().for_each(|colour| *colour = [0.25 + 0.3 * colour[1]; 3]);
            }
            self.cover(&shot, row, |col, cover| {
                scene[col] = match cover {
                    Cover::Object(colour) if thermal => [0.42 + 0.35 * colour[1]; 3],
                    Cover::Object(colour) => colour,
                    Cover::Shadow => scene[col].map(|level| 0.6 * level),
                }
            });
            if thermal {
                noise.fill_with(|| [4.0 * random.normal() as f32; 3]);
            } else {
                noise.as_flattened_mut().fill_with(|| 2.5 * random.normal() as f32);
            }
            sense(values, scene.as_flattened(), gain, noise.as_flattened());
        }
        Frame::from_shape_vec((self.shape.height, width, 3), values).expect("three values a pixel")
    }

    pub fn truth(&self, place: usize) -> Truth {
        let (shot, mut truth) =
            (self.shot(place as f32), Truth::zeros((self.shape.height, self.shape.width)));
        for row in 0..self.shape.height {
            self.cover(&shot, row, |col, cover| {
                truth[[row, col]] = if matches!(cover, Cover::Shadow) { SHADOW } else { MOVING }
            });
        }
        truth
    }

    fn shot(&self, time: f32) -> Shot<'_> {
        let shake = if self.challenge == Challenge::Jitter { 0.025 } else { 0.0 };
        let points = |count: usize, track: f32| {
            let start = shake * self.texture.at(0.43 * time, track + (time / 149.0) % 8.0);
            (0..count).map(|index| start + index as f32 * (1.0 / self.shape.height as f32)).collect()
        };
        Shot {
            xs: points(self.shape.width, 40.0),
            ys: points(self.shape.height, 50.0),
            poses: self.objects.iter().filter_map(|object| object.pose(time, self.aspect())).collect(),
        }
    }

    fn paint_scenery(&self, scene: &mut [[f32; 3]], Shot { xs, ys, .. }: &Shot, row: usize, time: f32) {
        if self.challenge == Challenge::Jitter {
            return self.scenery.still(scene, xs, ys[row]);
        }
        let backdrop = self.backdrop.get_or_init(|| {
            let mut backdrop = vec![[0.0; 3]; self.shape.pixels()];
            backdrop.chunks_mut(xs.len()).zip(ys).for_each(|(line, &y)| self.scenery.still(line, xs, y));
            backdrop
        });
        scene.copy_from_slice(&backdrop[row * xs.len()..][..xs.len()]);
        if self.challenge == Challenge::MovingBackground {
            for (colour, &x) in scene.iter_mut().zip(xs) {
                *colour = self.scenery.moving(x, ys[row], time).unwrap_or(*colour);
            }
        }
    }

    /// Tells `visit` each column of this row where something lies over the scenery.
    fn cover(&self, shot: &Shot, row: usize, mut visit: impl FnMut(usize, Cover)) {
        let (y, has_shadows) = (shot.ys[row], self.challenge == Challenge::Shadows);
        let poses: Vec<&Pose> = shot.poses.iter().filter(|pose| pose.may_reach(y, has_shadows)).collect();
        if poses.is_empty() {
            return;
        }
        for (col, &x) in shot.xs.iter().enumerate() {
            match poses.iter().find_map(|pose| pose.colour(x, y, &self.texture)) {
                Some(colour) => visit(col, Cover::Object(colour)),
                None if has_shadows && poses.iter().any(|pose| pose.shades(x, y)) => {
                    visit(col, Cover::Shadow)
                }
                None => {}
            }
        }
    }
}

/// Rounds each lit and noisy level to a byte.
fn sense(values: &mut [u8], levels: &[f32], gain: f32, noise: &[f32]) {
    /// Added to a whole number, this leaves it in the low bits. Unlike a cast, that vectorises.
    const SHIFT: f32 = (1 << 23) as f32;
    vectorized(
        #[inline(always)]
        || {
            for ((value, level), noise) in values.iter_mut().zip(levels).zip(noise) {
                *value = ((gain * level + noise + 0.5).clamp(0.0, 255.0).floor() + SHIFT).to_bits() as u8;
            }
        },
    );
}
