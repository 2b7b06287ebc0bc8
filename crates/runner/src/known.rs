//! Rows from other folders, which stand in for trials: shards to merge, or published baselines.

use anyhow::Result;
use rpca_records::{Row, Settings, Trace, folder};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Known(HashMap<(CellKey, u64), (Row, Vec<Trace>)>);

/// What ran on which data, apart from the trial, which the seed tells. It holds no fingerprint.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellKey {
    names: [String; 3],
    told: [Settings; 2],
    settings: Arc<Settings>,
}

pub(crate) fn cell_key(row: &Row) -> CellKey {
    CellKey {
        names: [&row.method, &row.label, &row.data].map(String::clone),
        told: [&row.params, &row.hints].map(Settings::clone),
        settings: row.settings.clone(),
    }
}

impl Known {
    /// Adds a folder's rows, those of tuning too. `machine` marks them as measured elsewhere, unless it is empty.
    pub fn add(&mut self, path: &Path, machine: &str) -> Result<()> {
        let (mut rows, traces) = (folder::read_rows(&path.join(folder::TRIALS))?, folder::read_traces(path)?);
        if path.join(folder::TUNING).exists() {
            rows.extend(folder::read_rows(&path.join(folder::TUNING))?);
        }
        let mut traces_of: HashMap<String, Vec<Trace>> = HashMap::new();
        for trace in traces {
            traces_of.entry(trace.id.clone()).or_default().push(trace);
        }
        for mut row in rows {
            if row.machine.is_empty() {
                row.machine = machine.into();
            }
            let traces = traces_of.remove(&row.id).unwrap_or_default();
            self.0.insert((cell_key(&row), row.seed), (row, traces));
        }
        Ok(())
    }

    pub(crate) fn get(&self, planned: &Row) -> Option<(Row, Vec<Trace>)> {
        if self.0.is_empty() { None } else { self.0.get(&(cell_key(planned), planned.seed)).cloned() }
    }
}
