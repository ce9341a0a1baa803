//! The interfaces of the elements that load or link to something. `html::loading` and `html::navigation` make them work.

use super::{
    html_interface,
    interfaces::ElementTable,
    reflection::{CROSS_ORIGIN, Reflected, boolean, enumerated, null_as_empty, string, unsigned, url},
};
use crate::html::{
    loading::{image, link_element, script_element},
    navigation::{hyperlink, iframe},
};

pub const ELEMENTS: ElementTable = &[
    (&HTML_ANCHOR_ELEMENT, "a"),
    (&HTML_AREA_ELEMENT, "area"),
    (&HTML_IFRAME_ELEMENT, "iframe"),
    (&HTML_IMAGE_ELEMENT, "img"),
    (&HTML_LINK_ELEMENT, "link"),
    (&HTML_SCRIPT_ELEMENT, "script"),
];

const FETCH_PRIORITY: Reflected = enumerated("fetchPriority", &["high", "low"], "auto", "auto");
const LOADING: Reflected = enumerated("loading", &["lazy"], "eager", "eager");
const REFERRER_POLICIES: &[&str] = &[
    "no-referrer",
    "no-referrer-when-downgrade",
    "origin",
    "origin-when-cross-origin",
    "same-origin",
    "strict-origin",
    "strict-origin-when-cross-origin",
    "unsafe-url",
];
const REFERRER_POLICY: Reflected = enumerated("referrerPolicy", REFERRER_POLICIES, "", "");

html_interface!(pub HTML_ANCHOR_ELEMENT: "HTMLAnchorElement", [
    string("target"), string("download"), string("ping"), string("rel"), string("hreflang"), string("type"), REFERRER_POLICY,
    string("coords"), string("charset"), string("name"), string("rev"), string("shape"),
], hyperlink::define_anchor);

html_interface!(pub HTML_AREA_ELEMENT: "HTMLAreaElement", [
    string("alt"), string("coords"), string("download"), string("shape"), string("target"), string("ping"), string("rel"),
    REFERRER_POLICY, boolean("noHref"),
], hyperlink::define);

html_interface!(pub HTML_IFRAME_ELEMENT: "HTMLIFrameElement", [
    url("src"), string("srcdoc"), string("name"), string("allow"), boolean("allowFullscreen"), string("width"), string("height"),
    REFERRER_POLICY, LOADING, string("align"), string("scrolling"), string("frameBorder"), url("longDesc"),
    null_as_empty("marginHeight"), null_as_empty("marginWidth"),
], iframe::define);

html_interface!(pub HTML_IMAGE_ELEMENT: "HTMLImageElement", [
    string("alt"), url("src"), string("srcset"), string("sizes"), CROSS_ORIGIN, string("useMap"), boolean("isMap"),
    REFERRER_POLICY, enumerated("decoding", &["sync", "async"], "auto", "auto"), FETCH_PRIORITY, LOADING, string("name"),
    url("lowsrc"), string("align"), unsigned("hspace", 0), unsigned("vspace", 0), url("longDesc"), null_as_empty("border"),
], image::define);

html_interface!(pub HTML_LINK_ELEMENT: "HTMLLinkElement", [
    boolean("disabled"), url("href"), CROSS_ORIGIN, string("rel"), string("media"), string("hreflang"), string("type"),
    enumerated("as", &["script", "style", "image", "video", "audio", "track", "font", "fetch"], "", ""), REFERRER_POLICY,
    FETCH_PRIORITY, string("imageSrcset"), string("imageSizes"), string("integrity"), string("charset"), string("rev"),
    string("target"),
], link_element::define_link);

html_interface!(pub HTML_SCRIPT_ELEMENT: "HTMLScriptElement", [
    url("src"), string("type"), boolean("noModule"), string("charset"), boolean("defer"), CROSS_ORIGIN, REFERRER_POLICY,
    FETCH_PRIORITY, string("integrity"), string("event"), string("htmlFor").of("for"),
], script_element::define);
