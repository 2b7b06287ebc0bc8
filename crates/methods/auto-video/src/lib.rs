//! `auto-video`: a foreground segmenter whose background is a tracked low-rank subspace.

mod absorption;
mod alignment;
mod evidence;
mod grid;
mod lanes;
mod method;
mod model;
mod picture;
mod plane;
mod regions;
mod regression;
mod shadows;
mod smoothing;
mod subspace;
mod sweep;
mod threshold;

pub use method::{AutoVideo, FACTS};

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!() ^ rpca_masks::FINGERPRINT;

pub fn register(registry: &mut rpca_core::Registry) {
    registry.from_crate(FINGERPRINT).segment::<AutoVideo>(&FACTS);
}
