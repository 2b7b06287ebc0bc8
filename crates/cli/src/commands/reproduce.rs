//! `rpca reproduce`.

use crate::bundled;
use crate::launch::{Options, launch};
use anyhow::{Result, ensure};
use rpca_core::Registry;
use rpca_records::folder;
use rpca_runner::Known;

#[derive(clap::Args)]
pub struct Args {
    /// One of `rpca list experiments`, or `all`
    name: String,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { name, mut options }: Args, mut registry: Registry) -> Result<()> {
    if name != "all" {
        return reproduce(&name, &options, &mut registry);
    }
    ensure!(options.add.is_empty(), "--add takes one experiment at a time");
    let parent = options.out.clone();
    for name in bundled::names() {
        eprintln!("{name}");
        options.out = parent.as_ref().map(|parent| parent.join(name));
        reproduce(name, &options, &mut registry)?;
    }
    Ok(())
}

fn reproduce(name: &str, options: &Options, registry: &mut Registry) -> Result<()> {
    let (file, mut baselines) = (bundled::experiment(name, options.size())?, Known::default());
    if !options.add.is_empty()
        && let Some(published) = bundled::published(name)?
    {
        baselines.add(published.path(), &folder::read_manifest(published.path())?.machine.cpu)?;
    }
    launch(file, &format!("rpca reproduce {name}"), options, baselines, registry)
}
