//! An experiment, checked and multiplied out into cells.

mod check;
mod data;
mod files;
mod identity;

use crate::grant;
use crate::job::TRAINING_SECONDS;
use crate::training::Training;
use crate::workload::Places;
use anyhow::Result;
use data::DataCells;
use rpca_core::{Entry, Hints, Registry};
use rpca_records::{Experiment, ExperimentFile, MethodEntry, ParamsSource, Row, Settings};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub(crate) use data::Data;
pub(crate) use files::located;
pub(crate) use identity::{Purpose, seed, trial_id};

/// Every data cell and every variant of a method. Their pairs are made as they are needed.
pub struct Plan<'a> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) places: Places,
    pub(crate) data: DataCells<'a>,
    pub(crate) variants: Vec<Variant<'a>>,
}

/// A method with one combination of its swept parameters and hints.
pub(crate) struct Variant<'a> {
    pub listed: &'a MethodEntry,
    pub registered: &'a Entry,
    pub params: Settings,
    pub hints: Settings,
    /// The parameter settings that tuning chooses among.
    pub candidates: Vec<Settings>,
    /// A hash of the files that its parameters name, such as weights.
    pub files: u64,
    /// What makes its weights, where the experiment trains them.
    pub training: Option<Training>,
}

/// A cell's place among the rows: the indices of its data and of its variant.
pub(crate) type Place = (usize, usize);

/// One variant on one data cell.
#[derive(Clone)]
pub(crate) struct Cell<'a> {
    pub place: Place,
    pub data: Arc<Data<'a>>,
    pub variant: &'a Variant<'a>,
    pub hints: Hints,
    /// It gets only the trials that the search for the boundary asks for.
    pub refined: bool,
}

impl<'a> Plan<'a> {
    /// Refuses, with the line, whatever in the file could not run.
    pub fn new(file: &'a ExperimentFile, registry: &'a Registry, places: &Places) -> Result<Self> {
        check::settings(file)?;
        let plan = Self {
            experiment: &file.experiment,
            places: places.clone(),
            data: DataCells::new(file, places)?,
            variants: check::methods(file, registry, &places.experiment)?,
        };
        check::references(file, &plan)?;
        Ok(plan)
    }

    /// Every column that this experiment's rows can have, as [`Row::get`] names them.
    pub fn columns(&self) -> Vec<String> {
        let mut columns: BTreeSet<String> =
            rpca_records::fixed_columns().chain(["kind", TRAINING_SECONDS]).map(String::from).collect();
        columns.extend(grant::columns());
        for data in &self.data.first_of_each_block {
            columns.extend(data.cell.settings.keys().cloned());
            columns.extend(data.workload.extra_measures().iter().map(|&measure| measure.into()));
        }
        for Variant { registered, params, candidates, .. } in &self.variants {
            let set = candidates.iter().chain([params]).flat_map(Settings::keys);
            for name in registered.parameters().iter().map(|parameter| &parameter.name).chain(set) {
                columns.extend(["params", "used"].map(|prefix| format!("{prefix}.{name}")));
            }
        }
        columns.into_iter().collect()
    }

    /// The cells of data number `index` that no filter leaves out, each once.
    pub(crate) fn cells_of(&self, index: usize) -> Vec<Cell<'_>> {
        let (data, mut seen) = (self.data.get(index), HashSet::new());
        let mut cells = Vec::new();
        for (variant_index, variant) in self.variants.iter().enumerate() {
            let hints = grant::granted(&data.cell, &variant.hints).expect("the hints were checked");
            let hints = hints.only(variant.registered.facts.hints);
            let mut cell =
                Cell { place: (index, variant_index), data: data.clone(), variant, hints, refined: false };
            let (row, listed) = (cell.row(), variant.listed);
            let wanted =
                listed.only.accepts(&row) && !self.experiment.skip.iter().any(|filter| filter.accepts(&row));
            cell.refined = self.experiment.refine.as_ref().is_some_and(|refine| refine.only.accepts(&row));
            // Sweeping a hint that the method does not take would repeat its cell.
            if wanted
                && seen.insert((row.method, row.label, row.params, row.hints, &listed.video, &listed.tune))
            {
                cells.push(cell);
            }
        }
        cells
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.data.len()).flat_map(|index| self.cells_of(index))
    }
}

impl Cell<'_> {
    /// The columns that are known before a trial runs.
    pub fn row(&self) -> Row {
        let Variant { listed, params, candidates, .. } = self.variant;
        Row {
            method: listed.name.clone(),
            label: listed.label().into(),
            params: params.clone(),
            params_source: match () {
                () if !candidates.is_empty() => ParamsSource::Tuned,
                () if listed.paper => ParamsSource::Paper,
                () if params.is_empty() => ParamsSource::Default,
                () => ParamsSource::Set,
            },
            hints: grant::as_settings(self.hints),
            data: self.data.name.into(),
            settings: self.data.columns.clone(),
            ..Row::default()
        }
    }
}
