//! The source map that a bundler wrote for a script. <https://tc39.es/ecma426/>

use crate::{Position, Text, text::Utf16Position};

/// The URL in the `//# sourceMappingURL=` comment that ends a script.
/// <https://tc39.es/ecma426/#sec-JavaScriptExtractSourceMapURL>
pub fn map_url(script: &str) -> Option<&str> {
    let is_comment = |line: &&str| {
        line.is_empty() || line.starts_with("//") || (line.starts_with("/*") && line.ends_with("*/"))
    };
    let mut lines = script.rsplit(['\n', '\r']).map(str::trim);
    let line = lines.find(|line| !is_comment(line) || line.contains("sourceMappingURL="))?;
    let (before, url) = line.rsplit_once("sourceMappingURL=")?;
    let url = match before.trim_end().strip_suffix(['#', '@'])? {
        before if before.ends_with("//") => url,
        before if before.ends_with("/*") => url.strip_suffix("*/")?.trim_end(),
        _ => return None,
    };
    // With a quote it is more likely to be the end of a string.
    Some(url).filter(|url| !url.is_empty() && !url.contains(['"', '\'', '`', ' ']))
}

/// A file that went into the script.
pub struct MapSource {
    /// Relative to the map.
    pub url: String,
    pub content: Option<Text>,
}

pub struct LinkedMap {
    /// Sorted by the generated position. One with no origin starts code that is in no source.
    mappings: Vec<(Utf16Position, Option<Origin>)>,
}

/// Where a piece of the script came from.
#[derive(Clone, Copy)]
pub struct Origin {
    source: u32,
    position: Utf16Position,
}

impl Origin {
    /// The position of its [`MapSource`].
    pub fn source(self) -> usize {
        self.source as usize
    }

    /// Without the source's text the line is taken to be ASCII. `None` if the text has no such place.
    pub fn position_in(self, source: Option<&Text>) -> Option<Position> {
        let (line, column) = self.position;
        match source {
            Some(text) => text.position(self.position),
            None => Some(Position { line: line.checked_add(1)?, column: column.checked_add(1)? }),
        }
    }
}

impl LinkedMap {
    /// `None` if it is broken, or an index map, which oxc does not read.
    pub fn parse(json: &str) -> Option<(LinkedMap, Vec<MapSource>)> {
        // A server may put this first, so that no other site can load the map as a script.
        let json = if json.starts_with(")]}") { json.split_once('\n')?.1 } else { json };
        let map = oxc_sourcemap::SourceMap::from_json_string(json).ok()?;
        let mapping = |token: oxc_sourcemap::Token| {
            let position = (token.get_src_line(), token.get_src_col());
            let origin = token.get_source_id().map(|source| Origin { source, position });
            ((token.get_dst_line(), token.get_dst_col()), origin)
        };
        let mut mappings: Vec<_> = map.get_tokens().map(mapping).collect();
        mappings.sort_by_key(|mapping| mapping.0);
        let root = map.get_source_root().unwrap_or_default();
        let slash = if root.is_empty() || root.ends_with('/') { "" } else { "/" };
        let sources = (0..).zip(map.get_sources()).map(|(index, url)| MapSource {
            url: format!("{root}{slash}{url}"),
            content: map.get_source_content(index).map(Text::new),
        });
        Some((LinkedMap { mappings }, sources.collect()))
    }

    /// The origin of the last mapping that is on the position's line and not after it.
    pub fn origin(&self, script: &Text, position: Position) -> Option<Origin> {
        let position = script.utf16_position(position)?;
        let before = &self.mappings[..self.mappings.partition_point(|mapping| mapping.0 <= position)];
        before.last().filter(|mapping| mapping.0.0 == position.0)?.1
    }

    /// The memory that it takes, in bytes.
    pub fn size(&self) -> usize {
        size_of_val(self.mappings.as_slice())
    }
}
