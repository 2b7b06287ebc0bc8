//! Faces, fluid flows and video-shaped matrices: their stand-ins, corruptions and scores.

pub mod faces;
pub mod flow;
pub mod picture;
pub mod transfer;

pub static VIDEO_LIKE: rpca_data::Kind = rpca_data::Kind::new::<rpca_data::VideoLike>(
    "video-like",
    "A matrix shaped like a video: a still background, a faint change of light, and scattered foreground.",
);

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!()
    ^ rpca_data::FINGERPRINT
    ^ rpca_learned::FINGERPRINT
    ^ rpca_masks::FINGERPRINT;
