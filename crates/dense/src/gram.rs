//! The Gram matrix aᵀa, of which only one triangle is multiplied.

use crate::product::{parallelism, threads_for};
use crate::{Matrix, View};
use faer::Accum;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use pulp::{Simd, WithSimd};
use std::cell::RefCell;

/// faer works in blocks of up to 48 columns, and wastes half of each on the diagonal. Below this many
/// columns that costs more than a kernel of dot products loses.
const NARROW: usize = 320;
/// Each dot product ends by adding up a vector's lanes, which only this many rows repay.
const SHORTEST: usize = 128;
/// A few columns of this length stay in the first-level cache, and all of them in the second.
const PACKED_ROWS: usize = 384;

thread_local! {
    static PACKED: RefCell<Vec<f64>> = RefCell::default();
}

/// `aᵀa`.
pub fn gram(a: View) -> Matrix {
    let mut product = Matrix::default();
    gram_into(&mut product, a);
    product
}

/// `product ← aᵀa`, reusing its buffer.
pub fn gram_into(product: &mut Matrix, a: View) {
    let size = a.ncols();
    product.reshape(size, size);
    product.as_mut_slice().fill(0.0);
    add_lower(product, a, threads_for(a.nrows() * size * size / 2));
    for j in 1..size {
        for i in 0..j {
            product[(i, j)] = product[(j, i)];
        }
    }
}

/// Adds aᵀa to the lower triangle of `sum` on this thread, for callers that have divided the work already.
pub fn add_lower_gram_serial(sum: &mut Matrix, a: View) {
    add_lower(sum, a, 1);
}

fn add_lower(sum: &mut Matrix, a: View, threads: usize) {
    if threads > 1 && a.nrows() > 4 * a.ncols() {
        let (top, bottom) = a.split_at_row(a.nrows() / 2);
        let mut rest = Matrix::zeros(a.ncols(), a.ncols());
        rayon::join(
            || add_lower(sum, top, threads / 2),
            || add_lower(&mut rest, bottom, threads - threads / 2),
        );
        sum.add(&rest);
    } else if threads == 1 && a.row_stride() == 1 && a.ncols() <= NARROW && a.nrows() >= SHORTEST {
        PACKED.with_borrow_mut(|packed| pulp::Arch::new().dispatch(DotProducts { sum, a, packed }));
    } else {
        let (lower, full, par) =
            (BlockStructure::TriangularLower, BlockStructure::Rectangular, parallelism(threads));
        triangular::matmul(sum.view_mut(), lower, Accum::Add, a.transpose(), full, a, full, 1.0, par);
    }
}

struct DotProducts<'a> {
    sum: &'a mut Matrix,
    a: View<'a>,
    packed: &'a mut Vec<f64>,
}

impl WithSimd for DotProducts<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // The registers hold the sums of one group of columns with another, and one of the groups.
        if S::REGISTER_COUNT >= 32 { self.in_groups::<S, 5>(simd) } else { self.in_groups::<S, 3>(simd) }
    }
}

impl DotProducts<'_> {
    #[inline(always)]
    fn in_groups<S: Simd, const GROUP: usize>(self, simd: S) {
        let Self { sum, a, packed } = self;
        let (cols, lanes) = (a.ncols(), S::F64_LANES);
        packed.resize(NARROW.next_multiple_of(GROUP) * PACKED_ROWS + lanes, 0.0);
        let skip = packed.as_ptr().align_offset(size_of::<S::f64s>()).min(lanes);
        let packed = S::as_mut_simd_f64s(&mut packed[skip..]).0.as_chunks_mut::<GROUP>().0;

        let rows = a.nrows().div_ceil(a.nrows().div_ceil(PACKED_ROWS)).next_multiple_of(lanes);
        for first in (0..a.nrows()).step_by(rows) {
            let block = a.subrows(first, rows.min(a.nrows() - first));
            let steps = block.nrows().div_ceil(lanes);
            let packed = &mut packed[..cols.div_ceil(GROUP) * steps];
            pack(simd, packed, block, steps);
            for (j, right) in packed.chunks_exact(steps).enumerate() {
                for (i, left) in packed.chunks_exact(steps).enumerate().skip(j) {
                    let dots = dot_products(simd, left, right);
                    for (col, dots) in (j * GROUP..cols).zip(dots) {
                        add(&mut sum.col_mut(col)[i * GROUP..], dots);
                    }
                }
            }
        }
    }
}

/// A whole group goes apart because masked stores, which a short one needs, stall the next load.
#[inline(always)]
fn add<const GROUP: usize>(sums: &mut [f64], dots: [f64; GROUP]) {
    match sums.first_chunk_mut::<GROUP>() {
        Some(sums) => *sums = std::array::from_fn(|i| sums[i] + dots[i]),
        None => sums.iter_mut().zip(dots).for_each(|(sum, dot)| *sum += dot),
    }
}

/// Interleaves each group of columns, a vector at a time. What a short last group holds is never used.
#[inline(always)]
fn pack<S: Simd, const GROUP: usize>(simd: S, packed: &mut [[S::f64s; GROUP]], block: View, steps: usize) {
    for (j, column) in block.col_iter().enumerate() {
        let (whole, rest) = S::as_simd_f64s(column.try_as_col_major().expect("checked above").as_slice());
        let group = &mut packed[j / GROUP * steps..][..steps];
        for (slot, &vector) in group.iter_mut().zip(whole) {
            slot[j % GROUP] = vector;
        }
        if !rest.is_empty() {
            group[steps - 1][j % GROUP] = simd.partial_load_f64s(rest);
        }
    }
}

/// Entry `[j][i]` is column `i` of `left` times column `j` of `right`.
#[inline(always)]
fn dot_products<S: Simd, const GROUP: usize>(
    simd: S,
    left: &[[S::f64s; GROUP]],
    right: &[[S::f64s; GROUP]],
) -> [[f64; GROUP]; GROUP] {
    let mut sums = [[simd.splat_f64s(0.0); GROUP]; GROUP];
    for (left, right) in left.iter().zip(right) {
        for j in 0..GROUP {
            for i in 0..GROUP {
                sums[j][i] = simd.mul_add_e_f64s(left[i], right[j], sums[j][i]);
            }
        }
    }
    let mut dots = [[0.0; GROUP]; GROUP];
    for j in 0..GROUP {
        for i in 0..GROUP {
            dots[j][i] = simd.reduce_sum_f64s(sums[j][i]);
        }
    }
    dots
}
