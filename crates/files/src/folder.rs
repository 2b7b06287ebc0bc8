//! An output folder in which only what rpca wrote, and nobody has changed since, is ever replaced.

use crate::fault;
use rpca_core::{Result, decline};
use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

/// One line for each file that was written: its hash and its name.
const LEDGER: &str = ".rpca-written";
const CHUNK_BYTES: usize = 1 << 16;

/// The hash of a file's bytes, or of the names and bytes of the files in a folder.
pub fn content_hash(path: &Path) -> Result<u64> {
    let (mut hasher, mut chunk) = (Xxh3::new(), vec![0; CHUNK_BYTES]);
    for entry in walkdir::WalkDir::new(path).follow_links(true).max_depth(2).sort_by_file_name() {
        let entry = entry.map_err(fault)?;
        if entry.file_type().is_file() {
            hasher.update(entry.path().strip_prefix(path).map_err(fault)?.as_os_str().as_encoded_bytes());
            let mut file = File::open(entry.path()).map_err(at(entry.path()))?;
            while let length @ 1.. = file.read(&mut chunk).map_err(at(entry.path()))? {
                hasher.update(&chunk[..length]);
            }
        }
    }
    Ok(hasher.digest())
}

fn at(path: &Path) -> impl Fn(std::io::Error) -> rpca_core::Error {
    move |error| fault(format!("{}: {error}", path.display()))
}

fn ledger_line(hash: u64, name: &str) -> String {
    format!("{hash:016x} {name}\n")
}

/// A file that is hashed as it is written, which saves reading it back.
struct Hashed(File, Xxh3);

impl Write for Hashed {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.0.flush()
    }
}

pub struct OutputFolder {
    path: PathBuf,
    /// The hashes and names of an earlier run's files.
    earlier: Vec<(u64, String)>,
    /// Made at the first write, so that a run that is stopped early leaves nothing.
    staging: Option<TempDir>,
    staged: Vec<(u64, String)>,
}

impl OutputFolder {
    /// Refuses a folder where one of `names` is among `inputs` or is somebody else's file.
    ///
    /// An earlier run's files among `names` and `others` are removed when [`Self::finish`] is called.
    pub fn open(path: &Path, names: &[&str], others: &[&str], inputs: &[&Path]) -> Result<Self> {
        let ledger = fs::read_to_string(path.join(LEDGER)).unwrap_or_default();
        let inputs: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let mut earlier = Vec::new();
        for &name in names.iter().chain(others.iter().filter(|name| !names.contains(name))) {
            let file = path.join(name);
            let Ok(metadata) = file.symlink_metadata() else { continue };
            let hash = metadata.is_file().then(|| content_hash(&file)).transpose()?;
            let problem = match hash.filter(|&hash| ledger.contains(&ledger_line(hash, name))) {
                _ if file.canonicalize().is_ok_and(|file| inputs.contains(&file)) => "is an input",
                None => "was not written by rpca, or has been changed since",
                Some(hash) => {
                    earlier.push((hash, name.into()));
                    continue;
                }
            };
            if names.contains(&name) {
                return decline(format!(
                    "{} {problem}, and would be overwritten; choose another --out",
                    file.display()
                ));
            }
        }
        fs::create_dir_all(path).map_err(at(path))?;
        tempfile::tempfile_in(path).map_err(at(path))?;
        Ok(Self { path: path.into(), earlier, staging: None, staged: Vec::new() })
    }

    fn staging(&mut self) -> Result<PathBuf> {
        let make =
            || tempfile::Builder::new().prefix(".rpca-").tempdir_in(&self.path).map_err(at(&self.path));
        let staging = self.staging.take().map_or_else(make, Ok)?;
        Ok(self.staging.insert(staging).path().into())
    }

    /// Writes a file aside, so that a failure leaves the folder as it was.
    pub fn write(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let target = self.path.join(name);
        let file = File::create_new(self.staging()?.join(name)).map_err(at(&target))?;
        let mut sink = BufWriter::with_capacity(CHUNK_BYTES, Hashed(file, Xxh3::new()));
        write(&mut sink).map_err(|e| fault(format!("{}: {e}", target.display())))?;
        sink.flush().map_err(at(&target))?;
        self.staged.push((sink.get_ref().1.digest(), name.into()));
        Ok(())
    }

    pub fn write_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.write(name, |sink| sink.write_all(text.as_bytes()).map_err(fault))
    }

    /// Puts the new files in place of the earlier run's.
    pub fn finish(mut self) -> Result<()> {
        let (staging, path) = (&self.staging()?, &self.path);
        // The ledger goes first and lists both runs, so that an interruption disowns no file.
        let ledger: String =
            self.earlier.iter().chain(&self.staged).map(|(hash, name)| ledger_line(*hash, name)).collect();
        fs::write(staging.join(LEDGER), ledger).map_err(at(path))?;
        fs::rename(staging.join(LEDGER), path.join(LEDGER)).map_err(at(path))?;
        self.earlier.iter().try_for_each(|(_, name)| fs::remove_file(path.join(name))).map_err(at(path))?;
        self.staged
            .iter()
            .try_for_each(|(_, name)| fs::rename(staging.join(name), path.join(name)))
            .map_err(at(path))
    }
}
