//! Seeded generators of robust PCA problems with known truth.
//!
//! A generator is a struct of documented settings. It yields one sample at a time, so that a tracker
//! can be fed and scored on a stream that is never stored.

mod changing_subspace;
mod gaussian_stream;
mod haystack;
mod kinds;
mod low_rank_sparse;
mod source;
mod video_like;

pub use changing_subspace::{Change, ChangingSubspace, Support};
pub use gaussian_stream::GaussianStream;
pub use haystack::{Haystack, HaystackOutliers};
pub use kinds::{KINDS, Kind};
pub use low_rank_sparse::{LowRankSparse, Outliers, Placement, Units};
pub use source::{Generator, Instance, Layout, Sample, Source};
pub use video_like::VideoLike;

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!();
