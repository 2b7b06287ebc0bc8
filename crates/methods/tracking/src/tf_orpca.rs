//! Tuning-free OR-PCA: each of OR-PCA's three penalties becomes a gradient descent that stops early.
//!
//! ```text
//! e = a² − b², fitted to z − Lc from a = b = α        in place of the ℓ₁ norm
//! c fitted to z − e with momentum, from c = α         in place of the ridge on c
//! row i of L = gᵢ²Vᵢ, fitted to z − e                 in place of the ridge on L
//! ```
//!
//! The first two alternate until they settle; the third runs once a sample. The number of steps of the
//! first acts as a threshold, about 10.6 units with the defaults, so the units of the data matter.

use crate::online::{Learner, Parts};
use crate::opening::{Open, Opened, Opening, Start};
use rpca_core::{Conformance, Context, Facts, Family, Fidelity, OwnMask, Result, Stream};
use rpca_linalg::tracking::{Dictionary, GroupedRows, HeavyBall, each_entry, hadamard_threshold};
use rpca_linalg::{Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Tuning-free online robust PCA",
    citation: "Jayalal, Muthukrishnan, Kalyani, IEEE Signal Processing Letters 2025",
    year: 2025,
    family: Family::Tracking,
    time: "ndr²",
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "The published pseudocode does not run as printed: its signs and one product are corrected, and \
         the step counts, the start and the stopping rule are ours. The descents are taken in the limit \
         of small steps (that on c only where it would blow up), so they cannot overshoot.",
    ),
    own_mask: OwnMask::Above(20.0 / 255.0),
    conformance: Conformance::under(1e-3),
    ..Facts::named("tf-orpca")
};

/// The deviation of L in the published experiments, which have ten standard normal factors.
const PUBLISHED_DEVIATION: f64 = 3.16;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TfOrpca {
    /// The data are divided by this; the published method has 1. Unset: what gives a typical entry of the
    /// first samples the size that it has in the published experiments; on video one grey level.
    pub unit: Option<f64>,
    /// η, the learning rate.
    pub step: f64,
    /// α, where the descents on e and c start.
    #[schemars(range(max = 1))]
    pub initial_size: f64,
    /// μ.
    #[schemars(range(min = 0, max = 1))]
    pub momentum: f64,
    /// The steps of the descent on e, for each entry of a sample.
    pub sparse_steps: f64,
    /// The steps of the descent on c, for each entry of a sample.
    pub coefficient_steps: f64,
    /// The steps of the descent on L, for each entry of a sample.
    pub basis_steps: f64,
    /// The alternation stops when c and e change by less than this share of ‖z − e‖.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// The most alternations on one sample.
    #[schemars(range(min = 1, max = 100_000))]
    pub max_passes: usize,
}

impl Default for TfOrpca {
    fn default() -> Self {
        Self {
            unit: None,
            step: 5e-3,
            initial_size: 1e-5,
            momentum: 0.9,
            sparse_steps: 60.0,
            coefficient_steps: 60.0,
            basis_steps: 10.0,
            tolerance: 1e-4,
            max_passes: 20,
        }
    }
}

impl Open for TfOrpca {
    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let opening = Opening::new(Start::Random, stream, samples, context)?;
        let ((rows, rank), is_video) = (opening.basis.shape(), stream.frame.is_some());
        let usual_unit = if is_video { 1.0 / 255.0 } else { opening.scales.spread / PUBLISHED_DEVIATION };
        let mut directions = Matrix::from_fn(rows, rank, |_, _| 0.01 * context.random.normal());
        // From a small start a bright background would go into e whole, and never be learnt.
        if let Some(frame) = samples.columns().find(|frame| is_video && vector::norm(frame) > 0.0) {
            let factor = 10.0 / vector::norm(frame);
            each_entry([frame], [directions.col_mut(0)], |[z], [v]| *v = factor * z);
        }
        let state = State {
            settings: self.clone(),
            unit: context.or_derive("unit", self.unit, || usual_unit),
            is_video,
            dictionary: Dictionary::new(directions.clone())?,
            rows: GroupedRows { gains: vec![1.0; rows], directions },
            coefficients: vec![0.0; rank],
            cleaned: vec![0.0; rows],
        };
        Ok(opening.launch(state))
    }
}

struct State {
    settings: TfOrpca,
    unit: f64,
    is_video: bool,
    rows: GroupedRows,
    dictionary: Dictionary,
    coefficients: Vec<f64>,
    /// z − e, in the method's units.
    cleaned: Vec<f64>,
}

impl Learner for State {
    fn fit(
        &mut self,
        sample: &[f64],
        Parts { low_rank, sparse }: &mut Parts,
        _context: &mut Context,
    ) -> Result<()> {
        let Self { settings, dictionary, coefficients, cleaned, .. } = self;
        let (size, inverse) = (sample.len() as f64, 1.0 / self.unit);
        let (start, rate) = (settings.initial_size, 4.0 * settings.step / size);
        let steps = (settings.coefficient_steps * size).ceil() as u64;
        let descent = HeavyBall::new(&dictionary.gram, start, rate, settings.momentum, steps)?;
        // Finds e for the present Lc, and returns how far z − e moved.
        let separate = |low_rank: &[f64], sparse: &mut [f64], cleaned: &mut [f64]| {
            each_entry([sample, low_rank], [sparse], |[z, l], [e]| *e = inverse * z - l);
            hadamard_threshold(sparse, start, rate, settings.sparse_steps * size);
            each_entry([sample, sparse], [cleaned], |[z, e], [old]| *old -= inverse * z - e);
            let moved = vector::norm(cleaned);
            each_entry([sample, sparse], [cleaned], |[z, e], [new]| *new = inverse * z - e);
            moved
        };
        // On video e starts at zero, and otherwise from the sample itself.
        let share = if self.is_video { inverse } else { 0.0 };
        each_entry([sample], [low_rank], |[z], [l]| *l = share * z);
        separate(low_rank, sparse, cleaned);
        coefficients.fill(0.0);
        let mut before = coefficients.clone();
        for _ in 0..settings.max_passes {
            before.copy_from_slice(coefficients);
            vector::apply_transposed(coefficients, &dictionary.atoms, cleaned);
            descent.solve(coefficients);
            vector::apply(low_rank, &dictionary.atoms, coefficients);
            let moved = separate(low_rank, sparse, cleaned).max(vector::distance(coefficients, &before));
            if moved <= settings.tolerance * vector::norm(cleaned) {
                break;
            }
        }
        [low_rank, sparse].into_iter().for_each(|part| vector::scale(part, self.unit));
        Ok(())
    }

    fn basis(&self) -> &Matrix {
        &self.dictionary.orthonormal
    }

    fn learn(&mut self, _sample: &[f64], _parts: &mut Parts) -> Result<()> {
        let time = self.settings.step * self.settings.basis_steps;
        self.rows.descend(&mut self.cleaned, &self.coefficients, time);
        self.rows.write(&mut self.dictionary.atoms);
        Ok(self.dictionary.refresh()?)
    }
}
