//! `rpca recommend`: ranks the methods by how well they restore entries hidden under planted outliers.

mod ranking;
mod trials;

use crate::arguments::shell_word;
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use rpca_core::{Family, Hints, Registry};
use rpca_explore::{Standardise, estimate_rank, subsample};
use rpca_files::{Values, write_npy};
use std::io::BufWriter;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use trials::Trials;

/// Larger data are judged on a sample of this many entries for each second of the budget.
const ENTRIES_A_SECOND: f64 = 4000.0;
const FEWEST_ENTRIES: usize = 40_000;
/// No method may take more than this share of the budget.
const TIMEOUT_SHARE: f64 = 0.125;
/// Few enough not to change which method suits the data.
const PLANTED_FRACTION: f64 = 0.03;
/// Small data are tried in several rounds, until this many entries have been hidden.
const ENOUGH_PLANTED: f64 = 600.0;
const MOST_ROUNDS: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// Anything that `rpca decompose` reads
    input: PathBuf,
    /// How long the trials may take in all
    #[arg(long, default_value_t = 60.0, value_name = "SECONDS")]
    budget: f64,
    /// Try only these [default: every robust PCA and tracking method]
    #[arg(long = "method", value_name = "NAME", num_args = 1..)]
    methods: Vec<String>,
    /// The rank of L [default: estimated]
    #[arg(long, value_name = "R")]
    rank: Option<NonZeroUsize>,
    /// A file of the true L. Each method's true error is shown too, outside the budget; the order ignores it
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// How many threads each method may use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    standardise: Standardise,
    #[command(flatten, next_help_heading = "Reading the input")]
    reading: rpca_files::Options,
}

pub fn run(args: Args, registry: Registry) -> Result<()> {
    ensure!(
        (0.01..=1e6).contains(&args.budget),
        "--budget must be from 0.01 to 1000000 seconds, not {}",
        args.budget
    );
    let methods = args.candidates(&registry)?;
    let tell = |text: &str| if args.json { Ok(()) } else { terminal::print(text) };
    let data = rpca_files::read(&args.input, &args.reading)?;
    data.values.problem(Hints::default(), None)?;
    super::decompose::describe(&data).iter().try_for_each(|fact| tell(fact))?;

    let (folder, scaling) = (tempfile::tempdir()?, args.standardise.fit(&data.values));
    let most_entries = FEWEST_ENTRIES.max((ENTRIES_A_SECOND * args.budget) as usize);
    let save_sample = |values: &Values, name: &str| {
        let sample = subsample(&scaling.apply(values).dense(), most_entries).into_owned();
        write_npy(
            BufWriter::new(std::fs::File::create(folder.path().join(name))?),
            sample.array().into_dyn(),
        )?;
        anyhow::Ok(sample)
    };
    let sample = save_sample(&data.values, "data.npy")?;
    if sample.shape() != data.values.shape() {
        let (features, samples) = sample.shape();
        tell(&format!(
            "The trials, their times and their memory are of {samples} samples of {features} features, drawn at random; a larger --budget takes more."
        ))?;
    }
    let rank = args.rank.map_or_else(|| estimate_rank(&sample), |rank| Ok(rank.get()))?;
    if args.rank.is_none() {
        tell(&format!("Estimated rank: {rank}; --rank sets it."))?;
    }
    let trials = Trials {
        registry: &registry,
        folder: folder.path(),
        rank,
        rank_is_estimated: args.rank.is_none(),
        timeout_s: args.budget * TIMEOUT_SHARE.max(1.0 / methods.len() as f64),
        threads: args.threads.map(usize::from),
        methods,
    };

    // After Ctrl-C, the methods that have run are still ranked.
    crate::interrupts::catch();
    let mut truth = Vec::new();
    if let Some(path) = &args.truth {
        let values = rpca_files::read(
            path,
            &rpca_files::Options { variable: None, entries: false, ..args.reading.clone() },
        )?
        .values;
        ensure!(
            values.shape() == data.values.shape(),
            "--truth must have the input's {}",
            data.layout.describe()
        );
        save_sample(&values, "truth.npy")?;
        truth =
            trials.run("truth", 1, &[("path", "data.npy".into()), ("low_rank", "truth.npy".into())])?.rows;
    }
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs_f64(args.budget));
        rpca_runner::interrupt();
    });
    let rounds = (ENOUGH_PLANTED / (PLANTED_FRACTION * sample.as_slice().len() as f64)).ceil() as usize;
    let rounds = rounds.min(MOST_ROUNDS);
    let planted = trials.run(
        "planted",
        rounds,
        &[("path", "data.npy".into()), ("planted_fraction", PLANTED_FRACTION.into())],
    )?;

    let lines = ranking::rank(&planted, &truth, &registry);
    let untried: Vec<&str> = trials
        .methods
        .iter()
        .filter(|&name| lines.iter().all(|line| line.method != *name))
        .map(String::as_str)
        .collect();
    tell(&format!("\n{}", ranking::show(&lines, args.truth.is_some())))?;
    if !untried.is_empty() {
        tell(&format!("not reached within the budget: {}", untried.join(", ")))?;
    }
    let Some(pick) = lines.first().filter(|line| line.holdout_error.is_some()) else {
        bail!("no method gave an answer; raise --budget if they ran out of time");
    };
    let command = format!(
        "rpca decompose {} --method {}{}",
        path_word(&args.input)?,
        pick.options(),
        args.shared_options()
    );
    terminal::print(if args.json {
        let json = serde_json::json!({ "method": pick.method, "rank": rank, "command": command, "ranking": lines, "untried": untried });
        format!("{json:#}")
    } else {
        format!("\nRun:\n{command}")
    })
}

/// One that starts with a dash would be read as an option.
fn path_word(path: &Path) -> Result<String> {
    let text = path.to_str().context("the input's name is not UTF-8, so no command can be printed for it")?;
    Ok(shell_word(&if text.starts_with('-') { format!("./{text}") } else { text.into() }))
}

impl Args {
    /// Batch methods come first, so that a short budget is spent on the likeliest.
    fn candidates(&self, registry: &Registry) -> Result<Vec<String>> {
        if !self.methods.is_empty() {
            self.methods.iter().try_for_each(|name| registry.get(name).map(drop))?;
            return Ok(self.methods.clone());
        }
        let of = |family| registry.entries().iter().filter(move |entry| entry.facts.family == family);
        Ok(of(Family::Batch).chain(of(Family::Tracking)).map(|entry| entry.facts.name.into()).collect())
    }

    /// Those that `rpca decompose` needs to see the data as the trials did.
    fn shared_options(&self) -> String {
        fn name(value: impl ValueEnum) -> Option<String> {
            Some(value.to_possible_value()?.get_name().into())
        }
        let rpca_files::Options { samples, variable, entries, decimal, header, name_columns } =
            self.reading.clone();
        let Standardise { centre, scale } = self.standardise;
        let valued = [
            ("samples", samples.and_then(name)),
            ("variable", variable.as_deref().map(shell_word)),
            ("decimal", decimal.and_then(name)),
            ("header", header.map(|header| if header { "yes" } else { "no" }.into())),
            ("name-columns", name_columns.map(|count| count.to_string())),
        ];
        let valued = valued.into_iter().filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?)));
        let flags =
            [("entries", entries), ("centre", centre), ("scale", scale)].into_iter().filter(|flag| flag.1);
        valued.chain(flags.map(|(flag, _)| format!(" --{flag}"))).collect()
    }
}
