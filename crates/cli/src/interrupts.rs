//! Ctrl-C and its kin stop a run, which keeps what has finished.

use anyhow::{Result, ensure};
use rpca_runner::{Options, Plan, Run};
use std::sync::Once;

pub fn catch() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        // SAFETY: ignoring a signal runs no code.
        let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
        let under_nohup = ignore_hang_up() == libc::SIG_IGN;
        // Without a handler the journal still keeps every finished trial.
        let _ = ctrlc::set_handler(rpca_runner::interrupt);
        if under_nohup {
            ignore_hang_up();
        }
    });
}

/// Runs the plan, and fails if it was interrupted.
pub fn run(plan: &Plan, options: &Options) -> Result<Run> {
    catch();
    let run = rpca_runner::run(plan, options)?;
    ensure!(
        !rpca_runner::is_interrupted(),
        "interrupted; {} rows are kept in {}, and the same command resumes",
        run.results.rows.len(),
        options.out.display()
    );
    Ok(run)
}
