//! Robust PCA by passing messages between a model of the entries and a model of the spectrum.
//!
//! P predicts each entry of L from all the other entries. Each iteration is
//!
//! ```text
//! w ← the chance that an entry is clean, under a mixture fitted to M − P
//! Z ← P + w·(M − P)/mean slope          L plus noise that is nearly white, once lines are rescaled
//! L ← Z with its singular values shrunk, and those of the noise dropped
//! P ← L − h/(1 − h)·(Z − L)             h is the entry's leverage, ∂L/∂Z
//! ```

use crate::fit::Fit;
use crate::messages::Messages;
use crate::repair::repair;
use crate::residuals::Residuals;
use crate::sample::Sample;
use crate::schedule::{Next, Schedule, has_gap};
use crate::spectrum::Spectrum;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Ending, Facts, Problem, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Automatic robust PCA, by message passing",
    citation: "rpca-bench; docs/auto.md credits the ideas that it builds on",
    year: 2027,
    time: "ndr log(1/ε)",
    memory: "nd",
    hints: &[],
    missing: true,
    conformance: Conformance::under(1e-6),
    ..Facts::named("auto")
};

/// A share of the entries that are not zero. If Z falls under it, only the zeros have been judged clean.
/// A line that is fitted to within it deserves no caution.
const NEGLIGIBLE: f64 = 1e-4;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Auto {
    /// Stop when the clean entries are fitted to this share of the size of L's. On noisy data it stops
    /// when the fit no longer improves.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
    /// Judge each entry against a prediction made without it. Turn this and the rest off only to study them.
    pub leave_one_out: bool,
    /// Give each row and each column its own variance.
    pub line_variances: bool,
    /// Take longer steps in rows and columns that have fewer clean entries.
    pub line_steps: bool,
    /// Shrink the singular values that are kept.
    pub shrinkage: bool,
    /// Admit weaker directions only when the fit of the stronger ones has slowed.
    pub stages: bool,
    /// Learn the weights of the residuals from their distribution, where outliers overlap the rest.
    pub learned_weights: bool,
    /// Widen the weights where the outliers are far away, so that slow entries are not dropped.
    pub slack: bool,
    /// At the end, refit the few rows and columns that were left behind.
    pub repair: bool,
}

impl Default for Auto {
    fn default() -> Self {
        Self {
            tolerance: 1e-7,
            max_iterations: 500,
            leave_one_out: true,
            line_variances: true,
            line_steps: true,
            shrinkage: true,
            stages: true,
            learned_weights: true,
            slack: true,
            repair: true,
        }
    }
}

impl Decompose for Auto {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (data, (rows, cols)) = (problem.matrix(), problem.shape());
        let sample = Sample::new(&data, context.random.fork());
        let negligible = NEGLIGIBLE * sample.magnitude;
        let mut messages = Messages::new(problem.shape(), sample.offset);
        let mut fit = Fit::zero(rows, cols);
        let (mut spectrum, mut schedule) = (Spectrum::default(), Schedule::new(problem, self.stages));
        let mut residuals = Residuals::new(&data, &mut messages, sample, self);
        let (mut first, mut remembered) = (true, None);
        let (ending, exact) = loop {
            let energy = messages.step(&data, &residuals, schedule.share());
            let size = (energy / (rows * cols) as f64).sqrt();
            if size < negligible {
                return Ok(Fit::zero(rows, cols).answer("sparse", Ending::Converged, &data, context));
            }
            let z = &messages.matrix;
            if std::mem::take(&mut first) {
                schedule.start(spectrum.start(z)?, residuals.levels()[0]);
            }
            let free =
                spectrum.denoise(z, energy, schedule.admission(), self.shrinkage, &mut fit.low_rank)?;
            messages.predict(&mut fit.low_rank, self.leave_one_out.then_some(&free));

            residuals.fit(&data, &mut messages, schedule.pace, self);
            let levels = residuals.levels();
            let misfit = (levels[1].sqrt() / size).min(1.0);
            fit.deviation = residuals.mixture.variance.sqrt().max(self.tolerance * size);
            if let Some(ending) = context.step(&fit.low_rank, misfit, self.tolerance, self.max_iterations) {
                break (ending, ending == Ending::Converged);
            }
            match (schedule.advance(&spectrum, levels), remembered.take()) {
                (Next::Remember, _) => remembered = Some(fit.clone()),
                (Next::GoBack, Some(earlier)) => {
                    return Ok(earlier.answer("rough", Ending::Converged, &data, context));
                }
                (Next::Continue, earlier) => remembered = earlier,
                (Next::Stop | Next::GoBack, _) => break (Ending::Converged, false),
            }
        };
        drop(messages);

        let rank = spectrum.certain_rank(rows.min(cols));
        fit.low_rank.left.truncate(rank);
        fit.low_rank.right.truncate(rank);
        let clear = exact || has_gap(&spectrum);
        if clear && self.repair {
            let variance = residuals.mixture.variance;
            let unfitted = repair(&data, &mut fit, &residuals.spread, variance, negligible);
            context.derived.insert("unfitted_lines".into(), unfitted.into());
            if unfitted > 0 {
                context.cautions.push(format!(
                    "{unfitted} rows or columns fit far worse than the rest, so distrust L there."
                ));
            }
        }
        let inexact = if clear { "noisy" } else { "rough" };
        Ok(fit.answer(if exact { "exact" } else { inexact }, ending, &data, context))
    }
}
