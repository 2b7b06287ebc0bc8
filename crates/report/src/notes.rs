//! The sentences and marks that tables and figures share.

use crate::column::{Column, describe, group};
use crate::dataset::Dataset;
use crate::text::{counted, spaced};
use rpca_records::views::{Spread, Statistic};
use rpca_records::{ParamsSource, Size};
use std::rc::Rc;

const RECONSTRUCTION: char = '†';
const TUNED: char = '‡';
/// Follows a number that includes trials which stopped at the iteration limit.
pub const MAX_ITER_MARK: &str = "*";
/// A list of what a mean covers gives a count in place of more names than this.
const MOST_NAMES: usize = 60;

pub fn size_name(size: Size) -> &'static str {
    match size {
        Size::Quick => "quick",
        Size::Default => "default",
        Size::Full => "full",
    }
}

/// The marks that follow the name of the method of these rows.
pub fn marks(data: &Dataset, rows: &[usize]) -> String {
    let distinct = |column| data.column(column).distinct(rows).into_iter();
    let rebuilt =
        distinct("method").any(|row| data.facts(row).is_some_and(|facts| facts.fidelity == "reconstruction"));
    let tuned = distinct("params_source").any(|row| data.rows[row].params_source == ParamsSource::Tuned);
    [(rebuilt, RECONSTRUCTION), (tuned, TUNED)].iter().filter(|(is, _)| *is).map(|(_, mark)| mark).collect()
}

/// Marks as words, for a file that has no caption.
pub fn spelt_out(marks: &str) -> String {
    let words = marks
        .replace(RECONSTRUCTION, "reconstruction ")
        .replace(TUNED, "tuned ")
        .replace(MAX_ITER_MARK, "max-iter ");
    words.split_whitespace().collect::<Vec<_>>().join(", ")
}

/// What a reader must know of these rows, whatever is shown of them.
pub fn provenance(data: &Dataset, rows: &[usize]) -> Vec<String> {
    let mut notes = Vec::new();
    let blocks = data.column("data").distinct(rows);
    let synthetic = blocks.iter().map(|&row| &data.rows[row]).filter(|row| data.is_synthetic(row));
    let synthetic: Vec<&str> = synthetic.map(|row| row.data.as_str()).collect();
    match synthetic.len() {
        0 => {}
        all if all == blocks.len() => notes.push("Synthetic data.".into()),
        _ => notes.push(format!("Synthetic data: {}; the rest are real.", synthetic.join(", "))),
    }
    if data.manifest.size == Size::Quick {
        notes.push("Quick size: a smoke test, not a result.".into());
    }
    if !data.manifest.complete {
        notes.push("The run is incomplete.".into());
    }
    let marks = marks(data, rows);
    if marks.contains(RECONSTRUCTION) {
        notes.push(format!("{RECONSTRUCTION}Reconstruction, which may differ from the published method."));
    }
    if marks.contains(TUNED) {
        notes.push(format!("{TUNED}Tuned, on problems that are not scored."));
    }
    notes
}

/// Such as "Median of 3 trials, with the range." `cells` are the groups of rows that each give a number.
pub fn statistic(
    cells: &[Vec<usize>],
    statistic: Statistic,
    spread: Spread,
    average_over: &[Rc<Column>],
) -> String {
    let counts: Vec<usize> =
        cells.iter().flat_map(|rows| group(rows, average_over)).map(|rows| rows.len()).collect();
    let (Some(&fewest), Some(&most)) = (counts.iter().min(), counts.iter().max()) else {
        return "No rows.".into();
    };
    let name = if statistic == Statistic::Mean { "Mean" } else { "Median" };
    let trials = match most {
        1 => "One trial".into(),
        _ if fewest == most => format!("{name} of {}", counted(most, "trial")),
        _ => format!("{name} of {fewest} to {most} trials"),
    };
    let means: String =
        average_over.iter().map(|over| format!(", then the mean over {}", spaced(&over.name))).collect();
    let spread = match spread {
        _ if most == 1 => "",
        Spread::None => "",
        Spread::Range => ", with the range over trials",
        Spread::Quartiles => ", with the quartiles over trials",
        Spread::Sd => ", with one standard deviation over trials",
        Spread::Ci if statistic == Statistic::Median && fewest < 6 => {
            ", with a 95% confidence interval (under 6 trials, the range, which falls short of 95%)"
        }
        Spread::Ci => ", with a 95% confidence interval",
    };
    format!("{trials}{means}{spread}.")
}

/// Names the values of `innermost` that the means cover, for each value of the `outer` columns.
pub fn coverage(rows: &[usize], innermost: &Column, outer: &[Rc<Column>]) -> String {
    let name = spaced(&innermost.name);
    let groups = group(rows, outer);
    let members: Vec<Vec<usize>> = groups.iter().map(|rows| innermost.distinct(rows)).collect();
    if members.iter().map(Vec::len).sum::<usize>() > MOST_NAMES {
        return format!("The means cover {} of {name}.", counted(innermost.distinct(rows).len(), "value"));
    }
    let list = |(rows, members): (&Vec<usize>, &Vec<usize>)| {
        let names = members.iter().map(|&row| innermost.text(row)).collect::<Vec<_>>().join(", ");
        if outer.is_empty() { names } else { format!("{names} ({})", describe(outer, rows[0])) }
    };
    format!(
        "The means over {name} cover {}.",
        groups.iter().zip(&members).map(list).collect::<Vec<_>>().join("; ")
    )
}
