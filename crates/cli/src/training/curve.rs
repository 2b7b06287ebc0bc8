//! The losses of a training, epoch by epoch.

use anyhow::Result;
use plotters::prelude::*;
use rpca_learned::Training;

pub fn loss_curve(training: &Training) -> Result<String> {
    let height = |&loss: &f64| if training.recipe.log_loss { loss } else { loss.ln() };
    let curves = [
        ("training", &training.loss, RGBColor(0, 114, 178)),
        ("validation", &training.validation_loss, RGBColor(213, 94, 0)),
    ];
    let heights = || curves.iter().flat_map(|curve| curve.1).map(height);
    let range = heights().fold(f64::MAX, f64::min) - 0.1..heights().fold(f64::MIN, f64::max) + 0.1;
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (640, 400)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(20)
            .x_label_area_size(44)
            .y_label_area_size(76)
            .build_cartesian_2d(1..training.loss.len().max(2), range)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 16))
            .x_desc("epoch")
            .y_desc(if training.recipe.log_loss { "squared error, geometric mean" } else { "squared error" })
            .y_label_formatter(&|height| format!("{:.1e}", height.exp()))
            .draw()?;
        for (name, losses, colour) in curves {
            let style = colour.stroke_width(2);
            chart
                .draw_series(LineSeries::new((1..).zip(losses.iter().map(height)), style).point_size(2))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperRight).label_font(("sans-serif", 16)).draw()?;
    }
    Ok(svg)
}
