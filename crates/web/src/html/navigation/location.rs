//! `location`, in windows and workers. <https://html.spec.whatwg.org/#the-location-interface>

use engine::{Interface, Members, Obj, Realm, Result, This, Thrown, Value, interface, native};
use url::{Url, quirks};

use super::{
    Navigable,
    navigate::{Handling, Navigation},
};
use crate::{
    html::{GlobalScope, loading::Loading},
    url::{PARTS, Part},
};

pub struct Location {
    global: Obj<GlobalScope>,
}

native!(Location: LOCATION, trace { global });

pub fn of(global: &Obj<GlobalScope>, interface: &'static Interface) -> Result<Value> {
    global.same_object("location", || Obj::with_interface(Location { global: global.clone() }, interface))
}

pub fn of_window(window: &Obj<GlobalScope>) -> Result<Value> {
    of(&Navigable::successor_of(window), &LOCATION)
}

/// The window whose script is running.
fn caller() -> Obj<GlobalScope> {
    Realm::incumbent().global().downcast().unwrap_or_else(GlobalScope::current)
}

impl Location {
    fn url(&self) -> Url {
        self.global.url.borrow().clone()
    }

    /// <https://html.spec.whatwg.org/#location-object-navigate>
    fn navigate(&self, url: Url, handling: Handling) -> Result<()> {
        let Some(navigable) = Navigable::showing(&self.global) else { return Ok(()) };
        let has_loaded =
            Loading::in_window(&self.global).is_some_and(|loading| loading.is_completely_loaded());
        navigable.navigate(Navigation::to(
            url,
            if has_loaded { handling } else { Handling::Replace },
            &caller(),
        ))
    }

    fn follow(&self, failed: &str, text: &str, handling: Handling) -> Result<()> {
        let invalid = || {
            Thrown::dom(
                "SyntaxError",
                format!("Failed to {failed} on 'Location': '{text}' is not a valid URL."),
            )
        };
        self.navigate(caller().parse_url(text).ok_or_else(invalid)?, handling)
    }

    fn set_part(&self, (name, _, set): Part, text: &str) -> Result<()> {
        let (current, mut url) = (self.url(), self.url());
        if name != "hash" {
            set(&mut url, text);
            return self.navigate(url, Handling::Push);
        }
        url.set_fragment(Some(text.strip_prefix('#').unwrap_or(text)));
        let is_same = url.fragment().unwrap_or_default() == current.fragment().unwrap_or_default();
        if is_same { Ok(()) } else { self.navigate(url, Handling::Push) }
    }
}

fn parts() -> impl Iterator<Item = Part> {
    PARTS.into_iter().filter(|(name, ..)| !matches!(*name, "username" | "password"))
}

fn href(this: This<Location>) -> String {
    this.url().into()
}

fn define_shared(members: &mut Members) {
    members.getter("origin", |this: This<Location>| quirks::origin(&this.url()));
    members.method("toString", href);
}

interface!(pub WORKER_LOCATION: "WorkerLocation", |members| {
    members.getter("href", href);
    for (name, get, _) in parts() {
        members.getter(name, move |this: This<Location>| get(&this.url()).to_owned());
    }
    define_shared(members);
});

interface!(pub LOCATION: "Location", |members| {
    members.attribute("href", href, |this: This<Location>, text: String| {
        this.follow("set the 'href' property", &text, Handling::Push)
    });
    for part @ (name, get, _) in parts() {
        members.attribute(
            name,
            move |this: This<Location>| get(&this.url()).to_owned(),
            move |this: This<Location>, text: String| this.set_part(part, &text),
        );
    }
    members.method("assign", |this: This<Location>, text: String| this.follow("execute 'assign'", &text, Handling::Push));
    members.method("replace", |this: This<Location>, text: String| this.follow("execute 'replace'", &text, Handling::Replace));
    members.method("reload", |this: This<Location>| {
        let Some(navigable) = Navigable::showing(&this.global) else { return Ok(()) };
        navigable.navigate(navigable.entries.reload(&this.global))
    });
    define_shared(members);
});
