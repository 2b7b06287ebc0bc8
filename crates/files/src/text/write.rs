//! A matrix as CSV, with its names.

use crate::{Names, fault};
use ndarray::ArrayView2;
use rpca_core::Result;
use std::borrow::Cow;
use std::io::Write;

/// A cell that a spreadsheet will not run as a formula.
fn as_text(name: &str) -> Cow<'_, str> {
    let could_run = name.trim_start().starts_with(['=', '+', '-', '@']) && name.parse::<f64>().is_err();
    if could_run { format!("'{name}").into() } else { name.into() }
}

/// Numbers have the fewest digits that read back exactly.
pub fn write_csv(sink: impl Write, table: ArrayView2<f64>, names: &Names) -> Result<()> {
    let mut writer = csv::Writer::from_writer(sink);
    if !names.columns.is_empty() {
        let headings = names.labels.iter().map(|(heading, _)| heading).chain(&names.columns);
        writer.write_record(headings.map(|heading| as_text(heading).into_owned())).map_err(fault)?;
    }
    let mut digits = zmij::Buffer::new();
    for (i, row) in table.rows().into_iter().enumerate() {
        for (_, cells) in &names.labels {
            writer.write_field(as_text(&cells[i]).as_bytes()).map_err(fault)?;
        }
        for &value in row {
            writer.write_field(digits.format(value)).map_err(fault)?;
        }
        writer.write_record(None::<&[u8]>).map_err(fault)?;
    }
    writer.flush().map_err(fault)
}
