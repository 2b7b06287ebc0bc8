//! Where a table's numbers start, which line is its header, and which columns hold names.

use super::cells::{Cells, is_comment, is_empty};
use super::number::{Kind, either, kind};
use crate::Options;
use csv::StringRecord;
use rpca_core::{Result, decline};

/// The outline is judged on this many lines, or on fewer if they hold as many cells.
const SAMPLE_LINES: usize = 200;
const SAMPLE_CELLS: usize = 200_000;

/// A leading column under one of these headings names the rows, even if it holds numbers.
const INDEX_HEADINGS: [&str; 10] =
    ["", "id", "index", "unnamed: 0", "time", "timestamp", "date", "datetime", "year", "sample"];

pub(super) struct Outline {
    /// How many lines, blank ones apart, come before the first row.
    pub preamble: usize,
    pub width: usize,
    /// One heading a column, or none.
    pub header: Vec<String>,
    pub is_label: Vec<bool>,
}

fn count<'a>(cells: impl Iterator<Item = &'a str>, wanted: Kind) -> usize {
    cells.filter(|cell| kind(cell) == wanted).count()
}

impl Outline {
    pub fn find(cells: &Cells, options: &Options, notes: &mut Vec<String>) -> Result<Self> {
        let (mut lines, mut line) = (cells.lines(), StringRecord::new());
        let (mut sample, mut seen) = (Vec::new(), 0);
        while (sample.len() < SAMPLE_LINES && seen < SAMPLE_CELLS || sample.len() < 8)
            && lines.next(&mut line)?
        {
            seen += line.len();
            sample.push(line.clone());
        }
        let mut rows: Vec<&StringRecord> = sample
            .iter()
            .filter(|line| !is_comment(line) && line.iter().any(|cell| kind(cell) == Kind::Number))
            .collect();
        let mut widths: Vec<usize> = rows.iter().map(|line| line.len()).collect();
        widths.sort_unstable();
        let Some(width) = widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0]) else {
            return decline("it holds no table of numbers");
        };
        rows.retain(|line| line.len() == width);
        let body = &rows[usize::from(rows.len() > 1)..];
        let column = |j: usize| body.iter().map(move |line| &line[j]);
        let is_label =
            (0..width).map(|j| count(column(j), Kind::Text) > count(column(j), Kind::Number)).collect();
        let mut outline = Self { preamble: 0, width, header: Vec::new(), is_label };

        outline.preamble = sample.iter().position(|line| outline.is_row(line)).unwrap_or(sample.len());
        let (above, below) = sample.split_at(outline.preamble);
        let mut header = above.iter().rev().filter_map(|line| outline.as_header(line)).max_by_key(filled);
        let mut left_out =
            above.iter().filter(|line| !is_empty(line)).count() - usize::from(header.is_some());
        if options.header == Some(false) {
            left_out += usize::from(header.take().is_some());
        } else if let (None, [first, ..]) = (&header, below)
            && (options.header == Some(true) || !options.entries && outline.is_numeric_header(first, body))
        {
            header = outline.as_header(first);
            outline.preamble += usize::from(header.is_some());
            notes.push(format!(
                "Line {} is taken as the header; --header no reads it as data.",
                cells.line_number(first)
            ));
        }
        if left_out > 0 {
            notes.push(format!("Lines of text above the table are left out: {left_out}."));
        }
        outline.header = header.unwrap_or_default();
        outline.mark_index(options, body);
        Ok(outline)
    }

    fn numeric_cells<'a>(&self, line: &'a StringRecord) -> impl Iterator<Item = &'a str> {
        line.iter().enumerate().filter(|(j, _)| self.is_label.get(*j) != Some(&true)).map(|(_, cell)| cell)
    }

    /// A faulty row is still a row, so that its fault is reported and it is not skipped as a title.
    fn is_row(&self, line: &StringRecord) -> bool {
        let [numbers, texts] = [Kind::Number, Kind::Text].map(|kind| count(self.numeric_cells(line), kind));
        let is_marked_missing = || {
            // A line of units has no name of its own, and may have dashes.
            let is_unnamed = self.is_label[0] && kind(&line[0]) == Kind::Missing;
            texts == 0 && !is_unnamed && self.numeric_cells(line).any(|cell| !cell.trim().is_empty())
        };
        !is_comment(line) && (numbers > texts || line.len() == self.width && is_marked_missing())
    }

    fn as_header(&self, line: &StringRecord) -> Option<Vec<String>> {
        let mut headings: Vec<String> = line.iter().map(|cell| cell.trim().into()).collect();
        if is_comment(line) {
            headings[0] = headings[0][1..].trim().into();
            headings.drain(..usize::from(headings[0].is_empty()));
        } else if headings.len() + 1 == self.width {
            // R gives the column of row names no heading.
            headings.insert(0, String::new());
        }
        while headings.len() > self.width && headings.last().is_some_and(String::is_empty) {
            headings.pop();
        }
        (headings.len() == self.width && filled(&headings) > 1).then_some(headings)
    }

    /// Years, wavelengths or pandas' 0, 1, 2.
    fn is_numeric_header(&self, first: &StringRecord, body: &[&StringRecord]) -> bool {
        let numbers =
            |line| self.numeric_cells(line).filter_map(either).filter(|x| !x.is_nan()).collect::<Vec<_>>();
        let is_even = |line| {
            let numbers = numbers(line);
            let steps: Vec<f64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
            steps.len() >= 2 && steps.iter().all(|&step| step > 0.0 && step == steps[0])
        };
        let starts_with_digit =
            |line: &StringRecord| line[0].trim().starts_with(|c: char| c.is_ascii_digit());
        let has_corner = self.is_label[0]
            && (is_index_heading(&first[0])
                || !starts_with_digit(first) && body.iter().all(|line| starts_with_digit(line)));
        let stands_out = self.width > 5 || self.is_label[0] || first[0].is_empty() || &first[0] == "0";
        has_corner || stands_out && is_even(first) && !body.iter().any(|line| is_even(line))
    }

    fn mark_index(&mut self, options: &Options, body: &[&StringRecord]) {
        let is_blank = |j: usize| body.iter().all(|line| line[j].trim().is_empty());
        // A header one short, over rows that end in a separator.
        if self.header.first().is_some_and(String::is_empty)
            && !self.header[self.width - 1].is_empty()
            && is_blank(self.width - 1)
            && !is_blank(0)
        {
            self.header.rotate_left(1);
        }
        let first = (0..self.width).find(|&j| !is_blank(j)).unwrap_or(0);
        match options.name_columns {
            Some(count) => self.is_label.iter_mut().take(count).for_each(|is_label| *is_label = true),
            None => {
                self.is_label[first] |=
                    self.header.get(first).is_some_and(|heading| is_index_heading(heading))
            }
        }
    }
}

fn filled(headings: &impl AsRef<[String]>) -> usize {
    headings.as_ref().iter().filter(|heading| !heading.is_empty()).count()
}

fn is_index_heading(heading: &str) -> bool {
    INDEX_HEADINGS.iter().any(|known| heading.trim().eq_ignore_ascii_case(known))
}
