//! How layout gets its fonts.

use bytes::Bytes;
use protocol::{Ask, FontAsk, Part};
use render::fonts::{self, Font};
use url::Url;

use crate::{agent::agent, fetch::loader};

pub struct Supplier;

fn ask_browser(ask: FontAsk) -> Bytes {
    match agent().tab.embedder.ask(Ask::Font(ask)).parts.pop() {
        Some((_, Part::Chunk(bytes))) => bytes,
        _ => Bytes::new(),
    }
}

impl fonts::Supplier for Supplier {
    fn font(&self, url: &Url) -> Option<Font> {
        loader::take_for_rendering(url, |response| Font::read(response.body))
    }

    fn find_on_system(&self, characters: &[char]) -> Vec<Option<u32>> {
        let answer = ask_browser(FontAsk::Find(characters.into()));
        let ranks = answer.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
        ranks.map(|rank| (rank != FontAsk::NOWHERE).then_some(rank)).collect()
    }

    fn read_from_system(&self, rank: u32) -> Bytes {
        ask_browser(FontAsk::Read(rank))
    }
}
