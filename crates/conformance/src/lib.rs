//! The checks that every rpca-bench method must pass, and the small problems that methods' tests share.

pub mod fixtures;
mod frames;
mod matrices;

use rpca_core::{Method, Params, Registry};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// With what was seen.
    Passed(String),
    Failed(String),
    /// With the reason.
    Exempt(String),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub check: &'static str,
    pub verdict: Verdict,
}

/// The method under test.
#[derive(Clone, Copy)]
struct Subject<'a> {
    registry: &'a Registry,
    entry: &'a rpca_core::Entry,
}

/// The error says what went wrong.
type Outcome = Result<Verdict, String>;

/// A check's name, and the check.
type Check = (&'static str, fn(Subject) -> Outcome);

fn require(holds: bool, seen: String) -> Outcome {
    if holds { Ok(Verdict::Passed(seen)) } else { Err(seen) }
}

/// Puts one method through every check that applies to its trait.
pub fn check(registry: &Registry, name: &str) -> rpca_core::Result<Vec<Finding>> {
    let subject = Subject { registry, entry: registry.get(name)? };
    let checks = match registry.solver(name, &Params::new())?.method {
        Method::Segment(_) => frames::CHECKS,
        _ => matrices::CHECKS,
    };
    let exemptions = subject.entry.facts.conformance.exempt;
    let finding = |&(check, run): &Check| {
        let verdict = match exemptions.iter().find(|(exempt, _)| *exempt == check) {
            Some((_, reason)) => Verdict::Exempt((*reason).into()),
            None => catch_unwind(AssertUnwindSafe(|| run(subject)))
                .unwrap_or_else(|_| Err("it panicked".into()))
                .unwrap_or_else(Verdict::Failed),
        };
        Finding { check, verdict }
    };
    Ok(checks.iter().map(finding).collect())
}

/// One line for each check that a registered method fails. For tests.
pub fn failures(registry: &Registry) -> Vec<String> {
    let mut failures = Vec::new();
    for name in registry.entries().iter().map(|entry| entry.facts.name) {
        for Finding { check, verdict } in check(registry, name).expect("the method's defaults are valid") {
            if let Verdict::Failed(problem) = verdict {
                failures.push(format!("{name}, {check}: {problem}"));
            }
        }
    }
    failures
}
