//! `rpca report`.

use rpca_records::Results;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A results folder
    folder: PathBuf,
    /// Write each plot as PNG too
    #[arg(long)]
    png: bool,
}

pub fn run(Args { folder, png }: Args) -> anyhow::Result<()> {
    // The program is about to end, and freeing the rows would take a fifth of its time.
    let results = std::mem::ManuallyDrop::new(Results::read(&folder)?);
    crate::terminal::print(rpca_report::write_report(&results, &folder, &rpca_report::Options { png })?)
}
