//! The matrix method to run when you do not want to choose.

mod auto;
mod fit;
mod growth;
mod messages;
mod repair;
mod residuals;
mod sample;
mod schedule;
mod spectrum;

pub use auto::{Auto, FACTS};

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!();

pub fn register(registry: &mut rpca_core::Registry) {
    registry.from_crate(FINGERPRINT).decompose::<Auto>(&FACTS);
}
