//! Squared residuals in single precision, for sums that are taken several times with different variances.
//!
//! They are a quarter of the size of the two matrices that they come from, and the sums are good to 1e-4.

use super::Outer;
use super::mixture::BEYOND;
use super::passes::{LineSums, by_line};
use crate::{Matrix, vectorized};
use rayon::prelude::*;

const LANES: usize = 16;
const ENTRIES_PER_TASK: usize = 32_768;

pub struct Squares<'a> {
    /// Column after column, each entry times its `precision`, which brings it within range.
    values: &'a [f32],
    precision: Outer,
}

impl<'a> Squares<'a> {
    /// Those of `data − guess`, kept in `spare`, which is enlarged if need be.
    pub fn new(data: &Matrix, guess: &Matrix, precision: Outer, spare: &'a mut Matrix) -> Self {
        let (rows, cols) = data.shape();
        if 2 * spare.as_slice().len() < rows * cols {
            spare.reshape(rows, cols.div_ceil(2));
        }
        let values: &mut [f32] = &mut pulp::bytemuck::cast_slice_mut(spare.as_mut_slice())[..rows * cols];
        let columns = values.par_chunks_mut(rows).enumerate();
        columns.with_min_len(ENTRIES_PER_TASK.div_ceil(rows)).for_each(|(j, out)| {
            let entries = out.iter_mut().zip(data.col(j).iter().zip(guess.col(j)).zip(&precision.rows));
            let by_col = precision.cols[j];
            vectorized(
                #[inline(always)]
                move || {
                    for (out, ((m, p), by_row)) in entries {
                        *out = ((m - p) * (m - p) * (by_row * by_col)) as f32;
                    }
                },
            );
        });
        Self { values, precision }
    }

    /// [`super::line_sums`], for a precision within a factor of about 1e20 of the first.
    pub fn line_sums(&self, precision: &Outer, odds: f64) -> LineSums {
        let change = precision.clone().zip(&self.precision, |new, old| new / old);
        let (by_row, rows) = (Vec::from_iter(change.rows.iter().map(|&x| x as f32)), change.rows.len());
        let [clean, energy] = by_line((rows, change.cols.len()), |tile, j, sums: [&mut [f32]; 2]| {
            let inputs = [&self.values[j * rows..], &by_row].map(|column| &column[tile.rows.clone()]);
            vectorized(
                #[inline(always)]
                || add_column(inputs, change.cols[j] as f32, odds as f32, sums),
            )
        });
        LineSums { clean, energy }
    }
}

/// [`super::clean_chance`], and that times `squared`.
#[inline(always)]
fn terms(squared: f32, odds: f32) -> (f32, f32) {
    let is_near = squared < BEYOND as f32;
    let squared = if is_near { squared } else { 0.0 };
    let base = 1.0 + squared * (1.0 / 32.0);
    let fourth = (base * base) * (base * base);
    let chance = 1.0 / (1.0 + odds * ((fourth * fourth) * (fourth * fourth)));
    (if is_near { chance } else { 0.0 }, chance * squared)
}

#[inline(always)]
fn add_column(
    [squares, by_row]: [&[f32]; 2],
    by_col: f32,
    odds: f32,
    [clean, energy]: [&mut [f32]; 2],
) -> [f64; 2] {
    let mut totals = [[0.0; LANES]; 2];
    for index in 0..squares.len() / LANES {
        // The compiler sees that copies do not alias.
        let (x, by_row): ([f32; LANES], [f32; LANES]) =
            (squares.as_chunks().0[index], by_row.as_chunks().0[index]);
        let mut sums: [[f32; LANES]; 2] = [clean.as_chunks().0[index], energy.as_chunks().0[index]];
        for lane in 0..LANES {
            let (w, wx) = terms(x[lane] * (by_row[lane] * by_col), odds);
            (sums[0][lane], sums[1][lane]) = (sums[0][lane] + w, sums[1][lane] + wx);
            (totals[0][lane], totals[1][lane]) = (totals[0][lane] + w, totals[1][lane] + wx);
        }
        (clean.as_chunks_mut().0[index], energy.as_chunks_mut().0[index]) = (sums[0], sums[1]);
    }
    let mut totals = totals.map(|lanes| lanes.iter().sum::<f32>());
    for i in squares.len() / LANES * LANES..squares.len() {
        let (w, wx) = terms(squares[i] * (by_row[i] * by_col), odds);
        (clean[i], energy[i], totals) = (clean[i] + w, energy[i] + wx, [totals[0] + w, totals[1] + wx]);
    }
    totals.map(f64::from)
}
