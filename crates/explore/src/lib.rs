//! Helps with data that has no ground truth: scaling, rank, a summary page and the choice of method.

mod findings;
pub mod holdout;
mod page;
mod project;
mod rank;
mod sample;
mod scaling;
mod spectrum;

pub use findings::{Outliers, cautions, largest_first, too_few_entries};
pub use page::{Page, figure};
pub use project::project;
pub use rank::estimate_rank;
pub use sample::subsample;
pub use scaling::{Scaling, Standardise};
pub use spectrum::leading_values;

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!();
