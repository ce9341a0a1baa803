//! <https://url.spec.whatwg.org/#interface-urlsearchparams>

use std::{cell::RefCell, time::Duration};

use engine::{IntoJs, New, Obj, Opt, Result, This, Value, interface, native};
use url::form_urlencoded;

use super::DomUrl;
use crate::{
    agent::spend,
    webidl::{PairIterable, define_pair_iterable, pairs_from},
};

type List = Vec<(String, String)>;

pub struct UrlSearchParams {
    list: RefCell<List>,
    url: Option<Obj<DomUrl>>,
}

native!(UrlSearchParams: URL_SEARCH_PARAMS, trace { url });

fn parse(query: &str) -> List {
    super::spend_on_text(query.len());
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

/// Leaves one entry of that name, where the first was, as `set` does on every list of pairs.
pub fn set_first<T>(list: &mut Vec<(String, T)>, name: String, value: T) {
    let first = list.iter().position(|(other, _)| *other == name).unwrap_or(list.len());
    list.retain(|(other, _)| *other != name);
    list.insert(first, (name, value));
}

impl UrlSearchParams {
    pub(super) fn of(url: Obj<DomUrl>) -> Self {
        let list = parse(url.url.borrow().query().unwrap_or_default());
        Self { list: list.into(), url: Some(url) }
    }

    fn from_init(init: Option<Value>) -> Result<Self> {
        let list = match init {
            None => List::new(),
            Some(object) if object.is_object() => pairs_from(&object)?,
            Some(other) => other.to_text().map(|text| parse(text.strip_prefix('?').unwrap_or(&text)))?,
        };
        Ok(Self { list: list.into(), url: None })
    }

    pub(super) fn reset(&self, query: &str) {
        self.list.replace(parse(query));
    }

    pub fn serialize(&self) -> String {
        let text =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(&*self.list.borrow()).finish();
        super::spend_on_text(text.len());
        text
    }

    fn scan<R>(&self, scan: impl FnOnce(&mut List) -> R) -> R {
        let mut list = self.list.borrow_mut();
        spend(Duration::from_nanos(5 * list.len() as u64));
        scan(&mut list)
    }

    /// <https://url.spec.whatwg.org/#concept-urlsearchparams-update>
    fn update_url(&self) {
        if let Some(owner) = &self.url {
            let query = self.serialize();
            owner.change(|url| url.set_query(Some(query.as_str()).filter(|query| !query.is_empty())));
        }
    }

    fn change(&self, change: impl FnOnce(&mut List)) {
        self.scan(change);
        self.update_url();
    }
}

impl PairIterable for UrlSearchParams {
    const ITERATOR_NAME: &'static str = "URLSearchParams Iterator";

    fn pair(&self, index: usize) -> Result<Option<(Value, Value)>> {
        self.list.borrow().get(index).map(|(name, value)| Ok((name.into_js()?, value.into_js()?))).transpose()
    }
}

fn matching(name: String, value: Option<String>) -> impl Fn(&(String, String)) -> bool {
    move |pair| pair.0 == name && value.as_ref().is_none_or(|value| pair.1 == *value)
}

interface!(pub URL_SEARCH_PARAMS: "URLSearchParams", |members| {
    type Params = This<UrlSearchParams>;
    members.constructor(|new: New<UrlSearchParams>, Opt(init)| new.create(UrlSearchParams::from_init(init)?));
    members.getter("size", |this: Params| this.list.borrow().len());
    members.method("append", |this: Params, name: String, value: String| {
        super::spend_on_text(name.len() + value.len());
        this.list.borrow_mut().push((name, value));
        this.update_url();
    });
    members.method("delete", |this: Params, name: String, Opt(value)| {
        let matches = matching(name, value);
        this.change(|list| list.retain(|pair| !matches(pair)));
    });
    members.method("get", |this: Params, name: String| {
        this.scan(|list| list.iter().find(|pair| pair.0 == name).map(|pair| pair.1.clone()))
    });
    members.method("getAll", |this: Params, name: String| {
        this.scan(|list| Vec::from_iter(list.iter().filter(|pair| pair.0 == name).map(|pair| pair.1.clone())))
    });
    members.method("has", |this: Params, name: String, Opt(value)| {
        this.scan(|list| list.iter().any(matching(name, value)))
    });
    members.method("set", |this: Params, name: String, value: String| {
        this.change(|list| set_first(list, name, value))
    });
    members.method("sort", |this: Params| {
        this.change(|list| list.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16())))
    });
    members.method("toString", |this: Params| this.serialize());
    define_pair_iterable::<UrlSearchParams>(members);
});
