//! Robust subspace trackers.

pub mod apsm;
mod eigenspace;
pub mod grasta;
pub mod incpcp;
pub mod incremental_li;
pub mod incremental_skocaj;
pub mod modified_reprocs;
pub mod norst;
pub mod norst_miss;
pub mod norst_offline;
pub mod omw_rpca;
mod online;
mod opening;
pub mod orpca;
mod projected;
pub mod prost;
pub mod reprocs;
pub mod roseta;
mod scales;
pub mod simple_reprocs;
pub mod tf_orpca;
mod training;

pub use opening::{Start, Tracking};
pub use projected::{Delay, Settings};

/// Trackers start from the batch solvers, so their source counts too.
pub const FINGERPRINT: u64 =
    rpca_core::source_fingerprint!() ^ rpca_convex::FINGERPRINT ^ rpca_nonconvex::FINGERPRINT;

pub fn register(registry: &mut rpca_core::Registry) {
    registry
        .from_crate(FINGERPRINT)
        .track::<Tracking<incremental_skocaj::IncrementalSkocaj>>(&incremental_skocaj::FACTS)
        .track::<Tracking<incremental_li::IncrementalLi>>(&incremental_li::FACTS)
        .track::<Tracking<modified_reprocs::ModifiedReprocs>>(&modified_reprocs::FACTS)
        .track::<Tracking<grasta::Grasta>>(&grasta::FACTS)
        .track::<Tracking<orpca::Orpca>>(&orpca::FACTS)
        .track::<Tracking<reprocs::Reprocs>>(&reprocs::FACTS)
        .track::<Tracking<prost::Prost>>(&prost::FACTS)
        .track::<Tracking<roseta::Roseta>>(&roseta::FACTS)
        .track::<Tracking<apsm::Apsm>>(&apsm::FACTS)
        .track::<Tracking<incpcp::IncPcp>>(&incpcp::FACTS)
        .track::<Tracking<omw_rpca::OmwRpca>>(&omw_rpca::FACTS)
        .track::<Tracking<simple_reprocs::SimpleReprocs>>(&simple_reprocs::FACTS)
        .track::<Tracking<norst::Norst>>(&norst::FACTS)
        .track::<Tracking<norst_offline::NorstOffline>>(&norst_offline::FACTS)
        .track::<Tracking<norst_miss::NorstMiss>>(&norst_miss::FACTS)
        .track::<Tracking<tf_orpca::TfOrpca>>(&tf_orpca::FACTS);
}
