//! The leaderboard. A board is one block of data in one experiment, so all its lines met the same problems.

mod entrants;
mod score;

use rpca_records::{ParamsSource, Refinement, Results, Row, Status};
use rpca_report::{Measure, uncapitalised};
use score::Score;
use serde::Serialize;
use std::collections::BTreeSet;

/// What a board may rank by, in order of preference.
const ACCURACIES: [&str; 5] = ["l_error", "subspace_error", "patch_error", "holdout_error", score::F1];

#[derive(Serialize)]
pub struct Board {
    /// The name of the block of data.
    data: String,
    description: String,
    synthetic: bool,
    /// Its name as it reads in a sentence.
    measure: String,
    /// It ranks errors by their median, and not F1 by its mean.
    by_error: bool,
    /// The error up to which a problem counts as solved, if any line solved one.
    solved_at: Option<f64>,
    /// Errors under this tie.
    floor: String,
    problems: usize,
    ranked: usize,
    /// Every time was taken under the same conditions.
    timed: bool,
    /// Best first, and then those that have no rank.
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    method: String,
    label: String,
    rank: Option<usize>,
    value: String,
    solved: usize,
    seconds: String,
    told: BTreeSet<String>,
    reconstruction: bool,
    tuned: bool,
    max_iter: bool,
    failed: usize,
    /// How many of the board's problems it has a result on.
    covered: usize,
}

/// An unfinished run has none: which rows it lacks is not known to be fair.
pub fn all(results: &Results) -> Vec<Board> {
    let Results { manifest, rows, .. } = results;
    // A search for the boundary gives each method different problems.
    let is_refined =
        |row: &Row| manifest.experiment.refine.as_ref().is_some_and(|refine| refine.only.accepts(row));
    let fair =
        rows.iter().filter(|row| manifest.complete && row.status != Status::Skipped && !is_refined(row));
    let blocks = entrants::split(&Vec::from_iter(fair), |row| (&row.data, row.settings.get("kind")));
    blocks.iter().filter_map(|rows| Board::new(results, rows)).collect()
}

impl Board {
    /// `None` unless two lines can be ranked.
    fn new(results: &Results, rows: &[&Row]) -> Option<Self> {
        let (manifest, measure) = (&results.manifest, Measure::named(accuracy(results, rows)?));
        // Blocks that share a name cannot be told apart, so they must agree on being synthetic.
        let mut notes = manifest.data.iter().filter(|note| note.name == rows[0].data);
        let note = notes.next().filter(|first| notes.all(|note| note.synthetic == first.synthetic))?;
        let trials = entrants::trials(rows);
        let problems = 1 + trials.iter().map(|trial| trial.problem).max()?;

        let mut scored: Vec<(Option<(usize, f64)>, Line)> = Vec::new();
        for (label, trials) in entrants::group(&trials) {
            let score = Score::new(&trials, &measure);
            let rows: Vec<&Row> = trials.iter().map(|trial| trial.row).collect();
            let facts = manifest.methods.iter().find(|facts| facts.name == rows[0].method);
            let mut hints = BTreeSet::new();
            hints.extend(
                rows.iter()
                    .flat_map(|row| &row.hints)
                    .filter(|(_, value)| !value.is_null())
                    .map(|(name, _)| name),
            );
            let line = Line {
                method: rows[0].method.clone(),
                label,
                rank: None,
                value: score.value.map_or("–".into(), |value| measure.format(value)),
                solved: score.solved,
                seconds: score.seconds.map_or("–".into(), |value| Measure::named("seconds").format(value)),
                told: hints.iter().map(|name| name.replace('_', " ")).collect(),
                reconstruction: facts.is_some_and(|facts| facts.fidelity == "reconstruction"),
                tuned: rows.iter().any(|row| row.params_source == ParamsSource::Tuned),
                max_iter: rows.iter().any(|row| row.status == Status::MaxIter),
                failed: score.failed,
                covered: score.covered,
            };
            let is_whole = score.covered == problems && rows.len() == problems;
            scored.push((score.cost.filter(|_| is_whole), line));
        }
        let costs: Vec<(usize, f64)> = scored.iter().filter_map(|(cost, _)| *cost).collect();
        let ranked = |(cost, line): (Option<(usize, f64)>, Line)| Line {
            rank: cost.map(|cost| 1 + costs.iter().filter(|other| **other < cost).count()),
            ..line
        };
        let mut lines: Vec<Line> = scored.into_iter().map(ranked).collect();
        lines.sort_by_key(|line| line.rank.unwrap_or(usize::MAX));

        let conditions = entrants::split(rows, |row| (row.threads, row.jobs, &row.machine));
        (costs.len() > 1).then(|| Self {
            data: note.name.clone(),
            description: note.description.clone(),
            synthetic: note.synthetic,
            by_error: measure.name != score::F1,
            measure: uncapitalised(&measure.title),
            solved_at: lines.iter().any(|line| line.solved > 0).then(|| Refinement::default().at_most),
            floor: format!("{:e}", score::FLOOR),
            problems,
            ranked: costs.len(),
            timed: conditions.len() == 1,
            lines,
        })
    }
}

/// The first accuracy that the experiment's tables show for these rows. One that only times them has none.
fn accuracy<'a>(results: &'a Results, rows: &[&Row]) -> Option<&'a str> {
    let tables = &results.manifest.experiment.tables;
    let showing = tables.iter().filter(|table| rows.iter().any(|row| table.filter.accepts(row)));
    let takes_usual = tables.is_empty() || showing.clone().any(|table| table.measures.is_empty());
    let named = showing.flat_map(|table| &table.measures).map(String::as_str);
    let mut names = named.chain(ACCURACIES.into_iter().filter(|_| takes_usual));
    names.find(|name| ACCURACIES.contains(name) && rows.iter().any(|row| row.measures.contains_key(*name)))
}
