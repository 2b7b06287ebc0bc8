//! Non-convex batch robust PCA.

pub mod accaltproj;
pub mod altproj;
mod descent;
mod difference;
mod fraction;
pub mod godec;
mod gross;
pub mod ircur;
pub mod no_rmc;
pub mod pca;
mod progress;
pub mod rpca_gd;
pub mod rsl;
mod sampled;
pub mod scaledgd;

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!();

pub fn register(registry: &mut rpca_core::Registry) {
    registry
        .from_crate(FINGERPRINT)
        .decompose::<pca::Pca>(&pca::FACTS)
        .decompose::<altproj::AltProj>(&altproj::FACTS)
        .decompose::<rpca_gd::RpcaGd>(&rpca_gd::FACTS)
        .decompose::<scaledgd::ScaledGd>(&scaledgd::FACTS)
        .decompose::<accaltproj::AccAltProj>(&accaltproj::FACTS)
        .decompose::<ircur::Ircur>(&ircur::FACTS)
        .decompose::<no_rmc::NoRmc>(&no_rmc::FACTS)
        .decompose::<godec::GoDec>(&godec::FACTS)
        .decompose::<rsl::Rsl>(&rsl::FACTS);
}
