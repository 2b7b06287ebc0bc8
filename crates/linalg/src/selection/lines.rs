//! Chosen rows and columns of a matrix.

use crate::Matrix;
use rayon::prelude::*;

/// The entries that a thread takes at a time.
pub(super) const TASK_ENTRIES: usize = 32_768;
/// Four cache lines of each column.
const STRIP_ROWS: usize = 32;

/// `out ← a[:, cols]`.
pub fn take_cols(out: &mut Matrix, a: &Matrix, cols: &[usize]) {
    out.reshape(a.rows(), cols.len());
    out.columns_mut().zip(cols).for_each(|(column, &j)| column.copy_from_slice(a.col(j)));
}

/// `out ← a[rows, :]`.
pub fn take_rows(out: &mut Matrix, a: &Matrix, rows: &[usize]) {
    out.reshape(rows.len(), a.cols());
    let length = rows.len().max(1);
    let columns = out.as_mut_slice().par_chunks_mut(length).with_min_len(TASK_ENTRIES.div_ceil(length));
    columns.enumerate().for_each(|(j, out)| {
        let column = a.col(j);
        out.iter_mut().zip(rows).for_each(|(x, &i)| *x = column[i]);
    });
}

/// Calls `visit` with the transpose of each strip of rows, which fits the cache, and its part of `by_row`.
pub(super) fn by_strips(a: &Matrix, by_row: &mut [f64], visit: impl Fn(&mut Matrix, &mut [f64]) + Sync) {
    let height = (TASK_ENTRIES / a.cols()).next_multiple_of(STRIP_ROWS).max(STRIP_ROWS);
    by_row.par_chunks_mut(height).enumerate().for_each_init(Matrix::default, |strip, (index, part)| {
        transpose_rows(strip, a, index * height, part.len());
        visit(strip, part);
    });
}

/// `strip ←` the transpose of `height` rows of `a`, from row `first`.
fn transpose_rows(strip: &mut Matrix, a: &Matrix, first: usize, height: usize) {
    const GROUP: usize = 8;
    strip.reshape(a.cols(), height);
    let whole = a.cols() / GROUP;
    for group in 0..whole {
        let columns: [&[f64]; GROUP] = std::array::from_fn(|k| &a.col(GROUP * group + k)[first..][..height]);
        for (i, row) in (0..height).zip(strip.columns_mut()) {
            row.as_chunks_mut::<GROUP>().0[group] = std::array::from_fn(|k| columns[k][i]);
        }
    }
    for j in whole * GROUP..a.cols() {
        strip.columns_mut().zip(&a.col(j)[first..]).for_each(|(row, &x)| row[j] = x);
    }
}
