//! Runs the method, and measures it.

use anyhow::{Result, bail};
use rpca_core::{Answer, Context, Decomposition, Ending, Hint, Hints, Params, Problem, Solver};
use rpca_explore::estimate_rank;
use rpca_runner::{Cost, Meter};

/// One finished run.
pub(super) struct Run {
    pub answer: Answer,
    pub cost: Cost,
    pub iterations: usize,
    pub params: Params,
    pub hints: Hints,
    pub cautions: Vec<String>,
}

/// The rank is estimated only if the method asks for it, because many do better by finding their own.
pub(super) fn solve(
    solver: &Solver,
    mut problem: Problem,
    seed: u64,
    mut tell: impl FnMut(String) -> Result<()>,
) -> Result<Run> {
    if problem.hints.rank.is_some() && !solver.facts.hints.contains(&Hint::Rank) {
        eprintln!("warning: `{}` finds its own rank, and ignores --rank", solver.facts.name);
    }
    if problem.hints.noise.is_some() && !solver.facts.hints.contains(&Hint::Noise) {
        eprintln!("warning: `{}` makes no use of --noise", solver.facts.name);
    }
    let attempt = |problem: &Problem| {
        let mut params = Params::new();
        let run = measure(problem, seed, |context| {
            solver.decompose(problem, context).inspect(|_| params = solver.used(context))
        });
        run.map(|run| Run { params, hints: problem.hints.only(solver.facts.hints), ..run })
    };
    match attempt(&problem) {
        Err(error)
            if error.downcast_ref() == problem.rank().err().as_ref() && error.is::<rpca_core::Error>() =>
        {
            let rank = estimate_rank(&problem.matrix())?;
            tell(format!("Estimated rank: {rank}; --rank sets it."))?;
            problem.hints.rank = Some(rank);
            attempt(&problem)
        }
        other => other,
    }
}

pub(super) fn measure(
    problem: &Problem,
    seed: u64,
    method: impl FnOnce(&mut Context) -> rpca_core::Result<Decomposition>,
) -> Result<Run> {
    let (meter, mut context) = (Meter::default(), Context::new(seed));
    let answer = match meter.on(|| method(&mut context)) {
        Ok(Decomposition { ending: Ending::Diverged, .. }) | Err(rpca_core::Error::Numerical(_)) => bail!(
            "the method diverged after {} iterations, so nothing is written; try other parameters or `rpca recommend`",
            context.iterations
        ),
        other => other?.into_answer(problem)?,
    };
    let cost = meter.cost(problem.bytes(), problem.shape().1);
    Ok(Run {
        answer,
        cost,
        iterations: context.iterations,
        params: Params::new(),
        hints: Hints::default(),
        cautions: context.cautions,
    })
}
