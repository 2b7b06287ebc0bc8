//! The data cells of a sweep. A large sweep's are made again as they are needed, and never held together.

use super::check::{grid, located};
use crate::workload::{self, DataCell, Places, Workload};
use rpca_records::Step::{Index, Key};
use rpca_records::{ExperimentFile, Grid, Result, Settings, canonical};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

/// This many are kept, which covers every cell that had to search a folder or read a file.
const KEPT: usize = 10_000;

/// One combination of data settings.
pub(crate) struct Data<'a> {
    /// The name of its block.
    pub name: &'a str,
    pub trials: usize,
    pub workload: &'static dyn Workload,
    pub cell: DataCell,
    /// What its rows record: the kind, then the settings.
    pub columns: Arc<Settings>,
}

struct Block<'a> {
    name: &'a str,
    trials: usize,
    workload: &'static dyn Workload,
    grid: Grid,
}

pub(crate) struct DataCells<'a> {
    blocks: Vec<Block<'a>>,
    places: Places,
    /// For each cell: its block, its point of that block's grid, and its place among that point's cells.
    addresses: Vec<[usize; 3]>,
    kept: Vec<Arc<Data<'a>>>,
    pub first_of_each_block: Vec<Arc<Data<'a>>>,
    /// For the user to read before the run.
    pub notices: BTreeSet<String>,
}

impl<'a> Block<'a> {
    fn cells(&self, point: usize, places: &Places) -> rpca_core::Result<Vec<Data<'a>>> {
        let data = |mut cell: DataCell| {
            cell.settings.retain(|_, value| !value.is_null());
            cell.settings.values_mut().for_each(|value| *value = canonical(value));
            let kind = ("kind".into(), self.workload.kind().into());
            let columns = Arc::new(std::iter::once(kind).chain(cell.settings.clone()).collect());
            Data { name: self.name, trials: self.trials, workload: self.workload, cell, columns }
        };
        Ok(self.workload.cells(&self.grid.point(point), places)?.into_iter().map(data).collect())
    }
}

impl<'a> DataCells<'a> {
    pub fn new(file: &'a ExperimentFile, places: &Places) -> Result<Self> {
        let mut all = Self {
            blocks: Vec::new(),
            places: places.clone(),
            addresses: Vec::new(),
            kept: Vec::new(),
            first_of_each_block: Vec::new(),
            notices: BTreeSet::new(),
        };
        let mut seen = HashSet::new();
        for (index, listed) in file.experiment.data.iter().enumerate() {
            let at = [Key("data"), Index(index)];
            let workload = workload::find(&listed.kind).map_err(|e| located(file, &at, &e))?;
            let trials = file.experiment.trials.min(listed.trials.map_or(usize::MAX, usize::from));
            let block =
                Block { name: &listed.name, trials, workload, grid: grid(file, &at, &listed.settings)? };
            for point in 0..block.grid.size() as usize {
                for (place, data) in
                    block.cells(point, places).map_err(|e| located(file, &at, &e))?.into_iter().enumerate()
                {
                    // Blocks that cross, as in a sweep of one size at a time, share a cell.
                    let identity = serde_json::to_vec(&(data.name, &listed.kind, &data.cell.settings))
                        .unwrap_or_default();
                    if seen.insert(xxhash_rust::xxh3::xxh3_128(&identity)) {
                        all.add([index, point, place], data.into());
                    }
                }
            }
            all.blocks.push(block);
        }
        Ok(all)
    }

    fn add(&mut self, address: [usize; 3], data: Arc<Data<'a>>) {
        if self.addresses.last().is_none_or(|last| last[0] != address[0]) {
            self.first_of_each_block.push(data.clone());
        }
        self.notices.extend(data.cell.notice.clone());
        self.addresses.push(address);
        if self.kept.len() < KEPT {
            self.kept.push(data);
        }
    }

    pub fn len(&self) -> usize {
        self.addresses.len()
    }

    pub fn get(&self, index: usize) -> Arc<Data<'a>> {
        self.kept.get(index).cloned().unwrap_or_else(|| {
            let [block, point, place] = self.addresses[index];
            self.blocks[block]
                .cells(point, &self.places)
                .expect("the settings were checked")
                .swap_remove(place)
                .into()
        })
    }
}
