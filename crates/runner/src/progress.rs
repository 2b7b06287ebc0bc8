//! A progress bar on a terminal, and an occasional line in a log.

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const LOG_EVERY: Duration = Duration::from_secs(30);

pub(crate) struct Progress {
    bar: ProgressBar,
    logged: Mutex<Instant>,
}

impl Progress {
    pub fn new(trials: usize) -> Self {
        // Trials of very different lengths alternate, so the mean so far predicts better than the recent rate.
        let left = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&time_left(state.elapsed(), state.pos(), state.len()));
        };
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} trials, {left} {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new(trials as u64).with_style(style.with_key("left", left));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self { bar, logged: Mutex::new(Instant::now()) }
    }

    /// Says what is running now.
    pub fn show(&self, state: &str) {
        let state = state.replace(char::is_control, " ");
        let mut logged = self.logged.lock().expect("no thread panics while logging");
        if self.bar.is_hidden() && logged.elapsed() > LOG_EVERY {
            *logged = Instant::now();
            let (done, all) = (self.bar.position(), self.bar.length());
            let left = time_left(self.bar.elapsed(), done, all);
            eprintln!("{done}/{} trials, {left}; {state}", all.unwrap_or(0));
        }
        self.bar.set_message(state);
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

fn time_left(elapsed: Duration, done: u64, all: Option<u64>) -> String {
    match all.unwrap_or(0).saturating_sub(done) {
        _ if done == 0 => "starting".into(),
        left => format!("about {} left", HumanDuration(elapsed.mul_f64(left as f64 / done as f64))),
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
