//! What stands out in an answer.

use crate::Scaling;
use rpca_core::Answer;
use rpca_files::Layout;
use rpca_linalg::{Matrix, vector, vectorized};

/// Beside the other part, one this small is rounding, or within a solver's tolerance.
const NEGLIGIBLE: f64 = 1e-6;

/// Says in plain words when an answer tells the user little or nothing.
pub fn cautions(answer: &Answer) -> Vec<String> {
    let ((rows, cols), rank) = (answer.low_rank.shape(), answer.basis.cols());
    let [l, s] = [&answer.low_rank, &answer.sparse].map(|part| vector::max_abs(part.as_slice()));
    let most = rows.min(cols);
    let mut cautions = Vec::new();
    if s <= NEGLIGIBLE * l {
        cautions.push("The answer is trivial: S is empty, so no outlier was found.".into());
    } else if rank == 0 {
        cautions.push("The answer is trivial: the rank is 0, so everything went into S.".into());
    }
    if rank >= most {
        cautions.push(format!("The answer is trivial: L has full rank ({rank}), so it summarises nothing. Try a method that takes --rank."));
    } else if 3 * rank > most {
        cautions.push(format!("L has rank {rank} of a possible {most}, which is hardly low: it may hold noise. Try a method that takes --rank."));
    }
    cautions
}

/// Says so if some samples have too few entries to fix their place in a subspace of this rank.
pub fn too_few_entries(input: &Matrix, rank: usize, layout: &Layout) -> Option<String> {
    let is_short = |&j: &usize| input.col(j).iter().filter(|x| !x.is_nan()).take(rank).count() < rank;
    let short: Vec<usize> = (0..input.cols()).filter(is_short).collect();
    let (count, first) = (short.len(), layout.sample_name(*short.first()?).replace(char::is_control, " "));
    Some(format!(
        "L's values are arbitrary in samples with fewer entries than the rank, {rank}. Such samples: {count}; the first is {first}."
    ))
}

/// S in the units that the method saw, in which features can be compared.
pub struct Outliers {
    /// The length of each sample's S, and of each feature's.
    pub samples: Vec<f64>,
    pub features: Vec<f64>,
    /// The feature and the sample of each sample's largest entry, the largest first.
    pub entries: Vec<(usize, usize)>,
}

impl Outliers {
    pub fn new(sparse: &Matrix, scaling: &Scaling) -> Self {
        let (mut samples, mut features, mut peaks) = (Vec::new(), vec![0.0; sparse.rows()], Vec::new());
        let mut scaled = vec![0.0; sparse.rows()];
        for (j, column) in sparse.columns().enumerate() {
            let entries = scaled.iter_mut().zip(&mut features).zip(column.iter().zip(&scaling.scale));
            vectorized(
                #[inline(always)]
                || {
                    for ((scaled, energy), (s, scale)) in entries {
                        *scaled = s / scale;
                        *energy += *scaled * *scaled;
                    }
                },
            );
            samples.push(vector::norm(&scaled));
            let peak = vector::max_abs(&scaled);
            peaks.extend(scaled.iter().position(|s| s.abs() == peak).map(|i| (peak, (i, j))));
        }
        features.iter_mut().for_each(|energy| *energy = f64::sqrt(*energy));
        peaks.retain(|(peak, _)| *peak > 0.0);
        peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self { samples, features, entries: peaks.into_iter().map(|(_, place)| place).collect() }
    }
}

/// The indices of the positive scores, the largest first.
pub fn largest_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).filter(|&index| scores[index] > 0.0).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}
