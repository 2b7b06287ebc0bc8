//! What the templates of the report and of the site share.

use crate::text::formula_pieces;
use minijinja::{Environment, HtmlEscape, Value};

/// With the filters `formula` and `prose`. A template whose name ends in `.html` escapes all other text.
pub fn templates() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.add_filter("formula", formula);
    environment.add_filter("prose", prose);
    environment
}

/// Sets `r_L` and `r^1.5` with a subscript and a superscript.
fn formula(text: &str) -> Value {
    let pieces = formula_pieces(text).into_iter();
    html(pieces.map(|(sign, piece)| (sign.map(|sign| if sign == '_' { "sub" } else { "sup" }), piece)))
}

/// Sets what stands between backticks as code, unless one of them has no partner.
fn prose(text: &str) -> Value {
    let most = if text.matches('`').count().is_multiple_of(2) { usize::MAX } else { 1 };
    html([None, Some("code")].into_iter().cycle().zip(text.splitn(most, '`')))
}

/// Each piece escaped, inside its element if it has one.
fn html<'a>(pieces: impl Iterator<Item = (Option<&'a str>, &'a str)>) -> Value {
    let set = |(tag, text)| match tag {
        Some(tag) => format!("<{tag}>{}</{tag}>", HtmlEscape(text)),
        None => HtmlEscape(text).to_string(),
    };
    Value::from_safe_string(pieces.map(set).collect())
}
