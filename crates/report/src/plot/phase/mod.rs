//! Success over a grid of two settings: what was measured, what follows from it, and the boundary.

mod boundaries;
mod grid;
mod heat_map;
mod inference;

pub use heat_map::heat_map;

use super::look::{Look, Looks};
use super::panels::Panels;
use crate::column::group;
use crate::dataset::Dataset;
use crate::success::{Outcomes, Success};
use crate::text::counted;
use grid::GridAxis;
use inference::infer;
use rpca_records::views::Plot;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub enum Square {
    Measured(Outcomes),
    /// Never run: it lies beyond a measured cell, on the side away from the boundary.
    Inferred {
        succeeds: bool,
    },
}

/// One method on one problem.
pub struct Map {
    /// Its position in the legend.
    pub key: usize,
    /// By position along x and y.
    pub squares: BTreeMap<[usize; 2], Square>,
}

pub struct Phase {
    pub x: GridAxis,
    pub y: GridAxis,
    pub legend: Vec<(String, Look)>,
    /// Each problem's title and maps.
    pub problems: Vec<(String, Vec<Map>)>,
    pub notes: Vec<String>,
    /// The axis, 0 or 1, along which a boundary is sought.
    along: usize,
}

impl Square {
    fn succeeds(self) -> bool {
        match self {
            Self::Measured(outcomes) => outcomes.succeeds(),
            Self::Inferred { succeeds } => succeeds,
        }
    }
}

impl Phase {
    pub fn new(data: &Dataset, plot: &Plot, rows: &[usize], looks: &Looks) -> Self {
        let columns = data.columns([&plot.x, &plot.y].map(|name| name.as_deref().unwrap_or_default()));
        let rows: Vec<usize> = rows
            .iter()
            .copied()
            .filter(|&row| columns.iter().all(|column| column.cell(row).is_some()))
            .collect();
        let x = GridAxis::new(data, plot, &rows, &columns[0].name, &plot.x_label, plot.x_scale);
        let y = GridAxis::new(data, plot, &rows, &columns[1].name, &plot.y_label, plot.y_scale);
        let refinement = data.manifest.experiment.refine.as_ref();
        let refined_axis = refinement
            .and_then(|refinement| columns.iter().position(|column| column.name == refinement.along));
        let success = Success::new(data, plot.measure.as_deref(), plot.success);
        let Panels { legend, panels, mut notes } = Panels::new(data, plot, &rows, looks, &columns, false);

        let mut most_trials = 0;
        let mut map = |(key, rows): &(usize, Vec<usize>)| {
            let mut squares = BTreeMap::new();
            for cell in group(rows, &columns) {
                most_trials = most_trials.max(cell.len());
                let position = x.position(cell[0]).zip(y.position(cell[0]));
                squares.extend(
                    position.map(|position| (position.into(), Square::Measured(success.count(data, &cell)))),
                );
            }
            if let Some(along) = refined_axis {
                for line in group(rows, &columns[1 - along..=1 - along]) {
                    infer(data, line[0], [&x, &y], along, &mut squares);
                }
            }
            Map { key: *key, squares }
        };
        let problems = panels
            .iter()
            .map(|panel| (panel.title.clone(), panel.series.iter().map(&mut map).collect()))
            .collect();
        let up_to = if refinement.is_some() { "up to " } else { "" };
        notes.insert(
            0,
            format!("Success: {}; {up_to}{} a cell.", success.describe(), counted(most_trials, "trial")),
        );
        Self { x, y, legend, problems, notes, along: refined_axis.unwrap_or(1) }
    }
}
