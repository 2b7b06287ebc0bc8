//! Accuracy against cost, with the methods that no other beats at both.

use super::axis::AxisSpec;
use super::canvas::Xy;
use super::chart::{Chart, Point, Series, Style};
use super::look::Looks;
use super::panels::Panels;
use crate::dataset::Dataset;
use crate::measure::{Kind, Measure};
use crate::notes;
use crate::summary::Recipe;
use rpca_records::views::{Plot, Scale};

pub fn chart(data: &Dataset, plot: &Plot, rows: &[usize], looks: &Looks) -> Chart {
    let x = Measure::named(plot.x.as_deref().unwrap_or("seconds"));
    let y = Measure::named(plot.y.as_deref().unwrap_or("l_error"));
    let average_over = data.columns(&plot.average_over);
    let summarise = |measure: &Measure, rows: &[usize]| {
        Recipe {
            measure: &measure.name,
            statistic: plot.statistic,
            spread: plot.spread,
            average_over: &average_over,
        }
        .summarise(data, rows)
    };
    let panels = Panels::new(data, plot, rows, looks, &[], x.kind == Kind::Time || y.kind == Kind::Time);
    let note = notes::statistic(
        &panels.cells().cloned().collect::<Vec<_>>(),
        plot.statistic,
        plot.spread,
        &average_over,
    );
    let alike = |rows: &[usize]| [x.kind, y.kind].iter().all(|&kind| data.conditions(rows, kind).len() <= 1);
    let comparable: Vec<bool> = panels
        .panels
        .iter()
        .map(|panel| alike(&panel.series.iter().flat_map(|(_, rows)| rows.clone()).collect::<Vec<_>>()))
        .collect();

    let mut chart = panels.into_chart(note, |key, rows| {
        let accuracy = summarise(&y, rows);
        let cost = Point::new(0.0, &x, &summarise(&x, rows));
        let point = Point { x_spread: cost.y_spread, ..Point::new(cost.y, &y, &accuracy) };
        let drawn = accuracy.value.is_some() || (accuracy.tally.failed() && !accuracy.tally.all_skipped());
        Series { key, style: Style::Points, points: drawn.then_some(point).into_iter().collect() }
    });
    for (panel, _) in chart.panels.iter_mut().zip(&comparable).filter(|(_, comparable)| **comparable) {
        let sound = panel.series.iter().flat_map(|series| &series.points).filter(|point| !point.partial);
        panel.guide = front(sound.map(|point| (point.x, point.y)).collect(), &x, &y);
    }
    if comparable.contains(&false) {
        chart.notes.insert(1, "No front is drawn where the costs were measured in different ways.".into());
    }
    (chart.guide_name, chart.named) = ("Pareto front", true);
    chart.x =
        AxisSpec::of_measure(&x, &plot.x_label, plot.x_scale.or(x.is_multiplicative().then_some(Scale::Log)));
    chart.y = AxisSpec::of_measure(&y, &plot.y_label, plot.y_scale);
    chart
}

/// A staircase through the points that no other dominates.
fn front(mut points: Vec<Xy>, x: &Measure, y: &Measure) -> Vec<Xy> {
    points.retain(|point| point.0.is_finite() && point.1.is_finite());
    points.sort_by(|a, b| x.cost(a.0).total_cmp(&x.cost(b.0)).then(y.cost(a.1).total_cmp(&y.cost(b.1))));
    let mut steps: Vec<Xy> = Vec::new();
    for point in points {
        match steps.last() {
            None => steps.push(point),
            Some(&(_, best)) if y.cost(point.1) < y.cost(best) => steps.extend([(point.0, best), point]),
            Some(_) => {}
        }
    }
    steps
}
