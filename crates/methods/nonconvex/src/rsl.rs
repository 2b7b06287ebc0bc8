//! Robust subspace learning: a mean m, a basis B and coefficients C under the Geman–McClure loss.
//!
//! Minimises Σ e²/(e² + σᵢ²), where e = M − m − BC and σᵢ is a scale for row i. With every row divided
//! by its final scale, and w = e/(1 + e²/s²)² renewed each time, an iteration does each of these twice:
//!
//! ```text
//! m ← m + h·mean(w)    Bᵢₖ ← Bᵢₖ + h(wCᵀ)ᵢₖ/Σₜ Cₖₜ²    Cₖₜ ← Cₖₜ + h(Bᵀw)ₖₜ/Σᵢ Bᵢₖ²
//! ```
//!
//! s is annealed from 3 to 1. The scales come from the residuals of PCA, so the fit is not exact even
//! without noise. The mean makes the rank of L one more than that asked for.

use crate::difference::subtract;
use crate::gross;
use rpca_core::{
    Conformance, Context, Decompose, Decomposition, Facts, Fidelity, FrameShape, Problem, Result,
};
use rpca_linalg::robust::{Side, downhill};
use rpca_linalg::selection::{median_deviation, pooled_deviations, row_medians};
use rpca_linalg::statistics::MAD_TO_DEVIATION;
use rpca_linalg::{Factors, Matrix, View, hard, leading_svd, orthonormalize, project_out};
use rpca_linalg::{spectral_norm, sweep, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub const FACTS: Facts = Facts {
    title: "Robust subspace learning",
    citation: "De la Torre, Black, IJCV 54, 2003",
    year: 2003,
    fidelity: Fidelity::Reconstruction(
        "The PCA that gives the start and the scales leaves out gross entries. Without a frame shape, \
         all rows share one scale.",
    ),
    conformance: Conformance::under(0.02),
    ..Facts::named("rsl")
};

/// The loss has its inflexion, beyond which an entry is an outlier, at σ over this.
const ROOT_THREE: f64 = 1.732_050_807_568_877_2;
const FIRST_SCALE: f64 = 3.0;
const ANNEALING: f64 = 0.92;
const STEP_CUT: f64 = 0.9;
const LEAST_ITERATIONS: usize = 30;
/// Exactly low-rank data would give a scale of zero.
const LEAST_SCALE: f64 = 1e-9;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rsl {
    /// An entry is an outlier beyond this many robust deviations of the residuals of PCA. On video these
    /// are taken over each pixel's 3 × 3 patch, and otherwise over the whole matrix.
    pub deviations: f64,
    /// The start leaves out entries beyond this; a huge value gives the paper's start. Unset: just above
    /// the bulk of the entries, if those beyond hold most of the energy of M, and else the largest.
    pub start_threshold: Option<f64>,
    /// The first step h. It is cut whenever the loss rises.
    #[schemars(range(max = 2))]
    pub step: f64,
    /// From iteration 30, stop when the sine of the angle between successive bases is under this.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for Rsl {
    fn default() -> Self {
        Self { deviations: 2.3, start_threshold: None, step: 1.0, tolerance: 1e-4, max_iterations: 300 }
    }
}

impl Decompose for Rsl {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let rank = problem.rank()?;
        let mut data = gross::removed(self.start_threshold, problem, context);
        // [B m] and [Cᵀ 1].
        let mut fit = centred_pca(&mut data, rank)?;
        let scales = self.scales(problem, &fit, &mut data);
        let inverses: Vec<f64> = scales.iter().map(|scale| scale.recip()).collect();
        data.assign(problem.matrix().view());
        scale_rows(&mut data, &inverses);
        let mut basis = orthonormal(fit.left.col_range(0..rank))?;
        scale_rows(&mut fit.left, &inverses);

        let (mut scale, mut step, mut last_loss) = (FIRST_SCALE, self.step, f64::INFINITY);
        loop {
            let (mean, directions) = ((Side::Rows, rank..rank + 1), 0..rank);
            let turns = [mean, (Side::Rows, directions.clone()), (Side::Cols, directions)];
            for (turn, (side, cols)) in turns.into_iter().flat_map(|turn| [turn.clone(), turn]).enumerate() {
                let (direction, loss) = newton_direction(&data, &fit, side, cols.clone(), scale);
                if turn == 0 {
                    step *= if loss > last_loss { STEP_CUT } else { 1.0 };
                    last_loss = if scale == 1.0 { loss } else { f64::INFINITY };
                }
                let factor = side.factors(&mut fit).0;
                cols.zip(direction.columns())
                    .for_each(|(k, by)| vector::add_scaled(factor.col_mut(k), step, by));
            }
            let mut low_rank = fit.clone();
            scale_rows(&mut low_rank.left, &scales);
            let mut moved = std::mem::replace(&mut basis, orthonormal(low_rank.left.col_range(0..rank))?);
            project_out(&mut moved, basis.view());
            let is_early = context.iterations + 1 < LEAST_ITERATIONS;
            let sine = if is_early { f64::MAX } else { spectral_norm(moved.view())? };
            if let Some(ending) = context.step(&low_rank, sine, self.tolerance, self.max_iterations) {
                sweep(
                    &fit,
                    [],
                    [&mut data],
                    #[inline(always)]
                    |l, [], [m]| {
                        *m = hard(*m - l, scale / ROOT_THREE);
                        []
                    },
                );
                scale_rows(&mut data, &scales);
                return Ok(Decomposition::new(low_rank, data, ending));
            }
            scale = (ANNEALING * scale).max(1.0);
        }
    }
}

impl Rsl {
    /// Each row's final σ.
    fn scales(&self, problem: &Problem, fit: &Factors, work: &mut Matrix) -> Vec<f64> {
        subtract(work, &problem.matrix(), fit);
        let local = problem
            .frame
            .map(|frame| pooled_deviations(&Matrix::from_view(work.t()), |row| patch(frame, row)));
        let global = median_deviation(work.as_mut_slice());
        let scale = |local: f64| {
            (ROOT_THREE * MAD_TO_DEVIATION * global.max(self.deviations * local))
                .max(LEAST_SCALE * problem.largest())
        };
        local.unwrap_or_else(|| vec![global; work.rows()]).into_iter().map(scale).collect()
    }
}

/// The rows of the 3 × 3 pixels round that of `row`, in the same channel.
fn patch(FrameShape { height, width, channels }: FrameShape, row: usize) -> impl Iterator<Item = usize> {
    let near = |at: usize, end: usize| at.saturating_sub(1)..end.min(at + 2);
    let (pixel, channel) = (row / channels, row % channels);
    near(pixel / width, height)
        .flat_map(move |y| near(pixel % width, width).map(move |x| (y * width + x) * channels + channel))
}

/// PCA about the medians of the rows, which are the last column of the left factor.
fn centred_pca(data: &mut Matrix, rank: usize) -> Result<Factors> {
    let medians = row_medians(data);
    data.columns_mut().for_each(|column| vector::add_scaled(column, -1.0, &medians));
    let mut fit = Factors::from(leading_svd(data.view(), rank)?);
    fit.left.push_col(&medians);
    fit.right.push_col(&vec![1.0; data.cols()]);
    Ok(fit)
}

/// The way downhill for the columns `cols` of one factor, each divided by the squared length of its
/// partner in the other; and the loss.
fn newton_direction(
    data: &Matrix,
    fit: &Factors,
    side: Side,
    cols: Range<usize>,
    scale: f64,
) -> (Matrix, f64) {
    let (other, variance) = (if side == Side::Rows { &fit.right } else { &fit.left }, scale * scale);
    let (mut direction, loss) = downhill(
        data,
        fit,
        side,
        other.col_range(cols.clone()),
        #[inline(always)]
        move |e| {
            let trust = variance / (variance + e * e);
            [e * trust * trust, 1.0 - trust]
        },
    );
    direction.scale_cols(|k| {
        let partner = other.col(cols.start + k);
        let curvature = vector::dot(partner, partner);
        if curvature.is_normal() { 1.0 / curvature } else { 0.0 }
    });
    (direction, loss)
}

fn scale_rows(a: &mut Matrix, scales: &[f64]) {
    a.columns_mut().for_each(|column| column.iter_mut().zip(scales).for_each(|(x, scale)| *x *= scale));
}

fn orthonormal(a: View) -> Result<Matrix> {
    let mut basis = Matrix::from_view(a);
    orthonormalize(&mut basis)?;
    Ok(basis)
}
