//! Loading a script's source map, and its sources, when a place is first looked up. The page sees nothing of it.
//! <https://tc39.es/ecma426/#sec-linking-generated-code>

use std::sync::{Arc, OnceLock};

use source::{LinkedMap, MapSource, Position, Text};
use url::Url;

use super::code_cache;
use crate::fetch::loader;

pub(super) struct SourceMap {
    map: LinkedMap,
    sources: Vec<Arc<Original>>,
}

/// A file that a script was built from.
pub(super) struct Original {
    pub name: String,
    /// Where to get the text if the map leaves it out.
    url: Option<Url>,
    text: OnceLock<Option<Text>>,
}

fn read(url: &Url) -> Option<Text> {
    let response = loader::peek(url.clone())?;
    code_cache::count(2 * response.body.len());
    Some(Text::new(loader::decode(&response, encoding_rs::UTF_8)))
}

impl SourceMap {
    pub fn load(script_url: &Url, script: &Text) -> Option<Self> {
        let link = source::map_url(script.as_str())?;
        let url = Url::parse(link).or_else(|_| script_url.join(link)).ok()?;
        let (map, sources) = LinkedMap::parse(read(&url)?.as_str())?;
        code_cache::count(map.size());
        let base = if url.scheme() == "data" { script_url } else { &url };
        Some(Self {
            map,
            sources: sources.into_iter().map(|source| Original::new(base, source).into()).collect(),
        })
    }

    pub fn original(&self, script: &Text, position: Position) -> Option<(Arc<Original>, Position)> {
        let origin = self.map.origin(script, position)?;
        let original = self.sources.get(origin.source())?;
        Some((original.clone(), origin.position_in(original.text())?))
    }
}

impl Original {
    fn new(base: &Url, MapSource { url: link, content }: MapSource) -> Self {
        let (name, url) = match (above_the_root(base, &link), base.join(&link)) {
            (Some(name), _) => (name, None),
            (None, Ok(url)) => (url.to_string(), Some(url)),
            (None, Err(_)) => (link, None),
        };
        Self { name, url, text: content.map_or_else(OnceLock::new, |text| Some(text).into()) }
    }

    pub fn text(&self) -> Option<&Text> {
        self.text.get_or_init(|| read(self.url.as_ref()?)).as_ref()
    }
}

/// A build's sources are mostly outside its folder. A URL would drop the steps that lead there, and so name another file.
fn above_the_root(base: &Url, link: &str) -> Option<String> {
    let rest = link.trim_start_matches("../");
    let (steps, depth) = ((link.len() - rest.len()) / "../".len(), base.path_segments()?.count() - 1);
    (steps > depth)
        .then(|| format!("{}/{}{rest}", base.origin().ascii_serialization(), "../".repeat(steps - depth)))
}
