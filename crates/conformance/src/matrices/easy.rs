//! Checks on the easy problem of the method's family, as it is and with one thing changed.

use super::refused;
use crate::fixtures::{self, Clip};
use crate::{Outcome, Subject, Verdict, require};
use rpca_core::{Answer, Ending, Error, Family, FrameShape, Hints};
use rpca_data::Generator;
use rpca_linalg::{Factors, Matrix, Random, leading_svd, vector};
use rpca_measures::{RelativeError, relative_error, subspace_error};
use serde_json::{Value, json};

/// A family's easy problem.
struct Easy {
    data: Matrix,
    low_rank: Matrix,
    /// The truth in a family that is judged by its subspace.
    basis: Option<Matrix>,
    /// A tracker is judged once it has settled.
    scored_from: usize,
    rank: usize,
    frame: Option<FrameShape>,
}

impl Easy {
    fn of(subject: Subject) -> Self {
        let family = subject.entry.facts.family;
        let generated = match family {
            Family::Batch => fixtures::static_matrix().instance(1),
            Family::Tracking => fixtures::steady_stream().instance(1),
            Family::Recovery => fixtures::points().instance(1),
            Family::Video | Family::Subtraction => {
                let Clip { shape, data, background, .. } = Clip::new(36, 48, 60, 0);
                return Self {
                    data,
                    low_rank: background,
                    basis: None,
                    scored_from: 30,
                    rank: 1,
                    frame: Some(shape),
                };
            }
        };
        let instance = generated.expect("the fixture's settings are valid");
        Self {
            basis: (family == Family::Recovery).then(|| instance.source.bases()[0].clone()),
            scored_from: if family == Family::Tracking { instance.data.cols() * 2 / 3 } else { 0 },
            rank: instance.source.bases()[0].cols(),
            frame: None,
            data: instance.data,
            low_rank: instance.low_rank,
        }
    }

    fn solve(&self, subject: Subject, params: Value) -> rpca_core::Result<Answer> {
        subject.solve(&self.data, Hints::with_rank(self.rank), self.frame, params)
    }

    fn answer(&self, subject: Subject) -> Result<Answer, String> {
        self.solve(subject, json!({})).map_err(|e| e.to_string())
    }

    fn error(&self, low_rank: &Matrix, basis: &Matrix) -> f64 {
        if let Some(truth) = &self.basis {
            return subspace_error(basis, truth).unwrap_or(f64::NAN);
        }
        let mut error = RelativeError::default();
        (self.scored_from..low_rank.cols()).for_each(|j| error.add(low_rank.col(j), self.low_rank.col(j)));
        error.value().unwrap_or(f64::NAN)
    }

    fn pca_error(&self) -> f64 {
        let pca = Factors::from(leading_svd(self.data.view(), self.rank).expect("the fixture is finite"));
        self.error(&pca.to_dense(), &pca.left)
    }
}

pub(super) fn within_bound(subject: Subject) -> Outcome {
    let (problem, bound) = (Easy::of(subject), subject.entry.facts.conformance.error_bound);
    let answer = problem.answer(subject)?;
    let error = problem.error(&answer.low_rank, &answer.basis);
    require(
        error < bound && answer.ending != Ending::Diverged,
        format!("error {error:.1e}; the bound is {bound:.0e}"),
    )
}

pub(super) fn beats_pca(subject: Subject) -> Outcome {
    let problem = Easy::of(subject);
    let answer = problem.answer(subject)?;
    let (error, pca) = (problem.error(&answer.low_rank, &answer.basis), problem.pca_error());
    require(error < 0.99 * pca, format!("error {error:.1e}; PCA has {pca:.1e}"))
}

pub(super) fn scale(subject: Subject) -> Outcome {
    let (reference, mut worst) = (Easy::of(subject).answer(subject)?, 0.0_f64);
    for factor in [255.0, 1e-6] {
        let mut problem = Easy::of(subject);
        vector::scale(problem.data.as_mut_slice(), factor);
        let mut low_rank = problem.answer(subject)?.low_rank;
        vector::scale(low_rank.as_mut_slice(), 1.0 / factor);
        worst = worst.max(relative_error(&low_rank, &reference.low_rank).unwrap_or(f64::INFINITY));
    }
    require(
        worst <= subject.entry.facts.conformance.scale_tolerance,
        format!("scaled answers differ by {worst:.1e}"),
    )
}

pub(super) fn missing(subject: Subject) -> Outcome {
    let (mut problem, mut random) = (Easy::of(subject), Random::new(2));
    let pca = problem.pca_error();
    problem.data.as_mut_slice().iter_mut().filter(|_| random.chance(0.1)).for_each(|entry| *entry = f64::NAN);
    if !subject.entry.facts.missing {
        return refused(problem.solve(subject, json!({})), &["missing"]);
    }
    let answer = problem.answer(subject)?;
    let error = problem.error(&answer.low_rank, &answer.basis);
    require(error < pca, format!("error {error:.1e} with a tenth missing; PCA on all entries has {pca:.1e}"))
}

pub(super) fn blow_up(subject: Subject) -> Outcome {
    let Some((name, value)) = subject.entry.facts.conformance.blow_up else {
        return Ok(Verdict::Exempt("it has no step size that can blow up".into()));
    };
    let diverged = match Easy::of(subject).solve(subject, json!({ name: value })) {
        Ok(answer) => answer.ending == Ending::Diverged,
        Err(error) => matches!(error, Error::Numerical(_)),
    };
    require(
        diverged,
        format!("{name} = {value} {}", if diverged { "diverges" } else { "is not reported as diverging" }),
    )
}
