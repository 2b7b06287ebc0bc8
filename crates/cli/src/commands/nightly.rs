//! `rpca nightly`.

use super::diff::{Cases, conclude};
use anyhow::Result;
use rpca_core::Registry;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds the history, and gets the trends and the summary
    #[arg(long, value_name = "DIR", default_value = "runs/nightly")]
    out: PathBuf,
    /// The rpca of the night before, to run interleaved with this one. Without it, time is recorded but not judged
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    #[command(flatten)]
    cases: Cases,
    /// Serve another rpca's requests
    #[arg(long, hide = true)]
    probe: bool,
}

pub fn run(args: Args, registry: Registry) -> Result<()> {
    if args.probe {
        return rpca_regress::serve(&registry, &crate::this_program());
    }
    let (program, groups) = (std::env::current_exe()?, args.cases.groups()?);
    conclude(&rpca_regress::night::run(&program, args.against.as_deref(), &groups, &args.out)?, &args.out)
}
