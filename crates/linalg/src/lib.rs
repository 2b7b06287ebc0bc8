//! The numerical kernels that every rpca-bench method shares.
//!
//! Every hot loop lives here, once, so that timings compare algorithms and not programming effort.
//! Kernels use the threads of the rayon pool that they are called in.

pub mod adjoint;
mod basis;
mod entrywise;
mod factors;
mod operator;
mod partial_svd;
mod random;
pub mod recovery;
mod residual;
pub mod robust;
pub mod selection;
mod simd;
mod sparse;
pub mod statistics;
mod sweep;
mod threads;
pub mod tracking;
pub mod vector;
pub mod weighted;

pub use basis::{orthonormalize, project_out, span, thin_qr};
pub use factors::Factors;
pub use operator::Operator;
pub use partial_svd::{PartialSvd, Swept, leading_svd, spectral_norm};
pub use random::Random;
pub use rayon::join;
pub use residual::residual_products;
pub use rpca_dense::{
    Cholesky, Eigen, Error, Matrix, Result, Svd, View, ViewMut, eigenvalues, gram, gram_into, multiply,
    multiply_add, multiply_add_serial, multiply_into,
};
pub use simd::{clip, hard, soft, vectorized};
pub use sparse::Entries;
pub use sweep::sweep;
pub use threads::prepare_threads;

pub const FINGERPRINT: u64 = rpca_fingerprint::source_fingerprint!() ^ rpca_dense::FINGERPRINT;
