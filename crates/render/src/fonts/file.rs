//! A font's file, unpacked and checked.

use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use parley::fontique::{Blob, FontInfo, SourceId, SourceInfo, SourceKind};

const MOST_BYTES: usize = 64 << 20;
/// Unpacking takes milliseconds, and each explored schedule has the same few fonts.
const MOST_CACHED: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum FontError {
    #[error("it is not a TrueType, OpenType or WOFF font")]
    Unknown,
    #[error("it is a font of more than 64 MiB")]
    TooLong,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Font(pub(super) Blob<u8>);

pub(super) fn inspect(data: &Blob<u8>) -> Option<FontInfo> {
    FontInfo::from_source(SourceInfo::new(SourceId::new(), SourceKind::Memory(data.clone())), 0)
}

/// What a WOFF header says that it unpacks to.
fn unpacked_length(file: &[u8]) -> Option<usize> {
    file.starts_with(b"wOF").then_some(u32::from_be_bytes(*file.get(16..)?.first_chunk()?) as usize)
}

impl Font {
    pub fn read(file: Bytes) -> Result<Self, FontError> {
        static CACHE: Mutex<Vec<(Bytes, Font)>> = Mutex::new(Vec::new());
        if file.len().max(unpacked_length(&file).unwrap_or(0)) > MOST_BYTES {
            return Err(FontError::TooLong);
        }
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, font)) = cache.iter().find(|(other, _)| *other == file) {
            return Ok(font.clone());
        }
        let font = Self(Blob::new(Arc::new(blitz_dom::decode_font_bytes(&file).into_owned())));
        inspect(&font.0).ok_or(FontError::Unknown)?;
        cache.truncate(MOST_CACHED - 1);
        cache.insert(0, (file, font.clone()));
        Ok(font)
    }
}
