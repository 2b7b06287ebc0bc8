//! The parts into which a pass divides a matrix. They depend on its shape alone, so its sums do too.

use crate::{Factors, Matrix, View, ViewMut};
use std::ops::Range;

/// Columns this long suit the prefetcher, and what is kept for each row stays in the cache.
const MOST_ROWS: usize = 2048;
/// Sums this long keep four digits in single precision.
const MOST_COLS: usize = 2048;
const LEAST_ENTRIES: usize = 32_768;
/// Each tile keeps its own sums for its rows, which must stay small beside the matrix.
const ENOUGH_TILES: usize = 16;
/// A group stays in the second-level cache.
const GROUP_ENTRIES: usize = 32_768;

pub(super) struct Tile {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

fn pieces(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(length).map(move |start| start..whole.end.min(start + length))
}

/// Down each block of columns in turn.
pub(super) fn tiles((rows, cols): (usize, usize)) -> Vec<Tile> {
    let height = rows.div_ceil(rows.div_ceil(MOST_ROWS)).next_multiple_of(16);
    let width = (rows * cols / ENOUGH_TILES).max(LEAST_ENTRIES).div_ceil(height).min(MOST_COLS);
    let width = cols.div_ceil(cols.div_ceil(width));
    pieces(0..cols, width)
        .flat_map(|cols| pieces(0..rows, height).map(move |rows| Tile { rows, cols: cols.clone() }))
        .collect()
}

/// Each tile, with its part of `matrix`.
pub(super) fn split(matrix: &mut Matrix) -> Vec<(Tile, ViewMut<'_>)> {
    let tiles = tiles(matrix.shape());
    let (mut rest, mut block) = (matrix.view_mut(), ViewMut::from_column_major_slice_mut(&mut [], 0, 0));
    let mut parts = Vec::with_capacity(tiles.len());
    for tile in tiles {
        if tile.rows.start == 0 {
            (block, rest) = rest.split_at_col_mut(tile.cols.len());
        }
        let part;
        (part, block) = block.split_at_row_mut(tile.rows.len());
        parts.push((tile, part));
    }
    parts
}

pub(super) fn columns(part: ViewMut<'_>) -> impl Iterator<Item = &mut [f64]> {
    part.col_iter_mut()
        .map(|column| column.try_as_col_major_mut().expect("columns are contiguous").as_slice_mut())
}

pub(super) fn rows_of<'a>(matrix: View<'a>, rows: &Range<usize>) -> View<'a> {
    matrix.subrows(rows.start, rows.len())
}

impl Tile {
    /// A few columns at a time.
    pub fn groups(&self) -> impl Iterator<Item = Self> {
        let width = GROUP_ENTRIES.div_ceil(self.rows.len());
        pieces(self.cols.clone(), width).map(|cols| Self { rows: self.rows.clone(), cols })
    }

    /// This tile's part of a column.
    pub fn of<'a>(&self, column: &'a [f64]) -> &'a [f64] {
        &column[self.rows.clone()]
    }

    /// Two matrices whose product is this tile of `low_rank`.
    pub fn factors<'a>(&self, low_rank: &'a Factors) -> (View<'a>, View<'a>) {
        (rows_of(low_rank.left.view(), &self.rows), rows_of(low_rank.right.view(), &self.cols).transpose())
    }
}
