//! Drawing in fractions of a pixel, from the top left corner.

use crate::text::printable;
use anyhow::Result;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub type Xy = (f64, f64);

pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub const GREY: RGBColor = RGBColor(0x66, 0x66, 0x66);
pub const FAINT: RGBColor = RGBColor(0xE4, 0xE4, 0xE4);
pub const TITLE_SIZE: f64 = 12.5;
pub const TEXT_SIZE: f64 = 11.0;

/// plotters rounds to whole units, so a pixel is this many of them.
const FINE: f64 = 10.0;
/// plotters divides a font's size by this.
const FONT_DIVISOR: f64 = 1.24;
const FONT: &str = "DejaVu Sans, Verdana, sans-serif";

/// Lengths of dash and gap in pixels; none for a solid line.
pub type Dash = Option<(f64, f64)>;

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

fn fine(length: f64) -> i32 {
    (length * FINE).round() as i32
}

fn at((x, y): Xy) -> (i32, i32) {
    (fine(x), fine(y))
}

/// The SVG of what `paint` draws on a white page.
pub fn svg(width: f64, height: f64, paint: impl FnOnce(&Canvas) -> Result<()>) -> Result<String> {
    let (width, height) = (width.ceil(), height.ceil());
    let units = (fine(width) as u32, fine(height) as u32);
    let mut svg = String::new();
    {
        let canvas = Canvas(SVGBackend::with_string(&mut svg, units).into_drawing_area());
        canvas.0.fill(&WHITE)?;
        paint(&canvas)?;
        canvas.0.present()?;
    }
    let in_units = format!("width=\"{}\" height=\"{}\"", units.0, units.1);
    Ok(svg.replacen(
        &in_units,
        &format!("width=\"{width}\" height=\"{height}\" stroke-linejoin=\"round\""),
        1,
    ))
}

/// An estimate for DejaVu Sans, which is as wide as any font that may stand in for it.
pub fn text_width(text: &str, size: f64) -> f64 {
    let em = |c: char| match c {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' => 0.32,
        'f' | 'r' | 't' | '(' | ')' | '-' | '/' | '⁰'..='⁻' | '¹' | '²' | '³' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '=' | '\u{2200}'.. => 0.93,
        'A'..='Z' | '&' => 0.71,
        _ => 0.63,
    };
    size * text.chars().map(em).sum::<f64>()
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, size: f64) -> f64 {
    texts.into_iter().map(|text| text_width(text, size)).fold(0.0, f64::max)
}

/// Lines that fit `width`.
pub fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
    let most = (width / size / 0.5) as usize;
    let mut candidates = (1..=most.max(1)).rev().map(|characters| crate::text::wrap(text, characters));
    candidates.find(|lines| widest(lines, size) <= width).unwrap_or_default()
}

impl Canvas<'_> {
    pub fn line(&self, points: &[Xy], colour: impl Color, width: f64, dash: Dash) -> Result<()> {
        let style = colour.stroke_width(fine(width) as u32);
        let mut points: Vec<_> = points.iter().copied().map(at).collect();
        points.dedup();
        match dash {
            _ if points.len() < 2 => {}
            None => self.0.draw(&PathElement::new(points, style))?,
            Some((on, off)) => self.0.draw(&DashedPathElement::new(points, fine(on), fine(off), style))?,
        }
        Ok(())
    }

    pub fn fill(&self, points: &[Xy], colour: impl Color) -> Result<()> {
        Ok(self.0.draw(&Polygon::new(points.iter().copied().map(at).collect::<Vec<_>>(), colour.filled()))?)
    }

    /// The path overlaps itself, so that its first corner is joined like the others.
    pub fn outline(&self, points: &[Xy], colour: impl Color, width: f64) -> Result<()> {
        self.line(&[points, &points[..2]].concat(), colour, width, None)
    }

    pub fn text(&self, text: &str, position: Xy, size: f64, align: HPos, colour: RGBColor) -> Result<()> {
        self.write(text, position, size, align, colour, FontTransform::None)
    }

    /// Reads from bottom to top.
    pub fn upright_text(&self, text: &str, position: Xy, size: f64, align: HPos) -> Result<()> {
        self.write(text, position, size, align, INK, FontTransform::Rotate270)
    }

    fn write(
        &self,
        text: &str,
        position: Xy,
        size: f64,
        align: HPos,
        colour: RGBColor,
        turn: FontTransform,
    ) -> Result<()> {
        let font = (FONT, size * FINE * FONT_DIVISOR).into_font().transform(turn);
        Ok(self.0.draw_text(
            &printable(text),
            &font.color(&colour).pos(Pos::new(align, VPos::Center)),
            at(position),
        )?)
    }
}

#[derive(Clone, Copy)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    /// The point at these shares of the width, from the left, and of the height, from the bottom.
    pub fn at(&self, x: f64, y: f64) -> Xy {
        (self.left + x * self.width, self.top + (1.0 - y) * self.height)
    }

    /// 0 for a point inside.
    pub fn distance(&self, (x, y): Xy) -> f64 {
        (x - x.clamp(self.left, self.left + self.width)).hypot(y - y.clamp(self.top, self.top + self.height))
    }

    /// Whether a level or upright line runs through it.
    pub fn meets(&self, [a, b]: [Xy; 2]) -> bool {
        let overlaps =
            |a: f64, b: f64, start: f64, length: f64| a.min(b) < start + length && start < a.max(b);
        overlaps(a.0, b.0, self.left, self.width) && overlaps(a.1, b.1, self.top, self.height)
    }

    pub fn corners(&self) -> [Xy; 4] {
        [self.at(0.0, 0.0), self.at(1.0, 0.0), self.at(1.0, 1.0), self.at(0.0, 1.0)]
    }
}
