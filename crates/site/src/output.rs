//! Puts the site in its folder, and replaces or removes only files that are as it left them.

use anyhow::{Context, Result, ensure};
use rpca_records::folder::write_atomically;
use rpca_report::{Files, hash};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

const INVENTORY: &str = "rpca-site.json";

/// The path and hash of each file that was written.
type Inventory = BTreeSet<(String, String)>;

/// The files are named by their paths from the site's root.
pub fn write(out: &Path, files: &Files) -> Result<()> {
    let record = out.join(INVENTORY);
    let foreign = |path: &Path| {
        format!(
            "{} was not written by `rpca site`, or was edited since; move it, or choose another --out",
            path.display()
        )
    };
    let before: Inventory = match fs::read(&record) {
        Ok(json) => serde_json::from_slice(&json).with_context(|| foreign(&record))?,
        Err(_) => Inventory::new(),
    };
    let is_ours = |name: &String, path: &Path| {
        fs::read(path).is_ok_and(|bytes| before.contains(&(name.clone(), hash(&bytes))))
    };
    for name in files.keys() {
        let path = inside(out, name).with_context(|| foreign(&out.join(name)))?;
        ensure!(!path.exists() || is_ours(name, &path), foreign(&path));
    }

    let now: Inventory = files.iter().map(|(name, bytes)| (name.clone(), hash(bytes))).collect();
    // Old and new are both listed meanwhile, so that an interrupted build leaves nothing unaccounted for.
    put(&record, &serde_json::to_vec(&(&before | &now))?)?;
    files.iter().try_for_each(|(name, bytes)| put(&out.join(name), bytes))?;
    for (name, _) in before.iter().filter(|(name, _)| !files.contains_key(name)) {
        if let Some(path) = inside(out, name).filter(|path| is_ours(name, path)) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            // This succeeds only once the folder is empty.
            let _ = path.parent().map(fs::remove_dir);
        }
    }
    put(&record, &serde_json::to_vec(&now)?)
}

/// The path, unless `..` or a link could lead it out of the site.
fn inside(out: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name).components().try_fold(out.to_path_buf(), |path, part| {
        Some(path.join(part)).filter(|path| matches!(part, Component::Normal(_)) && !path.is_symlink())
    })
}

fn put(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    Ok(write_atomically(path, bytes)?)
}
