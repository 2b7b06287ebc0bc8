//! `trials.csv`. The data settings stand between `data` and `trial`; the measures between `message` and `threads`.

use crate::cell::plain_text;
use crate::{Cell, Error, MEASURES, Result, Row, spreadsheet_text};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

const WHAT_RAN: [&str; 6] = ["method", "label", "params", "params_source", "hints", "data"];
const HOW_IT_ENDED: [&str; 4] = ["trial", "seed", "status", "message"];
const HOW_IT_WAS_MEASURED: [&str; 6] = ["threads", "jobs", "machine", "memory", "used", "id"];

/// The columns that every `trials.csv` has.
pub fn fixed_columns() -> impl Iterator<Item = &'static str> {
    WHAT_RAN.into_iter().chain(HOW_IT_ENDED).chain(MEASURES).chain(HOW_IT_WAS_MEASURED)
}

pub(crate) fn encode(rows: &[Row]) -> csv::Result<Vec<u8>> {
    let (mut settings, mut measured) = (Vec::new(), BTreeSet::new());
    let blank = Row::default();
    let mut before = &blank;
    for row in rows {
        // Most rows have the keys of the row before.
        if !row.settings.keys().eq(before.settings.keys()) {
            let new = row.settings.keys().map(String::as_str).filter(|key| !settings.contains(key));
            settings.extend(Vec::from_iter(new));
        }
        if !row.measures.keys().eq(before.measures.keys()) {
            measured.extend(row.measures.keys().map(String::as_str).filter(|name| !MEASURES.contains(name)));
        }
        before = row;
    }
    settings.retain(|key| !WHAT_RAN.contains(key));
    let measured = Vec::from_iter(measured);
    let columns =
        [&WHAT_RAN[..], &settings, &HOW_IT_ENDED, &MEASURES, &measured, &HOW_IT_WAS_MEASURED].concat();

    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(columns.iter().map(|column| spreadsheet_text(column).into_owned()))?;
    let mut digits = String::new();
    for row in rows {
        for column in &columns {
            match row.get(column) {
                Some(Cell::Text(text)) => writer.write_field(&*spreadsheet_text(&text))?,
                Some(number) => {
                    digits.clear();
                    write!(digits, "{number}").map_err(std::io::Error::other)?;
                    writer.write_field(&digits)?
                }
                None => writer.write_field("")?,
            }
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.into_inner().map_err(|e| e.into_error().into())
}

pub(crate) fn read(path: &Path) -> Result<Vec<Row>> {
    let mut reader = csv::Reader::from_path(path).map_err(|e| Error::file(path, e))?;
    let header = reader.headers().map_err(|e| Error::file(path, e))?.clone();
    let position = |name: &str| {
        let found = header.iter().position(|column| column == name);
        found.ok_or_else(|| {
            Error::file(path, format!("the column `{name}` is missing; is it comma-separated?"))
        })
    };
    for name in WHAT_RAN.iter().chain(&HOW_IT_ENDED).chain(&HOW_IT_WAS_MEASURED) {
        position(name)?;
    }
    let settings_end = position("trial")?;

    let is_setting =
        |index: usize| index < settings_end && !fixed_columns().any(|fixed| fixed == &header[index]);
    let (settings, others): (Vec<usize>, Vec<usize>) =
        (0..header.len()).partition(|&index| is_setting(index));

    let (mut rows, mut record, mut before) = (Vec::new(), csv::StringRecord::new(), csv::StringRecord::new());
    let mut shared = Arc::default();
    while reader.read_record(&mut record).map_err(|e| Error::file(path, e))? {
        if settings.iter().any(|&index| record.get(index) != before.get(index)) {
            let cells = settings.iter().map(|&index| (&header[index], &record[index]));
            shared = Arc::new(cells.filter(|(_, cell)| !cell.is_empty()).map(setting).collect());
            before.clone_from(&record);
        }
        let mut row = Row { settings: Arc::clone(&shared), ..Row::default() };
        for (column, cell) in others.iter().map(|&index| (&header[index], &record[index])) {
            if !cell.is_empty() && fill(&mut row, column, cell).is_none() {
                let line = record.position().map_or(0, |position| position.line() as usize);
                let problem = format!("`{cell}` is not a valid `{column}`");
                return Err(Error::Line { path: path.into(), line, problem });
            }
        }
        if record.iter().any(|cell| !cell.is_empty()) {
            rows.push(row);
        }
    }
    Ok(rows)
}

fn setting((column, cell): (&str, &str)) -> (String, Value) {
    (plain_text(column).into(), serde_json::from_str(cell).unwrap_or_else(|_| plain_text(cell).into()))
}

fn fill(row: &mut Row, column: &str, cell: &str) -> Option<()> {
    fn variant<T: DeserializeOwned>(name: &str) -> Option<T> {
        serde_json::from_value(name.into()).ok()
    }
    let text = plain_text(cell);
    match column {
        "method" => row.method = text.into(),
        "label" => row.label = text.into(),
        "params" => row.params = serde_json::from_str(text).ok()?,
        "params_source" => row.params_source = variant(text)?,
        "hints" => row.hints = serde_json::from_str(text).ok()?,
        "data" => row.data = text.into(),
        "trial" => row.trial = text.parse().ok()?,
        "seed" => row.seed = text.parse().ok()?,
        "status" => row.status = variant(text)?,
        "message" => row.message = text.into(),
        "threads" => row.threads = text.parse().ok()?,
        "jobs" => row.jobs = text.parse().ok()?,
        "machine" => row.machine = text.into(),
        "memory" => row.memory = text.into(),
        "used" => row.used = serde_json::from_str(text).ok()?,
        "id" => row.id = text.into(),
        _ => drop(row.measures.insert(plain_text(column).into(), text.parse().ok()?)),
    }
    Some(())
}
