//! `manifest.json`: what ran, with which program, on what machine. It names no user, host or path.

use crate::{Experiment, Size};
use serde::{Deserialize, Serialize};

/// The layout of a results folder. Raise it only together with a tested migration.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub format_version: u32,
    pub name: String,
    pub size: Size,
    /// The command that reproduces the folder.
    pub command: String,
    /// False while trials remain to be run.
    pub complete: bool,
    /// Set if the folder holds only one part of the experiment.
    pub shard: Option<Shard>,
    pub program_version: String,
    pub commit: String,
    /// UTC, in RFC 3339.
    pub date: String,
    pub machine: Machine,
    pub methods: Vec<MethodFacts>,
    pub data: Vec<DataNote>,
    /// With the size and the command line's options applied.
    pub experiment: Experiment,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub memory_bytes: u64,
    pub system: String,
}

/// What is known of a method without running it. Text that the literature does not state is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MethodFacts {
    pub name: String,
    pub title: String,
    pub citation: String,
    pub year: u16,
    /// The problem that it solves.
    pub family: String,
    /// `batch` or `online`.
    pub mode: String,
    pub guarantee: String,
    pub outlier_tolerance: String,
    pub time: String,
    pub memory: String,
    /// `faithful` or `reconstruction`.
    pub fidelity: String,
    /// What differs in a reconstruction.
    pub differs: String,
    /// The names of the hints that it takes.
    pub hints: Vec<String>,
    /// A hash of its source and of that which all trials run through, in hexadecimal.
    pub fingerprint: String,
}

/// Where one data block's data come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DataNote {
    /// As in the rows' `data` column.
    pub name: String,
    pub synthetic: bool,
    /// A sentence on the model, or the credit for real data.
    pub description: String,
}

/// Part `number` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}
