//! `rpca train`.

use crate::arguments::{Threads, key_value};
use crate::terminal;
use crate::training::{self, Course, Request, Standing};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rpca_core::parameters;
use rpca_files::OutputFolder;
use rpca_learned::train::Recipe;
use rpca_learned::{Network, Training};
use rpca_records::folder::{LOSS_CURVE, WEIGHTS};
use serde_json::Value;
use std::path::{Path, PathBuf};

const BAR_STEPS: u64 = 1000;
/// How many lines a log gets, in place of the bar.
const LOG_LINES: u64 = 10;

#[derive(clap::Args)]
#[command(after_help = recipe_help())]
pub struct Args {
    /// `unfolded` or `lrpca`
    #[arg(long, value_name = "NAME", value_parser = network, required_unless_present = "like")]
    method: Option<Network>,
    /// Repeat the training that a shipped set or a weights file records; the other options change it
    #[arg(long, value_name = "WEIGHTS")]
    like: Option<String>,
    /// The generator [default: low-rank-sparse]
    #[arg(long)]
    kind: Option<String>,
    /// A setting of the generator; a list such as rank=[4,8] trains on a mixture
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_value)]
    settings: Vec<(String, Value)>,
    /// A choice of the training, from the list below
    #[arg(long = "param", value_name = "KEY=VALUE", value_parser = key_value)]
    params: Vec<(String, Value)>,
    /// Where weights.toml and loss.svg go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
}

fn network(name: &str) -> Result<Network, String> {
    let found = Network::ALL.into_iter().find(|network| network.name() == name);
    found.ok_or("only `unfolded` and `lrpca` are trained".into())
}

fn recipe_help() -> String {
    let line = |known: rpca_core::Parameter| vec![known.name, known.default.to_string(), known.description];
    terminal::table(
        &["--param", "default", "meaning"],
        parameters::describe::<Recipe>().into_iter().map(line),
    )
}

pub fn run(args: Args) -> Result<()> {
    let (settings, recipe) = (args.settings.into_iter().collect(), args.params.into_iter().collect());
    let (request, earlier) =
        Request { like: args.like, kind: args.kind, settings, recipe }.resolved(Path::new(""))?;
    let (method, course) = (args.method.or(earlier).context("--method is needed")?, Course::new(&request)?);
    let mut folder = OutputFolder::open(&args.out, &[WEIGHTS, LOSS_CURVE], &[], &[])?;
    args.threads.apply()?;

    let style = ProgressStyle::with_template("{bar:30} {percent}%, about {eta} left {wide_msg}")?;
    let (bar, mut logged) = (ProgressBar::new(BAR_STEPS).with_style(style), 0);
    let weights = course.run(method, &mut |Standing { done, losses }| {
        bar.set_position((done * BAR_STEPS as f64) as u64);
        if bar.message() != losses {
            bar.set_message(losses.to_owned());
            let due = bar.position() * LOG_LINES / BAR_STEPS;
            if bar.is_hidden() && due > std::mem::replace(&mut logged, due) {
                eprintln!("{losses}");
            }
        }
    });
    bar.finish_and_clear();

    let weights = weights?;
    let files = training::files(&weights)?;
    folder.write_text(WEIGHTS, &files.weights)?;
    folder.write_text(LOSS_CURVE, &files.loss_curve)?;
    folder.finish()?;
    let Training { seconds, kept_epoch, validation_loss, .. } =
        weights.training.expect("the trainer records its training");
    terminal::print(format!(
        "Trained for {seconds:.1} s. Kept epoch {kept_epoch}, with a validation loss of {:.5}.\n\
         Loss curve: {}\nWeights: {}",
        validation_loss[kept_epoch - 1],
        args.out.join(LOSS_CURVE).display(),
        args.out.join(WEIGHTS).display(),
    ))
}
