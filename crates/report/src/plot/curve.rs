//! A measure against any column.

use super::axis::AxisSpec;
use super::chart::{Chart, Point, Series, Style};
use super::look::Looks;
use super::panels::Panels;
use crate::column::group;
use crate::dataset::Dataset;
use crate::measure::{Kind, Measure};
use crate::notes;
use crate::summary::Recipe;
use rpca_records::views::Plot;

/// The share of a category's width over which its methods are spread.
const DODGE: f64 = 0.6;

pub fn chart(data: &Dataset, plot: &Plot, rows: &[usize], looks: &Looks) -> Chart {
    let along = data.columns([plot.x.as_deref().unwrap_or_default()]);
    let (x, x_measure) = (&along[0], Measure::named(&along[0].name));
    let measure = Measure::named(plot.y.as_deref().unwrap_or("l_error"));
    let average_over = data.columns(&plot.average_over);
    let recipe = Recipe {
        measure: &measure.name,
        statistic: plot.statistic,
        spread: plot.spread,
        average_over: &average_over,
    };

    // A method that lacks the parameter or hint on the x axis is drawn level; a problem that lacks the setting is not drawn.
    let rows: Vec<usize> = rows.iter().copied().filter(|&row| x.of_method || x.cell(row).is_some()).collect();
    let values = x.distinct(&rows);
    let numbers: Option<Vec<f64>> =
        values.iter().map(|&row| x.number(row).map(|value| x_measure.scaled(value))).collect();
    let panels = Panels::new(data, plot, &rows, looks, &along, measure.kind == Kind::Time);
    let cells: Vec<Vec<usize>> = panels.cells().flat_map(|rows| group(rows, &along)).collect();
    let note = notes::statistic(&cells, plot.statistic, plot.spread, &average_over);

    let count = panels.legend.len() as f64;
    let series = |key: usize, rows: &[usize]| {
        let position = |index: usize| match &numbers {
            Some(numbers) => numbers[index],
            None => index as f64 + DODGE * ((key as f64 + 0.5) / count - 0.5),
        };
        let mut points = Vec::new();
        for cell in group(rows, &along) {
            let summary = recipe.summarise(data, &cell);
            let indices = match values.binary_search_by_key(&x.code(cell[0]), |&row| x.code(row)) {
                _ if summary.value.is_none() && (!summary.tally.failed() || summary.tally.all_skipped()) => {
                    0..0
                }
                Ok(index) => index..index + 1,
                Err(_) if cell.len() == rows.len() => 0..values.len(),
                Err(_) => 0..0,
            };
            points.extend(indices.map(|index| Point::new(position(index), &measure, &summary)));
        }
        Series { key, style: if numbers.is_some() { Style::Line } else { Style::Points }, points }
    };
    let mut chart = panels.into_chart(note, series);
    if rows.iter().any(|&row| x.cell(row).is_none()) {
        chart.notes.insert(1, format!("A method that has no {} is drawn level.", x.title().to_lowercase()));
    }
    let title = plot.x_label.clone().unwrap_or_else(|| x.title());
    chart.x =
        AxisSpec::of_sweep(title, numbers.as_deref(), values.iter().map(|&row| x.text(row)), plot.x_scale);
    chart.y = AxisSpec::of_measure(&measure, &plot.y_label, plot.y_scale);
    chart
}
