//! The runner's hold on one worker.

use crate::job::{Message, Request};
use crate::session::is_interrupted;
use crate::{Outcome, WORKER_ARGUMENT, allocator, human_bytes};
use anyhow::{Context, Result};
use rpca_records::Status;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

/// How often a waiting runner looks at the clock, and for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);
/// How much of a crashed worker's last output becomes its row's message.
const LAST_WORDS_BYTES: u64 = 400;

pub(crate) const KILLED: &str = "killed from outside, perhaps by the system for want of memory";

pub(crate) struct Worker {
    child: Child,
    socket: BufReader<UnixStream>,
    /// All that it prints during the present request.
    output: File,
    /// Its temporary folder, which is ours to remove because it is always killed.
    _scratch: tempfile::TempDir,
}

#[derive(Clone)]
pub(crate) enum Reply<T> {
    /// The worker is ready for more.
    Done(T),
    /// The worker must be replaced.
    Lost(Outcome),
    Interrupted,
}

impl Worker {
    pub fn start(threads: usize) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(GLANCE))?;
        let (output, scratch) =
            (tempfile::tempfile()?, tempfile::Builder::new().prefix("rpca-worker").tempdir()?);
        let child = Command::new(own_program()?)
            .arg0("rpca")
            .args([WORKER_ARGUMENT, &threads.to_string()])
            .env("TMPDIR", scratch.path())
            .stdin(OwnedFd::from(theirs))
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?)
            .process_group(0)
            .spawn()
            .context("cannot start a worker")?;
        Ok(Self { child, socket: BufReader::new(ours), output, _scratch: scratch })
    }

    /// `timeout_s` limits the time without a word from the worker. `show` is given each such word.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        timeout_s: f64,
        show: &mut dyn FnMut(&str),
    ) -> Result<Reply<T>> {
        if self.output.stream_position()? > 0 {
            self.output.set_len(0)?;
            self.output.rewind()?;
        }
        let (mut started, mut line) = (Instant::now(), Vec::new());
        let is_plugin = matches!(request, Request::Trial(job) if job.script.is_some());
        let mut limit_s = timeout_s + if is_plugin { rpca_plugins::STARTUP_LIMIT.as_secs_f64() } else { 0.0 };
        let mut alive =
            self.socket.get_mut().write_all((serde_json::to_string(request)? + "\n").as_bytes()).is_ok();
        while alive {
            match self.socket.read_until(b'\n', &mut line) {
                Ok(_) if line.ends_with(b"\n") => match serde_json::from_slice(&line)? {
                    Message::Answer(answer) => return Ok(Reply::Done(answer)),
                    Message::Progress(state) => {
                        show(&state);
                        (started, limit_s, line) = (Instant::now(), timeout_s, Vec::new());
                    }
                },
                Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                _ => alive = false,
            }
            if is_interrupted() {
                return Ok(Reply::Interrupted);
            }
            if is_plugin
                && rpca_plugins::resident_bytes_of_descendants(self.child.id()) as u64
                    > request.memory_limit()
            {
                return Ok(Reply::Lost(out_of_memory(request)));
            }
            if alive && started.elapsed().as_secs_f64() > limit_s {
                return Ok(Reply::Lost(Outcome::failure(
                    Status::Timeout,
                    format!("passed the limit of {timeout_s} s"),
                )));
            }
        }
        self.cause_of_death(request).map(Reply::Lost)
    }

    fn cause_of_death(&mut self, request: &Request) -> Result<Outcome> {
        let exit = self.child.wait()?;
        if exit.code() == Some(allocator::OUT_OF_MEMORY) {
            return Ok(out_of_memory(request));
        }
        if matches!(exit.signal(), Some(libc::SIGKILL | libc::SIGTERM | libc::SIGHUP | libc::SIGINT)) {
            return Ok(Outcome::failure(Status::Crashed, KILLED));
        }
        let (length, mut tail) = (self.output.stream_position()?, Vec::new());
        self.output.seek(SeekFrom::Start(length.saturating_sub(LAST_WORDS_BYTES)))?;
        self.output.read_to_end(&mut tail)?;
        let tail = String::from_utf8_lossy(&tail);
        let words: Vec<&str> = tail.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        Ok(Outcome::failure(Status::Crashed, format!("{} ({exit})", words.join(" ")).trim()))
    }
}

/// On Linux, a name that still works after a build has replaced the program on disk.
pub(crate) fn own_program() -> std::io::Result<std::path::PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

fn out_of_memory(request: &Request) -> Outcome {
    Outcome::failure(
        Status::OutOfMemory,
        format!("passed the limit of {}", human_bytes(request.memory_limit() as f64)),
    )
}

impl Drop for Worker {
    fn drop(&mut self) {
        // SAFETY: the group is the worker's own, so this reaches only it and what it started.
        unsafe { libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL) };
        let _ = self.child.wait();
    }
}
