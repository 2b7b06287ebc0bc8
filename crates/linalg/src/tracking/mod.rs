//! Kernels on one sample at a time, for subspace trackers.

mod dictionary;
mod grouped_rows;
mod growing;
mod huber;
mod implicit;
mod masks;
mod projected_l1;
mod rank_one;
mod rows;
mod smoothed_lp;
mod update;

pub use crate::entrywise::each_entry;
pub use dictionary::Dictionary;
pub use grouped_rows::GroupedRows;
pub use growing::GrowingBasis;
pub use huber::Huber;
pub use implicit::{HeavyBall, hadamard_threshold};
pub use masks::{each_masked, mark, or_zero};
pub use projected_l1::{L1Settings, ProjectedL1};
pub use rank_one::rank_one_eigen;
pub use rows::{RowFit, factor_gram, gather_rows};
pub use smoothed_lp::SmoothedLp;
pub use update::{descend_columns, project_to_level, split_off, turn};
