//! Parameters that name files, which are found from the experiment file's folder like every path in it.

use rpca_core::Entry;
use rpca_records::Settings;
use serde_json::Value;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// `params`, with a path in place of each free text that names a file. A plug-in needs none: it runs in `folder`.
pub(crate) fn located(params: &Settings, method: &Entry, folder: &Path) -> Settings {
    let mut params = params.clone();
    for parameter in method.parameters().iter().filter(|parameter| parameter.is_free_text()) {
        if let Some(Value::String(text)) = params.get_mut(&parameter.name)
            && folder.join(&text).is_file()
        {
            *text = folder.join(&text).to_string_lossy().into();
        }
    }
    params
}

/// A hash of every file that a parameter names.
pub(super) fn content<'a>(params: impl Iterator<Item = &'a Settings>, folder: &Path) -> u64 {
    let paths = params.flat_map(Settings::values).filter_map(Value::as_str).map(|text| folder.join(text));
    let contents = paths.filter(|path| path.is_file()).filter_map(|path| std::fs::read(path).ok());
    contents.fold(0, |sum, bytes| sum.wrapping_add(xxh3_64(&bytes)))
}
