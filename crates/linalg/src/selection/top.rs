//! The sparsification operator Top_a of Yi, Park, Chen and Caramanis.

use super::cutoff;
use super::lines::{TASK_ENTRIES, by_strips};
use crate::{Matrix, vector, vectorized};
use rayon::prelude::*;

/// Finds the entries that are among the largest of both their row and their column.
///
/// It remembers its cutoffs, which speeds the next call on a similar matrix.
#[derive(Default)]
pub struct Top {
    row_cutoffs: Vec<f64>,
    col_cutoffs: Vec<f64>,
}

impl Top {
    /// `a ← a − Top(a)`, and returns the norm of what is left. Top takes up to a share `fraction`,
    /// rounded down, of each row and column. Entries that tie across that limit all stay.
    pub fn remove(&mut self, a: &mut Matrix, fraction: f64) -> f64 {
        let (rows, cols) = a.shape();
        // The addition keeps 0.29 × 100 from being rounded down to 28.
        let [per_col, per_row] = [rows, cols].map(|length| (fraction * length as f64 + 1e-9) as usize);
        self.row_cutoffs.resize(rows, 0.0);
        by_strips(a, &mut self.row_cutoffs, |strip, cutoffs| {
            let mut lines = Lines::new(per_row);
            for (row, row_cutoff) in strip.columns().zip(cutoffs) {
                lines.renew(row_cutoff, row);
            }
        });
        self.col_cutoffs.resize(cols, 0.0);
        let (row_cutoffs, width) = (&self.row_cutoffs, TASK_ENTRIES.div_ceil(rows));
        let blocks =
            a.as_mut_slice().par_chunks_mut(rows * width).zip(self.col_cutoffs.par_chunks_mut(width));
        let energies = blocks.map(|(block, cutoffs)| {
            let (mut lines, mut energy) = (Lines::new(per_col), 0.0);
            for (column, col_cutoff) in block.chunks_exact_mut(rows).zip(cutoffs) {
                let col_cutoff = lines.renew(col_cutoff, column);
                vectorized(
                    #[inline(always)]
                    || {
                        for (x, &row_cutoff) in column.iter_mut().zip(row_cutoffs) {
                            *x = if (x.abs() > row_cutoff) & (x.abs() > col_cutoff) { 0.0 } else { *x };
                        }
                    },
                );
                energy += vector::dot(column, column);
            }
            energy
        });
        energies.collect::<Vec<f64>>().iter().sum::<f64>().sqrt()
    }
}

/// Renews the cutoffs of neighbouring rows or columns, expecting each to change as the last did.
struct Lines {
    count: usize,
    change: f64,
    last: f64,
    scratch: Vec<f64>,
}

impl Lines {
    fn new(count: usize) -> Self {
        Self { count, change: 1.0, last: 0.0, scratch: Vec::new() }
    }

    fn renew(&mut self, held: &mut f64, line: &[f64]) -> f64 {
        let guess = if *held > 0.0 { *held * self.change } else { self.last };
        self.last = cutoff(line, self.count, guess, &mut self.scratch);
        if *held > 0.0 && self.last.is_finite() {
            self.change += 0.25 * ((self.last / *held).clamp(0.5, 2.0) - self.change);
        }
        *held = self.last;
        self.last
    }
}
