//! The layout that a clip's planes share.

use crate::lanes::LANES;

/// The farthest that anything reads from a pixel, in a frame of 320 × 240.
const MARGIN: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Grid {
    pub height: usize,
    pub width: usize,
    pub stride: usize,
    pub margin: usize,
}

impl Grid {
    pub fn new(height: usize, width: usize) -> Self {
        let mut grid = Self { height, width, stride: 0, margin: 0 };
        grid.margin = grid.length(MARGIN);
        grid.stride = (width + 2 * grid.margin).next_multiple_of(LANES);
        grid
    }

    /// What a length of `pixels` in a frame of 320 × 240 comes to in this one; at least 1.
    pub fn length(self, pixels: f32) -> usize {
        let scale = ((self.height * self.width) as f32 / (320.0 * 240.0)).sqrt();
        ((pixels * scale).round() as usize).max(1)
    }

    /// The side of a square window, from its radius in a frame of 320 × 240.
    pub fn window(self, radius: f32) -> usize {
        2 * self.length(radius) + 1
    }

    #[inline(always)]
    pub fn index(self, y: usize, x: usize) -> usize {
        (y + self.margin + 1) * self.stride + x
    }
}
