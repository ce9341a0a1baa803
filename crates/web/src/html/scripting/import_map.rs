//! <https://html.spec.whatwg.org/#import-maps>

use std::{cell::RefCell, collections::BTreeMap};

use engine::{Class, JsString, Result, Thrown, Value};
use rustc_hash::FxHashSet;
use url::Url;

use super::bundler;
use crate::html::GlobalScope;

/// `None` forbids the specifier. Read backwards, a longer key comes before its prefixes.
type SpecifierMap = BTreeMap<String, Option<Url>>;

#[derive(Default)]
pub struct ImportMap {
    imports: SpecifierMap,
    scopes: BTreeMap<String, SpecifierMap>,
}

/// All of a window's import maps as one.
#[derive(Default)]
struct Merged {
    map: RefCell<ImportMap>,
    /// Each base URL and specifier that has been resolved, and so must keep its meaning.
    /// <https://html.spec.whatwg.org/#resolved-module-set>
    resolved: RefCell<FxHashSet<(String, String)>>,
}

/// <https://html.spec.whatwg.org/#resolving-a-url-like-module-specifier>
fn url_like(base: &Url, specifier: &str) -> Option<Url> {
    let is_relative = ["/", "./", "../"].iter().any(|start| specifier.starts_with(start));
    if is_relative { base.join(specifier) } else { Url::parse(specifier) }.ok()
}

fn covers(key: &str, text: &str) -> bool {
    key == text || (key.ends_with('/') && text.starts_with(key))
}

fn members_of(object: &Value, what: &str) -> Result<Vec<(String, Value)>> {
    if !object.is_object() || object.class() == Class::Array {
        return Err(Thrown::type_error(format!("Failed to parse import map: {what} must be a JSON object.")));
    }
    object.keys()?.iter().map(|key| Ok((key.to_text().unwrap_or_default(), object.get_key(key)?))).collect()
}

/// <https://html.spec.whatwg.org/#sorting-and-normalizing-a-module-specifier-map>
fn parse_specifiers(object: &Value, what: &str, base: &Url) -> Result<SpecifierMap> {
    let entries = members_of(object, what)?.into_iter().filter(|(key, _)| !key.is_empty());
    let normalize = |(key, address): (String, Value)| {
        let address = address.is_string().then(|| url_like(base, &address.to_text().ok()?)).flatten();
        let address = address.filter(|url| !key.ends_with('/') || url.as_str().ends_with('/'));
        (url_like(base, &key).map_or(key, String::from), address)
    };
    Ok(entries.map(normalize).collect())
}

impl ImportMap {
    /// <https://html.spec.whatwg.org/#parse-an-import-map-string>
    pub fn parse(text: &str, base: &Url) -> Result<Self> {
        let mut map = Self::default();
        for (key, value) in members_of(&Value::parse_json(&JsString::new(text)?)?, "the top level")? {
            match key.as_str() {
                "imports" => map.imports = parse_specifiers(&value, "\"imports\"", base)?,
                "integrity" => drop(members_of(&value, "\"integrity\"")?),
                "scopes" => {
                    for (prefix, specifiers) in members_of(&value, "\"scopes\"")? {
                        let specifiers = parse_specifiers(&specifiers, "a scope", base)?;
                        map.scopes.extend(base.join(&prefix).map(|prefix| (prefix.into(), specifiers)));
                    }
                }
                _ => {}
            }
        }
        Ok(map)
    }

    /// Earlier rules win. <https://html.spec.whatwg.org/#merge-existing-and-new-import-maps>
    pub fn register(self, global: &GlobalScope) {
        let merged = global.state::<Merged>();
        let (mut map, resolved) = (merged.map.borrow_mut(), merged.resolved.borrow());
        let merge = |old: &mut SpecifierMap, new: SpecifierMap, scope: Option<&str>| {
            for (key, address) in new {
                let is_too_late = resolved.iter().any(|(base, specifier)| {
                    covers(&key, specifier) && scope.is_none_or(|scope| covers(scope, base))
                });
                if !is_too_late {
                    old.entry(key).or_insert(address);
                }
            }
        };
        merge(&mut map.imports, self.imports, None);
        for (scope, specifiers) in self.scopes {
            merge(map.scopes.entry(scope.clone()).or_default(), specifiers, Some(&scope));
        }
    }

    /// `None` if no rule matches. <https://html.spec.whatwg.org/#resolving-an-imports-match>
    fn look_up(&self, base: &str, specifier: &str, has_path: bool) -> Option<Option<Url>> {
        let scopes = self.scopes.iter().rev().filter(|(scope, _)| covers(scope, base)).map(|(_, map)| map);
        let (key, address) = scopes
            .chain([&self.imports])
            .flat_map(|map| map.iter().rev())
            .find(|(key, _)| *key == specifier || (has_path && covers(key, specifier)))?;
        Some(address.as_ref().and_then(|address| match &specifier[key.len()..] {
            "" => Some(address.clone()),
            rest => address.join(rest).ok().filter(|url| url.as_str().starts_with(address.as_str())),
        }))
    }
}

/// <https://html.spec.whatwg.org/#resolve-a-module-specifier>
pub(super) fn resolve_specifier(base: &Url, specifier: &str) -> Result<Url> {
    let merged = GlobalScope::current().state::<Merged>();
    let as_url = url_like(base, specifier);
    let normalized = as_url.as_ref().map_or(specifier, Url::as_str).to_owned();
    let mapped =
        merged.map.borrow().look_up(base.as_str(), &normalized, as_url.as_ref().is_none_or(Url::is_special));
    let url = match mapped {
        Some(url) => url.ok_or("The import map blocks it."),
        None => bundler::resolve(base, specifier, as_url.as_ref())?
            .or(as_url)
            .ok_or(r#"Relative references must start with either "/", "./", or "../"."#),
    };
    let url = url.map_err(|rule| {
        Thrown::type_error(format!("Failed to resolve module specifier \"{specifier}\". {rule}"))
    })?;
    merged.resolved.borrow_mut().insert((base.to_string(), normalized));
    Ok(url)
}
