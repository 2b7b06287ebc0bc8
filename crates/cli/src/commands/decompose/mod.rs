//! `rpca decompose`: one method on one file.

mod model;
mod output;
mod solve;

use crate::arguments::{MethodParams, Threads};
use crate::terminal;
use anyhow::Result;
use model::Model;
use output::Format;
use rpca_core::{Ending, Hints, Registry};
use rpca_explore::{Outliers, Page, Standardise, cautions, figure, largest_first, project, too_few_entries};
use rpca_files::Data;
use rpca_runner::{human_bytes, status_of};
use solve::{Run, measure, solve};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A table as text, a .npy, .npz or .mat file, a folder of frames or a video
    input: PathBuf,
    /// `rpca list methods` shows them, and `rpca recommend` chooses one
    #[arg(long, default_value = "auto", value_name = "NAME")]
    method: String,
    /// The rank of L [default: estimated, if the method needs it]
    #[arg(long, value_name = "R")]
    rank: Option<usize>,
    /// The deviation of the dense noise, for a method that takes it
    #[arg(long, value_name = "SIGMA")]
    noise: Option<f64>,
    #[command(flatten)]
    params: MethodParams,
    /// Fit the samples to a saved basis and run no method: an earlier --out folder, or a matrix file
    #[arg(long, value_name = "PATH", conflicts_with_all = ["method", "rank", "params", "centre", "scale"])]
    basis: Option<PathBuf>,
    /// Seeds a method that draws random numbers
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Where the answer goes [default: runs/NAME, after the input]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How L and S are written
    #[arg(long, default_value = "npy")]
    format: Format,
    #[command(flatten)]
    standardise: Standardise,
    #[command(flatten, next_help_heading = "Reading the input")]
    reading: rpca_files::Options,
}

/// What the reader made of the file, for the user to check.
pub(super) fn describe(data: &Data) -> Vec<String> {
    let other = if data.layout.samples == rpca_files::Samples::Rows { "columns" } else { "rows" };
    let way_out =
        if data.layout.shape.len() == 2 { format!("; --samples {other} swaps them") } else { String::new() };
    [format!("Read {}{way_out}.", data.layout.describe())].into_iter().chain(data.notes.clone()).collect()
}

pub fn run(mut args: Args, mut registry: Registry) -> Result<()> {
    args.threads.apply()?;
    args.method = crate::plugin::resolve(&args.method, &mut registry, args.threads.count())?;
    let solver =
        args.basis.is_none().then(|| registry.solver(&args.method, &args.params.to_map())).transpose()?;
    let data = rpca_files::read(&args.input, &args.reading)?;
    let saved = args.basis.as_deref().map(|path| Model::read(path, &data)).transpose()?;
    let name = args.input.canonicalize().unwrap_or(args.input.clone());
    let folder =
        args.out.clone().unwrap_or_else(|| PathBuf::from("runs").join(name.file_stem().unwrap_or_default()));
    let inputs = [Some(&*args.input), saved.as_ref().map(|saved| &*saved.path)];
    let mut out = output::open(&folder, args.format, &inputs.into_iter().flatten().collect::<Vec<_>>())?;
    let mut facts = Vec::new();
    let mut tell = |fact: String| terminal::print(&fact).map(|()| facts.push(fact));
    describe(&data).into_iter().try_for_each(&mut tell)?;

    let scaling =
        saved.as_ref().map_or_else(|| args.standardise.fit(&data.values), |saved| saved.scaling.clone());
    let scaled = (!scaling.is_none()).then(|| scaling.apply(&data.values));
    let hints = Hints { rank: args.rank, noise: args.noise, ..Hints::default() };
    let problem = scaled.as_ref().unwrap_or(&data.values).problem(hints, data.layout.frame())?;
    if problem.missing() > 0 {
        tell(format!("Missing entries, which L fills in: {}.", problem.missing()))?;
    }
    if scaled.is_some() {
        tell("The method sees standardised features; L and S are in the original units.".into())?;
    }
    let (method, mut run) = match (&solver, &saved) {
        (Some(solver), _) => (args.method.as_str(), solve(solver, problem, args.seed, &mut tell)?),
        (_, Some(saved)) => {
            ("basis", measure(&problem, args.seed, |_| project(&problem, &saved.basis, &scaling))?)
        }
        _ => unreachable!("there is a solver unless there is a basis"),
    };
    drop(scaled);
    scaling.undo(&mut run.answer)?;

    let Run { answer, cost, iterations, params, hints, .. } = &run;
    let (layout, input) = (&data.layout, &*data.values.dense());
    let outliers = Outliers::new(&answer.sparse, &scaling);
    // A saved basis fixes the rank, and new samples may well have no outliers.
    let mut cautions = if saved.is_some() { Vec::new() } else { cautions(answer) };
    cautions.extend(too_few_entries(input, answer.basis.cols(), layout));
    cautions.extend(run.cautions.clone());
    if answer.ending == Ending::IterationLimit {
        cautions.insert(
            0,
            "The run stopped at its limit of iterations (max-iter), so the answer may be rough.".into(),
        );
    }
    let nonzero = answer.sparse.as_slice().iter().filter(|&&s| s != 0.0).count() as f64;
    let share = nonzero / answer.sparse.as_slice().len() as f64;
    let (rank, seconds, memory) =
        (answer.basis.cols(), figure(cost.seconds), human_bytes(cost.peak_bytes as f64));
    tell(format!(
        "{method}: L has rank {rank}, and {}% of S is not zero ({seconds} s, {memory}).",
        figure(100.0 * share)
    ))?;
    let summary = serde_json::json!({
        "status": status_of(answer.ending),
        "method": method,
        "seconds": cost.seconds,
        "peak_bytes": cost.peak_bytes,
        "iterations": iterations,
        "rank": rank,
        "params": params,
        "hints": hints,
        "shape": data.layout.shape,
        "samples": data.layout.samples,
        "sparse_fraction": share,
        "notes": data.notes,
        "cautions": cautions,
    });
    let title = name.file_name().unwrap_or_default().to_string_lossy();
    let page = Page {
        title: &title,
        facts: &facts,
        cautions: &cautions,
        layout,
        input,
        answer,
        outliers: &outliers,
    };
    out.write_text(output::PAGE, &page.render()?)?;
    out.write_text(output::SUMMARY, &format!("{summary:#}\n"))?;
    output::write_answer(&mut out, args.format, layout, answer, &outliers)?;
    model::write(&mut out, layout, &answer.basis, scaling)?;
    out.finish()?;

    cautions.iter().for_each(|caution| eprintln!("warning: {caution}"));
    let worst: Vec<String> =
        largest_first(&outliers.samples).into_iter().take(3).map(|j| layout.sample_name(j)).collect();
    if !worst.is_empty() {
        terminal::print(format!(
            "Most outlying samples: {}.",
            worst.join(", ").replace(char::is_control, " ")
        ))?;
    }
    eprintln!("Page: {}", folder.join(output::PAGE).display());
    Ok(())
}
