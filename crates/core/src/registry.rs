//! The methods that a program knows, by name.

use crate::parameters::{self, Parameter, Params};
use crate::{Decompose, Error, Facts, Method, Recover, Result, Segment, Solver, Track, Train};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use std::sync::OnceLock;

type Build = Box<dyn Fn(&Params, &[Parameter]) -> Result<Method> + Send + Sync>;

pub struct Entry {
    pub facts: &'static Facts,
    /// Changes whenever the method's source does.
    pub fingerprint: u64,
    /// It takes one sample or frame at a time.
    pub online: bool,
    trainer: Option<Box<dyn Train>>,
    build: Build,
    describe: fn() -> Vec<Parameter>,
    parameters: OnceLock<Vec<Parameter>>,
}

impl Entry {
    pub fn parameters(&self) -> &[Parameter] {
        self.parameters.get_or_init(self.describe)
    }

    pub fn trainer(&self) -> Result<&dyn Train> {
        let refusal = || Error::Declined(format!("`{}` has no weights to train", self.facts.name));
        self.trainer.as_deref().ok_or_else(refusal)
    }
}

#[derive(Default)]
pub struct Registry {
    entries: Vec<Entry>,
}

impl Registry {
    /// Registers one crate's methods. Pass its `source_fingerprint!()`, XORed with that of any other
    /// method crate that it calls.
    pub fn from_crate(&mut self, fingerprint: u64) -> Registrar<'_> {
        Registrar { registry: self, fingerprint }
    }

    /// Lets experiments train a method that is already registered.
    pub fn set_trainer(&mut self, name: &str, trainer: impl Train + 'static) {
        let entry = self.entries.iter_mut().find(|entry| entry.facts.name == name);
        entry.expect("a method is registered before its trainer").trainer = Some(Box::new(trainer));
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn get(&self, name: &str) -> Result<&Entry> {
        self.entries.iter().find(|entry| entry.facts.name == name).ok_or_else(|| {
            let hint = parameters::did_you_mean(name, self.entries.iter().map(|entry| entry.facts.name));
            Error::Declined(format!("unknown method `{name}`; {hint}"))
        })
    }

    pub fn solver(&self, name: &str, params: &Params) -> Result<Solver> {
        let entry = self.get(name)?;
        let take_missing = self.entries.iter().map(|entry| entry.facts).filter(|facts| facts.missing);
        Ok(Solver {
            facts: entry.facts,
            method: (entry.build)(params, entry.parameters())?,
            params: parameters::resolve(params, entry.parameters()),
            take_missing: take_missing.map(|facts| facts.name).collect(),
        })
    }
}

/// A method is a struct of its documented parameters, with `#[serde(default, deny_unknown_fields)]`.
pub trait Parameters: DeserializeOwned + JsonSchema + Send + Sync + 'static {}

impl<T: DeserializeOwned + JsonSchema + Send + Sync + 'static> Parameters for T {}

pub struct Registrar<'a> {
    registry: &'a mut Registry,
    fingerprint: u64,
}

impl Registrar<'_> {
    pub fn decompose<M: Decompose + Parameters>(self, facts: &'static Facts) -> Self {
        self.add(facts, false, |method: M| Method::Decompose(Box::new(method)))
    }

    pub fn track<M: Track + Parameters>(self, facts: &'static Facts) -> Self {
        self.add(facts, true, |method: M| Method::Track(Box::new(method)))
    }

    pub fn recover<M: Recover + Parameters>(self, facts: &'static Facts) -> Self {
        self.add(facts, false, |method: M| Method::Recover(Box::new(method)))
    }

    /// A recovery method that visits the columns one at a time.
    pub fn recover_online<M: Recover + Parameters>(self, facts: &'static Facts) -> Self {
        self.add(facts, true, |method: M| Method::Recover(Box::new(method)))
    }

    pub fn segment<M: Segment + Parameters>(self, facts: &'static Facts) -> Self {
        self.add(facts, true, |method: M| Method::Segment(Box::new(method)))
    }

    /// A method whose parameters are not a Rust struct.
    pub fn external(
        self,
        facts: &'static Facts,
        online: bool,
        build: impl Fn(&Params) -> Result<Method> + Send + Sync + 'static,
    ) -> Self {
        self.push(facts, online, Box::new(move |params, _| build(params)), Vec::new)
    }

    fn add<M: Parameters>(self, facts: &'static Facts, online: bool, wrap: fn(M) -> Method) -> Self {
        let build =
            Box::new(move |params: &Params, known: &[Parameter]| parameters::parse(params, known).map(wrap));
        self.push(facts, online, build, parameters::describe::<M>)
    }

    fn push(
        self,
        facts: &'static Facts,
        online: bool,
        build: Build,
        describe: fn() -> Vec<Parameter>,
    ) -> Self {
        let entries = &mut self.registry.entries;
        assert!(
            entries.iter().all(|entry| entry.facts.name != facts.name),
            "`{}` is registered twice",
            facts.name
        );
        entries.push(Entry {
            facts,
            fingerprint: self.fingerprint,
            online,
            trainer: None,
            build,
            describe,
            parameters: OnceLock::new(),
        });
        self
    }
}
