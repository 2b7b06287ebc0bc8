//! A results folder: all that a report needs.

use crate::{Error, FORMAT_VERSION, Manifest, Result, Row, Trace, trace, trials_csv};
use std::io::Write;
use std::path::Path;

pub const MANIFEST: &str = "manifest.json";
pub const TRIALS: &str = "trials.csv";
pub const TRACES: &str = "traces.csv";
/// The trials that chose tuned parameters, in the format of `trials.csv`.
pub const TUNING: &str = "tuning.csv";
/// Holds a folder for each training that the experiment asked for, with the two files below.
pub const TRAINING: &str = "training";
pub const WEIGHTS: &str = "weights.toml";
pub const LOSS_CURVE: &str = "loss.svg";
/// Holds pictures of real data, which the page links to and publishing leaves out.
pub const PICTURES: &str = "pictures";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    pub manifest: Manifest,
    pub rows: Vec<Row>,
    pub traces: Vec<Trace>,
}

impl Results {
    pub fn read(folder: &Path) -> Result<Self> {
        let manifest = read_manifest(folder)?;
        let traces = read_traces(folder)?;
        Ok(Self { manifest, rows: trials_csv::read(&folder.join(TRIALS))?, traces })
    }

    /// The manifest goes last, so that it never calls unwritten rows complete.
    pub fn write(&self, folder: &Path) -> Result<()> {
        write_rows(&folder.join(TRIALS), &self.rows)?;
        let path = folder.join(TRACES);
        let traces = trace::encode(&self.traces, &self.rows).map_err(|e| Error::file(&path, e))?;
        write_atomically(&path, &traces)?;
        write_manifest(folder, &self.manifest)
    }
}

pub fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(MANIFEST);
    let fault = |problem: String| Error::file(&path, problem);
    let bytes = std::fs::read(&path).map_err(|e| fault(format!("{e}; is this a results folder?")))?;
    let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(|e| fault(e.to_string()))?;
    match json["format_version"].as_u64() {
        None | Some(0) => Err(fault("it is not a manifest that rpca wrote".into())),
        Some(version) if version > FORMAT_VERSION.into() => Err(fault(format!(
            "format {version} is newer than this rpca reads ({FORMAT_VERSION}); upgrade rpca"
        ))),
        Some(_) => serde_json::from_value(json).map_err(|e| fault(e.to_string())),
    }
}

pub fn write_manifest(folder: &Path, manifest: &Manifest) -> Result<()> {
    let path = folder.join(MANIFEST);
    let json = serde_json::to_string_pretty(manifest).map_err(|e| Error::file(&path, e))?;
    write_atomically(&path, (json + "\n").as_bytes())
}

pub fn read_traces(folder: &Path) -> Result<Vec<Trace>> {
    let path = folder.join(TRACES);
    if path.exists() { trace::read(&path) } else { Ok(Vec::new()) }
}

pub fn read_rows(path: &Path) -> Result<Vec<Row>> {
    trials_csv::read(path)
}

pub fn write_rows(path: &Path, rows: &[Row]) -> Result<()> {
    write_atomically(path, &trials_csv::encode(rows).map_err(|e| Error::file(path, e))?)
}

/// Replaces the file whole or not at all. A link at `path` is replaced, never followed.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        // Unlike tempfile's own constructor, this leaves the permissions to the user's umask.
        let create = |temporary: &Path| std::fs::File::create_new(temporary);
        let mut file = tempfile::Builder::new().make_in(folder, create)?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|e| Error::file(path, e))
}
