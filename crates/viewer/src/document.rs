//! The page as one file, with its styles, its modules and its data.

use std::{collections::BTreeMap, io};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;

use crate::{Picture, Verdict};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
const ESCAPED_IN_URL: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');

pub(crate) fn random_token() -> io::Result<String> {
    let half = || getrandom::u64().map_err(io::Error::other);
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

/// No text in it can end a `script` element.
fn json(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}

/// Each module is a `data:` URL. Those have no neighbours, so the modules find each other through this map.
/// Folders go one deep.
fn import_map() -> io::Result<String> {
    let module = |(name, text): &(&str, &str)| {
        let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
        let text = text
            .replace("from \"./", &format!("from \"viewer/{folder}"))
            .replace("from \"../", "from \"viewer/");
        (
            format!("viewer/{name}"),
            format!("data:text/javascript,{}", utf8_percent_encode(&text, ESCAPED_IN_URL)),
        )
    };
    let imports: BTreeMap<_, _> =
        FILES.iter().filter(|(name, _)| name.ends_with(".js")).map(module).collect();
    json(&BTreeMap::from([("imports", imports)]))
}

/// `start` is what `page/types.js` calls `Start`.
pub(crate) fn document(start: &impl Serialize) -> io::Result<String> {
    let joined = |ending| {
        FILES.iter().filter(|(name, _)| name.ends_with(ending)).map(|(_, text)| *text).collect::<String>()
    };
    // The data goes last, so that nothing in it is taken for a blank to fill.
    Ok(joined(".html")
        .replace("{{nonce}}", &random_token()?)
        .replacen("{{styles}}", &joined(".css"), 1)
        .replacen("{{imports}}", &import_map()?, 1)
        .replacen("{{start}}", &json(start)?, 1))
}

/// A page that needs no server. There is a list of verdicts for each run.
pub fn export(picture: &Picture, verdicts: &[Vec<Option<Verdict>>]) -> io::Result<String> {
    #[derive(Serialize)]
    struct Start<'a> {
        mode: &'static str,
        picture: &'a Picture,
        verdicts: &'a [Vec<Option<Verdict>>],
    }
    document(&Start { mode: "file", picture, verdicts })
}
