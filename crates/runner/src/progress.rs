//! A progress bar on a terminal, and an occasional line in a log.

use crate::session::locked;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const LOG_EVERY: Duration = Duration::from_secs(30);

pub(crate) struct Progress {
    bar: ProgressBar,
    /// From when the pace of the trials is taken, and how many were done then.
    start: Arc<Mutex<(Instant, u64)>>,
    logged: Mutex<Instant>,
}

impl Progress {
    pub fn new(trials: usize) -> Self {
        let start = Arc::new(Mutex::new((Instant::now(), 0)));
        let shared = start.clone();
        let count = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&count(&shared, state.pos(), state.len()));
        };
        let style =
            ProgressStyle::with_template("{bar:30} {count}; {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new(trials as u64).with_style(style.with_key("count", count));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self { bar, start, logged: Mutex::new(Instant::now()) }
    }

    /// Says what is running now.
    pub fn show(&self, state: &str) {
        let (state, mut logged) = (state.replace(char::is_control, " "), locked(&self.logged));
        if self.bar.is_hidden() && logged.elapsed() > LOG_EVERY {
            *logged = Instant::now();
            eprintln!("{}; {state}", count(&self.start, self.bar.position(), self.bar.length()));
        }
        self.bar.set_message(state);
    }

    /// A training says nothing of how long trials take, so their pace is taken afresh after it.
    pub fn show_training(&self, label: &str, state: &str) {
        let done = self.bar.position();
        *locked(&self.start) = (Instant::now(), done);
        self.show(&format!("training {label}: {state}"));
    }

    /// Leaves a line above the bar.
    pub fn announce(&self, event: &str) {
        self.bar.suspend(|| eprintln!("{}", event.replace(char::is_control, " ")));
    }

    /// Counts a trial that did not have to run.
    pub fn pass(&self) {
        self.bar.dec_length(1);
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        // A refined sweep can need more trials than were expected.
        self.bar.set_length(self.bar.length().unwrap_or(0).max(self.bar.position()));
    }
}

/// Trials of very different lengths alternate, so the mean so far predicts better than the recent rate.
fn count(start: &Mutex<(Instant, u64)>, done: u64, all: Option<u64>) -> String {
    let ((since, before), all) = (*locked(start), all.unwrap_or(0).max(done));
    if done <= before {
        return format!("{done}/{all} trials");
    }
    let left = since.elapsed().mul_f64((all - done) as f64 / (done - before) as f64);
    format!("{done}/{all} trials, about {} left", HumanDuration(left))
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
