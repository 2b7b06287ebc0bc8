//! How far each pixel is from the background in brightness, colour and texture, against its own noise.
//!
//! ```text
//! distance = Σ over cues of  difference² / (factor · noise + floor²)
//! ```

use crate::AutoVideo;
use crate::grid::Grid;
use crate::lanes::Lanes;
use crate::picture::Picture;
use crate::plane::Plane;
use crate::sweep::{Line, sweep};

/// Brightness, red against green, blue against yellow, and texture.
const CUES: usize = 4;

/// How many times its usual square a difference must be, in brightness and texture, and in hue.
const NOISE_FACTOR: f32 = 7.0;
const HUE_NOISE_FACTOR: f32 = 12.0;
/// The floors, in grey levels. That of hue is high because codecs smear colour.
const BRIGHTNESS_FLOOR: f32 = 8.0;
const HUE_FLOOR: f32 = 17.0;
const TEXTURE_FLOOR: f32 = 16.0;
/// The floors also grow by this share of the level, or of its change.
const RELATIVE_FLOOR: f32 = 0.09;
/// A pixel may darken by this share, which lets faint shadows pass.
const DARKENING_FLOOR: f32 = 0.22;
/// The share of an edge's square that may change, as it does with focus.
const EDGE_FLOOR: f32 = 0.1;
/// A square teaches the noise no more than this many times the noise, plus `LEAST_LESSON`.
const LARGEST_LESSON: f32 = 6.0;
const LEAST_LESSON: f32 = 20.0;

pub struct Cues {
    /// The last frame's squared differences.
    pub squares: [Plane; CUES],
    /// Their running means on the background.
    pub noise: [Plane; CUES],
    pub distance: Plane,
    /// The part of the distance that comes from a loss of brightness.
    pub darkening: Plane,
}

#[inline(always)]
fn opponents([red, green, blue]: [Line; 3], at: usize) -> [Lanes; 3] {
    let (red, green, blue) = (red.get(at), green.get(at), blue.get(at));
    [(red + green + blue) * (1.0 / 3.0), red - green, blue - (red + green) * 0.5]
}

/// Central differences, across and down.
#[inline(always)]
fn slopes_at([left, right, above, below]: [Line; 4], at: usize) -> [Lanes; 2] {
    [right.get(at) - left.get(at), below.get(at) - above.get(at)]
}

impl Cues {
    pub fn new(grid: Grid) -> Self {
        let planes = || [(); CUES].map(|()| Plane::new(grid));
        Self { squares: planes(), noise: planes(), distance: Plane::new(grid), darkening: Plane::new(grid) }
    }

    pub fn measure(&mut self, frame: &Picture, background: &Picture, method: &AutoVideo) {
        let (seen, known) = (frame.rgb(), background.rgb());
        let (noisy, textured) = (f32::from(method.noise), f32::from(method.texture));
        let Self { squares, noise, distance, darkening } = self;
        sweep(
            distance.grid,
            squares.iter_mut().chain([darkening, distance]),
            #[inline(always)]
            |row, mut out| {
                let (around, usual_around) = (row.around(seen[1], 1), row.around(known[1], 1));
                let (seen, known, noise) =
                    (row.of_each(seen), row.of_each(known), row.of_each(noise.each_ref()));
                let mut squares = [out.take(), out.take(), out.take(), out.take()];
                let (mut darkening, mut distance) = (out.take(), out.take());
                row.each(
                    #[inline(always)]
                    |at| {
                        let (now, usual) = (opponents(seen, at), opponents(known, at));
                        let (slopes, usual_slopes) = (slopes_at(around, at), slopes_at(usual_around, at));
                        let change = now[0] - usual[0];
                        // Shade scales colour and texture as it does brightness.
                        let shade = ((now[0] + 8.0) / (usual[0] + 8.0)).min(1.2);
                        let (across, down) =
                            (slopes[0] - usual_slopes[0] * shade, slopes[1] - usual_slopes[1] * shade);
                        let differences = [
                            change.square(),
                            (now[1] - usual[1] * shade).square(),
                            (now[2] - usual[2] * shade).square(),
                            (across.square() + down.square()) * textured,
                        ];
                        let share = change.if_negative(DARKENING_FLOOR).max(RELATIVE_FLOOR);
                        let hue = (change * RELATIVE_FLOOR).square() + HUE_FLOOR * HUE_FLOOR;
                        let edge = (usual_slopes[0].square() + usual_slopes[1].square()) * EDGE_FLOOR;
                        let texture =
                            edge + (usual[0] * RELATIVE_FLOOR).square() + TEXTURE_FLOOR * TEXTURE_FLOOR;
                        let floors = [(usual[0] * share + BRIGHTNESS_FLOOR).square(), hue, hue, texture];
                        let factors = [NOISE_FACTOR, HUE_NOISE_FACTOR, HUE_NOISE_FACTOR, NOISE_FACTOR];
                        let mut terms = [Lanes::ZERO; CUES];
                        for cue in 0..CUES {
                            squares[cue].set(at, differences[cue]);
                            terms[cue] = differences[cue]
                                / (noise[cue].get(at) * (factors[cue] * noisy) + floors[cue]);
                        }
                        darkening.set(at, change.if_negative(terms[0]));
                        distance.set(at, terms[0] + terms[1] + terms[2] + terms[3]);
                    },
                );
            },
        );
    }

    pub fn learn(&mut self, clear: &Plane, rate: f32) {
        sweep(
            clear.grid,
            &mut self.noise,
            #[inline(always)]
            |row, mut out| {
                for squares in &self.squares {
                    let ([squares, clear], mut noise) = (row.of_each([squares, clear]), out.take());
                    row.each(
                        #[inline(always)]
                        |at| {
                            let usual = noise.get(at);
                            let square = squares.get(at).min(usual * LARGEST_LESSON + LEAST_LESSON);
                            noise.set(at, (usual + (square - usual) * clear.get(at) * rate).flushed());
                        },
                    );
                }
            },
        );
    }
}
