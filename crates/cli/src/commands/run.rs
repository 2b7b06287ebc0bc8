//! `rpca run`.

use crate::arguments::shell_word;
use crate::launch::{Options, launch};
use rpca_core::Registry;
use rpca_records::ExperimentFile;
use rpca_runner::Known;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The experiment, in TOML
    file: PathBuf,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { file, options }: Args, mut registry: Registry) -> anyhow::Result<()> {
    let command = format!("rpca run {}", shell_word(&file.file_name().unwrap_or_default().to_string_lossy()));
    launch(ExperimentFile::read(&file, options.size())?, &command, &options, Known::default(), &mut registry)
}
