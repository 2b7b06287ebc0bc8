//! The background: a textured ground, buildings, and water and foliage that may move.
//!
//! Positions are in frame heights, so that a larger clip shows the same scene.

use super::texture::{Texture, draw, draw_colour, mix};
use ndarray::Array2;
use rpca_linalg::Random;

/// How far the painted scene extends beyond the frame, for the camera to shake in.
const MARGIN: f32 = 0.05;
const HORIZON: f32 = 0.38;
const SHORE: f32 = 0.62;

#[derive(Clone, Debug)]
pub(super) struct Scenery {
    canvas: Array2<[f32; 3]>,
    /// In pixels, as is `margin`.
    height: f32,
    margin: f32,
    waves: Texture,
}

struct Building {
    left: f32,
    right: f32,
    top: f32,
    colour: [f32; 3],
}

impl Scenery {
    pub fn new(height: usize, width: usize, random: &mut Random) -> Self {
        let (grain, hue, aspect) = (Texture::new(random), Texture::new(random), width as f32 / height as f32);
        let (sky, ground) = (draw_colour(random, 0.7, 0.8, 0.06), draw_colour(random, 0.42, 0.55, 0.05));
        let buildings = [(); 7].map(|()| {
            let left = draw(random, -0.1, aspect);
            let (right, top) = (left + draw(random, 0.12, 0.35), draw(random, 0.03, 0.25));
            Building { left, right, top, colour: draw_colour(random, 0.25, 0.65, 0.08) }
        });
        let paint = |x: f32, y: f32| {
            let texture = grain.layered(7.0 * x, 7.0 * y);
            let (colour, shade) = match buildings.iter().find(|b| (b.left..b.right).contains(&x) && y > b.top)
            {
                _ if y > HORIZON => {
                    let marking = (y - 0.72).abs() < 0.01 && (5.0 * x).rem_euclid(1.0) < 0.55;
                    (ground, 0.18 * texture + if marking { 0.3 } else { 0.0 })
                }
                Some(building) => {
                    let pane = |along: f32| (16.0 * along).fract() > 0.55;
                    let window = pane(x - building.left) && pane(y - building.top);
                    (building.colour, 0.08 * texture - if window { 0.14 } else { 0.0 })
                }
                None => (sky, 0.05 * texture),
            };
            [0, 1, 2].map(|c| colour[c] + shade + 0.04 * hue.at(3.0 * x + 11.0 * c as f32, 3.0 * y))
        };
        let margin = (MARGIN * height as f32) as usize + 2;
        let position = |index: usize| (index as f32 - margin as f32) / height as f32;
        let size = (height + 2 * margin, width + 2 * margin);
        let canvas = Array2::from_shape_fn(size, |(row, col)| paint(position(col), position(row)));
        Self { canvas, height: height as f32, margin: margin as f32, waves: Texture::new(random) }
    }

    /// Paints the points at `xs` along one line.
    pub fn still(&self, line: &mut [[f32; 3]], xs: &[f32], y: f32) {
        let split = |at: f32, size: usize| {
            let at = (at * self.height + self.margin).clamp(0.0, size as f32 - 2.0);
            (at as u32 as usize, at - (at as u32) as f32)
        };
        let (row, down) = split(y, self.canvas.nrows());
        let [above, below] =
            [row, row + 1].map(|row| self.canvas.row(row).to_slice().expect("it is in C order"));
        for (colour, &x) in line.iter_mut().zip(xs) {
            let (col, across) = split(x, above.len());
            let along = |row: &[[f32; 3]], c: usize| mix(row[col][c], row[col + 1][c], across);
            for (c, level) in colour.iter_mut().enumerate() {
                *level = mix(along(above, c), along(below, c), down);
            }
        }
    }

    /// Rippling water in front and a swaying tree, both correlated in space and time. None elsewhere.
    pub fn moving(&self, x: f32, y: f32, time: f32) -> Option<[f32; 3]> {
        if y > SHORE {
            let swell = self.waves.at(9.0 * x - 0.05 * time, 34.0 * y + 0.11 * time);
            let ripple = self.waves.at(21.0 * x + 0.13 * time, 57.0 * y - 0.07 * time);
            return Some([0.3, 0.42, 0.52].map(|water| water + 0.11 * swell + 0.07 * ripple));
        }
        let crown = (x - 0.25).powi(2) + (y - 0.2).powi(2) - 0.05;
        if crown < 0.02 {
            let sway = 0.025 * self.waves.at(3.0 * y + 0.12 * time, 2.0 * x);
            let leaves = self.waves.at(38.0 * (x + sway), 38.0 * (y + 0.4 * sway));
            if leaves > 50.0 * crown.max(-0.008) {
                return Some([0.2, 0.36, 0.16].map(|green| green + 0.13 * leaves));
            }
        }
        None
    }
}
