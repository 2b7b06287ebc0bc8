//! The frame of a tracker that fits each sample, answers at once, and then learns from it.

use rpca_core::{Context, Estimate, Result, Sink, Tracker};
use rpca_linalg::tracking::{each_entry, each_masked, or_zero};
use rpca_linalg::{Error, Matrix, vector};

/// A sample's two parts.
pub(crate) struct Parts {
    pub low_rank: Vec<f64>,
    pub sparse: Vec<f64>,
}

impl Parts {
    pub fn new(dimension: usize) -> Self {
        Self { low_rank: vec![0.0; dimension], sparse: vec![0.0; dimension] }
    }

    /// Makes S the whole residual.
    pub fn take_residual(&mut self, sample: &[f64]) {
        each_entry([sample, &self.low_rank], [&mut self.sparse], |[m, l], [s]| *s = or_zero(m - l));
    }

    /// Makes S the residual on the support, and zero elsewhere.
    pub fn take_residual_on(&mut self, sample: &[f64], support: &[bool]) {
        each_masked(&mut self.sparse, support, [sample, &self.low_rank], |inside, m, l| {
            if inside { or_zero(m - l) } else { 0.0 }
        });
    }

    /// Overwrites S with the sample less its outliers, and with L where an entry is missing.
    pub fn cleaned(&mut self, sample: &[f64]) -> &mut [f64] {
        each_entry([sample, &self.low_rank], [&mut self.sparse], |[m, l], [s]| {
            *s = if m.is_nan() { l } else { m - *s };
        });
        &mut self.sparse
    }

    pub fn answer(&self, basis: &Matrix, sink: Sink) -> Result<()> {
        if !vector::max_abs(&self.low_rank).is_finite() {
            return Err(Error::NotFinite.into());
        }
        sink(Estimate { low_rank: &self.low_rank, sparse: &self.sparse, basis });
        Ok(())
    }
}

pub(crate) trait Learner: 'static {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, context: &mut Context) -> Result<()>;

    /// Orthonormal.
    fn basis(&self) -> &Matrix;

    /// `parts` are those of the fit, and may be overwritten.
    fn learn(&mut self, sample: &[f64], parts: &mut Parts) -> Result<()>;
}

pub(crate) fn track<L: Learner>(learner: L, dimension: usize) -> impl Tracker {
    Online { learner, parts: Parts::new(dimension) }
}

struct Online<L> {
    learner: L,
    parts: Parts,
}

impl<L: Learner> Tracker for Online<L> {
    fn push(&mut self, sample: &[f64], sink: Sink, context: &mut Context) -> Result<()> {
        self.learner.fit(sample, &mut self.parts, context)?;
        self.parts.answer(self.learner.basis(), sink)?;
        self.learner.learn(sample, &mut self.parts)
    }
}

/// The cosine between each rank-one step x·yᵀ and the one before, by which step sizes adapt.
#[derive(Default)]
pub(crate) struct Agreement {
    left: Vec<f64>,
    right: Vec<f64>,
}

impl Agreement {
    pub fn with(&mut self, left: &[f64], right: &[f64]) -> f64 {
        let cosine = |last: &mut Vec<f64>, new: &[f64]| {
            last.resize(new.len(), 0.0);
            let lengths = vector::norm(last) * vector::norm(new);
            let cosine = if lengths > 0.0 { vector::dot(last, new) / lengths } else { 0.0 };
            last.copy_from_slice(new);
            cosine
        };
        cosine(&mut self.left, left) * cosine(&mut self.right, right)
    }
}
