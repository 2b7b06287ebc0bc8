//! The program, run as users run it.

mod conformance;
mod decompose;
mod experiments;
mod plugins;
mod regress;
mod site;
mod slurm;
mod train;
mod trained;
mod video;

use std::ffi::OsStr;
use std::process::{Command, Output};

/// The program, with no data folder unless the test gives one.
fn rpca(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rpca"));
    command.args(arguments).env_remove("RPCA_DATA");
    command
}

/// Its standard output.
#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Its standard error.
#[track_caller]
fn refuses(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert!(matches!(status.code(), Some(1 | 2)), "{command:?} ended with {status}: {message}");
    message
}
