//! <https://url.spec.whatwg.org/#api>

mod search_params;

use std::{
    cell::{OnceCell, RefCell},
    time::Duration,
};

use engine::{Interface, New, Obj, Opt, Result, This, Thrown, interface, native};
pub use search_params::{UrlSearchParams, set_first};
use url::{Url, quirks};

use crate::{agent::spend, file_api::object_urls};

pub const EXPOSED: &[&Interface] = &[&URL, &search_params::URL_SEARCH_PARAMS];

/// <https://url.spec.whatwg.org/#url-class>
pub struct DomUrl {
    url: RefCell<Url>,
    search_params: OnceCell<Obj<UrlSearchParams>>,
}

native!(DomUrl: URL, trace { search_params });

impl From<Url> for DomUrl {
    fn from(url: Url) -> Self {
        Self { url: url.into(), search_params: OnceCell::new() }
    }
}

fn spend_on_text(length: usize) {
    spend(Duration::from_nanos(200 + 2 * length as u64));
}

/// <https://url.spec.whatwg.org/#api-url-parser>
fn parse(text: &str, base: Option<String>) -> Option<Url> {
    spend_on_text(text.len());
    base.map_or_else(|| Url::parse(text), |base| Url::parse(&base)?.join(text)).ok()
}

impl DomUrl {
    fn change(&self, change: impl FnOnce(&mut Url)) {
        let mut url = self.url.borrow_mut();
        change(&mut url);
        spend_on_text(url.as_str().len());
    }

    fn query_changed(&self) {
        if let Some(params) = self.search_params.get() {
            params.reset(self.url.borrow().query().unwrap_or_default());
        }
    }

    fn set_href(&self, text: &str) -> Result<()> {
        let invalid = || Thrown::type_error("Failed to set the 'href' property on 'URL': Invalid URL");
        self.url.replace(parse(text, None).ok_or_else(invalid)?);
        self.query_changed();
        Ok(())
    }

    fn search_params(this: This<Self>) -> Result<Obj<UrlSearchParams>> {
        if let Some(params) = this.search_params.get() {
            return Ok(params.clone());
        }
        let params = Obj::new(UrlSearchParams::of(this.0.clone()))?;
        Ok(this.search_params.get_or_init(|| params).clone())
    }
}

/// An attribute's name, getter and setter. A setter ignores what it cannot parse.
pub type Part = (&'static str, fn(&Url) -> &str, fn(&mut Url, &str));

/// The parts that `URL`, `Location` and links have in common.
pub const PARTS: [Part; 9] = [
    ("protocol", quirks::protocol, |url, text| _ = quirks::set_protocol(url, text)),
    ("username", quirks::username, |url, text| _ = quirks::set_username(url, text)),
    ("password", quirks::password, |url, text| _ = quirks::set_password(url, text)),
    ("host", quirks::host, |url, text| _ = quirks::set_host(url, text)),
    ("hostname", quirks::hostname, |url, text| _ = quirks::set_hostname(url, text)),
    ("port", quirks::port, |url, text| _ = quirks::set_port(url, text)),
    ("pathname", quirks::pathname, quirks::set_pathname),
    ("search", quirks::search, quirks::set_search),
    ("hash", quirks::hash, quirks::set_hash),
];

interface!(URL: "URL", |members| {
    members.constructor(|new: New<DomUrl>, text: String, Opt(base): Opt<String>| {
        let invalid = || Thrown::type_error("Failed to construct 'URL': Invalid URL");
        new.create(parse(&text, base).ok_or_else(invalid)?.into())
    });
    members.static_method("parse", |text: String, Opt(base): Opt<String>| {
        parse(&text, base).map(|url| Obj::new(DomUrl::from(url)))
    });
    members.static_method("canParse", |text: String, Opt(base): Opt<String>| parse(&text, base).is_some());
    object_urls::define(members);

    members.getter("origin", |this: This<DomUrl>| quirks::origin(&this.url.borrow()));
    for (name, get, set) in PARTS {
        members.attribute(
            name,
            move |this: This<DomUrl>| get(&this.url.borrow()).to_owned(),
            move |this: This<DomUrl>, text: String| {
                this.change(|url| set(url, &text));
                if name == "search" {
                    this.query_changed();
                }
            },
        );
    }
    members.getter("searchParams", DomUrl::search_params);
    let href = |this: This<DomUrl>| this.url.borrow().to_string();
    members.attribute("href", href, |this: This<DomUrl>, text: String| this.set_href(&text));
    members.method("toJSON", href);
    members.method("toString", href);
});
