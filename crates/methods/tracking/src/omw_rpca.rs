//! OMW-RPCA: OR-PCA whose sums A and B cover only a moving window, so that it follows a changing subspace.
//!
//! Principal component pursuit on a burn-in gives L = PΣRᵀ, the basis PΣ^½, and the first window.

use crate::online::{Learner, Parts};
use crate::opening::{Open, Opened, Opening};
use crate::orpca::{self, Penalties};
use crate::scales::typical_entry;
use crate::training::{Training, rank_within, usual_length};
use rpca_convex::pcp::Pcp;
use rpca_core::{Context, Decompose, Error, Facts, Fidelity, Hints, Problem, Result, Stream};
use rpca_linalg::{Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

pub const FACTS: Facts = Facts {
    name: "omw-rpca",
    title: "Online moving-window robust PCA",
    citation: "Xiao, Huang, Silva, Emrani, Chaudhuri, arXiv 1702.05698",
    year: 2017,
    guarantee: "none",
    memory: "n(r + window)",
    fidelity: Fidelity::Reconstruction(
        "The first window's coefficients are scaled to match the basis, which the authors' are not. There \
         is no change-point detection.",
    ),
    ..orpca::FACTS
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OmwRpca {
    /// The samples that the batch start sees. Unset: the training samples, or 3r and at least 100.
    #[schemars(range(min = 1, max = 10_000))]
    pub burn_in: Option<usize>,
    /// The samples in the window, at most the burn-in. Unset: the burn-in.
    #[schemars(range(min = 1))]
    pub window: Option<usize>,
    /// Takes the rank that the batch start finds, as the authors do, even if one is given.
    pub estimate_rank: bool,
    #[serde(flatten)]
    pub penalties: Penalties,
}

impl Open for OmwRpca {
    fn warm_up(&self, stream: &Stream) -> usize {
        self.burn_in.unwrap_or_else(|| usual_length(stream))
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let burn_in = context.or_derive("burn_in", self.burn_in, || samples.cols());
        let length = context.or_derive("window", self.window, || burn_in);
        if length > burn_in {
            let problem = format!("`window` must be at most the burn-in, {burn_in}, not {length}");
            return Err(Error::parameter("window", problem));
        }
        typical_entry(samples)?;
        let problem = Problem::new(samples, Hints::default())?;
        let batch = Pcp::default().decompose(&problem, &mut context.inner())?.into_answer(&problem)?;
        let is_given = stream.hints.rank.is_some() && !self.estimate_rank;
        let rank = if is_given { rank_within(stream, samples)? } else { batch.basis.cols().max(1) };
        let coordinates = rpca_linalg::multiply(batch.low_rank.t(), batch.basis.view());
        let factors = rpca_linalg::Factors { left: batch.basis, right: coordinates };
        let training = Training::from_parts(samples, factors, batch.low_rank, rank, false)?;
        let svd = training.svd.clone();
        let opening = Opening::from(training);
        let sums = orpca::State::new(&self.penalties, stream, &opening, context)?;
        let atoms = &sums.dictionary.atoms;
        let scales: Vec<f64> =
            svd.values.iter().zip(atoms.columns()).map(|(value, atom)| value / vector::norm(atom)).collect();
        let burnt_in = |j| {
            let coefficients: Vec<f64> = (0..rank).map(|k| scales[k] * svd.v[(j, k)]).collect();
            let mut cleaned = vec![0.0; samples.rows()];
            vector::apply(&mut cleaned, atoms, &coefficients);
            (cleaned, coefficients)
        };
        let window = (0..burn_in).map(burnt_in).collect();
        Ok(opening.launch(State { sums, window, length }))
    }
}

struct State {
    sums: orpca::State,
    /// m − s and a of each sample in the sums, the oldest first.
    window: VecDeque<(Vec<f64>, Vec<f64>)>,
    length: usize,
}

impl Learner for State {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, context: &mut Context) -> Result<()> {
        self.sums.fit(sample, parts, context)
    }

    fn basis(&self) -> &Matrix {
        self.sums.basis()
    }

    fn learn(&mut self, sample: &[f64], parts: &mut Parts) -> Result<()> {
        let mut reused = Vec::new();
        for (cleaned, coefficients) in self.window.drain(..=self.window.len() - self.length) {
            self.sums.count(-1.0, &cleaned, &coefficients);
            reused = cleaned;
        }
        self.sums.learn(sample, parts)?;
        // Learning leaves m − s in place of s.
        reused.clone_from(&parts.sparse);
        self.window.push_back((reused, self.sums.coefficients.clone()));
        Ok(())
    }
}
