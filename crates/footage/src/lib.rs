//! Frames, video files, CDnet and generated clips.

mod compose;
mod contact_sheet;
mod datasets;
mod discover;
pub mod fetch;
mod ffmpeg;
mod footage;
mod generated;
mod matrix;
mod pictures;
pub mod score;
mod selection;
mod video;

pub use compose::{cut_out, side_by_side};
pub use contact_sheet::ContactSheet;
pub use datasets::{Dataset, Listed, datasets};
pub use discover::{Found, discover};
pub use ffmpeg::VideoWriter;
pub use footage::{Footage, Frames};
pub use generated::{Challenge, Clip};
pub use matrix::{MOST_ENTRIES, read_matrix};
pub use pictures::{mask_name, write_frame, write_mask};
pub use selection::{Selection, Source};
pub use video::Video;

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!();

/// Names the file that an error concerns.
fn at<E: std::fmt::Display>(path: &std::path::Path) -> impl Fn(E) -> rpca_core::Error {
    move |error| rpca_core::Error::Failed(format!("{}: {error}", path.display()))
}
