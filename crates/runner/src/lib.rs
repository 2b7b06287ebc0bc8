//! Plans trials, runs them in workers that can be killed, and records them. It knows no method.

mod allocator;
mod grant;
mod job;
mod known;
mod machine;
mod manifest;
mod meter;
mod plan;
mod plugins;
mod process;
mod progress;
mod refine;
mod run;
mod session;
mod slot;
mod store;
mod training;
mod tuning;
mod worker;
pub mod workload;

pub use job::{Job, Outcome, status_of};
pub use known::Known;
pub use machine::{cores, human_bytes, use_threads};
pub use manifest::{Origin, method_facts};
pub use meter::{Cost, Meter};
pub use plan::Plan;
pub use plugins::{load_plugins, stand_in_for_absent};
pub use run::{Options, Run, run};
pub use session::{interrupt, is_interrupted};
pub use store::JOURNAL;
pub use training::copy_trainings;
pub use worker::{WORKER_ARGUMENT, serve};

/// The source that every trial runs through, whatever its method and data.
const FINGERPRINT: u64 =
    rpca_core::source_fingerprint!() ^ rpca_core::FINGERPRINT ^ rpca_measures::FINGERPRINT;
