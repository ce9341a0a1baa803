//! `navigator`, with the values of headless Chromium on Linux. <https://html.spec.whatwg.org/#system-state-and-capabilities>

use engine::{Interface, IntoJs, Members, Obj, Result, This, Value, interface, native};

use super::GlobalScope;

pub const USER_AGENT: &str = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.0.0 Safari/537.36";
const LANGUAGES: [&str; 2] = ["en-US", "en"];
/// Not this machine's, so that a run is the same everywhere.
const PROCESSORS: u32 = 4;

pub struct Navigator {
    pub global: Obj<GlobalScope>,
}

native!(Navigator: NAVIGATOR, trace { global });

pub fn of(global: &Obj<GlobalScope>, interface: &'static Interface) -> Result<Value> {
    global.same_object("navigator", || Obj::with_interface(Navigator { global: global.clone() }, interface))
}

fn define_fixed<T: IntoJs + Copy + Send + 'static>(members: &mut Members, rows: &[(&'static str, T)]) {
    for &(name, value) in rows {
        members.getter(name, move |_: This<Navigator>| value);
    }
}

fn define_shared(members: &mut Members) {
    let texts = [
        ("appCodeName", "Mozilla"),
        ("appName", "Netscape"),
        ("appVersion", USER_AGENT.trim_start_matches("Mozilla/")),
        ("platform", "Linux x86_64"),
        ("product", "Gecko"),
        ("userAgent", USER_AGENT),
        ("language", LANGUAGES[0]),
    ];
    define_fixed(members, &texts);
    define_fixed(members, &[("hardwareConcurrency", PROCESSORS)]);
    define_fixed(members, &[("onLine", true)]);
    crate::web_locks::define(members);
    members.getter("languages", |this: This<Navigator>| {
        this.global.same_object("languages", || LANGUAGES.to_vec().into_js()?.freeze())
    });
}

interface!(pub WORKER_NAVIGATOR: "WorkerNavigator", define_shared);

interface!(pub NAVIGATOR: "Navigator", |members| {
    define_shared(members);
    define_fixed(members, &[("productSub", "20030107"), ("vendor", "Google Inc."), ("vendorSub", "")]);
    define_fixed(members, &[("cookieEnabled", true), ("webdriver", true)]);
    define_fixed(members, &[("maxTouchPoints", 0)]);
    define_fixed(members, &[("doNotTrack", None::<bool>)]);
    members.method("javaEnabled", |_: This<Navigator>| false);
    crate::fetch::beacon::define(members);
});
