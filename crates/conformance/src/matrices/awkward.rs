//! Checks on odd shapes, degenerate matrices and input that must be refused.

use super::refused;
use crate::{Outcome, Subject, Verdict, fixtures, require};
use rpca_core::{Ending, Error, Hint, Hints, Method, Params, Stream};
use rpca_data::{Generator, LowRankSparse};
use rpca_linalg::{Matrix, Random, vector};
use serde_json::json;

fn corrupted(rows: usize, cols: usize) -> Matrix {
    let settings = LowRankSparse {
        rows,
        cols: Some(cols),
        rank: 2,
        outlier_fraction: 0.05,
        ..fixtures::static_matrix()
    };
    settings.instance(1).expect("the fixture's settings are valid").data
}

pub(super) fn shapes(subject: Subject) -> Outcome {
    for (rows, cols) in [(300, 40), (40, 300)] {
        let answer = subject
            .solve_plain(&corrupted(rows, cols), 2, json!({}))
            .map_err(|e| format!("{rows} × {cols}: {e}"))?;
        let mut overlaps = rpca_linalg::gram(answer.basis.view());
        (0..overlaps.rows()).for_each(|k| overlaps[(k, k)] -= 1.0);
        if answer.basis.rows() != rows || vector::max_abs(overlaps.as_slice()) > 1e-7 {
            return Err(format!("{rows} × {cols}: the basis is not orthonormal, or not of length {rows}"));
        }
    }
    Ok(Verdict::Passed("300 × 40 and 40 × 300".into()))
}

pub(super) fn degenerate(subject: Subject) -> Outcome {
    let column = |i: usize, _| 1.0 + (i as f64).sin() / 2.0;
    let cases = [
        ("all zeros", Matrix::zeros(64, 240), 1),
        ("all ones", Matrix::from_fn(64, 240, |_, _| 1.0), 1),
        ("identical columns", Matrix::from_fn(64, 240, column), 1),
        ("identical columns at rank 3", Matrix::from_fn(64, 240, column), 3),
        ("one column", Matrix::from_fn(64, 1, column), 1),
    ];
    for (case, data, rank) in cases {
        match subject.solve_plain(&data, rank, json!({})) {
            Err(Error::Declined(_)) => {}
            Err(other) => return Err(format!("{case}: {other}")),
            Ok(answer) if answer.ending == Ending::Diverged => return Err(format!("{case}: it diverged")),
            // One column may as well be all L or all S. Otherwise the last column, at least, is all L.
            Ok(answer) if data.cols() > 1 => {
                let (last, found) = (data.col(data.cols() - 1), answer.low_rank.col(data.cols() - 1));
                let (miss, size) = (vector::distance(found, last), vector::norm(last));
                if miss > 0.1 * size {
                    return Err(format!("{case}: L misses the data by {:.1e}", miss / size));
                }
            }
            Ok(_) => {}
        }
    }
    Ok(Verdict::Passed("zeros, ones, identical columns and one column".into()))
}

pub(super) fn rank_too_high(subject: Subject) -> Outcome {
    if !subject.entry.facts.hints.contains(&Hint::Rank) {
        return Ok(Verdict::Exempt("it takes no rank".into()));
    }
    refused(subject.solve_plain(&corrupted(50, 6), 10, json!({})), &["10", "6"])
}

pub(super) fn short_stream(subject: Subject) -> Outcome {
    let solver =
        subject.registry.solver(subject.entry.facts.name, &Params::new()).map_err(|e| e.to_string())?;
    let hints = Hints { training: Some(77), ..Hints::with_rank(2) }.only(solver.facts.hints);
    let warm_up = match &solver.method {
        Method::Track(method) => {
            method.warm_up(&Stream { dimension: 50, length: Some(9), frame: None, hints })
        }
        _ => 0,
    };
    if warm_up <= 9 {
        return Ok(Verdict::Exempt("it needs no warm-up".into()));
    }
    refused(subject.solve(&corrupted(50, 9), hints, None, json!({})), &["9", &warm_up.to_string()])
}

pub(super) fn infinite(subject: Subject) -> Outcome {
    let mut data = corrupted(50, 60);
    data[(6, 22)] = f64::INFINITY;
    refused(subject.solve_plain(&data, 2, json!({})), &["row 7", "column 23"])
}

pub(super) fn iteration_limit(subject: Subject) -> Outcome {
    if !subject.has_parameter("max_iterations") {
        return Ok(Verdict::Exempt("it has no `max_iterations`".into()));
    }
    let noise = Random::new(3).normal_matrix(64, 120);
    let ending = subject.solve_plain(&noise, 3, subject.few_iterations()).map_err(|e| e.to_string())?.ending;
    require(ending == Ending::IterationLimit, format!("three iterations on noise end as {ending:?}"))
}

pub(super) fn tall(subject: Subject) -> Outcome {
    let result = subject.solve_plain(&corrupted(200_000, 20), 2, subject.few_iterations());
    if subject.entry.facts.max_dimension.is_some() {
        return refused(result, &["200000"]);
    }
    result.map(|_| Verdict::Passed("200 000 × 20".into())).map_err(|e| e.to_string())
}

pub(super) fn repeatable(subject: Subject) -> Outcome {
    let data = corrupted(64, 240);
    let run = || subject.solve_plain(&data, 2, json!({})).map_err(|e| e.to_string());
    let (first, second) = (run()?, run()?);
    let same = first.low_rank == second.low_rank && first.sparse == second.sparse;
    require(same, format!("the same seed gives {} answer", if same { "the same" } else { "another" }))
}
