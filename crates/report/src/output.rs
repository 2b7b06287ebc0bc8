//! Puts the report's files in the folder, and touches no file that is not its own.

use crate::check::is_view_name;
use anyhow::{Context, bail};
use rpca_records::folder::write_atomically;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub const CLAIMS_MARKDOWN: &str = "claims.md";
pub const CLAIMS_CSV: &str = "claims.csv";
/// Lists the files of the last report, each with a hash of its contents.
const INVENTORY: &str = "report.json";

/// Contents by file name.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn write(folder: &Path, files: &Files) -> anyhow::Result<()> {
    let inventory = contents(&folder.join(INVENTORY));
    let before: BTreeMap<String, String> =
        inventory.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    for (name, bytes) in files.iter().filter(|(name, _)| !before.contains_key(*name)) {
        let path = folder.join(name);
        if contents(&path).is_some_and(|old| old != *bytes) {
            bail!(
                "{} is not listed in {INVENTORY} as part of the report, which would replace it; move or delete it",
                path.display()
            );
        }
    }
    for (name, old_hash) in
        before.iter().filter(|(name, _)| !files.contains_key(*name) && could_be_ours(name))
    {
        let path = folder.join(name);
        if contents(&path).is_some_and(|bytes| hash(&bytes) == *old_hash) {
            fs::remove_file(&path).with_context(|| format!("removing {}", path.display()))?;
        }
    }
    // The inventory goes first, so that an interrupted report leaves no file unaccounted for.
    let now: BTreeMap<&String, String> = files.iter().map(|(name, bytes)| (name, hash(bytes))).collect();
    write_atomically(&folder.join(INVENTORY), (serde_json::to_string_pretty(&now)? + "\n").as_bytes())?;
    for (name, bytes) in files {
        write_atomically(&folder.join(name), bytes)?;
    }
    Ok(())
}

/// The inventory may come from someone else, so its names are not trusted.
fn could_be_ours(name: &str) -> bool {
    let of_view =
        |(stem, extension)| is_view_name(stem) && ["md", "tex", "csv", "svg", "png"].contains(&extension);
    [CLAIMS_MARKDOWN, CLAIMS_CSV].contains(&name) || name.split_once('.').is_some_and(of_view)
}

/// Of a regular file; a link is not followed.
fn contents(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file).and_then(|_| fs::read(path).ok())
}

/// As an inventory records it.
pub fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}
