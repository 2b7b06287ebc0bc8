//! Small helpers for prose.

/// Without line breaks, terminal escapes or anything else that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ")
}

pub fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// For the middle of a sentence. A symbol or an acronym, as in "L error" or "POD score", keeps its capital.
pub fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() => first.to_lowercase().chain(letters).collect(),
        _ => text.into(),
    }
}

/// Ends the text with a full stop, unless it is empty or has an ending.
pub fn sentence(text: &str) -> String {
    let text = text.trim();
    if text.is_empty() || text.ends_with(['.', '?', '!']) { text.into() } else { format!("{text}.") }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The parts that are not empty.
pub fn joined(parts: &[&str], separator: &str) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

/// Printable lines of at most `width` characters, broken at spaces where there are any.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let width = width.max(1);
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        for piece in word.chars().collect::<Vec<_>>().chunks(width) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + piece.len() < width => {
                    line.extend([&' '].into_iter().chain(piece))
                }
                _ => lines.push(piece.iter().collect()),
            }
        }
    }
    lines
}

/// Markdown that shows the text as it is.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).trim().chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Cuts `r_L^1.5` into plain text and the letters and digits after each `_` or `^`, with that sign.
pub fn formula_pieces(text: &str) -> Vec<(Option<char>, &str)> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(at) = rest.find(['_', '^']) {
        let (sign, after) = (char::from(rest.as_bytes()[at]), &rest[at + 1..]);
        let belongs = |c: char| c.is_ascii_alphanumeric() || (c == '.' && sign == '^');
        match after.find(|c| !belongs(c)).unwrap_or(after.len()) {
            0 => {
                pieces.push((None, &rest[..=at]));
                rest = after;
            }
            length => {
                pieces.extend([(None, &rest[..at]), (Some(sign), &after[..length])]);
                rest = &after[length..];
            }
        }
    }
    pieces.push((None, rest));
    pieces
}

/// `dynamicBackground` as `Dynamic Background`, which a narrow heading can wrap.
pub fn uncamelled(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let words = letters.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase()));
    capitalised(&words.map(String::from_iter).collect::<Vec<_>>().join(" "))
}
