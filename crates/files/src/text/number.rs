//! One cell as a number, in the spellings of programs and spreadsheets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MISSING: [&str; 12] = ["", "na", "n/a", "#n/a", "<na>", "null", "none", "missing", "?", "-", "--", "."];
const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
const GROUPING_SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Missing,
    Number,
    Text,
}

/// Under either decimal mark.
pub(super) fn kind(cell: &str) -> Kind {
    match either(cell) {
        Some(number) if number.is_nan() => Kind::Missing,
        Some(_) => Kind::Number,
        None => Kind::Text,
    }
}

pub(super) fn either(cell: &str) -> Option<f64> {
    Decimal::Point.parse(cell).or_else(|| Decimal::Comma.parse(cell))
}

impl Decimal {
    /// NaN for a missing entry, and `None` for text.
    #[inline]
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        let plain = match self {
            Self::Point => cell.parse().ok(),
            Self::Comma => parse_with_comma(cell),
        };
        plain.or_else(|| self.parse_dressed(cell.trim()))
    }

    /// With grouped thousands, a currency, a percent sign, accountants' brackets or Fortran's exponent.
    fn parse_dressed(self, cell: &str) -> Option<f64> {
        if MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
            return Some(f64::NAN);
        }
        let bare = |text| str::trim_matches(text, |c: char| c.is_whitespace() || CURRENCIES.contains(&c));
        let cell = bare(cell);
        let negated = (cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')))
            .or_else(|| cell.strip_prefix(['-', '−']))
            .or_else(|| cell.strip_suffix('-'));
        let unsigned = bare(negated.unwrap_or(cell.strip_prefix('+').unwrap_or(cell)));
        let (digits, percent) =
            unsigned.strip_suffix('%').map_or((unsigned, ""), |rest| (rest.trim(), "e-2"));

        let (mark, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = digits.split_once(mark).map_or((digits, None), |(a, b)| (a, Some(b)));
        let groups: Vec<&str> = whole.split(|c| c == grouping || GROUPING_SPACES.contains(&c)).collect();
        let is_grouped = || {
            (1..=3).contains(&groups[0].len())
                && !groups[0].starts_with('0')
                && groups[1..].iter().all(|group| group.len() == 3)
        };
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark) || groups.len() > 1 && !is_grouped()
        {
            return None;
        }
        let fraction = fraction.map(|digits| format!(".{}", digits.replace(['D', 'd'], "e")));
        let number: f64 =
            format!("{}{}{percent}", groups.concat(), fraction.unwrap_or_default()).parse().ok()?;
        Some(if negated.is_some() { -number } else { number })
    }
}

/// The marks are exchanged on the stack, since an allocation costs more than the parsing.
fn parse_with_comma(cell: &str) -> Option<f64> {
    let mut buffer = [0; 32];
    let exchanged = buffer.get_mut(..cell.len())?;
    for (new, old) in exchanged.iter_mut().zip(cell.bytes()) {
        *new = match old {
            b',' => b'.',
            b'.' => b',',
            other => other,
        };
    }
    str::from_utf8(exchanged).ok()?.parse().ok()
}
