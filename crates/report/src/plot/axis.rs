//! An axis: its scale, its ticks, and margins for the values that no scale can hold.

use crate::measure::{Kind, Measure};
use crate::number;
use rpca_records::views::Scale;

/// The share of an axis that each margin takes.
const MARGIN: f64 = 0.075;
/// Beyond this, differences of values would overflow.
const HUGE: f64 = 1e300;

/// What a figure asks of an axis.
#[derive(Clone, Default)]
pub struct AxisSpec {
    pub title: String,
    /// Unset: logarithmic where the values span decades.
    pub scale: Option<Scale>,
    /// If there are any, the values are positions among them.
    pub categories: Vec<String>,
}

impl AxisSpec {
    pub fn of_measure(measure: &Measure, label: &Option<String>, scale: Option<Scale>) -> Self {
        let scale = scale.or((measure.kind == Kind::Score).then_some(Scale::Linear));
        Self { title: label.clone().unwrap_or_else(|| measure.heading()), scale, categories: Vec::new() }
    }

    /// Of a setting whose values are `numbers`, ascending, or else `names`.
    pub fn of_sweep(
        title: String,
        numbers: Option<&[f64]>,
        names: impl Iterator<Item = String>,
        scale: Option<Scale>,
    ) -> Self {
        let categories = names.filter(|_| numbers.is_none()).collect();
        Self { title, scale: scale.or(numbers.map(sweep_scale)), categories }
    }
}

#[derive(Clone, Default)]
pub struct Ticks {
    pub title: String,
    /// Each as a share of the axis, with its label.
    pub major: Vec<(f64, String)>,
    pub minor: Vec<f64>,
    /// The labels are names, of which none may be left out.
    pub named: bool,
}

pub struct Axis {
    pub ticks: Ticks,
    /// Where the scale meets a margin.
    pub breaks: Vec<f64>,
    log: bool,
    /// The ends of the scale, as logarithms on a log axis.
    range: (f64, f64),
    /// The same as shares of the axis.
    span: (f64, f64),
    /// The margin above the scale for infinity.
    infinity: f64,
}

impl Axis {
    /// The scale holds `values`, and `extras` where it can, with a share of `padding` beyond each end.
    pub fn new(spec: &AxisSpec, values: &[f64], extras: &[f64], padding: f64) -> Self {
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let (least, most) = ends(finite().filter(|&value| value > 0.0));
        let spans_decades = most >= 50.0 * least && finite().all(|value| value >= 0.0);
        let log = spec.categories.is_empty()
            && spec.scale.map_or(spans_decades && least <= most, |scale| scale == Scale::Log);
        let fitting =
            values.iter().chain(extras).copied().filter(|&value| value.is_finite() && (!log || value > 0.0));
        let range = match ends(fitting.map(|value| transform(value, log))) {
            _ if !spec.categories.is_empty() => (-0.5, spec.categories.len() as f64 - 0.5),
            (low, high) if low > high => (0.0, 1.0),
            (low, high) => {
                let flat = high - low <= 1e-6 * high.abs().max(if log { 1e3 } else { 1e-290 });
                let room = if !flat {
                    padding * (high - low)
                } else if log || high == 0.0 {
                    0.5
                } else {
                    0.1 * high.abs()
                };
                (low - room, high + room)
            }
        };

        let mut axis =
            Self { ticks: Ticks::default(), breaks: Vec::new(), log, range, span: (0.0, 1.0), infinity: 1.0 };
        let mut margins = Vec::new();
        let under: Vec<f64> = values.iter().copied().filter(|&value| axis.is_under(value)).collect();
        if !under.is_empty() {
            let label = if !log {
                "−∞"
            } else if under.iter().all(|&value| value == 0.0) {
                "0"
            } else {
                "≤ 0"
            };
            margins.push((MARGIN / 2.0, label.to_string()));
            axis.span.0 = MARGIN;
            axis.breaks.push(MARGIN);
        }
        for (label, present) in
            [("failed", values.iter().any(|value| value.is_nan())), ("∞", values.contains(&f64::INFINITY))]
        {
            if present {
                axis.infinity = axis.span.1 - MARGIN / 2.0;
                margins.push((axis.infinity, label.into()));
                axis.span.1 -= MARGIN;
            }
        }
        axis.breaks.extend((axis.span.1 < 1.0).then_some(axis.span.1));

        let (major, minor) = match () {
            _ if !spec.categories.is_empty() => (
                spec.categories.iter().enumerate().map(|(at, name)| (at as f64, name.clone())).collect(),
                Vec::new(),
            ),
            _ if log => log_ticks(range),
            _ => (linear_ticks(range, finite().all(|value| value.fract() == 0.0)), Vec::new()),
        };
        let mut major: Vec<_> = major.into_iter().map(|(value, label)| (axis.place(value), label)).collect();
        major.retain(|(at, _)| margins.iter().all(|(margin, _)| (at - margin).abs() > 0.6 * MARGIN));
        major.extend(margins);
        major.sort_by(|a, b| a.0.total_cmp(&b.0));
        axis.ticks = Ticks {
            title: spec.title.clone(),
            named: !spec.categories.is_empty(),
            major,
            minor: minor.into_iter().map(|value| axis.place(value)).collect(),
        };
        axis
    }

    /// As a share of the axis. NaN stands for a failure.
    pub fn place(&self, value: f64) -> f64 {
        match value {
            _ if value.is_nan() => 1.0 - MARGIN / 2.0,
            f64::INFINITY => self.infinity,
            _ if self.is_under(value) => self.span.0 / 2.0,
            _ => self.place_on_scale(value),
        }
    }

    /// A value that the scale cannot hold goes to its end.
    pub fn place_on_scale(&self, value: f64) -> f64 {
        let share = (transform(value, self.log) - self.range.0) / (self.range.1 - self.range.0);
        self.span.0 + share.clamp(0.0, 1.0) * (self.span.1 - self.span.0)
    }

    fn is_under(&self, value: f64) -> bool {
        value == f64::NEG_INFINITY || (self.log && value <= 0.0)
    }
}

/// Logarithmic for a setting whose values are spaced more evenly by ratio than by difference.
fn sweep_scale(ascending: &[f64]) -> Scale {
    let positive: Vec<f64> = ascending.iter().copied().filter(|&value| value > 0.0).collect();
    let widest_step = |log: bool| {
        let (low, high) = ends(positive.iter().map(|&value| transform(value, log)));
        ends(positive.windows(2).map(|pair| transform(pair[1], log) - transform(pair[0], log))).1
            / (high - low)
    };
    let wide = positive.len() > 2 && ascending[0] >= 0.0 && positive[positive.len() - 1] >= 8.0 * positive[0];
    if wide && widest_step(true) < widest_step(false) { Scale::Log } else { Scale::Linear }
}

fn transform(value: f64, log: bool) -> f64 {
    if log { value.clamp(1.0 / HUGE, HUGE).log10() } else { value.clamp(-HUGE, HUGE) }
}

fn ends(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

pub fn tick_label(value: f64) -> String {
    number::short(value, 8).replace('-', "−")
}

fn linear_ticks((low, high): (f64, f64), whole: bool) -> Vec<(f64, String)> {
    let least = (high - low) / 7.0;
    let decade = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade);
    let step = if whole { step.max(1.0) } else { step };
    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    multiples.map(|multiple| multiple as f64 * step).map(|value| (value, tick_label(value))).collect()
}

/// Labelled ticks, and unlabelled ones.
fn log_ticks((low, high): (f64, f64)) -> (Vec<(f64, String)>, Vec<f64>) {
    let at_digits = |digits: &[f64]| -> Vec<f64> {
        let all = (low.floor() as i32..=high.ceil() as i32)
            .flat_map(|power| digits.iter().map(move |digit| digit * 10f64.powi(power)));
        all.filter(|value| (low..=high).contains(&value.log10())).collect()
    };
    let minor = if high - low <= 8.0 {
        at_digits(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0])
    } else {
        Vec::new()
    };
    let major = if high - low < 0.9 {
        linear_ticks((10f64.powf(low), 10f64.powf(high)), false)
    } else if high - low < 2.4 {
        at_digits(&[1.0, 2.0, 5.0]).into_iter().map(|value| (value, tick_label(value))).collect()
    } else {
        let stride = ((high - low) / 8.0).ceil() as i32;
        let powers = (low.ceil() as i32..=high.floor() as i32).filter(|power| power % stride == 0);
        powers.map(|power| (10f64.powi(power), format!("10{}", raised(power)))).collect()
    };
    (major, minor)
}

fn raised(power: i32) -> String {
    let digit =
        |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    power.to_string().chars().map(digit).collect()
}
