//! OR-PCA: principal component pursuit with the nuclear norm in factored form, a sample at a time.
//!
//! ```text
//! (a, s) = argmin ½‖m − Ua − s‖² + ½λ₁‖a‖² + λ₂‖s‖₁       A ← A + aaᵀ       B ← B + (m − s)aᵀ
//! ```
//!
//! Then one sweep of column-wise descent towards U(A + λ₁I) = B. Nothing is forgotten, so it follows
//! changes ever more slowly.

use crate::online::{Learner, Parts};
use crate::opening::{Open, Opened, Opening, Start};
use rpca_core::{Conformance, Context, Facts, Family, Hint, Result, Stream};
use rpca_linalg::tracking::{Dictionary, Huber, descend_columns};
use rpca_linalg::{Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Online robust PCA by stochastic optimisation",
    citation: "Feng, Xu, Yan, NIPS 2013",
    year: 2013,
    family: Family::Tracking,
    guarantee: "partial",
    time: "ndr²",
    memory: "nr",
    hints: &[Hint::Rank, Hint::Training],
    missing: true,
    conformance: Conformance::under(0.05),
    ..Facts::named("orpca")
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Orpca {
    /// `trained`: from AltProj on the training samples. `random`: uniform, as in the authors' code.
    pub start: Start,
    #[serde(flatten)]
    pub penalties: Penalties,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Penalties {
    /// λ₁, the weight of the nuclear norm. Unset: a fiftieth of the deviation of L; on video 1/√n.
    pub lambda_low_rank: Option<f64>,
    /// λ₂, the soft threshold of S. Unset: as λ₁, but at least twice the noise.
    pub lambda_sparse: Option<f64>,
    /// Keeps every column of U at most 1 long, as the released code does and the paper does not.
    pub norm_cap: bool,
    /// A fit stops when a pass changes its coefficients by less than this share.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// The most passes on one sample.
    #[schemars(range(min = 1, max = 100_000))]
    pub max_passes: usize,
}

impl Default for Penalties {
    fn default() -> Self {
        Self {
            lambda_low_rank: None,
            lambda_sparse: None,
            norm_cap: false,
            tolerance: 1e-5,
            max_passes: 1000,
        }
    }
}

impl Open for Orpca {
    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let opening = Opening::new(self.start, stream, samples, context)?;
        let state = State::new(&self.penalties, stream, &opening, context)?;
        Ok(opening.launch(state))
    }
}

pub(crate) struct State {
    /// Those of the latest sample.
    pub coefficients: Vec<f64>,
    pub dictionary: Dictionary,
    huber: Huber,
    norm_cap: bool,
    a: Matrix,
    b: Matrix,
    spare: Matrix,
}

impl State {
    /// A trained L = PΣRᵀ gives U = PΣ^½, and A and B as if its columns had been tracked.
    pub fn new(
        penalties: &Penalties,
        stream: &Stream,
        opening: &Opening,
        context: &mut Context,
    ) -> Result<Self> {
        let Penalties { norm_cap, tolerance, max_passes, .. } = *penalties;
        let ((rows, rank), scales) = (opening.basis.shape(), opening.scales);
        let usual = stream.frame.map_or(0.02 * scales.spread, |_| 1.0 / (rows as f64).sqrt());
        let ridge = context.or_derive("lambda_low_rank", penalties.lambda_low_rank, || usual);
        let threshold =
            context.or_derive("lambda_sparse", penalties.lambda_sparse, || usual.max(2.0 * scales.noise));
        let (mut atoms, mut a, mut b) =
            (opening.basis.clone(), Matrix::zeros(rank, rank), Matrix::zeros(rows, rank));
        if let Some(training) = &opening.training {
            let values = &training.svd.values;
            let lengths: Vec<f64> =
                values.iter().map(|value| if norm_cap { 1.0 } else { value.max(ridge).sqrt() }).collect();
            atoms.scale_cols(|k| lengths[k]);
            (0..rank).for_each(|k| a[(k, k)] = (values[k] / lengths[k]).powi(2));
            b.clone_from(&atoms);
            b.scale_cols(|k| a[(k, k)]);
        } else {
            // With λ₁ given, the units are the user's, and the start is the published one.
            let size = if penalties.lambda_low_rank.is_some() { 1.0 } else { ridge.sqrt() };
            atoms = Matrix::from_fn(rows, rank, |_, _| context.random.uniform(0.0, size));
        }
        let huber = Huber { ridge, threshold, tolerance, max_passes, momentum: true };
        let (dictionary, spare) = (Dictionary::new(atoms)?, Matrix::default());
        Ok(Self { coefficients: Vec::new(), dictionary, huber, norm_cap, a, b, spare })
    }

    /// Adds a sample's terms to A and B, or with a `sign` of −1 takes them away.
    pub fn count(&mut self, sign: f64, cleaned: &[f64], coefficients: &[f64]) {
        vector::add_outer(&mut self.a, sign, coefficients, coefficients);
        vector::add_outer(&mut self.b, sign, cleaned, coefficients);
    }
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
        self.count(1.0, parts.cleaned(sample), &self.coefficients.clone());
        let Self { dictionary, a, b, spare, .. } = self;
        descend_columns(&mut dictionary.atoms, a, b, self.huber.ridge, self.norm_cap, spare);
        Ok(dictionary.refresh()?)
    }
}
