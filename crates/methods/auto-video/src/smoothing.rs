//! Spreads evidence among neighbours of like colour, so that masks end at the frame's edges.

use crate::lanes::Lanes;
use crate::picture::Picture;
use crate::plane::Plane;
use crate::sweep::sweep;

/// How far each pass reaches, in a frame of 320 × 240.
const STEPS: [f32; 4] = [8.0, 4.0, 2.0, 1.0];
/// The distance in colour, in grey levels, at which a neighbour's weight halves.
const LIKENESS: f32 = 15.0;
const OWN_WEIGHT: f32 = 0.3;

pub fn smooth(evidence: &mut Plane, frame: &Picture, spare: &mut Plane) {
    let (grid, [red, green, blue]) = (evidence.grid, frame.rgb());
    for step in STEPS.map(|pixels| grid.length(pixels)) {
        evidence.extend_edges();
        sweep(
            grid,
            [&mut *spare],
            #[inline(always)]
            |row, mut out| {
                let ([own, r, g, b], mut smoothed) = (row.of_each([evidence, red, green, blue]), out.take());
                let (others, reds) = (row.around(evidence, step), row.around(red, step));
                let (greens, blues) = (row.around(green, step), row.around(blue, step));
                row.each(
                    #[inline(always)]
                    |at| {
                        let (mut sum, mut total) = (own.get(at) * OWN_WEIGHT, Lanes::from(OWN_WEIGHT));
                        for side in 0..4 {
                            let distance = (reds[side].get(at) - r.get(at)).square()
                                + (greens[side].get(at) - g.get(at)).square()
                                + (blues[side].get(at) - b.get(at)).square();
                            let weight = Lanes::from(LIKENESS * LIKENESS) / (distance + LIKENESS * LIKENESS);
                            (sum, total) = (sum + others[side].get(at) * weight, total + weight);
                        }
                        smoothed.set(at, sum / total);
                    },
                );
            },
        );
        std::mem::swap(evidence, spare);
    }
}
