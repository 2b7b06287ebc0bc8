//! A plug-in's running process.

use crate::{Language, Script, memory};
use rpca_core::{Error, Result, external};
use rpca_linalg::Matrix;
use serde::Deserialize;
use serde_json::Value;
use std::fs::File;
use std::io::{BufRead, BufReader, PipeReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// What a reply starts with. Anything else that the process prints is its own business.
const MARK: &str = "@rpca ";
const LONGEST_LINE: u64 = 1 << 20;

/// The fields of any reply; each request uses some.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Reply {
    pub error: Option<String>,
    pub kind: Option<String>,
    pub hints: Vec<String>,
    /// Absent if it takes any name.
    pub params: Option<Vec<String>>,
    pub needs_rank: bool,
    pub missing: bool,
    pub warm_up: usize,
    pub files: Vec<PathBuf>,
    pub seconds: Option<f64>,
    pub iterations: Option<usize>,
    pub converged: Option<bool>,
    /// The columns of the basis that a tracker wrote.
    pub rank: Option<usize>,
}

pub(crate) struct Host {
    child: Child,
    /// Each reply; and when the output ends, its last line as an error.
    replies: Receiver<std::result::Result<String, String>>,
    scratch: tempfile::TempDir,
    /// Our Python host writes over every file of its answer or reports an error, so the files can stay.
    /// Making and removing them would be most of the cost of a frame.
    keeps_files: bool,
    /// What it held before the present trial.
    idle_bytes: Option<usize>,
}

fn failed(error: impl ToString) -> Error {
    Error::Failed(error.to_string())
}

impl Host {
    pub fn start(script: &Script, threads: usize) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("rpca-plugin").tempdir().map_err(failed)?;
        let (output, writer) = std::io::pipe().map_err(failed)?;
        let mut command = script.command(threads, scratch.path())?;
        command.stdin(Stdio::piped()).stdout(writer.try_clone().map_err(failed)?).stderr(writer);
        let program = PathBuf::from(command.get_program());
        let child = command.spawn().map_err(|e| {
            failed(format!("cannot start `{}`: {e}", program.file_name().unwrap_or_default().display()))
        })?;
        let (sender, replies) = channel();
        std::thread::spawn(move || listen(output, &sender));
        let keeps_files = matches!(script.language, Language::Python(_));
        Ok(Self { child, replies, scratch, keeps_files, idle_bytes: None })
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    pub fn ask(&mut self, mut request: Value, patience: Duration) -> Result<Reply> {
        request["folder"] = self.scratch.path().to_string_lossy().into();
        // A process that has gone shows in its output, which says more than a broken pipe does.
        let _ =
            self.child.stdin.as_mut().map(|input| input.write_all((request.to_string() + "\n").as_bytes()));
        let line = match self.replies.recv_timeout(patience) {
            Ok(Ok(line)) => line,
            Ok(Err(last_words)) => {
                return Err(failed(
                    format!("it ended ({}) {last_words}", self.child.wait().map_err(failed)?).trim_end(),
                ));
            }
            Err(_) => return Err(failed(format!("it did not answer within {} s", patience.as_secs()))),
        };
        let reply: Reply =
            serde_json::from_str(&line).map_err(|e| failed(format!("its reply breaks the protocol: {e}")))?;
        reply.error.as_ref().map_or(Ok(()), |error| Err(failed(error)))?;
        Ok(reply)
    }

    /// Memory is counted from here on.
    pub fn begin_trial(&mut self) {
        self.idle_bytes = memory::reset_peak(self.child.id());
    }

    /// Sends `data` with a request, and charges the call's time and memory to the trial.
    pub fn call(&mut self, request: Value, data: &[u8]) -> Result<Reply> {
        overwrite(&self.scratch.path().join("data"), data).map_err(failed)?;
        let started = Instant::now();
        let reply = self.ask(request, Duration::MAX)?;
        let seconds = reply.seconds.unwrap_or_else(|| started.elapsed().as_secs_f64());
        let peak_bytes =
            memory::peak(self.child.id()).zip(self.idle_bytes).map(|(peak, idle)| peak.saturating_sub(idle));
        external::charge(external::Cost { seconds, peak_bytes: peak_bytes.unwrap_or(0) });
        Ok(reply)
    }

    /// Reads a file that the plug-in wrote, and sees that no later call can pass it off as its own.
    pub fn take(&self, name: &str, into: &mut [u8]) -> Result<()> {
        let path = self.scratch.path().join(name);
        let mut file = File::open(&path).map_err(|_| failed(format!("it wrote no `{name}`")))?;
        if !self.keeps_files {
            std::fs::remove_file(path).map_err(failed)?;
        }
        match file.metadata().map_err(failed)?.len() {
            length if length == into.len() as u64 => file.read_exact(into).map_err(failed),
            length => Err(failed(format!("its `{name}` has {length} bytes, not {}", into.len()))),
        }
    }

    pub fn take_matrix(&self, name: &str, rows: usize, cols: usize) -> Result<Matrix> {
        let mut matrix = Matrix::zeros(rows, cols);
        self.take(name, bytemuck::cast_slice_mut(matrix.as_mut_slice()))?;
        Ok(matrix)
    }
}

/// A file that is emptied first is sent to the disk as soon as it is closed.
fn overwrite(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

fn listen(output: PipeReader, replies: &Sender<std::result::Result<String, String>>) {
    let (mut output, mut line, mut last_words) = (BufReader::new(output), Vec::new(), String::new());
    while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let text = String::from_utf8_lossy(&line);
        match text.strip_prefix(MARK).filter(|reply| reply.trim_start().starts_with('{')) {
            Some(reply) => {
                last_words.clear();
                let _ = replies.send(Ok(reply.into()));
            }
            None if !text.trim().is_empty() => last_words = text.trim().chars().take(300).collect(),
            None => {}
        }
        line.clear();
    }
    let _ = replies.send(Err(last_words));
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
