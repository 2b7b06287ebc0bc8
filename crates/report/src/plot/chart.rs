//! A figure of lines and markers on shared axes.

use super::axis::{Axis, AxisSpec};
use super::canvas::{Canvas, GREY, Rect, Xy};
use super::coincidence::coincidences;
use super::look::Look;
use super::marks::{self, Frame};
use super::names::{Name, Scene};
use super::sheet::{Key, SAMPLE, Sheet, balanced_columns};
use crate::measure::Measure;
use crate::summary::Summary;
use anyhow::Result;

/// In pixels, between the first series and the last.
const MOST_OFFSET: f64 = 9.0;
/// More series than this need larger panels.
const FEW_SERIES: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    /// NaN, here and in `y`, stands for a failure.
    pub x: f64,
    pub y: f64,
    pub x_spread: Option<(f64, f64)>,
    pub y_spread: Option<(f64, f64)>,
    pub max_iter: bool,
    /// Some of its trials failed.
    pub partial: bool,
}

impl Point {
    pub fn new(x: f64, measure: &Measure, summary: &Summary) -> Self {
        Self {
            x,
            y: summary.value.map_or(f64::NAN, |value| measure.scaled(value)),
            x_spread: None,
            y_spread: summary.interval.map(|(low, high)| (measure.scaled(low), measure.scaled(high))),
            max_iter: summary.tally.max_iter > 0,
            partial: summary.value.is_some() && summary.tally.failed(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// A line with a band and markers.
    Line,
    /// Markers with whiskers.
    Points,
}

pub struct Series {
    /// Its position in the legend.
    pub key: usize,
    pub style: Style,
    pub points: Vec<Point>,
}

#[derive(Default)]
pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
    /// A grey line under the data.
    pub guide: Vec<Xy>,
}

#[derive(Default)]
pub struct Chart {
    pub x: AxisSpec,
    pub y: AxisSpec,
    pub panels: Vec<Panel>,
    pub legend: Vec<(String, Look)>,
    /// Values that the x and y axes reach, even if no point does.
    pub extent: [Vec<f64>; 2],
    pub guide_name: &'static str,
    /// Both axes get the same range and length.
    pub square: bool,
    /// The series lie on a common grid, so each is moved a little in this direction to keep it from hiding another.
    pub offset: Xy,
    /// Each series is one point. They are named where they lie, if there is room, in place of a legend.
    pub named: bool,
    pub notes: Vec<String>,
}

impl Chart {
    pub fn draw(&self) -> Result<String> {
        let (x, y) = self.axes();
        let count = self.panels.len();
        let is_busy = self.panels.iter().any(|panel| panel.series.len() > FEW_SERIES);
        let (most_columns, sizes) = if is_busy && count <= 6 {
            (2, &[(560.0, 360.0), (400.0, 310.0)][..])
        } else {
            (if count > 9 { 4 } else { 3 }, &[(430.0, 280.0), (300.0, 230.0), (230.0, 190.0)][..])
        };
        let columns = balanced_columns(count, most_columns);
        let (width, height) = sizes[columns.min(sizes.len()) - 1];
        let names = self.named.then(|| self.names(&x, &y, (width, height))).flatten();
        let mut titles: Vec<String> = self.panels.iter().map(|panel| panel.title.clone()).collect();
        titles.resize(count.max(1), "No rows to draw".into());
        let sheet = Sheet {
            x: &x.ticks,
            y: &y.ticks,
            titles,
            columns,
            panel_size: if self.square { (height * 1.1, height * 1.1) } else { (width, height) },
            grid_lines: true,
            legend: [if names.is_some() { Vec::new() } else { self.method_keys() }, self.other_keys()],
            notes: &[&self.notes[..], &coincidences(self, &x, &y, (width, height))].concat(),
        };
        sheet.draw(|canvas, index, area| match self.panels.get(index) {
            Some(panel) => {
                self.paint(panel, &Frame { canvas, area, x: &x, y: &y })?;
                names.iter().flat_map(|names| &names[index]).try_for_each(|name| name.draw(canvas, area))
            }
            None => Ok(()),
        })
    }

    /// For each panel.
    fn names(&self, x: &Axis, y: &Axis, (width, height): (f64, f64)) -> Option<Vec<Vec<Name<'_>>>> {
        let area = Rect { left: 0.0, top: 0.0, width, height };
        let at = |across: f64, up: f64| area.at(x.place(across), y.place(up));
        let of_panel = |panel: &Panel| {
            let guide = panel.guide.windows(2).map(|pair| [pair[0], pair[1]].map(|(x, y)| at(x, y)));
            let mut scene = Scene { size: (width, height), subjects: Vec::new(), strokes: guide.collect() };
            for series in &panel.series {
                let (name, look) = &self.legend[series.key];
                for &Point { x, y, x_spread, y_spread, .. } in &series.points {
                    scene.subjects.push((at(x, y), name, look.colour()));
                    scene.strokes.extend(x_spread.map(|(low, high)| [at(low, y), at(high, y)]));
                    scene.strokes.extend(y_spread.map(|(low, high)| [at(x, low), at(x, high)]));
                }
            }
            scene.names()
        };
        self.panels.iter().map(of_panel).collect()
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.panels.iter().flat_map(|panel| &panel.series).flat_map(|series| &series.points)
    }

    fn axes(&self) -> (Axis, Axis) {
        let (mut xs, mut ys): (Vec<f64>, Vec<f64>) = self.points().map(|point| (point.x, point.y)).unzip();
        let (mut x_extras, mut y_extras): (Vec<f64>, Vec<f64>) =
            self.panels.iter().flat_map(|panel| panel.guide.clone()).unzip();
        x_extras.extend(self.points().filter_map(|point| point.x_spread).flat_map(<[f64; 2]>::from));
        y_extras.extend(self.points().filter_map(|point| point.y_spread).flat_map(<[f64; 2]>::from));
        xs.extend(&self.extent[0]);
        ys.extend(&self.extent[1]);
        if self.square {
            xs.append(&mut ys);
            x_extras.append(&mut y_extras);
            (ys, y_extras) = (xs.clone(), x_extras.clone());
        }
        // The share of each scale that is left clear at each end.
        let padding = if self.named { 0.1 } else { 0.045 };
        (Axis::new(&self.x, &xs, &x_extras, padding), Axis::new(&self.y, &ys, &y_extras, padding))
    }

    fn paint(&self, panel: &Panel, frame: &Frame) -> Result<()> {
        frame.breaks()?;
        frame.guide(&panel.guide)?;
        let look = |series: &Series| self.legend[series.key].1;
        // Many bands are fainter, or together they would hide the lines.
        let opacity = (0.5 / panel.series.len() as f64).clamp(0.05, 0.14);
        panel.series.iter().try_for_each(|series| frame.spread(series, look(series), opacity))?;

        let share = |series: &Series| (series.key as f64 + 0.5) / self.legend.len() as f64;
        let moved = |series: &Series| {
            let reach = (2.0 * (self.legend.len() - 1) as f64).min(MOST_OFFSET);
            let (mut area, shift) = (frame.area, reach * (share(series) - 0.5));
            (area.left, area.top) = (area.left + shift * self.offset.0, area.top - shift * self.offset.1);
            Frame { area, ..*frame }
        };
        panel.series.iter().try_for_each(|series| moved(series).line(series, look(series)))?;
        panel.series.iter().try_for_each(|series| moved(series).markers(series, look(series), share(series)))
    }

    fn method_keys(&self) -> Vec<Key<'_>> {
        let series = || self.panels.iter().flat_map(|panel| &panel.series);
        let lines = series().any(|series| series.style != Style::Points);
        let key = |(name, look): &(String, Look)| -> Key {
            let look = *look;
            let sample = move |canvas: &Canvas, at: Xy| {
                if lines {
                    canvas.line(&stroke(at), look.colour(), marks::LINE_WIDTH, look.dash())?;
                }
                marks::marker(canvas, &look.marker(at, marks::MARKER_SIZE), look.colour(), false)
            };
            (name.clone(), Box::new(sample))
        };
        self.legend.iter().map(key).collect()
    }

    fn other_keys(&self) -> Vec<Key<'_>> {
        let mut keys: Vec<Key> = Vec::new();
        if self.panels.iter().any(|panel| panel.guide.len() > 1) {
            keys.push((self.guide_name.into(), Box::new(|canvas, at| marks::guide(canvas, &stroke(at)))));
        }
        if self.points().any(|point| point.max_iter) {
            let sample = |canvas: &Canvas, at| {
                marks::marker(canvas, &marks::circle(at, marks::MARKER_SIZE), GREY, true)
            };
            keys.push(("hollow: iteration limit".into(), Box::new(sample)));
        }
        if self.points().any(|point| point.partial) {
            keys.push(("some trials failed".into(), Box::new(|canvas, at| marks::ring(canvas, at, GREY))));
        }
        keys
    }
}

fn stroke((x, y): Xy) -> [Xy; 2] {
    [(x - SAMPLE / 2.0, y), (x + SAMPLE / 2.0, y)]
}
