//! PRMF: matrix factorisation with Laplace noise and Gaussian priors, by expectation maximisation.
//!
//! Minimises ‖X − UVᵀ‖₁ + (λ/2)(‖U‖² + ‖V‖²), where X is M with standardised columns. A sweep is
//!
//! ```text
//! vⱼ ← (Σᵢ wᵢⱼuᵢuᵢᵀ + λI)⁻¹ Σᵢ wᵢⱼxᵢⱼuᵢ    uᵢ ← (Σⱼ wᵢⱼvⱼvⱼᵀ + λI)⁻¹ Σⱼ wᵢⱼxᵢⱼvⱼ
//! ```
//!
//! with wᵢⱼ = 1/max(|xᵢⱼ − uᵢᵀvⱼ|, floor) refreshed before each half.

use rpca_core::{
    Conformance, Context, Decompose, Decomposition, Facts, Family, Problem, Result, Sparse, decline,
};
use rpca_linalg::weighted::{LaplaceFit, Scaled};
use rpca_linalg::{Factors, Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Probabilistic robust matrix factorisation",
    citation: "Wang, Yao, Wang, Yeung, ECCV 2012",
    year: 2012,
    family: Family::Video,
    time: "nd·r² a sweep",
    memory: "nd",
    missing: true,
    video_rank: 1,
    conformance: Conformance::under(0.03),
    ..Facts::named("prmf")
};

/// The most entries, 2 GB of them, that the rows' and columns' r × r systems may take.
const MAX_SYSTEM_ENTRIES: usize = 1 << 28;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Prmf {
    /// The weight λ of the priors on U and V.
    pub lambda: f64,
    /// Residuals under this, in columns of unit length, weigh no more. The authors use 0.001 at any
    /// size. Unset: 0.1/√n for frames, which is theirs at 100 × 100 pixels, and otherwise 0.001/√n.
    pub floor: Option<f64>,
    /// Take each column's mean out first, as the authors do. Unset: only for frames.
    pub centre: Option<bool>,
    /// Stop when the weights change by under this share of their sum.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many sweeps.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for Prmf {
    fn default() -> Self {
        Self { lambda: 1.0, floor: None, centre: None, tolerance: 1e-2, max_iterations: 100 }
    }
}

impl Decompose for Prmf {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let ((rows, cols), rank, is_video) = (problem.shape(), problem.rank()?, problem.frame.is_some());
        if rows.max(cols) * rank * rank > MAX_SYSTEM_ENTRIES {
            let most = (MAX_SYSTEM_ENTRIES / rows.max(cols)).isqrt();
            return decline(format!("at {rows} × {cols} `prmf` takes a rank of up to {most}, not {rank}"));
        }
        let floor_share = if is_video { 0.1 } else { 1e-3 };
        let floor = context.or_derive("floor", self.floor, || floor_share / (rows as f64).sqrt());
        let centre = context.or_derive("centre", self.centre, || is_video);

        let data = problem.matrix();
        let (standard, lengths): (Vec<_>, Vec<_>) =
            data.columns().map(|column| standardise(column, centre)).unzip();
        let means: Vec<_> = standard.iter().map(|column| column.offset).collect();
        let in_data_units = |mut factors: Factors| {
            for column in factors.right.columns_mut() {
                column.iter_mut().zip(&lengths).for_each(|(v, length)| *v *= length);
            }
            if centre {
                factors.left.push_col(&vec![1.0; rows]);
                factors.right.push_col(&means);
            }
            factors
        };

        let [left, right]: [Matrix; 2] = [rows, cols].map(|count| context.random.normal_matrix(count, rank));
        let mut fit = LaplaceFit::new(&standard, Factors { left, right }, floor, self.lambda);
        loop {
            let change = fit.update_both();
            // The first sweep starts from noise, so its change says nothing.
            let change = if context.iterations == 0 { change.max(1.0) } else { change };
            let low_rank = in_data_units(fit.factors().clone());
            if let Some(ending) = context.step(&low_rank, change, self.tolerance, self.max_iterations) {
                return Ok(Decomposition::new(low_rank, Sparse::Beyond(0.0), ending));
            }
        }
    }
}

/// Gives the observed entries unit length, and a mean of zero if `centre`. Also returns the length that they had.
fn standardise(column: &[f64], centre: bool) -> (Scaled<'_>, f64) {
    fn sum(column: &[f64], term: impl Fn(f64) -> f64) -> f64 {
        vector::sum_pairs(column, column, |x, _| if x.is_nan() { 0.0 } else { term(x) })
    }
    let mean = if centre { sum(column, |x| x) / sum(column, |_| 1.0).max(1.0) } else { 0.0 };
    let length = sum(column, |x| (x - mean) * (x - mean)).sqrt();
    let gain = if length > 0.0 { 1.0 / length } else { 0.0 };
    (Scaled { values: column, offset: mean, gain }, length)
}
