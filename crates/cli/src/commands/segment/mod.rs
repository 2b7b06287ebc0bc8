//! `rpca segment`.

mod folder;

use crate::arguments::{MethodParams, Threads, key_value};
use crate::terminal;
use anyhow::{Result, ensure};
use folder::{Extras, Folder};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rpca_core::{Context, Ending, FrameShape, Hints, Params, Registry, Solver};
use rpca_footage::{Footage, discover};
use rpca_masks::{Pipeline, Request, Settings};
use rpca_runner::{Meter, status_of};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The settings that have an option of their own.
const OPTIONS: [&str; 3] = ["colour", "downscale", "window"];

#[derive(clap::Args)]
#[command(after_help = rule_help())]
pub struct Args {
    /// A folder of frames or a video file
    input: PathBuf,
    /// One of `rpca list methods`, or your own: FILE.py:NAME, FILE.m or ./PROGRAM
    #[arg(long, value_name = "NAME", default_value = "auto-video")]
    method: String,
    /// Where bin000001.png… and summary.json go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The rank of the background [default: the method's own for video]
    #[arg(long, value_name = "R")]
    rank: Option<usize>,
    #[command(flatten)]
    params: MethodParams,
    /// grey or rgb [default: grey for a low-rank method]
    #[arg(long, alias = "color")]
    colour: Option<String>,
    /// Average squares of N × N pixels first; masks keep the full size [default: follows the frame size]
    #[arg(long, value_name = "N")]
    downscale: Option<usize>,
    /// How many frames are decomposed and thresholded together [default: 200]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// A setting of the mask rule, from the list below
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_value)]
    mask: Vec<(String, Value)>,
    #[command(flatten)]
    extras: Extras,
    /// Take every video under INPUT, and write CDnet's submission tree: CATEGORY/VIDEO/bin000001.png…
    #[arg(long)]
    submission: bool,
    /// For methods that draw random numbers
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

fn rule_help() -> String {
    let settings = Settings::describe().iter().filter(|setting| !OPTIONS.contains(&setting.name.as_str()));
    settings.fold("Settings of the mask rule:".into(), |help, setting| {
        let default = if setting.default.is_null() {
            String::new()
        } else {
            format!(" [default: {}]", setting.default)
        };
        format!("{help}\n  {:12} {}{default}", setting.name, setting.description)
    })
}

pub fn run(mut args: Args, mut registry: Registry) -> Result<()> {
    args.method = crate::plugin::resolve(&args.method, &mut registry, args.threads.count())?;
    let solver = registry.solver(&args.method, &args.params.to_map())?;
    let options = OPTIONS.into_iter().zip([json!(args.colour), json!(args.downscale), json!(args.window)]);
    let mut settings: Params = args.mask.iter().cloned().collect();
    settings.extend(options.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value)));
    args.threads.apply()?;
    if !args.submission {
        return segment(&args, &solver, &settings, &args.input, &args.out);
    }
    let videos = discover(&args.input)?;
    ensure!(!videos.is_empty(), "no folder under {} holds input/ and groundtruth/", args.input.display());
    if let Some([a, b]) = videos
        .windows(2)
        .find(|pair| (&pair[0].category, &pair[0].name) == (&pair[1].category, &pair[1].name))
    {
        anyhow::bail!(
            "{} and {} would share a folder; give one copy as INPUT",
            a.folder.display(),
            b.folder.display()
        );
    }
    let out = |video: &rpca_footage::Found| args.out.join(&video.category).join(&video.name);
    videos.iter().try_for_each(|video| segment(&args, &solver, &settings, &video.folder, &out(video)))
}

fn segment(args: &Args, solver: &Solver, settings: &Params, input: &Path, out: &Path) -> Result<()> {
    let (parsed, name) = (Settings::parse(settings)?, solver.facts.name);
    let footage = Footage::open(input)?;
    let Footage { shape, length, .. } = footage;
    let (hints, background) =
        (Hints { rank: args.rank, ..Hints::default() }, args.extras.needs_background(solver));
    let pipeline =
        Pipeline::new(solver, &parsed, Request { hints, background, ..Request::masks(shape, length) })?;
    let used = pipeline.used();
    for unused in settings
        .keys()
        .map(String::as_str)
        .chain(args.rank.map(|_| "rank"))
        .filter(|key| !used.contains_key(*key))
    {
        eprintln!("warning: `{name}` makes no use of `{unused}`");
    }
    for file in &footage.left_out {
        eprintln!("warning: {} is not taken as a frame", file.display());
    }
    let mut folder = Folder::claim(out, &footage, args.extras, background)?;
    let size = |shape: FrameShape| format!("{} × {}", shape.width, shape.height);
    let how: Vec<String> =
        used.iter().map(|(key, value)| format!("{key} {value}").replace('"', "")).collect();
    eprintln!(
        "{length} frames of {}; `{name}` works at {}: {}",
        size(shape),
        size(pipeline.resize.working),
        how.join(", ")
    );

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")?;
    let bar = ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    let frames = bar.wrap_iter(footage.frames_ahead(pipeline.needed())?);
    let (meter, mut context) = (Meter::default(), Context::new(args.seed));
    let ending = pipeline.run(frames, &meter, &mut context, &mut |output| folder.write(output))?;
    bar.finish_and_clear();

    let (status, seconds) = (status_of(ending).name(), meter.cost(pipeline.input_bytes(), length).seconds);
    folder.finish(json!({
        "status": status,
        "method": name,
        "frames": length,
        "seconds": seconds,
        "ms_per_frame": 1e3 * seconds / length as f64,
        "seed": args.seed,
        "params": solver.used(&context),
        "video": used,
    }))?;
    ensure!(
        ending != Ending::Diverged,
        "`{name}` diverged, so the masks in {} are incomplete",
        out.display()
    );
    if ending == Ending::IterationLimit {
        eprintln!("warning: `{name}` stopped at its iteration limit in at least one window");
    }
    terminal::print(format!("{length} masks are in {}; `{name}` took {seconds:.2} s", out.display()))
}
