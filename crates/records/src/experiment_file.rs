//! Reads an experiment file at one size, and points at its lines.

use crate::{Error, Experiment, Manifest, Result, Size};
use rpca_core::parameters::did_you_mean;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// One step on the way to a value: `[Key("method"), Index(0), Key("name")]`.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

#[derive(Clone, Debug)]
pub struct ExperimentFile {
    pub experiment: Experiment,
    pub size: Size,
    pub path: PathBuf,
    text: String,
}

impl ExperimentFile {
    pub fn read(path: &Path, size: Size) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(|e| Error::file(path, e))?;
        Self::parse(&text, path, size)
    }

    /// `path` only names the file in errors.
    pub fn parse(text: &str, path: &Path, size: Size) -> Result<Self> {
        let mut file = Self { experiment: Experiment::default(), size, path: path.into(), text: text.into() };
        let document = file.document()?;
        let experiment =
            Experiment::deserialize(Deserializer::from(document)).map_err(|e| file.toml_error(&e))?;
        file.experiment = experiment;
        Ok(file)
    }

    /// The experiment that a manifest recorded. Its errors name no line.
    pub fn recorded(manifest: &Manifest, path: &Path) -> Self {
        Self {
            experiment: manifest.experiment.clone(),
            size: manifest.size,
            path: path.into(),
            text: String::new(),
        }
    }

    /// An error on the line of the value at `steps`, or of the nearest value that holds it.
    pub fn error_at(&self, steps: &[Step], problem: impl ToString) -> Error {
        let Some(document) = self.document().ok().filter(|_| !self.text.is_empty()) else {
            return Error::file(&self.path, problem);
        };
        let root = Spanned::new(0..0, DeValue::Table(document.into_inner()));
        let mut value = &root;
        for step in steps {
            let inner = match *step {
                Step::Key(key) => value.get_ref().get(key),
                Step::Index(index) => value.get_ref().get(index),
            };
            let Some(inner) = inner else { break };
            value = inner;
        }
        self.error_at_byte(value.span().start, problem)
    }

    /// The file with this size's overrides applied.
    fn document(&self) -> Result<Spanned<DeTable<'_>>> {
        let mut document = DeTable::parse(&self.text).map_err(|e| self.toml_error(&e))?;
        let root = document.get_mut();
        if let Some(data) = root.get_mut("data").filter(|data| data.get_ref().is_table()) {
            *data.get_mut() = DeValue::Array([data.clone()].into_iter().collect());
        }
        if self.size == Size::Quick {
            // A quick run makes one trial, unless its own section says otherwise.
            root.remove("trials");
        }
        apply_size(root, self.size);
        match root.iter().find_map(|(key, value)| first_non_finite(key.get_ref(), value)) {
            Some((key, at)) => Err(self.error_at_byte(at, format!("`{key}` must be a finite number"))),
            None => Ok(document),
        }
    }

    fn toml_error(&self, error: &toml::de::Error) -> Error {
        let message = error.message().trim();
        // serde words it as "unknown field `typed`, expected one of `a`, `b`".
        let mut quoted = message.split('`').skip(1).step_by(2);
        let problem = match (message.split_once(", expected"), quoted.next()) {
            (Some((unknown, _)), Some(typed)) if message.starts_with("unknown") => {
                format!("{unknown}; {}", did_you_mean(typed, quoted))
            }
            _ => message.into(),
        };
        self.error_at_byte(error.span().map_or(0, |span| span.start), problem)
    }

    fn error_at_byte(&self, at: usize, problem: impl ToString) -> Error {
        let line = 1 + self.text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        Error::Line { path: self.path.clone(), line, problem: problem.to_string() }
    }
}

/// Any table may hold `quick` and `full` tables, whose keys override its own at that size.
fn apply_size(table: &mut DeTable, size: Size) {
    let mut chosen = None;
    for (key, its_size) in [("quick", Size::Quick), ("full", Size::Full)] {
        let is_section = table.get(key).is_some_and(|value| value.get_ref().is_table());
        if is_section && let Some(section) = table.remove(key).filter(|_| size == its_size) {
            chosen = Some(section.into_inner());
        }
    }
    if let Some(DeValue::Table(overrides)) = chosen {
        merge(table, &overrides);
    }
    for (_, value) in table.iter_mut() {
        for inner in tables_in(value.get_mut()) {
            apply_size(inner, size);
        }
    }
}

fn merge<'i>(table: &mut DeTable<'i>, overrides: &DeTable<'i>) {
    for (key, value) in overrides {
        let targets = table.get_mut(key.get_ref().as_ref()).map(|old| tables_in(old.get_mut()));
        match (value.get_ref(), targets) {
            (DeValue::Table(inner), Some(targets)) if !targets.is_empty() => {
                targets.into_iter().for_each(|target| merge(target, inner));
            }
            _ => drop(table.insert(key.clone(), value.clone())),
        }
    }
}

/// The value itself if it is a table, or the tables of an array.
fn tables_in<'a, 'i>(value: &'a mut DeValue<'i>) -> Vec<&'a mut DeTable<'i>> {
    match value {
        DeValue::Table(table) => vec![table],
        DeValue::Array(items) => items.iter_mut().flat_map(|item| tables_in(item.get_mut())).collect(),
        _ => Vec::new(),
    }
}

/// JSON has no NaN or infinity, so one that got through would silently become "unset".
fn first_non_finite(key: &str, value: &Spanned<DeValue>) -> Option<(String, usize)> {
    match value.get_ref() {
        DeValue::Float(float) if !float.as_str().parse().is_ok_and(f64::is_finite) => {
            Some((key.into(), value.span().start))
        }
        DeValue::Array(items) => items.iter().find_map(|item| first_non_finite(key, item)),
        DeValue::Table(table) => table.iter().find_map(|(key, item)| first_non_finite(key.get_ref(), item)),
        _ => None,
    }
}
