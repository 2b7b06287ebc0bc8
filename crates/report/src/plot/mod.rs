//! Figures, as SVG.

mod axis;
mod canvas;
mod chart;
mod coincidence;
mod curve;
mod look;
mod marks;
mod names;
mod panels;
mod pareto;
mod phase;
mod png;
mod sheet;
mod trace;

pub use axis::AxisSpec;
pub use chart::{Chart, Panel, Point, Series, Style};
pub use look::Look;
pub use png::rasterise;

use crate::dataset::Dataset;
use crate::text::{spaced, uncapitalised};
use look::Looks;
use rpca_records::views::{Plot, PlotKind};
use serde::Serialize;

/// Ends the name of a phase plot's second figure.
pub const BOUNDARIES: &str = "-boundaries";

#[derive(Serialize)]
pub struct Figure {
    pub name: String,
    /// The caption. It is not drawn, since a paper sets its own.
    pub title: String,
    /// All text in it is escaped.
    pub svg: String,
}

pub fn draw_all(data: &Dataset, plots: &[Plot]) -> anyhow::Result<Vec<Figure>> {
    let looks = Looks::new(data);
    let mut figures = Vec::new();
    for plot in plots {
        let rows = data.select(&plot.filter);
        let mut add = |suffix: &str, title: String, svg| {
            figures.push(Figure { name: format!("{}{suffix}", plot.name), title, svg })
        };
        let titled = |usual: String| if plot.title.is_empty() { usual } else { plot.title.clone() };
        let chart = match plot.kind {
            PlotKind::Curve => curve::chart(data, plot, &rows, &looks),
            PlotKind::Pareto => pareto::chart(data, plot, &rows, &looks),
            PlotKind::Trace | PlotKind::Scatter => trace::chart(data, plot, &rows, &looks),
            PlotKind::Phase => {
                let phase = phase::Phase::new(data, plot, &rows, &looks);
                let [x, y] = [&phase.x, &phase.y].map(|axis| spaced(&axis.column.name));
                let title = titled(format!("Success by {x} and {y}"));
                add("", title.clone(), phase::heat_map(&phase)?);
                add(
                    BOUNDARIES,
                    format!("{}: the 50% boundaries", title.trim_end_matches('.')),
                    phase.boundaries().draw()?,
                );
                continue;
            }
        };
        add(
            "",
            titled(format!("{} against {}", chart.y.title, uncapitalised(&chart.x.title))),
            chart.draw()?,
        );
    }
    Ok(figures)
}
