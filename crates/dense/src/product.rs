//! Matrix products, on as many of rayon's threads as their size repays.

use crate::{Matrix, View, ViewMut};
use faer::{Accum, Par};

/// Below this many multiplications, waking a thread costs more than it saves.
const WORK_PER_THREAD: usize = 400_000;

pub(crate) fn threads_for(multiplications: usize) -> usize {
    (multiplications / WORK_PER_THREAD).clamp(1, rayon::current_num_threads())
}

/// `a·b`.
pub fn multiply(a: View, b: View) -> Matrix {
    let mut product = Matrix::default();
    multiply_into(&mut product, a, b);
    product
}

/// `product ← a·b`, reusing its buffer.
pub fn multiply_into(product: &mut Matrix, a: View, b: View) {
    product.reshape(a.nrows(), b.ncols());
    multiply_add(product.view_mut(), false, 1.0, a, b);
}

/// `target ← scale·a·b`, added to what it holds if `keep`.
pub fn multiply_add(target: ViewMut, keep: bool, scale: f64, a: View, b: View) {
    let threads = threads_for(a.nrows() * a.ncols() * b.ncols());
    split_product(target, keep, scale, a, b, threads);
}

/// [`multiply_add`] on this thread, for callers that have divided the work already.
pub fn multiply_add_serial(mut target: ViewMut, keep: bool, scale: f64, a: View, b: View) {
    let (rows, inner, cols) = (a.nrows(), a.ncols(), b.ncols());
    if a.col_stride() == 1 && (2..=32).contains(&cols) && rows > 4 * cols && inner >= 512 {
        // faer copies a left operand that is stored by rows, which is half the time of so thin a product.
        let mut transposed = Matrix::zeros(cols, rows);
        multiply_add_serial(transposed.view_mut(), false, scale, b.transpose(), a.transpose());
        return if keep { target += transposed.t() } else { target.copy_from(transposed.t()) };
    }
    let accumulate = if keep { Accum::Add } else { Accum::Replace };
    faer::linalg::matmul::matmul(target, accumulate, a, b, scale, Par::Seq);
}

/// Halves the longest dimension, so that no two threads read the same part of a large operand.
fn split_product(target: ViewMut, keep: bool, scale: f64, a: View, b: View, threads: usize) {
    if threads == 1 {
        return multiply_add_serial(target, keep, scale, a, b);
    }
    let (rows, inner, cols) = (a.nrows(), a.ncols(), b.ncols());
    let (first, second) = (threads / 2, threads - threads / 2);
    if inner > 4 * rows.max(cols) {
        let mut target = target;
        let ((a1, a2), (b1, b2)) = (a.split_at_col(inner / 2), b.split_at_row(inner / 2));
        let mut rest = Matrix::zeros(rows, cols);
        rayon::join(
            || split_product(target.as_mut(), keep, scale, a1, b1, first),
            || split_product(rest.view_mut(), false, scale, a2, b2, second),
        );
        target += rest.view();
    } else if rows >= cols {
        let at = rows * first / threads;
        let ((t1, t2), (a1, a2)) = (target.split_at_row_mut(at), a.split_at_row(at));
        rayon::join(
            || split_product(t1, keep, scale, a1, b, first),
            || split_product(t2, keep, scale, a2, b, second),
        );
    } else {
        let at = cols * first / threads;
        let ((t1, t2), (b1, b2)) = (target.split_at_col_mut(at), b.split_at_col(at));
        rayon::join(
            || split_product(t1, keep, scale, a, b1, first),
            || split_product(t2, keep, scale, a, b2, second),
        );
    }
}

pub(crate) fn parallelism(threads: usize) -> Par {
    if threads > 1 { Par::rayon(threads) } else { Par::Seq }
}
