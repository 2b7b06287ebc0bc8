//! The files beside the rows that the page links to.

use minijinja::{Value, context};
use rpca_records::folder::{PICTURES, TUNING};
use serde::Serialize;
use std::path::Path;
use walkdir::WalkDir;

#[derive(Serialize)]
pub struct Attachments {
    has_tuning: bool,
    pictures: Vec<Value>,
}

impl Attachments {
    pub fn in_folder(folder: &Path) -> Self {
        let has_tuning = folder.join(TUNING).symlink_metadata().is_ok_and(|file| file.is_file());
        Self { has_tuning, pictures: pictures(folder) }
    }
}

/// The regular files under `pictures/`, in order of name.
fn pictures(folder: &Path) -> Vec<Value> {
    let files = WalkDir::new(folder.join(PICTURES)).follow_root_links(false).min_depth(1).sort_by_file_name();
    let picture = |file: walkdir::DirEntry| {
        let parts: Vec<_> =
            file.path().strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        let encoded = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {
                char::from(byte).to_string()
            }
            _ => format!("%{byte:02X}"),
        };
        let link = Value::from_safe_string(parts.join("/").bytes().map(encoded).collect());
        let is_image =
            file.path().extension().is_some_and(|extension| extension == "png" || extension == "jpg");
        Some(context! { name => parts[1..].join("/"), link, is_image })
    };
    files.into_iter().flatten().filter(|file| file.file_type().is_file()).filter_map(picture).collect()
}
