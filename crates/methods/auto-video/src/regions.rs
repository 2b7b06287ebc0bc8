//! The connected regions of a mask, and the tests that say what each one is.

use crate::grid::Grid;
use crate::picture::Picture;
use crate::plane::Plane;
use rpca_core::Mask;
use rpca_masks::shape::components;
use std::ops::Range;

/// Evidence above this is strong. A region needs a square of `SEED` strong pixels a side.
const STRONG: f32 = 0.35;
const SEED: f32 = 3.0;
/// How fast that need grows with the square of the unrest under the region.
const SEED_GROWTH: f32 = 3.0;
/// An edge is clearly in one picture if it is this many times that in the other, plus `LEAST_EDGE`.
const EDGE_RATIO: f32 = 1.5;
/// In grey levels, summed over three channels.
const LEAST_EDGE: f32 = 15.0;

/// Where the edges along a region's outline are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    /// In the frame: something is there.
    Object,
    /// In the background: something has left.
    Ghost,
    Vague,
}

#[derive(Clone, Default)]
pub struct Region {
    /// Each is a row, and columns of it.
    runs: Vec<(usize, Range<usize>)>,
}

pub fn regions(mask: &Mask) -> Vec<Region> {
    let found = components(mask);
    let mut regions = vec![Region::default(); found.count];
    let rows = found.labels.as_slice().expect("labels are in standard layout").chunks(mask.ncols());
    for (y, row) in rows.enumerate().filter(|(_, row)| row.iter().fold(0, |any, label| any | label) > 0) {
        let mut start = 0;
        for run in row.chunk_by(|a, b| a == b) {
            if let Some(index) = (run[0] as usize).checked_sub(1) {
                regions[index].runs.push((y, start..start + run.len()));
            }
            start += run.len();
        }
    }
    regions
}

impl Region {
    pub fn area(&self) -> usize {
        self.runs.iter().map(|(_, columns)| columns.len()).sum()
    }

    /// Its pixels' places in a plane.
    pub fn places(&self, grid: Grid) -> impl Iterator<Item = usize> {
        self.runs
            .iter()
            .flat_map(move |(y, columns)| grid.index(*y, columns.start)..grid.index(*y, columns.end))
    }

    pub fn paint(&self, mask: &mut Mask) {
        let width = mask.ncols();
        let pixels = mask.as_slice_mut().expect("masks are in standard layout");
        self.runs.iter().for_each(|(y, columns)| pixels[y * width..][columns.clone()].fill(u8::MAX));
    }

    /// Whether it has too little strong evidence, for a place as restless as its own.
    pub fn is_noise(&self, evidence: &Plane, unrest: &Plane) -> bool {
        let grid = evidence.grid;
        let strong = self.places(grid).filter(|&at| evidence[at] > STRONG).count();
        let unrest = self.places(grid).map(|at| unrest[at]).sum::<f32>() / self.area() as f32;
        (strong as f32) < grid.length(SEED).pow(2) as f32 * (1.0 + SEED_GROWTH * unrest * unrest)
    }

    /// `mask` is the one that the region came from.
    pub fn outline(&self, mask: &Mask, frame: &Picture, background: &Picture) -> Outline {
        let grid = frame.green().grid;
        let (reach, pictures) = (grid.length(3.0), [frame.rgb(), background.rgb()]);
        let (mut points, mut in_frame, mut in_background) = (0, 0, 0);
        let mut vote = |at: usize, step: usize| {
            let edge = |plane: &Plane| (plane[at - step] - plane[at + step]).abs();
            let [seen, known] = pictures.map(|planes| planes.into_iter().map(edge).sum::<f32>());
            points += 1;
            in_frame += usize::from(seen > EDGE_RATIO * known + LEAST_EDGE);
            in_background += usize::from(known > EDGE_RATIO * seen + LEAST_EDGE);
        };
        for (y, columns) in &self.runs {
            for x in [columns.start, columns.end].into_iter().filter(|&x| x > 0 && x < grid.width) {
                vote(grid.index(*y, x), reach);
            }
            for beside in [y.wrapping_sub(1), y + 1].into_iter().filter(|&row| row < grid.height) {
                for x in columns.clone().filter(|&x| mask[[beside, x]] == 0) {
                    vote(grid.index(*y, x), reach * grid.stride);
                }
            }
        }
        if in_background > 2 * in_frame && 4 * in_background > points {
            Outline::Ghost
        } else if 4 * in_frame > points {
            Outline::Object
        } else {
            Outline::Vague
        }
    }
}
