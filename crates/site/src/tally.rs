//! The count of published claims over all experiments.

use crate::experiment::Experiment;
use rpca_report::{Judgement, Verdict};
use std::collections::BTreeSet;

/// Every verdict to count. Two runs of one experiment do not make a claim "not run" twice, or once it is decided.
pub fn verdicts(experiments: &[Experiment]) -> Vec<Verdict> {
    fn figure<'a>((experiment, judgement): (&'a Experiment, &'a Judgement)) -> [&'a str; 5] {
        let (design, Judgement { case, published, .. }) = (&experiment.manifest.experiment, judgement);
        let claim = &design.claims[judgement.claim];
        [&design.title, &claim.source, &claim.text, case, published]
    }
    let all = experiments.iter().flat_map(|run| run.judgements.iter().map(move |judgement| (run, judgement)));
    let (open, decided): (Vec<_>, Vec<_>) =
        all.partition(|(_, judgement)| judgement.verdict == Verdict::NotRun);
    let mut counted: BTreeSet<_> = decided.iter().copied().map(|pair| (figure(pair), pair.1.claim)).collect();
    let open = open.into_iter().filter(|&pair| counted.insert((figure(pair), pair.1.claim)));
    decided.iter().copied().chain(open).map(|(_, judgement)| judgement.verdict).collect()
}
