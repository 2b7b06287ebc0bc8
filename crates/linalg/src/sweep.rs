//! One fused, vectorised pass over several matrices and a low-rank one that is never stored.

use crate::entrywise::{LANES, along_with};
use crate::simd::prefetch;
use crate::{Factors, Matrix, View, ViewMut, multiply_add_serial};
use rpca_dense::IntoConst;
use std::array::from_fn;
use std::cell::RefCell;

const COLUMNS_AHEAD: isize = 3;
/// A tile of the low-rank matrix, 128 kB, stays in the second-level cache.
const TILE_ENTRIES: usize = 16_384;
/// Columns of a tile are long enough for the prefetcher, and it has enough of them for a product.
const TILE_ROWS: usize = 1024;
const ENTRIES_PER_THREAD: usize = 2 * TILE_ENTRIES;

thread_local! {
    static TILE: RefCell<Matrix> = RefCell::default();
}

/// Calls `entry(l, inputs, outputs)` at every position, and adds up what it returns.
///
/// `l` is the entry of `low_rank`; pass [`Factors::zero`] if there is none. The outputs arrive with
/// their present values. Keep `entry` to arithmetic and `if`s that pick a value, and mark it
/// `#[inline(always)]`, so that it vectorises. The sums do not depend on the number of threads.
pub fn sweep<const IN: usize, const OUT: usize, const SUMS: usize>(
    low_rank: &Factors,
    inputs: [&Matrix; IN],
    outputs: [&mut Matrix; OUT],
    entry: impl Fn(f64, [f64; IN], &mut [f64; OUT]) -> [f64; SUMS] + Sync,
) -> [f64; SUMS] {
    Region::new(low_rank, inputs, outputs).run(&entry, true)
}

/// The same rectangle of every matrix in a sweep.
pub(crate) struct Region<'a, const IN: usize, const OUT: usize> {
    left: View<'a>,
    right: View<'a>,
    inputs: [View<'a>; IN],
    outputs: [ViewMut<'a>; OUT],
}

impl<'a, const IN: usize, const OUT: usize> Region<'a, IN, OUT> {
    pub fn new(low_rank: &'a Factors, inputs: [&'a Matrix; IN], outputs: [&'a mut Matrix; OUT]) -> Self {
        let mut shapes = inputs.iter().map(|m| m.shape()).chain(outputs.iter().map(|m| m.shape()));
        assert!(shapes.all(|shape| shape == low_rank.shape()), "the matrices of a sweep have one shape");
        let (left, right) = (low_rank.left.view(), low_rank.right.view());
        Self { left, right, inputs: inputs.map(Matrix::view), outputs: outputs.map(Matrix::view_mut) }
    }

    pub fn reborrow(&mut self) -> Region<'_, IN, OUT> {
        let outputs = self.outputs.each_mut().map(|output| output.as_mut());
        Region { left: self.left, right: self.right, inputs: self.inputs, outputs }
    }

    pub fn first_output(self) -> View<'a> {
        self.outputs.into_iter().next().expect("the sweep has an output").into_const()
    }

    /// Its rows, or its columns, `height` at a time.
    pub fn strips(self, by_rows: bool, height: usize) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let region = rest.take()?;
            if if by_rows { region.left.nrows() } else { region.right.nrows() } <= height {
                return Some(region);
            }
            let (strip, others) = region.split(by_rows, height);
            rest = Some(others);
            Some(strip)
        })
    }

    pub fn run<const SUMS: usize>(
        self,
        entry: &(impl Fn(f64, [f64; IN], &mut [f64; OUT]) -> [f64; SUMS] + Sync),
        parallel: bool,
    ) -> [f64; SUMS] {
        let (rows, cols) = (self.left.nrows(), self.right.nrows());
        if rows * cols <= TILE_ENTRIES {
            return TILE.with_borrow_mut(|tile| self.run_tile(tile, entry));
        }
        let by_rows = rows > TILE_ROWS;
        let (first, second) =
            self.split(by_rows, if by_rows { (rows / 2).next_multiple_of(LANES) } else { cols / 2 });
        let (first, second) =
            if parallel && rows * cols > ENTRIES_PER_THREAD && rayon::current_num_threads() > 1 {
                rayon::join(|| first.run(entry, true), || second.run(entry, true))
            } else {
                (first.run(entry, false), second.run(entry, false))
            };
        from_fn(|k| first[k] + second[k])
    }

    fn split(self, by_rows: bool, at: usize) -> (Self, Self) {
        let Self { left, right, inputs, outputs } = self;
        let lefts = if by_rows { left.split_at_row(at) } else { (left, left) };
        let rights = if by_rows { (right, right) } else { right.split_at_row(at) };
        let inputs = inputs.map(|m| if by_rows { m.split_at_row(at) } else { m.split_at_col(at) });
        let mut seconds = [const { None }; OUT];
        let mut slots = seconds.iter_mut();
        let firsts = outputs.map(|m| {
            let (first, second) = if by_rows { m.split_at_row_mut(at) } else { m.split_at_col_mut(at) };
            *slots.next().expect("one slot an output") = Some(second);
            first
        });
        let seconds = seconds.map(|second| second.expect("every slot is filled"));
        (
            Self { left: lefts.0, right: rights.0, inputs: inputs.map(|pair| pair.0), outputs: firsts },
            Self { left: lefts.1, right: rights.1, inputs: inputs.map(|pair| pair.1), outputs: seconds },
        )
    }

    fn run_tile<const SUMS: usize>(
        mut self,
        tile: &mut Matrix,
        entry: &impl Fn(f64, [f64; IN], &mut [f64; OUT]) -> [f64; SUMS],
    ) -> [f64; SUMS] {
        const CONTIGUOUS: &str = "a matrix's columns are contiguous";
        tile.reshape(self.left.nrows(), self.right.nrows());
        multiply_add_serial(tile.view_mut(), false, 1.0, self.left, self.right.transpose());
        let mut sums = [0.0; SUMS];
        for (j, low_rank) in tile.columns().enumerate() {
            // The processor does not foresee the jump to a later column.
            let later = |m: View| m.as_ptr().wrapping_offset((j as isize + COLUMNS_AHEAD) * m.col_stride());
            let (read, written) =
                (self.inputs.map(later), self.outputs.each_ref().map(|m| later(m.as_ref())));
            let inputs = self.inputs.map(|m| m.col(j).try_as_col_major().expect(CONTIGUOUS).as_slice());
            let outputs = self
                .outputs
                .each_mut()
                .map(|m| m.as_mut().col_mut(j).try_as_col_major_mut().expect(CONTIGUOUS).as_slice_mut());
            let column = along_with(
                [low_rank],
                inputs,
                outputs,
                #[inline(always)]
                move |i| read.iter().chain(&written).for_each(|column| prefetch(column.wrapping_add(i))),
                #[inline(always)]
                move |[l], inputs, outputs| entry(l, inputs, outputs),
            );
            sums = from_fn(|k| sums[k] + column[k]);
        }
        sums
    }
}
