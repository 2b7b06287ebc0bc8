//! Fair tuning: every method tries the same number of settings, on problems that are never scored.

use crate::plan::{Cell, Purpose};
use crate::slot::Slot;
use anyhow::Result;
use rpca_linalg::Random;
use rpca_records::{Grid, Settings, Tuning, measure};

/// The whole grid if the budget allows. Otherwise a Latin hypercube, which spreads evenly along every axis.
pub(crate) fn candidates(grid: &Grid, budget: usize) -> Vec<Settings> {
    if grid.axes.is_empty() {
        return Vec::new();
    }
    if grid.size() <= budget as f64 {
        return grid.points().collect();
    }
    let (mut random, mut candidates) = (Random::new(0), Vec::new());
    // Short axes can give the same point twice, which would waste budget.
    while candidates.len() < budget {
        let mut round = vec![Settings::new(); budget];
        for (name, values) in &grid.axes {
            random.shuffle(&mut round);
            for (stratum, candidate) in round.iter_mut().enumerate() {
                let position = (stratum as f64 + random.uniform(0.0, 1.0)) / budget as f64;
                candidate.insert(name.clone(), values[(position * values.len() as f64) as usize].clone());
            }
        }
        for candidate in round {
            if candidates.len() < budget && !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
    }
    candidates
}

/// The cell's parameters, with the candidate that fails least and then has the best mean.
///
/// `None` if a trial that the choice needs has not run.
pub(crate) fn choose(cell: &Cell, tuning: &Tuning, slot: &mut Slot) -> Result<Option<Settings>> {
    let better = measure::meaning(&tuning.measure).better;
    let mut best = ((usize::MAX, 0.0), cell.variant.params.clone());
    for candidate in &cell.variant.candidates {
        let mut params = cell.variant.params.clone();
        params.extend(candidate.clone());
        let (mut failures, mut loss) = (0, 0.0);
        for trial in 1..=tuning.trials {
            let Some(row) = slot.trial(cell, &params, Purpose::Tuning, trial)? else { return Ok(None) };
            match row.number(&tuning.measure).filter(|_| row.status.has_answer()) {
                Some(value) => loss += better.cost(value),
                None => failures += 1,
            }
        }
        if (failures, loss) < best.0 {
            best = ((failures, loss), params);
        }
    }
    Ok(Some(best.1))
}
