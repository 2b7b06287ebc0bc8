//! Reads and writes users' matrix files.

mod bands;
mod data;
mod entries;
mod folder;
mod mat;
mod npy;
mod numeric;
mod options;
mod read;
mod text;
mod variables;

pub use data::{Data, Layout, Names, Samples, Values};
pub use folder::{OutputFolder, content_hash};
pub use mat::write_mat;
pub use npy::write_npy;
pub use options::Options;
pub use read::read;
pub use rpca_footage::MOST_ENTRIES;
pub use text::{Decimal, write_csv};

pub const FINGERPRINT: u64 = rpca_core::source_fingerprint!() ^ rpca_footage::FINGERPRINT;

fn fault(problem: impl ToString) -> rpca_core::Error {
    rpca_core::Error::Failed(problem.to_string())
}
