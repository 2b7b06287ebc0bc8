//! Removes white noise of unknown level from a low-rank matrix, by shrinking its singular values.

use crate::schedule::Admission;
use rpca_core::Result;
use rpca_linalg::robust::Outer;
use rpca_linalg::{Factors, Matrix, PartialSvd, vector};

/// Limits each line's leverage, since the prediction without an entry divides by one minus it.
const MOST_LEVERAGE: f64 = 0.7;

/// What the last matrix showed.
#[derive(Default)]
pub struct Spectrum {
    svd: PartialSvd,
    pub rank: usize,
    /// The largest singular value that the noise alone would have.
    pub edge: f64,
}

/// What is left of a matrix without its leading directions, taken as white noise.
#[derive(Clone, Copy)]
struct Bulk {
    rows: f64,
    cols: f64,
    energy: f64,
}

impl Bulk {
    fn without(self, value: f64, least_energy: f64) -> Self {
        let energy = (self.energy - value * value).max(least_energy);
        Self { rows: self.rows - 1.0, cols: self.cols - 1.0, energy }
    }

    fn variance(self) -> f64 {
        self.energy / (self.rows * self.cols)
    }

    /// By the Marchenko–Pastur law.
    fn edge(self) -> f64 {
        self.variance().sqrt() * (self.rows.sqrt() + self.cols.sqrt())
    }

    /// The share of a singular value that Gavish and Donoho's rule keeps, and the degrees of freedom
    /// that this direction takes from the bulk.
    fn shrink(self, value: f64) -> (f64, f64) {
        let (n, d, squared) = (self.rows, self.cols, value * value / self.variance());
        let root = ((squared - n - d).powi(2) - 4.0 * n * d).max(0.0).sqrt();
        let kept = if value > self.edge() { root / squared } else { 0.0 };
        (kept, kept * (2.0 * squared * (n + d) - (n - d).powi(2)) / (squared + root))
    }
}

impl Spectrum {
    /// The largest singular value of the first matrix. Its vectors give [`Self::denoise`] a start.
    pub fn start(&mut self, noisy: &Matrix) -> Result<f64> {
        self.svd.truncate(&noisy.view(), 1, &mut Factors::default())?;
        Ok(self.largest())
    }

    pub fn largest(&self) -> f64 {
        self.svd.value(0)
    }

    pub fn weakest(&self) -> f64 {
        self.svd.value(self.rank.saturating_sub(1))
    }

    /// The first singular value that was left out.
    pub fn next(&self) -> f64 {
        self.svd.value(self.rank)
    }

    /// The number of directions beyond chance: the noise's largest value varies by size^(−2/3).
    pub fn certain_rank(&self, size: usize) -> usize {
        let bar = self.edge * (1.0 + 2.0 * (size as f64).powf(-2.0 / 3.0));
        self.svd.values()[..self.rank].iter().take_while(|&&value| value > bar).count()
    }

    /// `out ←` the admitted directions of `noisy` that stand above its noise. `energy` is its squared norm.
    /// Returns one minus each entry's leverage: the derivative of that entry of `out` by that of `noisy`.
    pub fn denoise(
        &mut self,
        noisy: &Matrix,
        energy: f64,
        admission: Admission,
        shrink: bool,
        out: &mut Factors,
    ) -> Result<Outer> {
        self.svd.threshold(&noisy.view(), admission.floor, out)?;
        let ((rows, cols), values) = (noisy.shape(), self.svd.values());
        let (mut rank, mut bulk) = (0, Bulk { rows: rows as f64, cols: cols as f64, energy });
        for &value in &values[..out.width().min(admission.most)] {
            // Rounding hides any less energy than this.
            let rest = bulk.without(value, 1e-14 * energy);
            if value <= rest.edge() {
                break;
            }
            (rank, bulk) = (rank + 1, rest);
        }
        (self.rank, self.edge) = (rank, bulk.edge());
        out.left.truncate(rank);
        out.right.truncate(rank);

        let mut leverage = Outer::zeros((rows, cols));
        let (outside, inside) = (bulk.rows + bulk.cols, rank as f64);
        for (k, &value) in values[..rank].iter().enumerate() {
            let (kept, freedom) = if shrink { bulk.shrink(value) } else { (1.0, outside) };
            let share = (freedom + inside * (2.0 * kept).min(1.0)) / (outside + inside);
            let (left, right) = (out.left.col(k), out.right.col_mut(k));
            vector::normalize(right);
            for (lines, direction) in [(&mut leverage.rows, left), (&mut leverage.cols, right)] {
                lines.iter_mut().zip(direction).for_each(|(line, x)| *line += share * x * x);
            }
            vector::scale(right, kept * value);
        }
        Ok(leverage.map(|line| 1.0 - line.min(MOST_LEVERAGE)))
    }
}
