//! Names beside the points of a panel, which spare the reader a long legend.

use super::canvas::{Canvas, INK, Rect, Xy, text_width};
use anyhow::Result;
use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor};
use std::cmp::Reverse;
use std::f64::consts::TAU;

const SIZE: f64 = 10.5;
/// The distance from a marker's centre that no name comes within.
const CLEARANCE: f64 = 6.0;
/// The distances at which a name is tried. From the second on, a line leads to it.
const REACHES: [f64; 8] = [8.0, 16.0, 25.0, 36.0, 48.0, 62.0, 80.0, 100.0];
/// The directions, in sixteenths of a turn from the right. Level ones come first, as they read best.
const TURNS: [u8; 16] = [0, 8, 15, 1, 9, 7, 14, 2, 10, 6, 13, 3, 11, 5, 12, 4];
const ATTEMPTS: usize = 10;

pub struct Name<'a> {
    text: &'a str,
    colour: RGBColor,
    area: Rect,
    /// The share of the text that lies left of where the line ends.
    behind: f64,
    /// Points along the line from the marker; none if the name stands beside it.
    leader: Vec<Xy>,
}

/// Where a point lies from the panel's top left corner, its name and its colour.
pub type Subject<'a> = (Xy, &'a str, RGBColor);

/// What is in a panel before its names.
pub struct Scene<'a> {
    pub size: Xy,
    pub subjects: Vec<Subject<'a>>,
    /// Level or upright lines, which a name avoids if it can.
    pub strokes: Vec<[Xy; 2]>,
}

impl<'a> Scene<'a> {
    /// One for each subject. None if the panel has no room for them all.
    pub fn names(&self) -> Option<Vec<Name<'a>>> {
        let crowding = |at: Xy| self.subjects.iter().filter(|other| apart(other.0, at) < 35.0).count();
        let mut order: Vec<usize> = (0..self.subjects.len()).collect();
        order.sort_by_key(|&index| Reverse(crowding(self.subjects[index].0)));
        for _ in 0..ATTEMPTS {
            let mut names = Vec::new();
            while let Some(name) = order.get(names.len()).and_then(|&index| self.best(index, &names)) {
                names.push(name);
            }
            if names.len() == order.len() {
                return Some(names);
            }
            // The one that found no room goes first next time.
            order[..=names.len()].rotate_right(1);
        }
        None
    }

    fn best(&self, index: usize, placed: &[Name]) -> Option<Name<'a>> {
        let others = || {
            self.subjects.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, other)| other.0)
        };
        let fits = |name: &Name| {
            let Rect { left, top, width, height } = name.area;
            // A name without a line must be nearer to its own point than to any other.
            let clearance = if name.leader.is_empty() { 2.0 * CLEARANCE } else { CLEARANCE };
            (left > 2.0 && top > 1.0 && left + width < self.size.0 - 2.0 && top + height < self.size.1 - 1.0)
                && others().all(|point| name.area.distance(point) > clearance)
                && placed.iter().all(|other| !name.collides(other) && !other.collides(name))
        };
        let clashes = |name: &Name| {
            let touches = |a: Xy, within: f64| name.leader.iter().any(|&b| apart(a, b) < within);
            let crossed = placed.iter().filter(|other| other.leader.iter().any(|&point| touches(point, 2.0)));
            let struck = self.strokes.iter().filter(|stroke| name.area.meets(**stroke));
            crossed.count() + struck.count() + others().filter(|&point| touches(point, 4.0)).count()
        };
        let mut best: Option<(usize, Name)> = None;
        for (reach, turn) in REACHES.into_iter().flat_map(|reach| TURNS.map(|turn| (reach, turn))) {
            let name = Name::new(self.subjects[index], reach, TAU * f64::from(turn) / 16.0);
            let beats = |cost: usize| best.as_ref().is_none_or(|(least, _)| cost < *least);
            if beats(name.leader.len()) && fits(&name) {
                let cost = name.leader.len() + 10 * clashes(&name);
                if beats(cost) {
                    best = Some((cost, name));
                }
            }
        }
        best.map(|(_, name)| name)
    }
}

fn apart(a: Xy, b: Xy) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

impl<'a> Name<'a> {
    fn new(((x, y), text, colour): Subject<'a>, reach: f64, angle: f64) -> Self {
        let (width, height) = (text_width(text, SIZE), SIZE + 2.0);
        let along = |distance: f64| (x + distance * angle.cos(), y + distance * angle.sin());
        // The name's nearest side or corner lies at the end of the line.
        let behind = |share: f64| (1.0 - (3.0 * share).clamp(-1.0, 1.0)) / 2.0;
        let (left, top) = along(reach);
        let area = Rect {
            left: left - behind(angle.cos()) * width,
            top: top - behind(angle.sin()) * height,
            width,
            height,
        };
        let steps = (4..reach as u32).step_by(2).filter(|_| reach > REACHES[0]);
        Self {
            text,
            colour,
            area,
            behind: behind(angle.cos()),
            leader: steps.map(|step| along(step.into())).collect(),
        }
    }

    /// Whether the other's text or line runs into this text.
    fn collides(&self, other: &Self) -> bool {
        let (a, b) = (self.area, other.area);
        let level = a.top < b.top + b.height && b.top < a.top + a.height;
        (level && a.left < b.left + b.width + SIZE && b.left < a.left + a.width + SIZE)
            || other.leader.iter().any(|&point| a.distance(point) < 1.5)
    }

    pub fn draw(&self, canvas: &Canvas, panel: Rect) -> Result<()> {
        let moved = |(x, y): Xy| (panel.left + x, panel.top + y);
        if let [first, .., last] = self.leader[..] {
            canvas.line(&[moved(first), moved(last)], self.colour.mix(0.8), 0.6, None)?;
        }
        // The font may be narrower than was allowed for, so the text is held by its end nearest the point.
        let (share, align) = match self.behind {
            ..0.25 => (0.0, HPos::Left),
            0.75.. => (1.0, HPos::Right),
            _ => (0.5, HPos::Center),
        };
        canvas.text(self.text, moved(self.area.at(share, 0.5)), SIZE, align, INK)
    }
}
