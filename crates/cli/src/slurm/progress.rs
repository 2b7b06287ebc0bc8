//! How far the shards have got: one changing line on a terminal, and a line for each change in a log.

use indicatif::ProgressBar;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

pub struct Progress {
    /// Each shard's journal, and how much of it has been counted.
    journals: Vec<(PathBuf, u64)>,
    trials: usize,
    line: ProgressBar,
}

impl Progress {
    pub fn new(shards: &[PathBuf]) -> Self {
        let journals = shards.iter().map(|shard| (shard.join(rpca_runner::JOURNAL), 0)).collect();
        Self { journals, trials: 0, line: ProgressBar::new_spinner() }
    }
}

impl rpca_slurm::Observer for Progress {
    fn finished_trials(&mut self) -> usize {
        for (path, counted) in &mut self.journals {
            let mut new = Vec::new();
            // A shard that has not started has no journal.
            let _ = File::open(path).and_then(|mut journal| {
                journal.seek(SeekFrom::Start(*counted))?;
                journal.read_to_end(&mut new)
            });
            for line in new.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
                *counted += line.len() as u64;
                self.trials += 1;
            }
        }
        self.trials
    }

    fn announce(&mut self, event: &str) {
        self.line.suspend(|| eprintln!("{event}"));
    }

    fn show(&mut self, status: &str) {
        if self.line.is_hidden() && self.line.message() != status {
            eprintln!("{status}");
        }
        self.line.set_message(status.to_string());
    }

    fn is_interrupted(&self) -> bool {
        rpca_runner::is_interrupted()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.line.finish_and_clear();
    }
}
