//! One axis of a phase plot: the values of a setting.

use crate::column::Column;
use crate::dataset::Dataset;
use crate::plot::axis::AxisSpec;
use rpca_records::views::{Plot, Scale};
use rpca_records::{Cell, Row, sweep_values};
use std::rc::Rc;

pub struct GridAxis {
    pub column: Rc<Column>,
    pub title: String,
    /// Numbers ascend.
    pub values: Vec<Cell<'static>>,
    scale: Option<Scale>,
}

impl GridAxis {
    /// Under refinement the axis also has the values that no trial needed.
    pub fn new(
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

    pub fn position(&self, row: usize) -> Option<usize> {
        self.values.iter().position(|value| Some(value) == self.column.cell(row))
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(Cell::number).collect()
    }

    pub fn spec(&self) -> AxisSpec {
        let names = self.values.iter().map(Cell::to_string);
        let spec = AxisSpec::of_sweep(self.title.clone(), self.numbers().as_deref(), names, None);
        // Boundaries are read by their area, so a log axis needs a geometric sweep that also spans decades.
        AxisSpec { scale: self.scale.or(spec.scale.filter(|&scale| scale == Scale::Linear)), ..spec }
    }
}

/// The values of a setting in the data block of this row.
pub fn planned(data: &Dataset, row: &Row, setting: &str) -> Vec<f64> {
    let blocks = &data.manifest.experiment.data;
    let named = |name: &str, kind: &str| row.data == name || (name.is_empty() && row.data == kind);
    let own = blocks.iter().filter(|block| blocks.len() == 1 || named(&block.name, &block.kind));
    let values = own.filter_map(|block| sweep_values(block.settings.get(setting)?).ok()).flatten();
    values.filter_map(|value| value.as_f64()).collect()
}
