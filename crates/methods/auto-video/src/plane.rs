//! One number a pixel, with a margin so that neighbours can be read without a test.

use crate::grid::Grid;
use crate::lanes::{LANES, Lanes};
use crate::sweep::sweep;
use rpca_core::Mask;
use rpca_linalg::vectorized;
use std::ops::{Deref, DerefMut};

/// A slice of values, at the places that its grid gives.
pub struct Plane {
    pub grid: Grid,
    buffer: Vec<f32>,
    /// The values start here, so that each block is one cache line.
    skip: usize,
}

impl Deref for Plane {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.buffer[self.skip..]
    }
}

impl DerefMut for Plane {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.buffer[self.skip..]
    }
}

impl Clone for Plane {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.grid);
        copy.copy_from_slice(self);
        copy
    }
}

impl Plane {
    pub fn new(grid: Grid) -> Self {
        let length = grid.index(grid.height + grid.margin + 1, 0);
        let mut buffer = vec![0.0; length + LANES];
        let skip = buffer.as_ptr().align_offset(size_of::<Lanes>()).min(LANES);
        buffer.truncate(skip + length);
        Self { grid, buffer, skip }
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Lanes {
        Lanes(*self[at..].first_chunk().expect("blocks lie within the margin"))
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[f32] {
        &self[self.grid.index(y, 0)..][..self.grid.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [f32] {
        let grid = self.grid;
        &mut self[grid.index(y, 0)..][..grid.width]
    }

    /// Repeats the edges into the margin.
    pub fn extend_edges(&mut self) {
        let grid @ Grid { height, width, stride, margin } = self.grid;
        for y in 0..height {
            let row = &mut self[grid.index(y, 0) - margin..][..stride];
            let (left, right) = (row[margin], row[margin + width - 1]);
            row[..margin].fill(left);
            row[margin + width..].fill(right);
        }
        let (top, bottom) = (self.grid.index(0, 0) - margin, self.grid.index(height - 1, 0) - margin);
        for step in 1..=margin {
            self.copy_within(top..top + stride, top - step * stride);
            self.copy_within(bottom..bottom + stride, bottom + step * stride);
        }
    }

    pub fn positive(&self) -> Mask {
        let Grid { height, width, .. } = self.grid;
        let mut mask = vec![0; height * width];
        vectorized(
            #[inline(always)]
            || {
                for (y, row) in mask.chunks_mut(width).enumerate() {
                    for (pixel, &value) in row.iter_mut().zip(self.row(y)) {
                        *pixel = rpca_masks::shape::value(value > 0.0);
                    }
                }
            },
        );
        Mask::from_shape_vec((height, width), mask).expect("one value a pixel")
    }

    /// Becomes 0 on the mask's foreground and 1 elsewhere.
    pub fn set_outside(&mut self, mask: &Mask) {
        let rows = mask.as_slice().expect("masks are in standard layout").chunks(self.grid.width);
        vectorized(
            #[inline(always)]
            || {
                for (y, row) in rows.enumerate() {
                    for (value, &pixel) in self.row_mut(y).iter_mut().zip(row) {
                        *value = f32::from(pixel == 0);
                    }
                }
            },
        );
    }
}

/// The median of some planes, pixel by pixel.
pub fn median<'a>(planes: impl Iterator<Item = &'a Plane>) -> Plane {
    let planes: Vec<&Plane> = planes.collect();
    let mut middle = Plane::new(planes[0].grid);
    sweep(
        middle.grid,
        [&mut middle],
        #[inline(always)]
        |row, mut out| {
            let lines: Vec<_> = planes.iter().map(|plane| row.of(plane)).collect();
            let (mut middle, mut sorted) = (out.take(), vec![Lanes::ZERO; lines.len()]);
            row.each(
                #[inline(always)]
                |at| {
                    for (count, line) in lines.iter().enumerate() {
                        let mut largest = line.get(at);
                        for earlier in &mut sorted[..count] {
                            (*earlier, largest) = (earlier.min(largest), earlier.max(largest));
                        }
                        sorted[count] = largest;
                    }
                    middle.set(at, sorted[lines.len() / 2]);
                },
            );
        },
    );
    middle.extend_edges();
    middle
}
