//! Whatever can be measured on a user's file: the more truth it comes with, the more.

use super::Loaded;
use crate::{Job, Outcome};
use rpca_core::{Answer, Result};
use rpca_explore::holdout::{self, Holdout};
use rpca_linalg::statistics::robust_deviation;
use rpca_linalg::{Matrix, Svd, vector};
use rpca_measures::{Counts, pcp_objective, relative_error, subspace_error, support_threshold};

pub(super) fn score(
    job: &Job,
    loaded: &Loaded,
    holdout: Option<&Holdout>,
    mut answer: Answer,
    outcome: &mut Outcome,
) -> Result<()> {
    let nonzero = |values: &[f64]| values.iter().filter(|&&x| x != 0.0).count() as f64;
    outcome.set("estimated_rank", answer.basis.cols() as f64);
    outcome.set("sparse_fraction", nonzero(answer.sparse.as_slice()) / answer.sparse.as_slice().len() as f64);
    // Beyond this, the singular values would take longer than most methods.
    if answer.low_rank.rows().min(answer.low_rank.cols()) <= 2000 {
        outcome.set("pcp_objective", pcp_objective(&loaded.values.dense(), &answer.low_rank)?);
    }
    if let Some(holdout) = holdout {
        let misses = holdout.misses(&answer.low_rank);
        outcome.set("holdout_error", holdout::typical_miss(&misses));
        if job.scoring.traces {
            outcome.trace(holdout::SERIES, (1..).map(f64::from).zip(misses).collect());
        }
    }

    loaded.scaling.undo(&mut answer)?;
    if let Some(truth) = &loaded.low_rank {
        outcome.set("l_error", relative_error(&answer.low_rank, truth));
    }
    if let Some(truth) = &loaded.basis {
        outcome.set("subspace_error", subspace_error(&answer.basis, truth)?);
    }
    // The true S does not know of planted outliers.
    if let (Some(truth), None) = (&loaded.sparse, holdout) {
        let size = vector::norm(truth.as_slice()) / nonzero(truth.as_slice()).max(1.0).sqrt();
        let threshold =
            job.scoring.support_threshold.unwrap_or_else(|| support_threshold(noise(loaded), size));
        let mut support = Counts::default();
        support.add_support(answer.sparse.as_slice(), truth.as_slice(), threshold);
        outcome.set("s_error", relative_error(&answer.sparse, truth));
        outcome.set("support_error", support.support_error());
        outcome.set("precision", support.precision());
        outcome.set("recall", support.recall());
        outcome.set("f1", support.f1());
    }
    Ok(())
}

/// The deviation of what the true L and S leave of the data; 0 unless both are known.
fn noise(Loaded { values, scaling, low_rank, sparse, .. }: &Loaded) -> f64 {
    let (Some(low_rank), Some(sparse), data) = (low_rank, sparse, values.dense()) else { return 0.0 };
    let places = (0..data.cols()).flat_map(|j| (0..data.rows()).map(move |i| (i, j)));
    let left =
        places.map(|at @ (i, _)| data[at] * scaling.scale[i] + scaling.centre[i] - low_rank[at] - sparse[at]);
    robust_deviation(&mut left.filter(|x| !x.is_nan()).collect::<Vec<_>>())
}

/// The span of the true L. Rounding in its file hides where that ends, so then the rank is given or estimated.
pub(super) fn true_basis(low_rank: &Matrix, rank: Option<usize>) -> Result<Matrix> {
    const NEGLIGIBLE: f64 = 1e-5;
    const CLEAR_DROP: f64 = 100.0;
    let Svd { mut u, values, .. } = Svd::new(low_rank.view())?;
    let kept = values.iter().take_while(|&&value| value > NEGLIGIBLE * values[0]).count();
    let is_clear = kept == 0 || values.get(kept).is_some_and(|&next| values[kept - 1] > CLEAR_DROP * next);
    u.truncate(if is_clear {
        kept
    } else {
        kept.min(rank.map_or_else(|| rpca_explore::estimate_rank(low_rank), Ok)?)
    });
    Ok(u)
}
