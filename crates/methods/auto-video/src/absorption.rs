//! Decides when a pixel that stays foreground becomes background.

use crate::grid::Grid;
use crate::plane::Plane;
use crate::regions::{Outline, Region};

/// The frames for which a ghost, and a region with a vague outline, stay foreground.
const GHOST_FRAMES: f32 = 12.0;
const VAGUE_FRAMES: f32 = 100.0;

pub struct Absorption {
    /// The frames for which each pixel has been foreground without a break, and the last of them.
    stays: Vec<(u32, u32)>,
    /// From 0 to 1. An object's outline takes back what the others add.
    doubt: Plane,
}

impl Absorption {
    pub fn new(grid: Grid) -> Self {
        let doubt = Plane::new(grid);
        Self { stays: vec![(0, 0); doubt.len()], doubt }
    }

    /// Counts frame `time` against the region, and calls `absorb` with the places whose time is up.
    pub fn age(
        &mut self,
        region: &Region,
        outline: Outline,
        time: u32,
        patience: u32,
        mut absorb: impl FnMut(usize),
    ) {
        let change = match outline {
            Outline::Object => -VAGUE_FRAMES.recip(),
            Outline::Vague => VAGUE_FRAMES.recip(),
            Outline::Ghost => GHOST_FRAMES.recip(),
        };
        region.places(self.doubt.grid).for_each(|at| {
            let ((age, last), doubt) = (&mut self.stays[at], &mut self.doubt[at]);
            if time.wrapping_sub(*last) > 1 {
                (*age, *doubt) = (0, 0.0);
            }
            (*age, *last, *doubt) = (*age + 1, time, (*doubt + change).max(0.0));
            if *doubt >= 1.0 || *age >= patience {
                (*age, *doubt) = (0, 0.0);
                absorb(at);
            }
        });
    }
}
