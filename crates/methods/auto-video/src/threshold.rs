//! The bar that a pixel's distance must pass, and the evidence, from −1 to 1, that comes of it.
//!
//! The bar rises with *unrest*: how often lately the pixels round about passed it and yet proved to be
//! background. That catches foliage and spray, whose rare, large changes a variance understates.

use crate::AutoVideo;
use crate::grid::Grid;
use crate::plane::Plane;
use crate::sweep::sweep;

/// What a false alarm adds to the unrest, and the share of it that each frame forgets.
const RISE: f32 = 0.05;
const FALL: f32 = 0.003;
/// The share of its unrest that a pixel gives each neighbour in a frame.
const SPREAD: f32 = 0.05;

pub struct Threshold {
    pub unrest: Plane,
    next_unrest: Plane,
}

impl Threshold {
    pub fn new(grid: Grid) -> Self {
        Self { unrest: Plane::new(grid), next_unrest: Plane::new(grid) }
    }

    pub fn weigh(&self, distance: &Plane, method: &AutoVideo, evidence: &mut Plane) {
        let threshold = method.threshold as f32;
        sweep(
            distance.grid,
            [evidence],
            #[inline(always)]
            |row, mut out| {
                let ([unrest, distance], mut evidence) = (row.of_each([&self.unrest, distance]), out.take());
                row.each(
                    #[inline(always)]
                    |at| {
                        let bar = (unrest.get(at) + 1.0) * threshold;
                        evidence.set(at, (distance.get(at) - bar) / (distance.get(at) + bar));
                    },
                );
            },
        );
    }

    pub fn learn(&mut self, distance: &Plane, clear: &Plane, method: &AutoVideo) {
        let Self { unrest, next_unrest } = self;
        let (step, threshold) = (clear.grid.length(2.0), method.threshold as f32);
        sweep(
            clear.grid,
            [&mut *next_unrest],
            #[inline(always)]
            |row, mut out| {
                let ([left, right, above, below], mut next) = (row.around(unrest, step), out.take());
                let [unrest, distance, clear] = row.of_each([unrest, distance, clear]);
                row.each(
                    #[inline(always)]
                    |at| {
                        let own = unrest.get(at);
                        let change =
                            ((own + 1.0) * threshold - distance.get(at)).if_negative(RISE) - own * FALL;
                        let inflow = (left.get(at) + right.get(at) + above.get(at) + below.get(at)
                            - own * 4.0)
                            * SPREAD;
                        next.set(at, (own + inflow + change * clear.get(at)).flushed());
                    },
                );
            },
        );
        std::mem::swap(unrest, next_unrest);
        unrest.extend_edges();
    }
}
