//! One frame's work: align, fit, weigh, decide, learn.

use crate::AutoVideo;
use crate::absorption::Absorption;
use crate::alignment::find_shift;
use crate::evidence::Cues;
use crate::grid::Grid;
use crate::picture::{Picture, Shift, in_frame};
use crate::plane::{Plane, median};
use crate::regions::{Outline, regions};
use crate::shadows::Shadows;
use crate::smoothing::smooth;
use crate::subspace::Subspace;
use crate::threshold::Threshold;
use rayon::prelude::*;
use rpca_core::{Frame, Mask};
use rpca_masks::shape;

/// The first background is the median of at most this many frames.
const SAMPLES: usize = 15;
/// Radii in a frame of 320 × 240: of the median filter, and of the band round objects that teaches nothing.
const MEDIAN_RADIUS: f32 = 2.0;
const GUARD_RADIUS: f32 = 2.0;

pub struct Model {
    method: AutoVideo,
    time: usize,
    /// One for each channel.
    subspaces: Vec<Subspace>,
    cues: Cues,
    shadows: Shadows,
    threshold: Threshold,
    absorption: Absorption,
    frame: Picture,
    background: Picture,
    evidence: Plane,
    spare: Plane,
    /// 1 where the last frame showed background, and 0 elsewhere.
    clear: Plane,
}

impl Model {
    /// Takes the scene and its noise from medians, so the first frames need not be empty.
    pub fn new(method: AutoVideo, frames: &[Frame]) -> Self {
        let (height, width, channels) = frames[0].dim();
        let grid = Grid::new(height, width);
        let samples: Vec<&Frame> = frames.iter().step_by(frames.len().div_ceil(SAMPLES)).collect();
        let background = first_background(&samples, grid, method.align);
        let mut model = Self {
            method,
            time: 0,
            subspaces: background.0.iter().map(|scene| Subspace::new(scene.clone(), &method)).collect(),
            cues: Cues::new(grid),
            shadows: Shadows::default(),
            threshold: Threshold::new(grid),
            absorption: Absorption::new(grid),
            frame: Picture::new(grid, channels),
            background,
            evidence: Plane::new(grid),
            spare: Plane::new(grid),
            clear: Plane::new(grid),
        };
        model.clear.fill(1.0);
        let mut squares = Vec::new();
        for frame in samples {
            model.compare(frame);
            squares.push(model.cues.squares.clone());
        }
        for (cue, noise) in model.cues.noise.iter_mut().enumerate() {
            *noise = median(squares.iter().map(|planes| &planes[cue]));
            // A Gaussian's mean square is about twice its median square.
            noise.iter_mut().for_each(|square| *square *= 2.0);
        }
        model
    }

    pub fn segment(&mut self, frame: &Frame) -> Mask {
        let shift = self.compare(frame);
        self.time += 1;
        let candidates = self.candidates();
        let mask = self.judge(&candidates);
        self.learn(&mask);
        in_frame(mask, shift)
    }

    /// Aligns the frame, fits the background to it and measures the distance between them.
    fn compare(&mut self, frame: &Frame) -> Shift {
        self.frame.read(frame);
        let (green, mut shift) = (&self.subspaces[self.subspaces.len() / 2], [0, 0]);
        if self.method.align {
            shift = find_shift(self.frame.green(), &green.scene, green.lighting());
            self.frame.steady(shift, &self.background);
        }
        let channels = self.subspaces.par_iter_mut().zip(&self.frame.0);
        channels.for_each(|(subspace, seen)| subspace.fit(seen, &self.clear, self.time));
        self.subspaces
            .iter()
            .zip(&mut self.background.0)
            .for_each(|(subspace, known)| subspace.predict(known));
        self.cues.measure(&self.frame, &self.background, &self.method);
        shift
    }

    fn candidates(&mut self) -> Mask {
        if self.method.shadows {
            self.shadows.discount(&mut self.cues, &self.frame, &self.background);
        }
        self.threshold.weigh(&self.cues.distance, &self.method, &mut self.evidence);
        if self.method.smoothing {
            smooth(&mut self.evidence, &self.frame, &mut self.spare);
        }
        let mask = self.evidence.positive();
        if !self.method.clean_up {
            return mask;
        }
        shape::median(&shape::fill_holes(&mask), self.evidence.grid.window(MEDIAN_RADIUS))
    }

    /// Keeps the regions that are not noise, and absorbs those that have stayed too long.
    fn judge(&mut self, candidates: &Mask) -> Mask {
        let Self { method, frame, background, subspaces, .. } = self;
        let mut mask = Mask::zeros(candidates.dim());
        for region in regions(candidates) {
            if method.unrest && region.is_noise(&self.evidence, &self.threshold.unrest) {
                continue;
            }
            region.paint(&mut mask);
            let outline = match method.ghosts {
                false => Outline::Object,
                // The view has changed, or the lens is covered.
                true if 4 * region.area() > 3 * mask.len() => Outline::Vague,
                true => region.outline(candidates, frame, background),
            };
            self.absorption.age(&region, outline, self.time as u32, method.patience, |at| {
                subspaces.iter_mut().zip(&frame.0).for_each(|(subspace, seen)| subspace.absorb(seen, at));
            });
        }
        mask
    }

    fn learn(&mut self, mask: &Mask) {
        if self.method.selective {
            self.clear.set_outside(&shape::dilate(mask, self.clear.grid.window(GUARD_RADIUS)));
        }
        // Until the memory is full, every frame so far has the same weight.
        let rate = ((self.time + SAMPLES).min(self.method.memory) as f32).recip();
        for ((subspace, seen), known) in self.subspaces.iter_mut().zip(&self.frame.0).zip(&self.background.0)
        {
            subspace.learn(seen, known, &self.clear, rate);
        }
        self.cues.learn(&self.clear, rate);
        if self.method.unrest {
            self.threshold.learn(&self.cues.distance, &self.clear, &self.method);
        }
    }
}

/// The median of the frames, each aligned with their plain median.
fn first_background(frames: &[&Frame], grid: Grid, align: bool) -> Picture {
    let mut pictures = vec![Picture::new(grid, frames[0].dim().2); frames.len()];
    pictures.iter_mut().zip(frames).for_each(|(picture, frame)| picture.read(frame));
    let blurred = Picture::median(&pictures);
    if !align {
        return blurred;
    }
    for picture in &mut pictures {
        picture.steady(find_shift(picture.green(), blurred.green(), [1.0, 0.0]), &blurred);
    }
    Picture::median(&pictures)
}
