//! The share of trials that succeed, one panel a method.

use super::grid::GridAxis;
use super::{Map, Phase, Square};
use crate::number;
use crate::plot::axis::{Ticks, tick_label};
use crate::plot::canvas::{Canvas, FAINT, GREY, INK, Rect, Xy};
use crate::plot::sheet::{Key, Sheet, balanced_columns};
use crate::success::Outcomes;
use crate::text::joined;
use anyhow::Result;
use plotters::style::RGBColor;

/// The ends and the middle of cividis, whose lightness rises evenly for every kind of colour vision.
const RAMP: [[f64; 3]; 3] = [[0.0, 34.0, 78.0], [124.0, 123.0, 120.0], [254.0, 232.0, 56.0]];
const MOST_TICKS: usize = 9;
const MOST_COLUMNS: usize = 5;

pub fn heat_map(phase: &Phase) -> Result<String> {
    let maps: Vec<(&String, &Map)> =
        phase.problems.iter().flat_map(|(title, maps)| maps.iter().map(move |map| (title, map))).collect();
    let mut titles: Vec<String> =
        maps.iter().map(|(problem, map)| joined(&[&phase.legend[map.key].0, problem], ": ")).collect();
    titles.resize(maps.len().max(1), "No rows to draw".into());
    // Where it can, each row of panels is one problem.
    let methods = phase.legend.len();
    let columns = if (2..=MOST_COLUMNS).contains(&methods) {
        methods
    } else {
        balanced_columns(maps.len(), if maps.len() > 12 { MOST_COLUMNS } else { 4 })
    };
    let side = [300.0, 240.0, 190.0, 160.0][columns.min(4) - 1];
    let (across, up) = (phase.x.values.len() as f64, phase.y.values.len() as f64);
    let sheet = Sheet {
        x: &ticks(&phase.x),
        y: &ticks(&phase.y),
        titles,
        columns,
        panel_size: (side, side),
        grid_lines: false,
        legend: legend(&maps.iter().flat_map(|(_, map)| map.squares.values().copied()).collect::<Vec<_>>()),
        notes: &phase.notes,
    };
    sheet.draw(|canvas, index, panel| {
        maps.get(index).into_iter().flat_map(|(_, map)| &map.squares).try_for_each(|(&[x, y], &square)| {
            let (left, top) = panel.at(x as f64 / across, (y + 1) as f64 / up);
            // The slight overlap hides the seams that smoothing would leave.
            paint(
                canvas,
                Rect { left, top: top - 0.3, width: side / across + 0.3, height: side / up + 0.3 },
                square,
            )
        })
    })
}

fn ticks(axis: &GridAxis) -> Ticks {
    let (count, named) = (axis.values.len(), axis.numbers().is_none());
    let tick = |index: usize| {
        let value = &axis.values[index];
        let rounded = value
            .number()
            .map(|x| if x.fract() == 0.0 { x } else { number::short(x, 3).parse().unwrap_or(x) });
        ((index as f64 + 0.5) / count as f64, rounded.map_or_else(|| value.to_string(), tick_label))
    };
    let least = if named { 1 } else { count.div_ceil(MOST_TICKS).max(1) };
    let every = |stride: usize, start: usize| (start..count).step_by(stride).map(tick).collect::<Vec<_>>();
    // Where labels must be left out, the roundest stay.
    let strides = least..if least == 1 { 2 } else { least + 3 };
    let choices = strides.flat_map(|stride| (0..stride).map(move |start| every(stride, start)));
    let major =
        choices.min_by_key(|ticks| ticks.iter().map(|(_, label)| label.len()).max()).unwrap_or_default();
    Ticks { title: axis.title.clone(), major, minor: Vec::new(), named }
}

/// The colour of a share, blended towards white by `paleness`.
fn shade(share: f64, paleness: f64) -> RGBColor {
    let (from, to, t) =
        if share < 0.5 { (RAMP[0], RAMP[1], 2.0 * share) } else { (RAMP[1], RAMP[2], 2.0 * share - 1.0) };
    let [red, green, blue] = [0, 1, 2]
        .map(|i| ((from[i] + t * (to[i] - from[i])) * (1.0 - paleness) + 255.0 * paleness).round() as u8);
    RGBColor(red, green, blue)
}

fn paint(canvas: &Canvas, area: Rect, square: Square) -> Result<()> {
    match square {
        Square::Inferred { succeeds } => {
            canvas.fill(&area.corners(), shade(f64::from(succeeds), if succeeds { 0.4 } else { 0.15 }))?;
            canvas.line(
                &[area.at(0.0, 0.0), area.at(1.0, 1.0)],
                if succeeds { shade(0.75, 0.0) } else { shade(0.0, 0.5) },
                0.7,
                None,
            )
        }
        Square::Measured(outcomes) => {
            canvas.fill(&area.corners(), shade(outcomes.share(), 0.0))?;
            let colour = if outcomes.share() > 0.5 { INK } else { FAINT };
            let cross = [[area.at(0.3, 0.3), area.at(0.7, 0.7)], [area.at(0.3, 0.7), area.at(0.7, 0.3)]];
            cross
                .iter()
                .filter(|_| outcomes.unanswered > 0)
                .try_for_each(|stroke| canvas.line(stroke, colour, 1.0, None))
        }
    }
}

fn legend(squares: &[Square]) -> [Vec<Key<'static>>; 2] {
    let key = |text: &str, square: Square| -> Key {
        let sample = move |canvas: &Canvas, (x, y): Xy| {
            let area = Rect { left: x, top: y - 6.5, width: 13.0, height: 13.0 };
            paint(canvas, area, square)?;
            canvas.outline(&area.corners(), GREY, 0.5)
        };
        (text.into(), Box::new(sample))
    };
    let measured = |successes, unanswered| Square::Measured(Outcomes { trials: 4, successes, unanswered });
    let shares = ["0", "25%", "50%", "75%", "100% succeed"]
        .iter()
        .enumerate()
        .map(|(quarters, text)| key(text, measured(quarters, 0)));
    let mut others = Vec::new();
    if squares.iter().any(|square| matches!(square, Square::Inferred { .. })) {
        others.push(key("inferred failure", Square::Inferred { succeeds: false }));
        others.push(key("inferred success", Square::Inferred { succeeds: true }));
    }
    if squares.iter().any(|square| matches!(square, Square::Measured(outcomes) if outcomes.unanswered > 0)) {
        others.push(key("trials with no answer", measured(0, 1)));
    }
    [shares.collect(), others]
}
