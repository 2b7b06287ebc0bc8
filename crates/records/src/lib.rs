//! What rpca-bench keeps on disk: experiment files, trial rows, traces and manifests.

mod cell;
mod error;
mod experiment;
mod experiment_file;
mod filter;
pub mod folder;
mod manifest;
pub mod measure;
mod row;
mod sweep;
mod trace;
mod trials_csv;
pub mod views;

pub use cell::{Cell, spreadsheet_text};
pub use error::{Error, Result};
pub use experiment::{DataBlock, Experiment, MethodEntry, Refinement, Scoring, Size, Tuning};
pub use experiment_file::{ExperimentFile, Step};
pub use filter::{Condition, Filter};
pub use folder::Results;
pub use manifest::{DataNote, FORMAT_VERSION, Machine, Manifest, MethodFacts, Shard};
pub use row::{MEASURES, ParamsSource, Row, Status};
pub use rpca_core::parameters::nearest;
pub use sweep::{Grid, Settings, canonical, sweep_values};
pub use trace::Trace;
pub use trials_csv::fixed_columns;
