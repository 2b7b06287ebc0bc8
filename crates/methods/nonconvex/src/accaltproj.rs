//! AccAltProj: alternating projections, with the SVD taken in the tangent space at L = UΣVᵀ.
//!
//! With Z = M − S and the thin QRs (I − VVᵀ)ZᵀU = Q₁R₁ and (I − UUᵀ)ZV = Q₂R₂, step t is
//!
//! ```text
//! K = [UᵀZV  R₁ᵀ; R₂  0]    L ← [U Q₂]·H_r(K)·[V Q₁]ᵀ    S ← hard(M − L, β(σ_{r+1}(K) + γᵗσ₁(K)))
//! ```
//!
//! It starts from S = hard(M, β₀σ₁(M)), L = H_r(M − S) and S = hard(M − L, βσ₁(L)). Rows are not
//! trimmed, which is the default of the authors' code. Only E = Z − L is stored.

use crate::gross;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Problem, Result, Sparse};
use rpca_linalg::{Factors, Matrix, PartialSvd, Svd, View, hard, join, multiply, project_out};
use rpca_linalg::{spectral_norm, sweep, thin_qr, vector};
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

        let (mut misfit, mut low_rank) = (Matrix::zeros(rows, cols), Factors::zero(rows, cols));
        keep_within(&mut misfit, &data, &low_rank, beta_start * spectral);
        PartialSvd::default().truncate(&misfit.view(), rank, &mut low_rank)?;
        let mut svd = low_rank.svd()?;
        keep_within(&mut misfit, &data, &low_rank, beta * svd.values[0]);

        let mut decayed = 1.0;
        loop {
            let next = project(&mut svd, &misfit)?;
            decayed *= self.decay;
            let threshold = beta * (next + decayed * svd.values[0]);
            low_rank = svd.clone().into();
            let residual = keep_within(&mut misfit, &data, &low_rank, threshold) / size;
            if let Some(ending) = context.step(&low_rank, residual, self.tolerance, self.max_iterations) {
                return Ok(Decomposition::new(low_rank, Sparse::Beyond(threshold), ending));
            }
        }
    }
}

/// `misfit ←` M − L where that is within the threshold, and else zero. Returns its norm.
fn keep_within(misfit: &mut Matrix, data: &Matrix, low_rank: &Factors, threshold: f64) -> f64 {
    let [energy] = sweep(
        low_rank,
        [data],
        [misfit],
        #[inline(always)]
        |l, [m], [e]| {
            *e = m - l - hard(m - l, threshold);
            [*e * *e]
        },
    );
    energy.sqrt()
}

/// `L ← H_r` of the projection of L + E on the tangent space. Returns the first value left out.
fn project(svd: &mut Svd, misfit: &Matrix) -> Result<f64> {
    let rank = svd.values.len();
    let (first, second) = join(|| side(misfit.t(), &svd.u, &svd.v), || side(misfit.view(), &svd.v, &svd.u));
    let ((_, right, r1), (inner, left, r2)) = (first?, second?);
    let core = Matrix::from_fn(2 * rank, 2 * rank, |i, j| match (i < rank, j < rank) {
        (true, true) => inner[(i, j)] + if i == j { svd.values[i] } else { 0.0 },
        (true, false) => r1[(j - rank, i)],
        (false, true) => r2[(i - rank, j)],
        (false, false) => 0.0,
    });
    let Svd { u, values, v } = Svd::new(core.view())?;
    let rotate = |basis: &Matrix, by: &Matrix| multiply(basis.view(), by.col_range(0..rank));
    (svd.u, svd.v) = join(|| rotate(&left, &u), || rotate(&right, &v));
    svd.values.copy_from_slice(&values[..rank]);
    Ok(values[rank])
}

/// UᵀEV, [U Q] and R, where QR = (I − UUᵀ)EV.
fn side(misfit: View, v: &Matrix, u: &Matrix) -> rpca_linalg::Result<(Matrix, Matrix, Matrix)> {
    let mut q = multiply(misfit, v.view());
    let inner = project_out(&mut q, u.view());
    let r = thin_qr(&mut q)?;
    Ok((inner, u.beside(&q), r))
}
