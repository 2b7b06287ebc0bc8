//! Learned robust PCA: scaled gradient descent on L = ABᵀ, with a learned threshold ζ and step η a layer.
//!
//! From ABᵀ = H_r(M − soft(M, ζ₀)), which is the only SVD, each layer is
//!
//! ```text
//! S ← soft(M − ABᵀ, ζ)    E = M − ABᵀ − S    A ← A + η·EB(BᵀB)⁻¹    B ← B + η·EᵀA(AᵀA)⁻¹
//! ```
//!
//! L does not depend on how the start is split between A and B.

use crate::Chosen;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Ending, Facts, Fidelity, Problem, Result};
use rpca_linalg::{Cholesky, Factors, Matrix, clip, gram, leading_svd, multiply, multiply_add, soft, sweep};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Learned robust PCA",
    citation: "Cai, Liu, Yin, NeurIPS 2021; arXiv 2110.05649",
    year: 2021,
    time: "ndr a layer",
    memory: "nd",
    fidelity: Fidelity::Reconstruction(
        "The layers are the authors'. They are trained here all at once by Adam, not one at a time by SGD, \
         and the default thresholds follow the median magnitude of the data.",
    ),
    conformance: Conformance::under(1e-3),
    ..Facts::named("lrpca")
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Lrpca {
    /// A shipped set of weights, or a file from `rpca train`. The default set follows the data's scale.
    #[schemars(with = "String")]
    pub weights: Chosen<true>,
}

impl Decompose for Lrpca {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (data, (rows, cols)) = (problem.matrix(), problem.shape());
        let layers = self.weights.weights.layers_for(problem, context);
        let mut misfit = Matrix::zeros(rows, cols);
        clipped_residual(&data, &Factors::zero(rows, cols), layers.sparse_threshold[0], &mut misfit);
        let mut svd = leading_svd(misfit.view(), problem.rank()?)?;
        // A rank that was overstated would leave AᵀA or BᵀB singular.
        svd.truncate(svd.values.iter().filter(|&&value| value > 1e-7 * svd.values[0]).count());
        let (mut factors, mut before) = (Factors::from(svd), Factors::default());
        for (&step, &threshold) in layers.step.iter().zip(&layers.sparse_threshold[1..]) {
            clipped_residual(&data, &factors, threshold, &mut misfit);
            let next = Duals::of(&factors)?.step(&factors, &misfit, step);
            before = std::mem::replace(&mut factors, next);
            context.observe(&factors);
        }
        let last = layers.sparse_threshold[layers.step.len()];
        sweep(
            &before,
            [&data],
            [&mut misfit],
            #[inline(always)]
            move |l, [m], [s]| {
                *s = soft(m - l, last);
                []
            },
        );
        Ok(Decomposition::new(factors, misfit, Ending::Converged))
    }
}

/// `misfit ←` E, which is M − L limited to ±ζ.
pub(crate) fn clipped_residual(data: &Matrix, low_rank: &Factors, threshold: f64, misfit: &mut Matrix) {
    sweep(
        low_rank,
        [data],
        [misfit],
        #[inline(always)]
        move |l, [m], [e]| {
            *e = clip(m - l, threshold);
            []
        },
    );
}

/// A(AᵀA)⁻¹ and B(BᵀB)⁻¹.
pub(crate) struct Duals {
    pub left: Matrix,
    pub right: Matrix,
}

impl Duals {
    pub fn of(factors: &Factors) -> Result<Self> {
        let dual = |factor: &Matrix| -> Result<Matrix> {
            Ok(multiply(factor.view(), Cholesky::new(gram(factor.view()))?.inverse().view()))
        };
        Ok(Self { left: dual(&factors.left)?, right: dual(&factors.right)? })
    }

    pub fn step(&self, factors: &Factors, misfit: &Matrix, step: f64) -> Factors {
        let mut next = factors.clone();
        multiply_add(next.left.view_mut(), true, step, misfit.view(), self.right.view());
        multiply_add(next.right.view_mut(), true, step, misfit.t(), self.left.view());
        next
    }
}
