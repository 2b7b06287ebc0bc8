//! Passes over a matrix whose entries have a scale for each row and each column.
//!
//! `data` holds NaN where an entry is missing. No result depends on the number of threads.

use super::tiles::{Tile, columns, split, tiles};
use super::{Influence, Outer, clean_chance};
use crate::entrywise::along;
use crate::{Factors, Matrix, multiply_add_serial, vector};
use rayon::prelude::*;
use std::array::from_fn;

/// Along each row and each column, with x a squared residual in variances and w its [`clean_chance`].
pub struct LineSums {
    /// Σ w.
    pub clean: Outer,
    /// Σ w·x.
    pub energy: Outer,
}

/// `add(tile, j, sums)` adds the terms of the tile's column `j` to its rows' sums, and returns their totals.
pub(super) fn by_line<T: Copy + Default + Into<f64> + Send, const N: usize>(
    shape: (usize, usize),
    add: impl Fn(&Tile, usize, [&mut [T]; N]) -> [f64; N] + Sync,
) -> [Outer; N] {
    let tiles = tiles(shape);
    let parts = tiles.par_iter().map(|tile| {
        let mut rows: [Vec<T>; N] = from_fn(|_| vec![T::default(); tile.rows.len()]);
        let cols =
            Vec::from_iter(tile.cols.clone().map(|j| add(tile, j, rows.each_mut().map(Vec::as_mut_slice))));
        (rows, cols)
    });
    let mut whole: [Outer; N] = from_fn(|_| Outer::zeros(shape));
    for (tile, (rows, cols)) in tiles.iter().zip(parts.collect::<Vec<_>>()) {
        for (k, whole) in whole.iter_mut().enumerate() {
            whole.rows[tile.rows.clone()].iter_mut().zip(&rows[k]).for_each(|(sum, &x)| *sum += x.into());
            whole.cols[tile.cols.clone()].iter_mut().zip(&cols).for_each(|(sum, x)| *sum += x[k]);
        }
    }
    whole
}

/// Along each line: the number of entries, and the sum of their magnitudes, each limited to `limit`.
pub fn line_sizes(data: &Matrix, limit: f64) -> [Outer; 2] {
    by_line(data.shape(), |tile, j, sums| {
        along(
            [tile.of(data.col(j))],
            sums,
            #[inline(always)]
            move |[m], [count, total]| {
                let seen = if m.is_nan() { 0.0 } else { 1.0 };
                let size = seen * if m.abs() < limit { m.abs() } else { limit };
                (*count, *total) = (*count + seen, *total + size);
                [seen, size]
            },
        )
    })
}

/// The sums for the residual `data − guess`, whose variances are 1/`precision`.
pub fn line_sums(data: &Matrix, guess: &Matrix, precision: &Outer, odds: f64) -> LineSums {
    let [clean, energy] = by_line(data.shape(), |tile, j, sums| {
        let by_col = precision.cols[j];
        along(
            [data.col(j), guess.col(j), &precision.rows].map(|column| tile.of(column)),
            sums,
            #[inline(always)]
            move |[m, p, by_row], [clean, energy]| {
                let x = (m - p) * (m - p) * (by_row * by_col);
                let w = clean_chance(x, odds);
                let wx = if w > 0.0 { w * x } else { 0.0 };
                (*clean, *energy) = (*clean + w, *energy + wx);
                [w, wx]
            },
        )
    });
    LineSums { clean, energy }
}

/// `guess ← scale·(guess + step·w·(data − guess))`, with `scales` the precision, the step and the scale.
/// Returns its squared norm. `earlier` is left with the guess as it was.
pub fn step_towards(
    data: &Matrix,
    guess: &mut Matrix,
    earlier: Option<&mut Matrix>,
    scales: [&Outer; 3],
    influence: Influence,
) -> f64 {
    if influence.has_bumps() {
        step_with(
            data,
            guess,
            earlier,
            scales,
            #[inline(always)]
            move |x| influence.weight(x),
        )
    } else {
        step_with(
            data,
            guess,
            earlier,
            scales,
            #[inline(always)]
            move |x| influence.without_bumps(x),
        )
    }
}

fn step_with(
    data: &Matrix,
    guess: &mut Matrix,
    earlier: Option<&mut Matrix>,
    scales: [&Outer; 3],
    weight: impl Fn(f64) -> f64 + Copy + Sync,
) -> f64 {
    let mut copies = earlier.into_iter().flat_map(|earlier| {
        earlier.reshape(data.rows(), data.cols());
        split(earlier)
    });
    let tasks = Vec::from_iter(split(guess).into_iter().map(|task| (task, copies.next())));
    let energies = tasks.into_par_iter().map(|((tile, part), copy)| {
        let mut copies = copy.map(|(_, copy)| columns(copy));
        let [precision, step, scale] = scales.map(|lines| tile.of(&lines.rows));
        let energies = tile.cols.clone().zip(columns(part)).map(|(j, guess)| {
            if let Some(copy) = copies.as_mut().and_then(Iterator::next) {
                copy.copy_from_slice(guess);
            }
            let by_col = scales.map(|lines| lines.cols[j]);
            along(
                [tile.of(data.col(j)), precision, step, scale],
                [guess],
                #[inline(always)]
                move |[m, precision, step, scale], [p]| {
                    let r = m - *p;
                    let w = weight(r * r * (precision * by_col[0]));
                    let g = (step * by_col[1]) * w * if w.abs() > 0.0 { r } else { 0.0 };
                    *p = (scale * by_col[2]) * (*p + g);
                    [*p * *p]
                },
            )[0]
        });
        energies.sum::<f64>()
    });
    energies.collect::<Vec<f64>>().iter().sum()
}

/// `target ← (scale − less)·target + low_rank`, entry by entry, plus any `multiple` of another matrix.
pub fn rescale_and_add(
    target: &mut Matrix,
    [scale, less]: [&Outer; 2],
    low_rank: &Factors,
    multiple: Option<(f64, &Matrix)>,
) {
    split(target).into_par_iter().for_each(|(tile, mut part)| {
        for group in tile.groups() {
            let mut part = part.as_mut().subcols_mut(group.cols.start - tile.cols.start, group.cols.len());
            for (j, column) in group.cols.clone().zip(columns(part.as_mut())) {
                let by_col = [scale.cols[j], less.cols[j]];
                along(
                    [tile.of(&scale.rows), tile.of(&less.rows)],
                    [&mut *column],
                    #[inline(always)]
                    move |[scale, less], [x]| {
                        *x *= scale * by_col[0] - less * by_col[1];
                        []
                    },
                );
                if let Some((factor, other)) = multiple {
                    vector::add_scaled(column, factor, tile.of(other.col(j)));
                }
            }
            let (left, right) = group.factors(low_rank);
            multiply_add_serial(part, true, 1.0, left, right);
        }
    });
}
