//! Finds the lines that hide one another, so that the figure can say so.

use super::axis::Axis;
use super::canvas::Xy;
use super::chart::{Chart, Style};

/// A note, if there are series that lie within a pixel of each other at every point of every panel.
pub fn coincidences(chart: &Chart, x: &Axis, y: &Axis, (width, height): Xy) -> Vec<String> {
    let mut paths: Vec<Vec<(usize, Xy)>> = vec![Vec::new(); chart.legend.len()];
    for (index, panel) in chart.panels.iter().enumerate() {
        for series in panel.series.iter().filter(|series| series.style == Style::Line) {
            let places =
                series.points.iter().map(|point| (width * x.place(point.x), height * y.place(point.y)));
            paths[series.key].extend(places.map(|place| (index, place)));
        }
    }
    let coincide = |a: &[(usize, Xy)], b: &[(usize, Xy)]| {
        let near =
            |(&(p, a), &(q, b)): (&(usize, Xy), &(usize, Xy))| p == q && (a.0 - b.0).hypot(a.1 - b.1) < 1.0;
        a.len() == b.len() && a.iter().zip(b).all(near)
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (key, path) in paths.iter().enumerate().filter(|(_, path)| !path.is_empty()) {
        match groups.iter_mut().find(|group| coincide(&paths[group[0]], path)) {
            Some(group) => group.push(key),
            None => groups.push(vec![key]),
        }
    }
    let named = |group: &Vec<usize>| {
        Vec::from_iter(group.iter().map(|&key| chart.legend[key].0.as_str())).join(" ≈ ")
    };
    let named: Vec<String> = groups.iter().filter(|group| group.len() > 1).map(named).collect();
    Vec::from_iter((!named.is_empty()).then(|| format!("Lines that coincide: {}.", named.join("; "))))
}
