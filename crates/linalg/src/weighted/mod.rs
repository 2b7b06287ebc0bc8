//! Kernels with a weight for each entry.

mod laplace;
mod regression;

pub use laplace::{LaplaceFit, Scaled};
pub use regression::Regressions;
