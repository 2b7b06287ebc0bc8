//! A gradient step on a random share p of the entries: G = L + (D − hard(D, ζ))/p, with D = M − L on them.

use rpca_core::Problem;
use rpca_linalg::selection::{LowRankPlusSparse, map_residuals};
use rpca_linalg::{Entries, Factors, Matrix, Operator, Random, hard, sweep, vector};
use std::borrow::Cow;

/// From this share of the entries on, products with the whole matrix are faster than with a list.
const CROWDED: f64 = 0.3;

pub(crate) struct Sampled<'a> {
    /// p.
    pub share: f64,
    storage: Storage<'a>,
}

enum Storage<'a> {
    /// `step` is G − L.
    Listed { sample: Cow<'a, Entries>, step: Entries },
    /// `sample` is NaN off the sample, and `moved` is G.
    Whole { sample: Cow<'a, Matrix>, moved: Matrix },
}

impl<'a> Sampled<'a> {
    /// About the share `wanted` of all entries, from those that are observed.
    pub(crate) fn draw(problem: &Problem<'a>, wanted: f64, random: &mut Random) -> Self {
        let ((rows, cols), observed) = (problem.shape(), problem.observed_fraction());
        let whole = |sample| Storage::Whole { sample, moved: Matrix::zeros(rows, cols) };
        let keep = |x: f64| random.chance(wanted / observed) & !x.is_nan();
        let sample = match problem.array() {
            _ if wanted >= observed && observed >= CROWDED => {
                return Self { share: observed, storage: whole(problem.matrix()) };
            }
            _ if wanted >= observed => problem.entries(),
            Some(_) => Cow::Owned(Entries::select(&problem.matrix(), keep)),
            None => Cow::Owned(problem.entries().filter(keep)),
        };
        let share = sample.values.len() as f64 / (rows * cols) as f64;
        if share < CROWDED {
            return Self { share, storage: Storage::Listed { step: Entries::clone(&sample), sample } };
        }
        let matrix = sample.to_dense(f64::NAN);
        drop(sample);
        Self { share, storage: whole(Cow::Owned(matrix)) }
    }

    /// Takes the step from `low_rank`, and returns the norm of D − hard(D, ζ).
    pub(crate) fn renew(&mut self, low_rank: &Factors, threshold: f64) -> f64 {
        let length = 1.0 / self.share;
        match &mut self.storage {
            Storage::Listed { sample, step } => {
                map_residuals(step, sample, low_rank, |d| length * (d - hard(d, threshold)));
                self.share * vector::norm(&step.values)
            }
            Storage::Whole { sample, moved } => {
                let [energy] = sweep(
                    low_rank,
                    [sample],
                    [moved],
                    #[inline(always)]
                    move |l, [m], [g]| {
                        let d = if m.is_nan() { 0.0 } else { m - l };
                        let kept = d - hard(d, threshold);
                        *g = l + length * kept;
                        [kept * kept]
                    },
                );
                energy.sqrt()
            }
        }
    }

    /// G. `low_rank` is that of the last step.
    pub(crate) fn moved<'b>(&'b self, low_rank: &'b Factors) -> Box<dyn Operator + 'b> {
        match &self.storage {
            Storage::Listed { step, .. } => Box::new(LowRankPlusSparse { low_rank, sparse: step }),
            Storage::Whole { moved, .. } => Box::new(moved.view()),
        }
    }
}
