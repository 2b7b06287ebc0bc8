//! From a `[[table]]` and the rows to the table's text.

use super::compare::{self, Measured};
use super::lines::Lines;
use super::published::Published;
use super::{Content, Entry, Table, TableColumn, caption, exponents};
use crate::column::{Column, group};
use crate::dataset::Dataset;
use crate::measure::Measure;
use crate::notes::MAX_ITER_MARK;
use crate::summary::{Recipe, Summary};
use crate::text::{joined, uncamelled};
use crate::views::usual_measures;
use rpca_records::views::{self, Spread};
use std::rc::Rc;

/// Which rows of each line one column shows.
enum Part {
    Whole,
    /// Those with this row's value of the pivot.
    Like(Rc<Column>, usize),
    /// All, with the mean over the pivot.
    Overall(Rc<Column>),
}

pub fn build(data: &Dataset, view: &views::Table) -> Table {
    let rows = data.select(&view.filter);
    let names = if view.measures.is_empty() { usual_measures(data, &rows) } else { view.measures.clone() };
    let measures: Vec<Measure> = names.iter().map(|name| Measure::named(name)).collect();
    let overall: Vec<Measure> = view.overall.iter().map(|name| Measure::named(name)).collect();
    let all_measures = [&measures[..], &overall].concat();
    let lines = Lines::new(data, view, &rows, &all_measures);

    let mut columns = lines.key_columns(data);
    columns.extend(view.facts.iter().map(|&fact| lines.fact_column(data, fact)));

    let mut published = Published::new(data, view.published);
    if view.exponents_in.is_empty() {
        let mut builder =
            Builder { data, view, lines: &lines, published: &mut published, columns: &mut columns };
        match view.columns.as_deref().map(|name| data.column(name)) {
            None => measures.iter().for_each(|measure| builder.add(measure, &Part::Whole, false)),
            Some(pivot) => {
                for rows in group(&rows, std::slice::from_ref(&pivot)) {
                    let part = Part::Like(pivot.clone(), rows[0]);
                    measures.iter().for_each(|measure| builder.add(measure, &part, measures.len() == 1));
                }
                overall.iter().for_each(|measure| builder.add(measure, &Part::Overall(pivot.clone()), false));
            }
        }
    } else {
        columns.extend(exponents::columns(data, view, &lines, &measures));
    }

    columns.extend(lines.hint_column(data).filter(|_| view.hints));

    let mut notes = caption::notes(data, view, &lines, &all_measures, &columns);
    notes.extend(published.notes());
    let title = if view.title.is_empty() { &data.manifest.experiment.title } else { &view.title };
    Table { name: view.name.clone(), title: title.clone(), notes, keys: lines.keys.len(), columns }
}

struct Builder<'a, 'p> {
    data: &'a Dataset<'a>,
    view: &'a views::Table,
    lines: &'a Lines,
    published: &'a mut Published<'p>,
    columns: &'a mut Vec<TableColumn>,
}

impl Builder<'_, '_> {
    /// Adds the measure's column, and its published figures. If `alone`, no other measure shares the pivot.
    fn add(&mut self, measure: &Measure, part: &Part, alone: bool) {
        let Self { data, view, lines, .. } = *self;
        let mut average_over = data.columns(&view.average_over);
        let (name, shown) = match part {
            Part::Whole => Default::default(),
            Part::Like(pivot, row) if pivot.number(*row).is_some() => {
                (pivot.text(*row), pivot.describe(*row).unwrap_or_default())
            }
            Part::Like(pivot, row) => (
                pivot.text(*row),
                if pivot.name == "category" { uncamelled(&pivot.text(*row)) } else { pivot.text(*row) },
            ),
            Part::Overall(pivot) => {
                average_over.push(pivot.clone());
                ("overall".into(), "Overall".into())
            }
        };
        let recipe = Recipe {
            measure: &measure.name,
            statistic: view.statistic,
            spread: view.spread,
            average_over: &average_over,
        };
        let measured = |(line, rows): (usize, &Vec<usize>)| {
            let mut rows = rows.clone();
            if let Part::Like(pivot, like) = part {
                rows.retain(|&row| pivot.code(row) == pivot.code(*like));
            }
            Measured { summary: recipe.summarise(data, &rows), problem: lines.problem(line), rows }
        };
        let cells: Vec<Measured> = lines.rows.iter().enumerate().map(measured).collect();
        let mut entries: Vec<Entry> =
            cells.iter().map(|cell| entry(measure, &cell.summary, view.spread)).collect();
        compare::mark(data, view, measure, &cells, &mut entries);

        let name = joined(&[&name, &measure.name], " ");
        let figures = self.published.column(&measure.name, &average_over, &cells);
        let (group, title) =
            if alone && figures.is_none() { (measure.heading(), shown) } else { (shown, measure.heading()) };
        let beside = figures.map(|entries| TableColumn {
            name: format!("{name} published"),
            group: group.clone(),
            title: "Published".into(),
            content: Content::Published,
            entries,
        });
        self.columns.push(TableColumn { name, group, title, content: Content::Number, entries });
        self.columns.extend(beside);
    }
}

fn entry(measure: &Measure, summary: &Summary, spread: Spread) -> Entry {
    let Summary { value, interval, ref tally, .. } = *summary;
    let spread =
        match interval.map(|(low, high)| (measure.format(low), measure.format(high), (high - low) / 2.0)) {
            Some((_, _, half)) if spread == Spread::Sd => format!("± {}", measure.format(half)),
            Some((low, high, _)) if low != high => format!("[{low}, {high}]"),
            _ => String::new(),
        };
    Entry {
        marks: if tally.max_iter > 0 && value.is_some() { MAX_ITER_MARK.into() } else { String::new() },
        remarks: tally.remarks(),
        spread,
        value,
        interval,
        ..Entry::text(value.map_or("–".into(), |value| measure.format(value)))
    }
}
