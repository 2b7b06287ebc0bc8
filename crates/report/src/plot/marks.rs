//! Draws the series of one panel.

use super::axis::Axis;
use super::canvas::{Canvas, GREY, Rect, Xy};
use super::chart::{Point, Series, Style};
use super::look::Look;
use anyhow::Result;
use plotters::style::{Color, RGBColor, WHITE};
use std::f64::consts::TAU;

pub const LINE_WIDTH: f64 = 1.5;
pub const MARKER_SIZE: f64 = 3.1;
/// A line of more points than this has a marker only now and then.
const MOST_MARKERS: usize = 25;
/// The distance between such markers, in pixels.
const MARKER_SPACING: f64 = 70.0;

pub struct Frame<'a, 'c> {
    pub canvas: &'a Canvas<'c>,
    pub area: Rect,
    pub x: &'a Axis,
    pub y: &'a Axis,
}

pub fn circle((x, y): Xy, radius: f64) -> Vec<Xy> {
    let corners = 96;
    (0..=corners)
        .map(|step| TAU * f64::from(step) / f64::from(corners))
        .map(|angle| (x + radius * angle.cos(), y + radius * angle.sin()))
        .collect()
}

pub fn marker(canvas: &Canvas, shape: &[Xy], colour: RGBColor, hollow: bool) -> Result<()> {
    canvas.fill(shape, if hollow { WHITE } else { colour })?;
    if hollow { canvas.outline(shape, colour, 1.1) } else { Ok(()) }
}

pub fn ring(canvas: &Canvas, at: Xy, colour: RGBColor) -> Result<()> {
    canvas.line(&circle(at, 2.2 * MARKER_SIZE), colour, 0.9, None)
}

pub fn guide(canvas: &Canvas, points: &[Xy]) -> Result<()> {
    canvas.line(points, GREY.mix(0.55), 1.3, None)
}

/// Failure and infinity interrupt a line. Zero does not, even in the margin of a log axis.
fn is_joined(point: &Point) -> bool {
    point.x.is_finite() && point.y.is_finite()
}

impl Frame<'_, '_> {
    fn at(&self, x: f64, y: f64) -> Xy {
        self.area.at(self.x.place(x), self.y.place(y))
    }

    /// Sets the margins apart from the scales.
    pub fn breaks(&self) -> Result<()> {
        let upright = self.x.breaks.iter().map(|&at| [self.area.at(at, 0.0), self.area.at(at, 1.0)]);
        let level = self.y.breaks.iter().map(|&at| [self.area.at(0.0, at), self.area.at(1.0, at)]);
        upright.chain(level).try_for_each(|line| self.canvas.line(&line, GREY, 0.6, None))
    }

    pub fn guide(&self, points: &[Xy]) -> Result<()> {
        guide(self.canvas, &points.iter().map(|&(x, y)| self.at(x, y)).collect::<Vec<_>>())
    }

    pub fn spread(&self, series: &Series, look: Look, opacity: f64) -> Result<()> {
        let place = |axis: &Axis, end: f64, centre: f64| {
            if end == centre { axis.place(end) } else { axis.place_on_scale(end) }
        };
        let upright = |point: &Point| {
            let ends: [f64; 2] = point.y_spread.unwrap_or((point.y, point.y)).into();
            ends.map(|end| self.area.at(self.x.place(point.x), place(self.y, end, point.y)))
        };
        let runs = series.points.split(|point| !is_joined(point));
        for run in runs.filter(|run| run.iter().any(|point| point.y_spread.or(point.x_spread).is_some())) {
            if series.style == Style::Line && run.len() > 1 {
                let lower = run.iter().map(|point| upright(point)[0]);
                let band: Vec<Xy> = lower.chain(run.iter().rev().map(|point| upright(point)[1])).collect();
                self.canvas.fill(&band, look.colour().mix(opacity))?;
                continue;
            }
            for point in run {
                let ends: [f64; 2] = point.x_spread.unwrap_or((point.x, point.x)).into();
                let level = ends.map(|end| self.area.at(place(self.x, end, point.x), self.y.place(point.y)));
                [level, upright(point)]
                    .iter()
                    .try_for_each(|whisker| self.canvas.line(whisker, look.colour().mix(0.6), 1.0, None))?;
            }
        }
        Ok(())
    }

    pub fn line(&self, series: &Series, look: Look) -> Result<()> {
        for run in series.points.split(|point| !is_joined(point)).filter(|_| series.style == Style::Line) {
            let path: Vec<Xy> = run.iter().map(|point| self.at(point.x, point.y)).collect();
            self.canvas.line(&path, look.colour(), LINE_WIDTH, look.dash())?;
        }
        Ok(())
    }

    /// `stagger`, from 0 to 1, keeps the markers of different series from hiding one another.
    pub fn markers(&self, series: &Series, look: Look, stagger: f64) -> Result<()> {
        let sparse = series.style == Style::Line && series.points.len() > MOST_MARKERS;
        let size = if series.style == Style::Points { 1.3 * MARKER_SIZE } else { MARKER_SIZE };
        let mut next = self.area.left + stagger * MARKER_SPACING;
        let (mut was_usual, mut last_drawn) = (true, None);
        for point in &series.points {
            let (mut x, y) = self.at(point.x, point.y);
            let usual = is_joined(point) && !point.partial;
            let due = !sparse || x >= next || (was_usual && !usual);
            was_usual = usual;
            if !is_joined(point) && series.style == Style::Line {
                x += 12.0 * (stagger - 0.5);
            }
            if !due || last_drawn.replace((x, y)) == Some((x, y)) {
                continue;
            }
            next = x + MARKER_SPACING;
            marker(self.canvas, &look.marker((x, y), size), look.colour(), point.max_iter)?;
            if point.partial {
                ring(self.canvas, (x, y), look.colour())?;
            }
        }
        Ok(())
    }
}
