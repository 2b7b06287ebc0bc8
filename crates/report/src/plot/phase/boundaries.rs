//! Every method's boundary, overlaid.

use super::grid::GridAxis;
use super::{Map, Phase};
use crate::plot::chart::{Chart, Panel, Point, Series, Style};
use crate::text::spaced;

impl Phase {
    /// On each line, the last of the cells that succeed from its easy end on.
    pub fn boundaries(&self) -> Chart {
        let axes = [&self.x, &self.y];
        let (along, across, from_top) = (self.along, 1 - self.along, self.easy_end_is_top());
        let numbers = axes.map(GridAxis::numbers);
        let at = |line: usize, step: usize| {
            let value = |axis: usize| {
                let index = if axis == along { step } else { line };
                numbers[axis].as_ref().map_or(index as f64, |numbers| numbers[index])
            };
            (value(0), value(1))
        };
        let lines = axes[across].values.len();
        let hard_end = if from_top { 0 } else { axes[along].values.len().saturating_sub(1) };

        let panel = |(title, maps): &(String, Vec<Map>)| {
            let mut panel = Panel { title: title.clone(), ..Panel::default() };
            for map in maps {
                let steps = (0..lines).map(|line| Some((line, self.last_success(map, line, from_top)?)));
                let steps: Vec<_> = steps.collect();
                if steps.iter().flatten().any(|&(_, step)| step == hard_end) {
                    panel.guide = vec![at(0, hard_end), at(lines - 1, hard_end)];
                }
                // A line with no success interrupts the boundary.
                for run in steps.split(Option::is_none).filter(|run| !run.is_empty()) {
                    let places = run.iter().flatten().map(|&(line, step)| at(line, step));
                    let points = places.map(|(x, y)| Point { x, y, ..Point::default() }).collect();
                    panel.series.push(Series { key: map.key, style: Style::Line, points });
                }
            }
            panel
        };
        let panels: Vec<Panel> = self.problems.iter().map(panel).collect();

        let mut legend = self.legend.clone();
        for (key, (name, _)) in legend.iter_mut().enumerate() {
            if panels.iter().flat_map(|panel| &panel.series).all(|series| series.key != key) {
                *name += " (no success)";
            }
        }
        let (end, setting) =
            (if from_top { "smallest" } else { "largest" }, spaced(&axes[along].column.name));
        let offsets = if legend.len() > 1 { "; lines are moved slightly apart so that all show" } else { "" };
        let mut notes = self.notes.clone();
        notes.insert(
            1,
            format!(
                "Each point is the {end} {setting} before the first cell where most trials fail{offsets}."
            ),
        );
        let ([x, y], extent) = (axes.map(GridAxis::spec), numbers.map(Option::unwrap_or_default));
        // Never along the boundary's own axis, where it would change the figure read off.
        let offset = if along == 1 { (1.0, 0.0) } else { (0.0, 1.0) };
        let guide_name = "end of the sweep: a boundary here may lie beyond it";
        Chart { x, y, panels, legend, notes, extent, guide_name, offset, ..Chart::default() }
    }

    fn last_success(&self, map: &Map, line: usize, from_top: bool) -> Option<usize> {
        let on_line = map.squares.iter().filter(|(position, _)| position[1 - self.along] == line);
        let mut squares: Vec<_> = on_line.collect();
        if from_top {
            squares.reverse();
        }
        let (position, _) = squares.into_iter().take_while(|(_, square)| square.succeeds()).last()?;
        Some(position[self.along])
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
