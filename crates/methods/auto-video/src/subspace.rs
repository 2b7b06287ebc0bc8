//! The background of one channel: a point in a tracked subspace of low rank.
//!
//! ```text
//! L = m + [m, 1, ∂x m, ∂y m, ∂xx m, ∂yy m, U] c
//! ```
//!
//! The first six directions are what a camera does to the scene m: gain, offset, shake and blur. They are
//! computed from m, so they hold even where an object has long hidden the scene. U is learnt. With r the
//! residual on background pixels and 0 elsewhere, each frame takes one step of recursive least squares,
//! with a diagonal covariance:
//!
//! ```text
//! m ← m + ηr,   eₖ ← (1 − η)eₖ + ηcₖ²,   uₖ ← uₖ + κηr·cₖ/(eₖ + δ)
//! ```
//!
//! Under an object U goes stale while c moves on, so there Uc is folded into m.

use crate::AutoVideo;
use crate::lanes::{LANES, Lanes};
use crate::plane::Plane;
use crate::regression::Regression;
use crate::sweep::{Line, Row, sweep};
use rpca_linalg::vectorized;
use std::f32::consts::PI;

const CAMERA: usize = 6;
/// The coefficients are fitted on this many rows, which change from frame to frame.
const ROWS: usize = 16;
/// κ: U learns more slowly than m, so that it takes up only what recurs.
const PACE: f32 = 0.3;
/// δ, in squared grey levels.
const LEAST_ENERGY: f32 = 1.0;
/// Residuals teach up to this many grey levels.
const CAP: f32 = 30.0;
/// The share of Uc that moves into m in each frame, at a hidden pixel.
const FADE: f32 = 0.05;

pub struct Subspace {
    pub scene: Plane,
    learnt: Vec<Plane>,
    energies: Vec<f32>,
    coefficients: Vec<f32>,
    regression: Regression,
    /// 1 if the camera's directions are in use, and 0 if not.
    camera: f32,
}

impl Subspace {
    /// The learnt directions start as the smoothest changes of light across the frame.
    pub fn new(scene: Plane, method: &AutoVideo) -> Self {
        let (grid, rank) = (scene.grid, method.directions);
        let waves = (1..).flat_map(|total| (0..=total).map(move |down| (down, total - down)));
        let cosine =
            |halves: usize, at: usize, of: usize| (PI * halves as f32 * (at as f32 + 0.5) / of as f32).cos();
        let wave = |(down, across)| {
            let mut plane = Plane::new(grid);
            let sideways: Vec<_> = (0..grid.width).map(|x| cosine(across, x, grid.width)).collect();
            for y in 0..grid.height {
                let level = cosine(down, y, grid.height);
                plane.row_mut(y).iter_mut().zip(&sideways).for_each(|(value, x)| *value = level * x);
            }
            plane
        };
        Self {
            scene,
            learnt: waves.take(rank).map(wave).collect(),
            energies: vec![0.0; rank],
            coefficients: vec![0.0; CAMERA + rank],
            regression: Regression::new(CAMERA + rank),
            camera: f32::from(method.camera),
        }
    }

    /// The factor and the offset that take the scene to the last frame's brightness.
    pub fn lighting(&self) -> [f32; 2] {
        [1.0 + self.coefficients[0], self.coefficients[1]]
    }

    /// Fits the coefficients to the frame, chiefly where `clear` is 1.
    pub fn fit(&mut self, frame: &Plane, clear: &Plane, time: usize) {
        let grid = frame.grid;
        let spacing = grid.height.div_ceil(ROWS);
        let Self { scene, learnt, regression, .. } = self;
        regression.clear();
        vectorized(
            #[inline(always)]
            || {
                for y in (time % spacing..grid.height).step_by(spacing) {
                    let mut row = Row::new(grid, y);
                    row.blocks = (grid.width / LANES).max(1);
                    let ([seen, known, clear], around) =
                        (row.of_each([frame, scene, clear]), row.around(scene, 1));
                    let (camera, others) = regression.columns.split_at_mut(CAMERA);
                    for at in 0..row.blocks {
                        for (column, direction) in camera.iter_mut().zip(camera_directions(known, around, at))
                        {
                            column.extend_from_slice(&(direction * self.camera).0);
                        }
                        for (column, direction) in others.iter_mut().zip(learnt.iter()) {
                            column.extend_from_slice(&row.of(direction).get(at).0);
                        }
                        others[learnt.len()].extend_from_slice(&(seen.get(at) - known.get(at)).0);
                        // Hidden pixels keep a little weight, for when the whole frame changes.
                        regression.weights.extend_from_slice(&(clear.get(at) + 0.01).0);
                    }
                }
            },
        );
        self.coefficients[2..CAMERA].fill(0.0);
        regression.refine(&mut self.coefficients);
    }

    pub fn predict(&self, background: &mut Plane) {
        let (camera, weights) =
            self.coefficients.split_first_chunk::<CAMERA>().expect("the camera's come first");
        sweep(
            self.scene.grid,
            [&mut *background],
            #[inline(always)]
            |row, mut out| {
                let (scene, around, mut levels) =
                    (row.of(&self.scene), row.around(&self.scene, 1), out.take());
                row.each(
                    #[inline(always)]
                    |at| {
                        let (mut level, directions) = (scene.get(at), camera_directions(scene, around, at));
                        for k in 0..CAMERA {
                            level = level + directions[k] * camera[k];
                        }
                        levels.set(at, level);
                    },
                );
                for (direction, &weight) in self.learnt.iter().zip(weights) {
                    let direction = row.of(direction);
                    row.each(
                        #[inline(always)]
                        |at| levels.set(at, levels.get(at) + direction.get(at) * weight),
                    );
                }
                row.each(
                    #[inline(always)]
                    |at| {
                        levels.set(at, levels.get(at).max(0.0).min(255.0));
                    },
                );
            },
        );
        background.extend_edges();
    }

    pub fn learn(&mut self, frame: &Plane, background: &Plane, clear: &Plane, rate: f32) {
        let steps = self.energies.iter_mut().zip(&self.coefficients[CAMERA..]).map(|(energy, &c)| {
            *energy += rate * (c * c - *energy);
            (c, PACE * rate * c / (*energy + LEAST_ENERGY))
        });
        let steps: Vec<(f32, f32)> = steps.collect();
        sweep(
            frame.grid,
            std::iter::once(&mut self.scene).chain(&mut self.learnt),
            #[inline(always)]
            |row, mut out| {
                let (lines @ [_, _, clear], mut scene) =
                    (row.of_each([frame, background, clear]), out.take());
                row.each(
                    #[inline(always)]
                    |at| {
                        scene.set(at, scene.get(at) + residual(lines, at) * rate);
                    },
                );
                for &(coefficient, step) in &steps {
                    let mut direction = out.take();
                    row.each(
                        #[inline(always)]
                        |at| {
                            let faded = direction.get(at) * (clear.get(at) * -FADE + FADE);
                            scene.set(at, scene.get(at) + faded * coefficient);
                            direction
                                .set(at, (direction.get(at) - faded + residual(lines, at) * step).flushed());
                        },
                    );
                }
            },
        );
        self.scene.extend_edges();
    }

    /// Makes the background of one pixel what the frame shows.
    pub fn absorb(&mut self, frame: &Plane, at: usize) {
        let [gain, offset] = self.lighting();
        self.scene[at] = (frame[at] - offset) / gain.max(0.1);
        self.learnt.iter_mut().for_each(|direction| direction[at] = 0.0);
    }
}

#[inline(always)]
fn residual([frame, background, clear]: [Line; 3], at: usize) -> Lanes {
    (frame.get(at) - background.get(at)).max(-CAP).min(CAP) * clear.get(at)
}

#[inline(always)]
fn camera_directions(scene: Line, [left, right, above, below]: [Line; 4], at: usize) -> [Lanes; CAMERA] {
    let (centre, [left, right, above, below]) =
        (scene.get(at), [left.get(at), right.get(at), above.get(at), below.get(at)]);
    let twice = centre * 2.0;
    [centre, 1.0.into(), right - left, below - above, left + right - twice, above + below - twice]
}
