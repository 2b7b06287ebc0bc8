//! The vocabulary of rpca-bench: problems, decompositions, the four method traits and the registry.
//!
//! Columns are samples everywhere.

mod context;
mod decomposition;
mod error;
pub mod external;
mod facts;
pub mod parameters;
mod problem;
mod registry;
mod segment;
mod solver;
mod track;
mod train;

pub use context::{Context, Ending, Observer};
pub use decomposition::{Answer, Decompose, Decomposition, LowRank, Recover, Sparse, Subspace};
pub use error::{Error, Result, decline};
pub use facts::{Conformance, Facts, Family, Fidelity, Hint, OwnMask};
pub use parameters::{Parameter, Params};
pub use problem::{FrameShape, Hints, Problem};
pub use registry::{Entry, Registrar, Registry};
pub use rpca_fingerprint::source_fingerprint;
pub use rpca_linalg as linalg;
pub use segment::{Frame, Mask, Segment, Segmenter};
pub use solver::{Method, Solver};
pub use track::{Estimate, Feed, Sink, Stream, Track, Tracker};
pub use train::{Train, Trained, WEIGHTS};

/// This crate's source and the kernels', which every trial runs through.
pub const FINGERPRINT: u64 = source_fingerprint!() ^ rpca_linalg::FINGERPRINT;
