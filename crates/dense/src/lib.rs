//! The matrix type, and the only calls into faer: products and factorisations.
//!
//! faer's generic code takes minutes to compile. It is instantiated here once, behind plain
//! functions, so that editing a kernel or a method does not compile it again. Use these through
//! `rpca-linalg`, which re-exports them.

mod factor;
mod gram;
mod matrix;
mod product;

pub use factor::{Cholesky, Eigen, Svd, eigenvalues, householder_qr};
pub use faer::reborrow::IntoConst;
pub use gram::{add_lower_gram_serial, gram, gram_into};
pub use matrix::{Matrix, View, ViewMut, max_abs};
pub use product::{multiply, multiply_add, multiply_add_serial, multiply_into};

pub const FINGERPRINT: u64 = rpca_fingerprint::source_fingerprint!();

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a matrix overflowed or became NaN")]
    NotFinite,
    #[error("a factorisation did not converge")]
    NoConvergence,
    #[error("a system of equations is singular")]
    Singular,
}

pub type Result<T> = std::result::Result<T, Error>;
