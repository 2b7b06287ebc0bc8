//! ROSETA: fit each sample by alternating a = U⁺(m − s) and s = soft(m − Ua, λ), then with e = m − s − Ua
//!
//! ```text
//! U ← U + e·aᵀ / (μ(1 + ‖a‖²))
//! ```
//!
//! 1/μ grows while successive steps agree, and shrinks when they do not. U is not orthonormal.

use crate::online::{Agreement, Learner, Parts};
use crate::opening::{Open, Opened, Opening, Start};
use rpca_core::{Conformance, Context, Facts, Family, Fidelity, Hint, Result, Stream};
use rpca_linalg::tracking::{Dictionary, Huber};
use rpca_linalg::{Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Robust online subspace estimation and tracking",
    citation: "Mansour, Jiang, ICASSP 2015, as revised in arXiv 1710.05961",
    year: 2015,
    family: Family::Tracking,
    time: "ndr²",
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "The authors' video code also centres each frame, clips the fit to the frame's range and starts \
         from the first r frames.",
    ),
    hints: &[Hint::Rank, Hint::Training],
    missing: true,
    video_rank: 5,
    conformance: Conformance::under(0.05),
    ..Facts::named("roseta")
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Roseta {
    /// `trained`: from AltProj on the training samples. `random`: from a random basis.
    pub start: Start,
    /// λ, which also limits how fast U moves. Unset: a fiftieth of the deviation of L, or the noise if that
    /// is more; on video 1/500.
    pub lambda: Option<f64>,
    /// The passes of each fit. Unset: until it settles; on video 2.
    #[schemars(range(min = 1, max = 100_000))]
    pub passes: Option<usize>,
}

impl Open for Roseta {
    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let opening = Opening::new(self.start, stream, samples, context)?;
        let usual =
            stream.frame.map_or((0.02 * opening.scales.spread).max(opening.scales.noise), |_| 1.0 / 500.0);
        let threshold = context.or_derive("lambda", self.lambda, || usual);
        let settled = Huber { ridge: 0.0, threshold, tolerance: 1e-5, max_passes: 1000, momentum: true };
        let huber = match self.passes.or(stream.frame.map(|_| 2)) {
            Some(max_passes) => Huber { tolerance: 0.0, max_passes, momentum: false, ..settled },
            None => settled,
        };
        let dictionary = opening.dictionary()?;
        let state = State {
            dictionary,
            huber,
            coefficients: Vec::new(),
            agreement: Agreement::default(),
            eta: 10.0,
            step: 1.0,
        };
        Ok(opening.launch(state))
    }
}

struct State {
    dictionary: Dictionary,
    huber: Huber,
    coefficients: Vec<f64>,
    agreement: Agreement,
    eta: f64,
    /// 1/μ.
    step: f64,
}

impl Learner for State {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, _context: &mut Context) -> Result<()> {
        self.coefficients =
            self.huber.fit(&self.dictionary, sample, &mut parts.low_rank, &mut parts.sparse)?;
        Ok(())
    }

    fn basis(&self) -> &Matrix {
        &self.dictionary.orthonormal
    }

    fn learn(&mut self, sample: &[f64], parts: &mut Parts) -> Result<()> {
        parts.cleaned(sample);
        let (error, a) = (&mut parts.sparse, &self.coefficients);
        vector::add_scaled(error, -1.0, &parts.low_rank);
        vector::add_outer(&mut self.dictionary.atoms, self.step / (1.0 + vector::dot(a, a)), error, a);
        self.eta = (self.eta + 10.0 * (5.0 * self.agreement.with(error, a)).tanh()).clamp(1.0, 500.0);
        self.step = (1.0 + self.eta) / 10.0;
        Ok(self.dictionary.refresh()?)
    }
}
