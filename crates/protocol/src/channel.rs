//! Messages on a byte stream: a length of four bytes, then the message in postcard's format.

use std::io::{self, Read, Write};

use serde::{Serialize, de::DeserializeOwned};

pub fn send(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - 4).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    stream.write_all(&frame)
}

pub fn receive<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    // The length is the sender's claim, so memory is taken as the bytes come.
    let mut frame = Vec::with_capacity(length.min(1 << 20) as usize);
    stream.take(length.into()).read_to_end(&mut frame)?;
    decode(&frame)
}

/// For a message inside another.
pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(message).map_err(io::Error::other)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(io::Error::other)
}
