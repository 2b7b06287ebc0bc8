//! Kernels that pick entries: the largest, or a sample.

pub(crate) mod bracket;
mod cutoff;
mod lines;
mod observed;
mod sample;
mod spread;
mod top;

pub use cutoff::cutoff;
pub use lines::{take_cols, take_rows};
pub use observed::{LowRankPlusSparse, map_residuals};
pub use sample::Probe;
pub use spread::{median_deviation, pooled_deviations, row_medians};
pub use top::Top;
