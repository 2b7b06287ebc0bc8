//! One column of the rows, and how rows are grouped by columns. A row is known by its position.

use crate::measure::Measure;
use crate::text::{capitalised, spaced};
use rpca_records::{Cell, Condition};
use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

/// A column that is not in `trials.csv`: `synthetic` or `real`.
pub const ORIGIN: &str = "data.origin";

/// One column, with its values numbered in the order in which they are shown.
pub struct Column {
    pub name: String,
    /// It describes what ran, as opposed to the problem that it ran on.
    pub of_method: bool,
    values: Vec<Option<Cell<'static>>>,
    codes: Vec<usize>,
}

pub type Columns = Vec<Rc<Column>>;

/// A column in the making, with its values numbered as they are met.
#[derive(Default)]
pub struct Draft<'a> {
    values: Vec<Option<Cell<'a>>>,
    known: HashMap<(Option<u64>, Option<Cow<'a, str>>), usize>,
    codes: Vec<usize>,
}

impl<'a> Draft<'a> {
    /// Rows must come in order. Those that are passed over have no value.
    pub fn set(&mut self, row: usize, cell: Option<Cell<'a>>) {
        self.pad(row);
        let code = self.code(cell);
        self.codes.push(code);
    }

    /// The values are shown by ascending `place`, and otherwise in the order of the rows.
    pub fn finish(
        mut self,
        name: &str,
        of_method: bool,
        rows: usize,
        place: impl Fn(&Cell) -> f64,
    ) -> Column {
        self.pad(rows);
        let place = |code: usize| self.values[code].as_ref().map_or(f64::INFINITY, &place);
        let mut order: Vec<usize> = (0..self.values.len()).collect();
        order.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        let mut new_code = vec![0; order.len()];
        for (position, &code) in order.iter().enumerate() {
            new_code[code] = position;
        }
        let owned = |cell: &Cell| match cell {
            Cell::Number(x) => Cell::Number(*x),
            Cell::Text(text) => Cell::Text(text.to_string().into()),
        };
        Column {
            name: name.into(),
            of_method,
            values: order.iter().map(|&code| self.values[code].as_ref().map(owned)).collect(),
            codes: self.codes.into_iter().map(|code| new_code[code]).collect(),
        }
    }

    fn pad(&mut self, rows: usize) {
        if self.codes.len() < rows {
            let absent = self.code(None);
            self.codes.resize(rows, absent);
        }
    }

    fn code(&mut self, cell: Option<Cell<'a>>) -> usize {
        // Most rows repeat the row before.
        if let Some(&last) = self.codes.last().filter(|&&last| self.values[last] == cell) {
            return last;
        }
        let key = match &cell {
            Some(Cell::Number(x)) => (Some((x + 0.0).to_bits()), None),
            Some(Cell::Text(text)) => (None, Some(text.clone())),
            None => (None, None),
        };
        *self.known.entry(key).or_insert_with(|| {
            self.values.push(cell);
            self.values.len() - 1
        })
    }
}

impl Column {
    pub fn code(&self, row: usize) -> usize {
        self.codes[row]
    }

    pub fn cell(&self, row: usize) -> Option<&Cell<'static>> {
        self.values[self.codes[row]].as_ref()
    }

    pub fn number(&self, row: usize) -> Option<f64> {
        self.cell(row)?.number()
    }

    pub fn text(&self, row: usize) -> String {
        self.cell(row).map_or("–".into(), Cell::to_string)
    }

    pub fn varies(&self, rows: &[usize]) -> bool {
        self.values.len() > 1 && rows.iter().any(|&row| self.codes[row] != self.codes[rows[0]])
    }

    /// Keeps the rows whose value meets the condition.
    pub fn retain(&self, rows: &mut Vec<usize>, condition: &Condition) {
        let holds = |value: &Option<Cell>| value.as_ref().is_some_and(|cell| condition.holds(cell));
        let accepted: Vec<bool> = self.values.iter().map(holds).collect();
        rows.retain(|&row| accepted[self.codes[row]]);
    }

    /// One row for each value among `rows`, in order.
    pub fn distinct(&self, rows: &[usize]) -> Vec<usize> {
        let mut present: Vec<usize> = rows.iter().copied().filter(|&row| self.cell(row).is_some()).collect();
        present.dedup_by_key(|row| self.codes[*row]);
        present.sort_by_key(|&row| self.codes[row]);
        present.dedup_by_key(|row| self.codes[*row]);
        present
    }

    pub fn title(&self) -> String {
        match (self.name.as_str(), self.name.split_once('.')) {
            ("label", _) => "Method".into(),
            (ORIGIN, _) => "Origin".into(),
            (_, Some(("hints", hint))) => format!("Told {}", spaced(hint)),
            (_, Some(("params" | "used", parameter))) => capitalised(&spaced(parameter)),
            (name, _) => Measure::named(name).heading(),
        }
    }

    /// The row's value, with the column's name unless the value speaks for itself.
    pub fn describe(&self, row: usize) -> Option<String> {
        let cell = self.cell(row)?;
        Some(match self.name.as_str() {
            "label" | "method" | "data" | "kind" | "video" | "category" | ORIGIN => cell.to_string(),
            _ => format!("{} = {cell}", self.title().to_lowercase()),
        })
    }
}

/// The rows' codes in these columns: equal for rows that the columns do not tell apart.
pub fn key(columns: &[Rc<Column>], row: usize) -> Vec<usize> {
    columns.iter().map(|column| column.code(row)).collect()
}

pub fn describe(columns: &[Rc<Column>], row: usize) -> String {
    columns.iter().filter_map(|column| column.describe(row)).collect::<Vec<_>>().join(", ")
}

/// The rows that agree in every column, in the columns' order. No group is empty.
pub fn group(rows: &[usize], by: &[Rc<Column>]) -> Vec<Vec<usize>> {
    let varying: Vec<_> = by.iter().filter(|column| column.varies(rows)).collect();
    let mut sorted = rows.to_vec();
    // The sorts are stable, so the first column ends up the most significant.
    varying.iter().rev().for_each(|column| sorted.sort_by_key(|&row| column.code(row)));
    let alike = |&a: &usize, &b: &usize| varying.iter().all(|column| column.code(a) == column.code(b));
    sorted.chunk_by(alike).map(<[usize]>::to_vec).collect()
}
