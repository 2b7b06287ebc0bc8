//! Kernels on whole columns, for robust subspace recovery.

mod columns;
mod scatter;
mod trimmed;

pub use columns::{column_distances, column_norms, scale_columns_into, spherise, subspace_distances};
pub use scatter::{Scatter, normalize_trace, ridged_cholesky, trace};
pub use trimmed::Trimmed;
