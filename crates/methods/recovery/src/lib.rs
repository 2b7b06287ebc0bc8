//! Robust subspace recovery, where whole columns are outliers.
//!
//! The data are N points of length n. Subspaces pass through the origin, so centre affine data first.

pub mod coherence_pursuit;
pub mod fms;
pub mod gms;
pub mod hr_pca;
pub mod mdr;
mod objective;
pub mod online_pca;
pub mod outlier_pursuit;
mod points;
pub mod r_inc;
pub mod r_md;
pub mod r_sgd;
pub mod reaper;
mod reweighting;
pub mod spherical_pca;
mod stream;
pub mod tyler;
pub mod xu_yuille;

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!();

pub fn register(registry: &mut rpca_core::Registry) {
    registry
        .from_crate(FINGERPRINT)
        .recover::<tyler::Tyler>(&tyler::FACTS)
        .recover_online::<xu_yuille::XuYuille>(&xu_yuille::FACTS)
        .recover::<spherical_pca::SphericalPca>(&spherical_pca::FACTS)
        .recover::<mdr::Mdr>(&mdr::FACTS)
        .decompose::<outlier_pursuit::OutlierPursuit>(&outlier_pursuit::FACTS)
        .recover::<hr_pca::HrPca>(&hr_pca::FACTS)
        .recover_online::<online_pca::OnlinePca>(&online_pca::FACTS)
        .recover::<gms::Gms>(&gms::FACTS)
        .recover_online::<r_sgd::RSgd>(&r_sgd::FACTS)
        .recover_online::<r_inc::RInc>(&r_inc::FACTS)
        .recover_online::<r_md::RMd>(&r_md::FACTS)
        .recover::<reaper::Reaper>(&reaper::FACTS)
        .recover::<coherence_pursuit::CoherencePursuit>(&coherence_pursuit::FACTS)
        .recover::<fms::Fms>(&fms::FACTS);
}
