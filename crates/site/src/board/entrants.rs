//! Which rows make one line of a board.

use rpca_records::{Row, Settings};
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// A row, with the data that it ran on as numbers.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub row: &'a Row,
    /// Equal for the trials of one setting of the data.
    pub setting: usize,
    /// Equal for rows that ran on the same data. They count from 0, without gaps.
    pub problem: usize,
}

pub fn trials<'a>(rows: &[&'a Row]) -> Vec<Trial<'a>> {
    let (mut settings, mut problems) = (HashMap::new(), HashMap::new());
    let mut trials: Vec<Trial> = Vec::new();
    for &row in rows {
        let setting = match trials.last() {
            Some(last) if last.row.settings.iter().eq(&*row.settings) => last.setting,
            _ => number(&mut settings, &*row.settings),
        };
        trials.push(Trial { row, setting, problem: number(&mut problems, (setting, row.seed, row.trial)) });
    }
    trials
}

/// One line a label, with its name. A label that met a problem twice is split by its parameters, then its hints.
pub fn group<'a>(trials: &[Trial<'a>]) -> Vec<(String, Vec<Trial<'a>>)> {
    let labels = split(trials, |trial| (&trial.row.method, &trial.row.label));
    let lines = labels.into_iter().map(|trials| (trials[0].row.label.clone(), trials));
    let lines = lines.flat_map(|line| split_if_repeated(line, "", |row| &row.params));
    lines.flat_map(|line| split_if_repeated(line, "told ", |row| &row.hints)).collect()
}

fn split_if_repeated<'a>(
    (label, trials): (String, Vec<Trial<'a>>),
    prefix: &str,
    part: fn(&Row) -> &Settings,
) -> Vec<(String, Vec<Trial<'a>>)> {
    // Only what differs on one problem is a choice. The rest, such as a true rank, follows from the data.
    let mut chosen: BTreeSet<&String> = BTreeSet::new();
    for meeting in split(&trials, |trial| trial.problem) {
        for pair in meeting.windows(2) {
            let (a, b) = (part(pair[0].row), part(pair[1].row));
            chosen.extend(a.keys().chain(b.keys()).filter(|name| a.get(*name) != b.get(*name)));
        }
    }
    let suffix = |trial: Trial| -> String {
        let value = |name: &&String| Some(format!(", {prefix}{name} = {}", part(trial.row).get(*name)?));
        chosen.iter().filter_map(value).collect()
    };
    if chosen.is_empty() {
        return vec![(label, trials)];
    }
    split(&trials, suffix).into_iter().map(|trials| (label.clone() + &suffix(trials[0]), trials)).collect()
}

/// The items that share a key, in order of first appearance.
pub fn split<T: Copy, K: Hash + Eq>(items: &[T], key: impl Fn(T) -> K) -> Vec<Vec<T>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<T>>::new());
    for &item in items {
        let place = number(&mut places, key(item));
        groups.resize_with(places.len(), Vec::new);
        groups[place].push(item);
    }
    groups
}

/// Keys are numbered as they are met.
fn number<K: Hash + Eq>(known: &mut HashMap<K, usize>, key: K) -> usize {
    let next = known.len();
    *known.entry(key).or_insert(next)
}
