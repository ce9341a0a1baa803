//! Form data to bytes and back. <https://html.spec.whatwg.org/#multipart-form-data>

use bytes::Bytes;
use data_url::mime::Mime;
use engine::{Obj, Result, Thrown};
use memchr::memmem;
use url::form_urlencoded;

use super::form_data::{EntryList, EntryValue, FormData};
use crate::{
    agent::agent,
    crypto::random_uuid,
    fetch::Payload,
    file_api::{Blob, File},
};

fn escape(name: &str) -> String {
    name.replace('\n', "%0A").replace('\r', "%0D").replace('"', "%22")
}

fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', "\r\n")
}

impl FormData {
    pub fn to_multipart(&self) -> Result<Payload> {
        let boundary = format!("----WebKitFormBoundary{}", &random_uuid().replace('-', "")[..16]);
        let mut body = Vec::new();
        for (name, value) in self.entries.borrow().iter() {
            let (file_lines, content) = match value {
                EntryValue::Text(text) => (String::new(), with_crlf(text).into()),
                EntryValue::File(file) => {
                    let Blob { bytes, media_type } = &file.blob;
                    let media_type =
                        if media_type.is_empty() { "application/octet-stream" } else { media_type };
                    (
                        format!("; filename=\"{}\"\r\nContent-Type: {media_type}", escape(&file.name)),
                        bytes.clone(),
                    )
                }
            };
            if !agent().has_room_for(body.len() + content.len()) {
                return Err(Thrown::range_error("The form data would not fit in the memory limit."));
            }
            let name = escape(&with_crlf(name));
            let head = format!(
                "--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"{file_lines}\r\n\r\n"
            );
            [head.as_bytes(), &content, b"\r\n"].iter().for_each(|piece| body.extend_from_slice(piece));
        }
        body.extend_from_slice(format!("--{boundary}--\r\n").as_bytes());
        Ok(Payload::new(body, Some(&format!("multipart/form-data; boundary={boundary}"))))
    }

    /// <https://fetch.spec.whatwg.org/#dom-body-formdata>
    pub fn parse(bytes: &Bytes, content_type: &str) -> Result<Self> {
        let entries = match content_type.parse::<Mime>().ok() {
            Some(mime) if mime.matches("application", "x-www-form-urlencoded") => {
                let pairs = form_urlencoded::parse(bytes).into_owned();
                Some(pairs.map(|(name, value)| (name, EntryValue::Text(value))).collect())
            }
            Some(mime) if mime.matches("multipart", "form-data") => {
                mime.get_parameter("boundary").and_then(|boundary| parse_parts(bytes, boundary))
            }
            _ => None,
        };
        Ok(Self { entries: entries.ok_or_else(|| Thrown::type_error("Failed to fetch"))?.into() })
    }
}

/// <https://www.rfc-editor.org/rfc/rfc2046#section-5.1.1>
fn parse_parts(bytes: &Bytes, boundary: &str) -> Option<EntryList> {
    let delimiter = format!("\r\n--{boundary}");
    let after = |text: &[u8]| memmem::find(text, delimiter.as_bytes()).map(|at| at + delimiter.len());
    let mut rest =
        bytes.strip_prefix(&delimiter.as_bytes()[2..]).or_else(|| Some(&bytes[after(bytes)?..]))?;
    let mut entries = EntryList::new();
    while !rest.starts_with(b"--") {
        let (part, next) = rest.split_at(after(rest)?);
        let part = &part[..part.len() - delimiter.len()];
        let (head, content) = part.split_at(memmem::find(part, b"\r\n\r\n")? + 4);
        entries.push(parse_entry(&String::from_utf8_lossy(head), bytes.slice_ref(content))?);
        rest = next;
    }
    Some(entries)
}

fn parse_entry(head: &str, content: Bytes) -> Option<(String, EntryValue)> {
    let header = |wanted: &str| {
        let mut headers = head.lines().filter_map(|line| line.split_once(':'));
        headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    };
    let disposition = header("content-disposition")?.strip_prefix("form-data")?;
    let value = match parameter(disposition, "filename") {
        None => EntryValue::Text(String::from_utf8_lossy(&content).into()),
        Some(filename) => {
            let blob = Blob::new(content, header("content-type").unwrap_or("text/plain"));
            EntryValue::File(Obj::new(File::new(blob, filename)).ok()?)
        }
    };
    Some((parameter(disposition, "name")?, value))
}

/// `text` is like `; name="a"; filename=b`.
fn parameter(mut text: &str, wanted: &str) -> Option<String> {
    loop {
        let (name, rest) = text.trim_start_matches([';', ' ', '\t']).split_once('=')?;
        let (value, rest) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => rest.split_once(';').unwrap_or((rest, "")),
        };
        if name.eq_ignore_ascii_case(wanted) {
            return Some(value.into());
        }
        text = rest;
    }
}
