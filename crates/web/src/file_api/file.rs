//! <https://w3c.github.io/FileAPI/#file-section>

use engine::{Dictionary, New, This, interface, native};

use super::blob::{BLOB, Blob, BlobPart};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct File {
    pub blob: Blob,
    pub name: String,
    pub last_modified: i64,
}

native!(File: FILE, base blob);

impl File {
    /// A file that was last modified now.
    pub fn new(blob: Blob, name: String) -> Self {
        Self { blob, name, last_modified: engine::date_now() as i64 }
    }
}

interface!(pub FILE: "File" extends BLOB, |members| {
    members.constructor(|new: New<File>, parts: Vec<BlobPart>, name: String, options: Dictionary| {
        let file = File::new(Blob::from_parts(parts, &options)?, name);
        new.create(File { last_modified: options.get("lastModified")?.unwrap_or(file.last_modified), ..file })
    });
    members.getter("name", |this: This<File>| this.name.clone());
    members.getter("lastModified", |this: This<File>| this.last_modified);
    members.getter("webkitRelativePath", |_: This<File>| "");
});
