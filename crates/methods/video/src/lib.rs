//! Low-rank methods made for video.

pub mod block_pursuit;
pub mod decolor;
mod foreground;
pub mod gosus;
pub mod graph;
pub mod graph_pursuit;
pub mod group_lasso;
mod motion;
pub mod mscl;
pub mod prmf;
pub mod soft_impute;
pub mod srpca;
mod statistics;
pub mod three_term;
pub mod two_pass;
pub mod vision;

pub const FINGERPRINT: u64 =
    rpca_core::source_fingerprint!() ^ rpca_convex::FINGERPRINT ^ rpca_masks::FINGERPRINT;

pub fn register(registry: &mut rpca_core::Registry) {
    registry
        .from_crate(FINGERPRINT)
        .decompose::<prmf::Prmf>(&prmf::FACTS)
        .decompose::<two_pass::TwoPass>(&two_pass::FACTS)
        .decompose::<three_term::ThreeTerm>(&three_term::FACTS)
        .track::<gosus::Gosus>(&gosus::FACTS)
        .decompose::<decolor::Decolor>(&decolor::FACTS)
        .decompose::<srpca::Srpca>(&srpca::FACTS)
        .decompose::<mscl::Mscl>(&mscl::FACTS);
}
