//! Products with a function of the residual M − L, which is never stored.

use crate::simd::prefetch;
use crate::threads::fold_evenly;
use crate::{Factors, Matrix, multiply_add_serial, vector, vectorized};

/// A tile, 370 kB, stays in the second-level cache for its three products.
const TILE_ROWS: usize = 480;
const TILE_COLS: usize = 96;
/// The entries that are worked on between requests for those of a later column.
const RUN: usize = 128;

/// With E = `shape`(`data` − `low_rank`) entry by entry, returns EV, EᵀU and ‖E‖².
pub fn residual_products(
    data: &Matrix,
    low_rank: &Factors,
    (u, v): (&Matrix, &Matrix),
    shape: impl Fn(f64) -> f64 + Sync,
) -> (Matrix, Matrix, f64) {
    let (rows, cols) = data.shape();
    // Tiles of one height, so that the threads have equal work.
    let tall = rows.div_ceil(rows.div_ceil(TILE_ROWS).max(1)).max(1).next_multiple_of(8);
    let corners = (0..cols).step_by(TILE_COLS).flat_map(|j| (0..rows).step_by(tall).map(move |i| (i, j)));
    let start = || (Matrix::zeros(rows, v.cols()), Matrix::zeros(cols, u.cols()), 0.0, Matrix::default());
    let mut parts = fold_evenly(corners.collect(), start, |(ev, etu, energy, tile), (i, j)| {
        let (height, width) = (tall.min(rows - i), TILE_COLS.min(cols - j));
        let (left, right) =
            (low_rank.left.view().subrows(i, height), low_rank.right.view().subrows(j, width));
        tile.reshape(height, width);
        multiply_add_serial(tile.view_mut(), false, 1.0, left, right.transpose());
        vectorized(
            #[inline(always)]
            || {
                for (j, column) in (j..).zip(tile.columns_mut()) {
                    for (run, data) in column.chunks_mut(RUN).zip(data.col(j)[i..].chunks(RUN)) {
                        prefetch::<RUN>(data.as_ptr(), 2 * rows as isize);
                        run.iter_mut().zip(data).for_each(|(l, m)| *l = shape(m - *l));
                    }
                }
            },
        );
        *energy += vector::dot(tile.as_slice(), tile.as_slice());
        multiply_add_serial(
            ev.view_mut().subrows_mut(i, height),
            true,
            1.0,
            tile.view(),
            v.view().subrows(j, width),
        );
        multiply_add_serial(
            etu.view_mut().subrows_mut(j, width),
            true,
            1.0,
            tile.t(),
            u.view().subrows(i, height),
        );
    });
    let (mut ev, mut etu, mut energy, _) = parts.pop().unwrap_or_else(start);
    for part in parts {
        ev.add(&part.0);
        etu.add(&part.1);
        energy += part.2;
    }
    (ev, etu, energy)
}
