//! Sample-consensus background subtraction: LOBSTER, SuBSENSE and PAWCS.

mod cleanup;
pub mod feedback;
pub mod lanes;
pub mod lbsp;
pub mod lobster;
mod neighbours;
pub mod pawcs;
mod samples;
mod scene;
mod stream;
pub mod subsense;
mod sweep;
pub mod tolerance;

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!() ^ rpca_masks::FINGERPRINT;

pub fn register(registry: &mut rpca_core::Registry) {
    registry
        .from_crate(FINGERPRINT)
        .segment::<lobster::Lobster>(&lobster::FACTS)
        .segment::<subsense::Subsense>(&subsense::FACTS)
        .segment::<pawcs::Pawcs>(&pawcs::FACTS);
}
