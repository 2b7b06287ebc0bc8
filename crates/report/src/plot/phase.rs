//! Success over a grid of two settings: what was measured, what follows from it, and the boundary.

use super::axis::AxisSpec;
use super::chart::{Chart, Panel, Point, Series, Style};
use super::look::{Look, Looks};
use super::panels::Panels;
use crate::column::{Column, group};
use crate::dataset::Dataset;
use crate::success::{Outcomes, Success};
use crate::text::{counted, spaced};
use rpca_records::views::{Plot, Scale};
use rpca_records::{Cell, Row, canonical, sweep_values};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Square {
    Measured(Outcomes),
    /// Never run: it lies beyond a measured cell, on the side away from the boundary.
    Inferred {
        succeeds: bool,
    },
}

pub struct GridAxis {
    pub column: Rc<Column>,
    pub title: String,
    /// Numbers ascend.
    pub values: Vec<Cell<'static>>,
    scale: Option<Scale>,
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

impl GridAxis {
    /// Under refinement the axis also has the values that no trial needed.
    fn new(
        data: &Dataset,
        plot: &Plot,
        rows: &[usize],
        name: &str,
        label: &Option<String>,
        scale: Option<Scale>,
    ) -> Self {
        let column = data.column(name);
        let mut values: Vec<Cell> =
            column.distinct(rows).iter().filter_map(|&row| column.cell(row).cloned()).collect();
        let experiment = &data.manifest.experiment;
        if experiment.refine.as_ref().is_some_and(|refinement| refinement.along == name) {
            let planned = data
                .column("data")
                .distinct(rows)
                .into_iter()
                .flat_map(|row| planned(data, &data.rows[row], name));
            let wanted = |cell: &Cell| plot.filter.0.get(name).is_none_or(|condition| condition.holds(cell));
            values.extend(planned.map(Cell::Number).filter(wanted));
            values.sort_by(|a, b| {
                a.number().unwrap_or(f64::INFINITY).total_cmp(&b.number().unwrap_or(f64::INFINITY))
            });
            values.dedup();
        }
        Self { title: label.clone().unwrap_or_else(|| column.title()), column, values, scale }
    }

    fn position(&self, row: usize) -> Option<usize> {
        self.values.iter().position(|value| Some(value) == self.column.cell(row))
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(Cell::number).collect()
    }

    fn spec(&self) -> AxisSpec {
        let categories = if self.numbers().is_some() {
            Vec::new()
        } else {
            self.values.iter().map(Cell::to_string).collect()
        };
        AxisSpec { title: self.title.clone(), scale: self.scale, categories }
    }
}

/// The values of a setting in the data block of this row.
fn planned(data: &Dataset, row: &Row, setting: &str) -> Vec<f64> {
    let blocks = &data.manifest.experiment.data;
    let named = |name: &str, kind: &str| row.data == name || (name.is_empty() && row.data == kind);
    let own = blocks.iter().filter(|block| blocks.len() == 1 || named(&block.name, &block.kind));
    let values = own.filter_map(|block| sweep_values(block.settings.get(setting)?).ok()).flatten();
    values.filter_map(|value| value.as_f64()).collect()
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

    /// Every method's boundary: on each line, the last of the cells that succeed from its easy end on.
    pub fn boundaries(&self) -> Chart {
        let axes = [&self.x, &self.y];
        let (along, across) = (self.along, 1 - self.along);
        let from_top = self.easy_end_is_top();
        let numbers = axes.map(GridAxis::numbers);
        let value =
            |axis: usize, index: usize| numbers[axis].as_ref().map_or(index as f64, |numbers| numbers[index]);
        let series = |map: &Map| {
            let boundary = |line: usize| {
                let mut squares: Vec<_> =
                    map.squares.iter().filter(|(position, _)| position[across] == line).collect();
                if from_top {
                    squares.reverse();
                }
                let (position, _) = squares.into_iter().take_while(|(_, square)| square.succeeds()).last()?;
                Some(Point { x: value(0, position[0]), y: value(1, position[1]), ..Point::default() })
            };
            Series {
                key: map.key,
                style: Style::Line,
                points: (0..axes[across].values.len()).filter_map(boundary).collect(),
            }
        };
        let panel = |(title, maps): &(String, Vec<Map>)| Panel {
            title: title.clone(),
            series: maps.iter().map(series).collect(),
            guide: Vec::new(),
        };
        let panels: Vec<Panel> = self.problems.iter().map(panel).collect();

        let mut legend = self.legend.clone();
        for (key, (name, _)) in legend.iter_mut().enumerate() {
            if !panels
                .iter()
                .flat_map(|panel| &panel.series)
                .any(|series| series.key == key && !series.points.is_empty())
            {
                *name += " (no success)";
            }
        }
        let (end, setting) =
            (if from_top { "smallest" } else { "largest" }, spaced(&axes[along].column.name));
        let mut notes = self.notes.clone();
        notes.insert(
            1,
            format!("Each point is the {end} {setting} before the first cell where most trials fail; lines are offset slightly so that all show."),
        );
        let [x, y] = axes.map(GridAxis::spec);
        let extent = numbers.map(Option::unwrap_or_default);
        Chart { x, y, panels, legend, notes, extent, offset: true, ..Chart::default() }
    }

    /// As when the axis is a number of samples.
    fn easy_end_is_top(&self) -> bool {
        let last = [&self.x, &self.y][self.along].values.len().saturating_sub(1);
        let squares = || self.problems.iter().flat_map(|(_, maps)| maps).flat_map(|map| &map.squares);
        let successes = |end: usize| {
            squares().filter(|(position, square)| position[self.along] == end && square.succeeds()).count()
        };
        successes(last) > successes(0)
    }
}

/// Fills in the line of `row` as the refinement assumes: success below a success, failure above a failure.
fn infer(
    data: &Dataset,
    row: usize,
    axes: [&GridAxis; 2],
    along: usize,
    squares: &mut BTreeMap<[usize; 2], Square>,
) {
    let experiment = &data.manifest.experiment;
    let (Some(line), Some(refinement)) = (axes[1 - along].position(row), &experiment.refine) else { return };
    let position = |step: usize| if along == 0 { [step, line] } else { [line, step] };
    let steps = 0..axes[along].values.len();
    let measured = |succeeds: bool| {
        steps
            .clone()
            .filter(|&step| squares.get(&position(step)).is_some_and(|square| square.succeeds() == succeeds))
            .collect::<Vec<_>>()
    };
    let (successes, failures) = (measured(true), measured(false));

    let mut unrun = data.rows[row].clone();
    let planned = planned(data, &unrun, &refinement.along);
    for step in steps {
        let Some(value) = axes[along].values[step].number().filter(|value| planned.contains(value)) else {
            continue;
        };
        unrun.settings.insert(refinement.along.clone(), canonical(&value.into()));
        let excluded = experiment
            .methods
            .iter()
            .any(|entry| entry.label() == unrun.label && !entry.only.accepts(&unrun));
        let left_out = excluded
            || !refinement.only.accepts(&unrun)
            || experiment.skip.iter().any(|skip| skip.accepts(&unrun));
        let succeeds = successes.last().is_some_and(|&success| step < success);
        let fails = failures.first().is_some_and(|&failure| step > failure);
        if !left_out && succeeds != fails {
            squares.entry(position(step)).or_insert(Square::Inferred { succeeds });
        }
    }
}
