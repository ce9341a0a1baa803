//! `location`, in windows and workers. <https://html.spec.whatwg.org/#the-location-interface>

use engine::{Interface, Members, Obj, Result, This, Value, interface, native};
use url::{Url, quirks};

use super::GlobalScope;

pub struct Location {
    global: Obj<GlobalScope>,
}

native!(Location: LOCATION, trace { global });

pub fn of(global: &Obj<GlobalScope>, interface: &'static Interface) -> Result<Value> {
    global.same_object("location", || Obj::with_interface(Location { global: global.clone() }, interface))
}

fn define_parts(members: &mut Members) {
    type Part = fn(&Url) -> &str;
    let parts: [(&str, Part); 8] = [
        ("href", quirks::href),
        ("protocol", quirks::protocol),
        ("host", quirks::host),
        ("hostname", quirks::hostname),
        ("port", quirks::port),
        ("pathname", quirks::pathname),
        ("search", quirks::search),
        ("hash", quirks::hash),
    ];
    for (name, part) in parts {
        members.getter(name, move |this: This<Location>| part(&this.global.url.borrow()).to_owned());
    }
    members.getter("origin", |this: This<Location>| quirks::origin(&this.global.url.borrow()));
    members.method("toString", |this: This<Location>| this.global.url.borrow().to_string());
}

interface!(pub LOCATION: "Location", define_parts);
interface!(pub WORKER_LOCATION: "WorkerLocation", define_parts);
