//! Turns an estimate of L into an answer that says how far it can be trusted.

use rpca_core::{Context, Decomposition, Ending, Sparse};
use rpca_linalg::{Factors, Matrix, gram, sweep, vector};

/// S holds the residuals beyond this many deviations.
const OUTLYING: f64 = 3.0;
/// An L whose entries have this many times the mean square of the observed ones has run away.
const BLOW_UP: f64 = 4.0;

#[derive(Clone)]
pub struct Fit {
    pub low_rank: Factors,
    /// Of the clean entries about L.
    pub deviation: f64,
}

impl Fit {
    pub fn zero(rows: usize, cols: usize) -> Self {
        Self { low_rank: Factors::zero(rows, cols), deviation: 0.0 }
    }

    /// Records what kind of fit was reached, which the ending alone does not tell.
    pub fn answer(self, kind: &str, ending: Ending, data: &Matrix, context: &mut Context) -> Decomposition {
        if kind == "rough" {
            context
                .cautions
                .push("The spectrum has no clear gap, so the rank is a choice and not a finding.".into());
        }
        context.derived.insert("fit".into(), kind.into());
        context.derived.insert("noise".into(), self.deviation.into());
        let ending = if self.outgrows(data) { Ending::Diverged } else { ending };
        let threshold = if self.low_rank.width() == 0 { 0.0 } else { OUTLYING * self.deviation };
        Decomposition::new(self.low_rank, Sparse::Beyond(threshold), ending)
    }

    fn outgrows(&self, data: &Matrix) -> bool {
        let Factors { left, right } = &self.low_rank;
        let energy = vector::dot(gram(left.view()).as_slice(), gram(right.view()).as_slice());
        let [observed, data_energy] = sweep(
            &Factors::zero(data.rows(), data.cols()),
            [data],
            [],
            #[inline(always)]
            |_, [m], []| if m.is_nan() { [0.0; 2] } else { [1.0, m * m] },
        );
        energy / data.as_slice().len() as f64 > BLOW_UP * data_energy / observed
    }
}
