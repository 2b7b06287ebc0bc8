//! The `rpca` program, as a library: add your own methods to [`registry`] and pass it to [`main`].

mod arguments;
mod bundled;
mod commands;
mod interrupts;
mod launch;
mod plugin;
mod reference;
mod slurm;
mod terminal;
mod training;

use clap::Parser;
use rpca_core::Registry;
use rpca_runner::Origin;
use std::process::ExitCode;

/// Every built-in method.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    rpca_auto::register(&mut registry);
    rpca_auto_video::register(&mut registry);
    rpca_convex::register(&mut registry);
    rpca_nonconvex::register(&mut registry);
    rpca_learned::register(&mut registry);
    training::register(&mut registry);
    rpca_tracking::register(&mut registry);
    rpca_recovery::register(&mut registry);
    rpca_video::register(&mut registry);
    rpca_samples::register(&mut registry);
    registry
}

fn this_program() -> Origin {
    Origin {
        program_version: env!("CARGO_PKG_VERSION").into(),
        commit: env!("RPCA_COMMIT").into(),
        ..Origin::default()
    }
}

/// Runs the command line.
pub fn main(registry: Registry) -> ExitCode {
    match commands::Cli::parse().command.run(registry) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
