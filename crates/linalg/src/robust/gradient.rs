//! The gradient of a robust loss in one factor of L, in one pass that stores no residual.

use super::Side;
use super::tiles::{Tile, rows_of, tiles};
use crate::entrywise::along;
use crate::{Factors, Matrix, View, multiply_add_serial, vector};
use rayon::prelude::*;
use std::ops::Range;

/// A tile's lines on this side, and on the other.
fn ranges(side: Side, tile: &Tile) -> (&Range<usize>, &Range<usize>) {
    if side == Side::Rows { (&tile.rows, &tile.cols) } else { (&tile.cols, &tile.rows) }
}

/// With `[w, loss] = entry(M − L)` at each position: W·`other` for the rows or Wᵀ·`other` for the
/// columns, and the total loss. Neither depends on the number of threads.
pub fn downhill(
    data: &Matrix,
    low_rank: &Factors,
    side: Side,
    other: View,
    entry: impl Fn(f64) -> [f64; 2] + Copy + Sync,
) -> (Matrix, f64) {
    let tiles = tiles(data.shape());
    let parts = tiles.par_iter().map_init(Matrix::default, |weights, tile| {
        let own = ranges(side, tile).0;
        let (mut product, mut total) = (Matrix::zeros(own.len(), other.ncols()), 0.0);
        for group in tile.groups() {
            let (left, right) = group.factors(low_rank);
            weights.reshape(group.rows.len(), group.cols.len());
            multiply_add_serial(weights.view_mut(), false, 1.0, left, right);
            for (j, column) in group.cols.clone().zip(weights.columns_mut()) {
                total += along(
                    [group.of(data.col(j))],
                    [column],
                    #[inline(always)]
                    move |[m], [l]| {
                        let [w, loss] = entry(m - *l);
                        *l = w;
                        [loss]
                    },
                )[0];
            }
            let (rows, across) = ranges(side, &group);
            let target = product.view_mut().subrows_mut(rows.start - own.start, rows.len());
            multiply_add_serial(target, true, 1.0, side.lines(weights), rows_of(other, across));
        }
        (product, total)
    });
    let (mut product, mut total) = (Matrix::zeros(side.lines(data).nrows(), other.ncols()), 0.0);
    for (tile, (part, loss)) in tiles.iter().zip(parts.collect::<Vec<_>>()) {
        for (whole, part) in product.columns_mut().zip(part.columns()) {
            vector::add_scaled(&mut whole[ranges(side, tile).0.clone()], 1.0, part);
        }
        total += loss;
    }
    (product, total)
}
