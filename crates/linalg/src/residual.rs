//! Products with a function of the residual M − L, which is never stored.

use crate::entrywise::along_with;
use crate::simd::prefetch;
use crate::threads::fold_evenly;
use crate::{Factors, Matrix, multiply_add_serial};

/// A tile, 370 kB, stays in the second-level cache for its three products.
const TILE_ROWS: usize = 480;
const TILE_COLS: usize = 96;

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
        for (j, column) in (j..).zip(tile.columns_mut()) {
            let data = &data.col(j)[i..][..height];
            *energy += along_with(
                [],
                [data],
                [column],
                #[inline(always)]
                move |i| prefetch(data.as_ptr().wrapping_add(2 * rows + i)),
                #[inline(always)]
                |[], [m], [l]| {
                    *l = shape(m - *l);
                    [*l * *l]
                },
            )[0];
        }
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
