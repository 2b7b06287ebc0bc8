//! The pass over planes, row by row, which threads take in bands.
//!
//! A row is cut into blocks of lanes, the last of which may run into the margin. Lines are sliced once a
//! row, all to one length, so the loop over their blocks checks no bounds.

use crate::grid::Grid;
use crate::lanes::{LANES, Lanes};
use crate::plane::Plane;
use rpca_linalg::vectorized;
use std::ops::Range;

/// A band has at least this many pixels. A smaller one is done before another thread wakes.
const LEAST_BAND: usize = 16_384;

type Block = [f32; LANES];

/// Where a row lies, in any plane.
#[derive(Clone, Copy)]
pub struct Row {
    start: usize,
    stride: usize,
    pub blocks: usize,
}

impl Row {
    #[inline(always)]
    pub fn new(grid: Grid, y: usize) -> Self {
        Self { start: grid.index(y, 0), stride: grid.stride, blocks: grid.width.div_ceil(LANES) }
    }

    #[inline(always)]
    pub fn of(self, plane: &Plane) -> Line<'_> {
        Line(&plane[self.start..].as_chunks().0[..self.blocks])
    }

    #[inline(always)]
    pub fn of_each<const N: usize>(self, planes: [&Plane; N]) -> [Line<'_>; N] {
        let mut lines = [self.of(planes[0]); N];
        for k in 1..N {
            lines[k] = self.of(planes[k]);
        }
        lines
    }

    /// The pixels `step` to the left, to the right, above and below.
    #[inline(always)]
    pub fn around(self, plane: &Plane, step: usize) -> [Line<'_>; 4] {
        let (start, down) = (self.start, step * self.stride);
        [
            Self { start: start - step, ..self }.of(plane),
            Self { start: start + step, ..self }.of(plane),
            Self { start: start - down, ..self }.of(plane),
            Self { start: start + down, ..self }.of(plane),
        ]
    }

    /// Visits every block. Mark `visit` `#[inline(always)]`.
    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(usize)) {
        for block in 0..self.blocks {
            // Otherwise the compiler may vectorise across blocks, by slow gathers.
            std::hint::black_box(());
            visit(block);
        }
    }
}

/// A row of one plane.
#[derive(Clone, Copy)]
pub struct Line<'a>(&'a [Block]);

impl Line<'_> {
    #[inline(always)]
    pub fn get(self, block: usize) -> Lanes {
        Lanes(self.0[block])
    }
}

pub struct LineMut<'a>(&'a mut [Block]);

impl LineMut<'_> {
    #[inline(always)]
    pub fn get(&self, block: usize) -> Lanes {
        Lanes(self.0[block])
    }

    #[inline(always)]
    pub fn set(&mut self, block: usize, lanes: Lanes) {
        self.0[block] = lanes.0;
    }
}

/// One row of the planes that a sweep writes.
pub struct Outputs<'a, 'b> {
    bands: std::slice::IterMut<'a, &'b mut [Block]>,
    first: usize,
    blocks: usize,
}

impl<'a> Outputs<'a, '_> {
    /// That of the next plane.
    #[inline(always)]
    pub fn take(&mut self) -> LineMut<'a> {
        LineMut(&mut self.bands.next().expect("each output is taken once")[self.first..][..self.blocks])
    }
}

/// Calls `visit` with every row, and that row of the `outputs`. Mark `visit` `#[inline(always)]`.
pub fn sweep<'a>(
    grid: Grid,
    outputs: impl IntoIterator<Item = &'a mut Plane>,
    visit: impl Fn(Row, Outputs) + Sync,
) {
    let rows = grid.index(0, 0)..grid.index(grid.height, 0);
    let bands = outputs.into_iter().map(|plane| plane[rows.clone()].as_chunks_mut().0).collect();
    let threads = rayon::current_num_threads().min(grid.height * grid.width / LEAST_BAND);
    sweep_rows(grid, 0..grid.height, bands, threads, &visit);
}

/// One band a thread, and the same bands in every pass, tend to stay in the threads' caches.
fn sweep_rows(
    grid: Grid,
    rows: Range<usize>,
    mut bands: Vec<&mut [Block]>,
    threads: usize,
    visit: &(impl Fn(Row, Outputs) + Sync),
) {
    let stride = grid.stride / LANES;
    if threads > 1 {
        let count = rows.len() * (threads / 2) / threads;
        let (upper, lower) = bands.into_iter().map(|band| band.split_at_mut(count * stride)).unzip();
        rayon::join(
            || sweep_rows(grid, rows.start..rows.start + count, upper, threads / 2, visit),
            || sweep_rows(grid, rows.start + count..rows.end, lower, threads - threads / 2, visit),
        );
        return;
    }
    vectorized(
        #[inline(always)]
        || {
            for (index, y) in rows.enumerate() {
                let row = Row::new(grid, y);
                visit(row, Outputs { bands: bands.iter_mut(), first: index * stride, blocks: row.blocks });
            }
        },
    );
}
