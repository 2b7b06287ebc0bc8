//! The checks of a method that can decompose a matrix.

mod awkward;
mod easy;

use crate::{Check, Outcome, Subject, fixtures, require};
use rpca_core::{Answer, Error, Family, FrameShape, Hints, Problem};
use rpca_linalg::Matrix;
use serde_json::{Value, json};

pub(crate) const CHECKS: &[Check] = &[
    ("easy", easy::within_bound),
    ("beats-pca", easy::beats_pca),
    ("scale", easy::scale),
    ("shapes", awkward::shapes),
    ("degenerate", awkward::degenerate),
    ("rank-too-high", awkward::rank_too_high),
    ("short-stream", awkward::short_stream),
    ("infinite", awkward::infinite),
    ("missing", easy::missing),
    ("iteration-limit", awkward::iteration_limit),
    ("blow-up", easy::blow_up),
    ("tall", awkward::tall),
    ("repeatable", awkward::repeatable),
];

impl Subject<'_> {
    fn solve(
        self,
        data: &Matrix,
        hints: Hints,
        frame: Option<FrameShape>,
        params: Value,
    ) -> rpca_core::Result<Answer> {
        let mut problem = Problem::new(data, hints)?;
        problem.frame = frame;
        Ok(fixtures::solve(self.registry, self.entry.facts.name, params, &problem)?.0)
    }

    /// Runs on any matrix, which a video method sees as frames that are as near square as can be.
    fn solve_plain(self, data: &Matrix, rank: usize, params: Value) -> rpca_core::Result<Answer> {
        let rows = data.rows();
        let height = (1..=rows.isqrt()).rfind(|&height| rows.is_multiple_of(height)).unwrap_or(1);
        let frame = FrameShape { height, width: rows / height, channels: 1 };
        self.solve(
            data,
            Hints::with_rank(rank),
            (self.entry.facts.family == Family::Video).then_some(frame),
            params,
        )
    }

    fn has_parameter(self, name: &str) -> bool {
        self.entry.parameters().iter().any(|parameter| parameter.name == name)
    }

    fn few_iterations(self) -> Value {
        if self.has_parameter("max_iterations") { json!({ "max_iterations": 3 }) } else { json!({}) }
    }
}

/// Passes if the input was refused with a message that holds every one of `words`.
fn refused(result: rpca_core::Result<Answer>, words: &[&str]) -> Outcome {
    match result {
        Err(Error::Declined(reason)) => require(words.iter().all(|word| reason.contains(word)), reason),
        Err(other) => Err(other.to_string()),
        Ok(_) => Err("it gave an answer, not a refusal".into()),
    }
}
