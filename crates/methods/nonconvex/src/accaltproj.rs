//! AccAltProj: alternating projections, with the SVD taken in the tangent space at L = UΣVᵀ.
//!
//! With Z = M − S and the thin QRs (I − VVᵀ)ZᵀU = Q₁R₁ and (I − UUᵀ)ZV = Q₂R₂, step t is
//!
//! ```text
//! K = [UᵀZV  R₁ᵀ; R₂  0]    L ← [U Q₂]·H_r(K)·[V Q₁]ᵀ    S ← hard(M − L, β(σ_{r+1}(K) + γᵗσ₁(K)))
//! ```
//!
//! It starts from S = hard(M, β₀σ₁(M)), L = H_r(M − S) and S = hard(M − L, βσ₁(L)). Rows are not
//! trimmed, which is the default of the authors' code. E = Z − L is never stored.

use crate::gross;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Problem, Result, Sparse};
use rpca_linalg::{Factors, Matrix, PartialSvd, Svd, hard, join, multiply, project_out};
use rpca_linalg::{residual_products, spectral_norm, thin_qr, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Accelerated alternating projections",
    citation: "Cai, Cai, Wei, JMLR 20, 2019",
    year: 2019,
    guarantee: "exact recovery",
    conformance: Conformance::under(1e-5),
    ..Facts::named("accaltproj")
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AccAltProj {
    /// β, which turns a singular value into a threshold. Unset: 1/(2·⁴√(nd)).
    pub beta: Option<f64>,
    /// β₀, which gives the first threshold. Unset: the authors' 4β, or less where that would let through
    /// gross entries which hold most of the energy of M.
    pub beta_start: Option<f64>,
    /// γ, the rate at which the threshold falls. Hard problems need it nearer 1.
    #[schemars(range(min = 0, max = 1))]
    pub decay: f64,
    /// Stop when ‖M − L − S‖ is under this share of ‖M‖.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for AccAltProj {
    fn default() -> Self {
        Self { beta: None, beta_start: None, decay: 0.7, tolerance: 1e-7, max_iterations: 100 }
    }
}

impl Decompose for AccAltProj {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (data, (rows, cols), rank) = (problem.matrix(), problem.shape(), problem.rank()?);
        let beta = context.or_derive("beta", self.beta, || 0.5 / ((rows * cols) as f64).powf(0.25));
        let (spectral, gross) = (spectral_norm(data.view())?, gross::threshold(problem, context));
        let lowered = if gross < problem.largest() { gross / spectral } else { f64::INFINITY };
        let beta_start = context.or_derive("beta_start", self.beta_start, || lowered.min(4.0 * beta));
        let size = vector::norm(data.as_slice());

        let mut svd = start(&data, beta_start * spectral, rank)?;
        let (mut threshold, mut decayed) = (beta * svd.values[0], 1.0);
        let (_, mut ev, mut etu, _) = misfit(&data, &svd, threshold);
        loop {
            let next = project(&mut svd, ev, etu)?;
            decayed *= self.decay;
            threshold = beta * (next + decayed * svd.values[0]);
            let (low_rank, energy);
            (low_rank, ev, etu, energy) = misfit(&data, &svd, threshold);
            if let Some(ending) =
                context.step(&low_rank, energy.sqrt() / size, self.tolerance, self.max_iterations)
            {
                return Ok(Decomposition::new(low_rank, Sparse::Beyond(threshold), ending));
            }
        }
    }
}

/// H_r of the entries of M that are within the threshold.
fn start(data: &Matrix, threshold: f64, rank: usize) -> Result<Svd> {
    let (mut within, mut low_rank) = (data.clone(), Factors::default());
    within.as_mut_slice().iter_mut().for_each(|m| *m -= hard(*m, threshold));
    PartialSvd::default().truncate(&within.view(), rank, &mut low_rank)?;
    Ok(low_rank.svd()?)
}

/// L, EV, EᵀU and ‖E‖², where E is M − L if that is within the threshold, and else zero.
fn misfit(data: &Matrix, svd: &Svd, threshold: f64) -> (Factors, Matrix, Matrix, f64) {
    let low_rank = svd.clone().into();
    let (ev, etu, energy) = residual_products(
        data,
        &low_rank,
        (&svd.u, &svd.v),
        #[inline(always)]
        |residual| residual - hard(residual, threshold),
    );
    (low_rank, ev, etu, energy)
}

/// `L ← H_r` of the projection of L + E on the tangent space. Returns the first value left out.
fn project(svd: &mut Svd, mut q2: Matrix, mut q1: Matrix) -> Result<f64> {
    let rank = svd.values.len();
    let outside = |q: &mut Matrix, basis: &Matrix| (project_out(q, basis.view()), thin_qr(q));
    let ((_, r1), (inner, r2)) = join(|| outside(&mut q1, &svd.v), || outside(&mut q2, &svd.u));
    let (r1, r2) = (r1?, r2?);
    let core = Matrix::from_fn(2 * rank, 2 * rank, |i, j| match (i < rank, j < rank) {
        (true, true) => inner[(i, j)] + if i == j { svd.values[i] } else { 0.0 },
        (true, false) => r1[(j - rank, i)],
        (false, true) => r2[(i - rank, j)],
        (false, false) => 0.0,
    });
    let Svd { u, values, v } = Svd::new(core.view())?;
    let rotate = |basis: &Matrix, q, by: &Matrix| multiply(basis.beside(q).view(), by.col_range(0..rank));
    (svd.u, svd.v) = join(|| rotate(&svd.u, &q2, &u), || rotate(&svd.v, &q1, &v));
    svd.values.copy_from_slice(&values[..rank]);
    Ok(values[rank])
}
