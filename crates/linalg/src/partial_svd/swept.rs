//! A sweep that begins the SVD of what it writes, which saves reading that from memory again.

use super::strips::{self, Strip};
use super::{HeadStart, PartialSvd, Wanted, gram_cost, step_cost};
use crate::sweep::Region;
use crate::{Factors, Matrix, Result};

/// A matrix just written by [`PartialSvd::sweep`], with the products that were taken on the way.
pub struct Swept<'a> {
    pub matrix: &'a Matrix,
    svd: &'a mut PartialSvd,
    head_start: Option<HeadStart>,
}

impl Swept<'_> {
    /// [`PartialSvd::threshold`].
    pub fn threshold(mut self, threshold: f64, out: &mut Factors) -> Result<()> {
        self.approximate(Wanted::Above(threshold), out)
    }

    /// [`PartialSvd::truncate`].
    pub fn truncate(mut self, rank: usize, out: &mut Factors) -> Result<()> {
        self.approximate(Wanted::roughly(rank, false), out)
    }

    /// [`PartialSvd::truncate_with_next`]. Returns the last value kept, and the next.
    pub fn truncate_with_next(mut self, rank: usize, out: &mut Factors) -> Result<[f64; 2]> {
        self.approximate(Wanted::roughly(rank, true), out)?;
        Ok([rank.saturating_sub(1), rank].map(|index| self.svd.value(index)))
    }

    fn approximate(&mut self, wanted: Wanted, out: &mut Factors) -> Result<()> {
        self.svd.head_start = self.head_start.take();
        self.svd.approximate(&self.matrix.view(), wanted, out)
    }
}

impl PartialSvd {
    /// A matrix that no sweep has begun on.
    pub fn of<'a>(&'a mut self, matrix: &'a Matrix) -> Swept<'a> {
        Swept { matrix, svd: self, head_start: None }
    }

    /// [`crate::sweep`], for a solver whose next SVD is of the first output.
    pub fn sweep<'a, const IN: usize, const OUT: usize, const SUMS: usize>(
        &'a mut self,
        low_rank: &Factors,
        inputs: [&Matrix; IN],
        mut outputs: [&'a mut Matrix; OUT],
        entry: impl Fn(f64, [f64; IN], &mut [f64; OUT]) -> [f64; SUMS] + Sync,
    ) -> (Swept<'a>, [f64; SUMS]) {
        let (rows, cols) = low_rank.shape();
        let (long, short) = (rows.max(cols), rows.min(cols));
        let region = Region::new(low_rank, inputs, outputs.each_mut().map(|output| &mut **output));
        let (head_start, sums) = match strips::height(long, short).filter(|_| self.right.rows() == short) {
            None => (None, region.run(&entry, true)),
            Some(height) => {
                let (entry, mut sums) = (&entry, vec![[0.0; SUMS]; long.div_ceil(height)]);
                let strips = region.strips(rows >= cols, height).zip(&mut sums).map(|(mut strip, sums)| {
                    Box::new(move || {
                        *sums = strip.reborrow().run(entry, false);
                        if rows >= cols { strip.first_output() } else { strip.first_output().transpose() }
                    }) as Strip
                });
                let head_start = self.begin(strips.collect(), height, long);
                (Some(head_start), std::array::from_fn(|k| sums.iter().map(|strip| strip[k]).sum()))
            }
        };
        let matrix = outputs.into_iter().next().expect("a sweep for an SVD has an output");
        (Swept { matrix, svd: self, head_start }, sums)
    }

    fn begin(&mut self, strips: Vec<Strip>, height: usize, rows: usize) -> HeadStart {
        let (cols, width) = self.right.shape();
        if step_cost(rows, cols, width) > gram_cost(rows, cols) {
            return HeadStart::Gram(strips::lower_gram(strips, cols));
        }
        self.left_block.reshape(rows, width);
        HeadStart::Step(strips::there_and_back(strips, height, &self.right, &mut self.left_block))
    }
}
