//! Tables of numbers as text: CSV, TSV and columns between spaces.

mod cells;
mod number;
mod outline;
mod write;

pub use number::Decimal;
pub use write::write_csv;

use crate::entries::List;
use crate::numeric::checked_size;
use crate::{Data, Names, Options, fault};
use cells::{Cells, is_comment, is_empty};
use csv::StringRecord;
use ndarray::{Array2, Axis};
use number::{Kind, kind};
use outline::Outline;
use rpca_core::{Result, decline};
use std::ops::ControlFlow;

const TOTALS: [&str; 4] = ["total", "totals", "sum", "grand total"];

pub(crate) fn read(bytes: &[u8], options: &Options, notes: &mut Vec<String>) -> Result<Data> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return decline("it is not text in UTF-8, nor named .npy, .npz, .mat or as a video");
    }
    if is_damaged {
        notes.push("Some characters are not UTF-8, and are replaced in the names.".into());
    }
    let cells = Cells::new(&text)?;
    let table = Table { outline: Outline::find(&cells, options, notes)?, cells };
    if options.entries { table.read_list(options, notes) } else { table.read_matrix(options, notes) }
}

struct Table<'a> {
    cells: Cells<'a>,
    outline: Outline,
}

impl Table<'_> {
    /// Shows `visit` every row, and returns how many other lines among and under them were left out.
    fn each_row(&self, mut visit: impl FnMut(&StringRecord) -> Result<ControlFlow<()>>) -> Result<usize> {
        let (mut lines, mut line, width) = (self.cells.lines(), StringRecord::new(), self.outline.width);
        for _ in 0..self.outline.preamble {
            lines.next(&mut line)?;
        }
        let (mut left_out, mut footer) = (0, None);
        while lines.next(&mut line)? {
            let is_remark = || {
                let has_no_numbers = line.iter().skip(1).all(|cell| cell.trim().is_empty())
                    || self.cells.separator == b' ' && kind(&line[1]) == Kind::Text;
                let is_whole_row = line.len() == width && self.outline.is_label[0];
                has_no_numbers && !is_whole_row && kind(&line[0]) == Kind::Text && !line[0].contains('\n')
            };
            if is_comment(&line) || is_empty(&line) {
                left_out += 1;
            } else if is_remark() {
                left_out += 1;
                footer.get_or_insert_with(|| line.clone());
            } else if let Some(remark) = &footer {
                return self
                    .refuse(remark, format!("`{}` interrupts the table; keep one table a file", &remark[0]));
            } else if line.len() < width || line.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                let problem = format!(
                    "it has {} cells where most have {width}; write NaN for a missing entry",
                    line.len()
                );
                return self.refuse(&line, problem);
            } else if visit(&line)?.is_break() {
                break;
            }
        }
        Ok(left_out)
    }

    fn refuse<T>(&self, line: &StringRecord, problem: String) -> Result<T> {
        decline(format!("line {}: {problem}", self.cells.line_number(line)))
    }

    /// The mark of the first number in these columns that can be read in only one way.
    fn decimal(&self, columns: &[usize]) -> Result<Decimal> {
        let (mut found, mut doubt) = (None, None);
        self.each_row(|line| {
            for cell in columns.iter().map(|&j| &line[j]).filter(|cell| cell.contains(['.', ','])) {
                match (Decimal::Point.parse(cell), Decimal::Comma.parse(cell)) {
                    (Some(_), None) => found = Some(Decimal::Point),
                    (None, Some(_)) => found = Some(Decimal::Comma),
                    // Points group thousands only where commas are decimal marks, and so semicolons separate.
                    (Some(a), Some(b))
                        if a != b && !a.is_nan() && (cell.contains(',') || self.cells.separator == b';') =>
                    {
                        doubt.get_or_insert_with(|| (line.clone(), format!("`{cell}` may be {a} or {b}")));
                    }
                    _ => {}
                }
                if found.is_some() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        match (found, doubt) {
            (None, Some((line, doubt))) => {
                self.refuse(&line, format!("{doubt}; pass --decimal point or --decimal comma"))
            }
            _ => Ok(found.unwrap_or(Decimal::Point)),
        }
    }

    #[inline]
    fn number(&self, line: &StringRecord, column: usize, decimal: Decimal) -> Result<f64> {
        let problem = match decimal.parse(&line[column]) {
            Some(number) if !number.is_infinite() => return Ok(number),
            Some(_) => "is infinite; write NaN for a missing entry",
            None if kind(&line[column]) == Kind::Number => {
                "has another decimal mark than the numbers before it"
            }
            None => "is not a number; write NaN for a missing entry, or see --header and --name-columns",
        };
        let cell: String = line[column].chars().take(40).collect();
        self.refuse(line, format!("`{}` in column {} {problem}", cell.escape_debug(), column + 1))
    }

    fn read_matrix(&self, options: &Options, notes: &mut Vec<String>) -> Result<Data> {
        let Outline { header, is_label, width, .. } = &self.outline;
        let (named, mut numeric): (Vec<usize>, Vec<usize>) = (0..*width).partition(|&j| is_label[j]);
        let decimal = options.decimal.map_or_else(|| self.decimal(&numeric), Ok)?;
        let heading = |j: usize| header.get(j).cloned().unwrap_or_default();
        let mut labels: Vec<(String, Vec<String>)> =
            named.iter().map(|&j| (heading(j), Vec::new())).collect();
        let (mut values, mut rows, mut is_used) = (Vec::new(), 0, vec![false; *width]);
        let left_out = self.each_row(|line| {
            rows += 1;
            checked_size(&[rows, numeric.len()])?;
            for &j in &numeric {
                values.push(self.number(line, j, decimal)?);
                is_used[j] = is_used[j] || !line[j].trim().is_empty();
            }
            labels.iter_mut().zip(&named).for_each(|((_, cells), &j)| cells.push(line[j].trim().into()));
            Ok(ControlFlow::Continue(()))
        })?;
        note_left_out(left_out, notes);

        let is_total = |(_, cells): &(String, Vec<String>)| {
            cells.last().is_some_and(|name| TOTALS.iter().any(|word| name.eq_ignore_ascii_case(word)))
        };
        if labels.iter().any(is_total) {
            rows -= 1;
            values.truncate(rows * numeric.len());
            labels.iter_mut().for_each(|(_, cells)| cells.truncate(rows));
            notes.push("The last row is named as a total, and is left out.".into());
        }
        let mut array = Array2::from_shape_vec((rows, numeric.len()), values).map_err(fault)?;
        let kept: Vec<usize> =
            (0..numeric.len()).filter(|&k| is_used[numeric[k]] || !heading(numeric[k]).is_empty()).collect();
        if kept.len() < numeric.len() {
            notes.push(format!(
                "Columns with no heading and no entry are left out: {}.",
                numeric.len() - kept.len()
            ));
            array = array.select(Axis(1), &kept);
            numeric = kept.iter().map(|&k| numeric[k]).collect();
        }
        if !named.is_empty() {
            let list: Vec<String> =
                named.iter().map(|&j| format!("{} {}", j + 1, heading(j)).trim().into()).collect();
            notes.push(format!("Columns taken as names and not as data: {}.", list.join(", ")));
        }
        let is_index = |j: usize| array.column(j).iter().all(|x| x.fract() == 0.0);
        if numeric.len() == 3 && rows > 9 && is_index(0) && is_index(1) {
            notes.push("If each line is a row, a column and a value, pass --entries.".into());
        }
        let columns = numeric.iter().filter_map(|&j| header.get(j).cloned()).collect();
        Data::of_array(array.into_dyn(), options.samples.unwrap_or_default(), Names { columns, labels })
    }

    fn read_list(&self, options: &Options, notes: &mut Vec<String>) -> Result<Data> {
        // pandas writes its index first, with no heading.
        let first = usize::from(self.outline.header.first().is_some_and(String::is_empty));
        match self.outline.width - first {
            width @ ..3 => {
                return decline(format!(
                    "--entries needs a row, a column and a value a line, not {width} cells"
                ));
            }
            3 => {}
            _ => notes.push("Columns after the row, the column and the value are left out.".into()),
        }
        let decimal = options.decimal.map_or_else(|| self.decimal(&[first + 2]), Ok)?;
        let mut list = List::default();
        let left_out = self.each_row(|line| {
            list.push(line[first].trim(), line[first + 1].trim(), self.number(line, first + 2, decimal)?);
            Ok(ControlFlow::Continue(()))
        })?;
        note_left_out(left_out, notes);
        list.into_data(options.samples.unwrap_or_default())
    }
}

fn note_left_out(lines: usize, notes: &mut Vec<String>) {
    if lines > 0 {
        notes.push(format!("Empty rows, comments and remarks under the table are left out: {lines}."));
    }
}
