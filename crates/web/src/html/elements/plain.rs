//! The HTML elements that have nothing but reflected attributes. Nothing is drawn on a canvas or played.

use engine::interface;

use super::{
    html_element::HTML_ELEMENT,
    html_interface,
    reflection::{CROSS_ORIGIN, boolean, enumerated, long, null_as_empty, reflect, string, unsigned, url},
};

html_interface!(pub HTML_BR_ELEMENT: "HTMLBRElement", [string("clear")]);
html_interface!(pub HTML_CANVAS_ELEMENT: "HTMLCanvasElement", [unsigned("width", 300), unsigned("height", 150)]);
html_interface!(pub HTML_DATA_ELEMENT: "HTMLDataElement", [string("value")]);
html_interface!(pub HTML_DIRECTORY_ELEMENT: "HTMLDirectoryElement", [boolean("compact")]);
html_interface!(pub HTML_DIV_ELEMENT: "HTMLDivElement", [string("align")]);
html_interface!(pub HTML_DLIST_ELEMENT: "HTMLDListElement", [boolean("compact")]);
html_interface!(pub HTML_EMBED_ELEMENT: "HTMLEmbedElement", [url("src"), string("type"), string("width"), string("height"), string("align"), string("name")]);
html_interface!(pub HTML_FONT_ELEMENT: "HTMLFontElement", [null_as_empty("color"), string("face"), string("size")]);
html_interface!(pub HTML_FRAME_ELEMENT: "HTMLFrameElement", [
    string("name"), string("scrolling"), url("src"), string("frameBorder"), url("longDesc"), boolean("noResize"),
    null_as_empty("marginHeight"), null_as_empty("marginWidth"),
]);
html_interface!(pub HTML_HEAD_ELEMENT: "HTMLHeadElement", []);
html_interface!(pub HTML_HEADING_ELEMENT: "HTMLHeadingElement", [string("align")]);
html_interface!(pub HTML_HR_ELEMENT: "HTMLHRElement", [string("align"), string("color"), boolean("noShade"), string("size"), string("width")]);
html_interface!(pub HTML_HTML_ELEMENT: "HTMLHtmlElement", [string("version")]);
html_interface!(pub HTML_LI_ELEMENT: "HTMLLIElement", [long("value", 0), string("type")]);
html_interface!(pub HTML_MARQUEE_ELEMENT: "HTMLMarqueeElement", [
    string("behavior"), string("bgColor"), string("direction"), string("height"), unsigned("hspace", 0), long("loop", -1),
    unsigned("scrollAmount", 6), unsigned("scrollDelay", 85), boolean("trueSpeed"), unsigned("vspace", 0), string("width"),
]);
html_interface!(pub HTML_MENU_ELEMENT: "HTMLMenuElement", [boolean("compact")]);
html_interface!(pub HTML_META_ELEMENT: "HTMLMetaElement", [
    string("name"), string("httpEquiv").of("http-equiv"), string("content"), string("media"), string("scheme"),
]);
html_interface!(pub HTML_MOD_ELEMENT: "HTMLModElement", [url("cite"), string("dateTime")]);
html_interface!(pub HTML_OBJECT_ELEMENT: "HTMLObjectElement", [
    url("data"), string("type"), string("name"), string("useMap"), string("width"), string("height"), string("align"),
    string("archive"), string("code"), boolean("declare"), unsigned("hspace", 0), string("standby"), unsigned("vspace", 0),
    url("codeBase"), string("codeType"), null_as_empty("border"),
]);
html_interface!(pub HTML_OLIST_ELEMENT: "HTMLOListElement", [boolean("reversed"), long("start", 1), string("type"), boolean("compact")]);
html_interface!(pub HTML_PARAGRAPH_ELEMENT: "HTMLParagraphElement", [string("align")]);
html_interface!(pub HTML_PARAM_ELEMENT: "HTMLParamElement", [string("name"), string("value"), string("type"), string("valueType")]);
html_interface!(pub HTML_PICTURE_ELEMENT: "HTMLPictureElement", []);
html_interface!(pub HTML_PRE_ELEMENT: "HTMLPreElement", [long("width", 0)]);
html_interface!(pub HTML_QUOTE_ELEMENT: "HTMLQuoteElement", [url("cite")]);
html_interface!(pub HTML_SELECTED_CONTENT_ELEMENT: "HTMLSelectedContentElement", []);
html_interface!(pub HTML_SOURCE_ELEMENT: "HTMLSourceElement", [
    url("src"), string("type"), string("srcset"), string("sizes"), string("media"), unsigned("width", 0), unsigned("height", 0),
]);
html_interface!(pub HTML_SPAN_ELEMENT: "HTMLSpanElement", []);
html_interface!(pub HTML_TIME_ELEMENT: "HTMLTimeElement", [string("dateTime")]);
html_interface!(pub HTML_TRACK_ELEMENT: "HTMLTrackElement", [
    enumerated("kind", &["subtitles", "captions", "descriptions", "chapters"], "subtitles", "metadata"),
    url("src"), string("srclang"), string("label"), boolean("default"),
]);
html_interface!(pub HTML_ULIST_ELEMENT: "HTMLUListElement", [boolean("compact"), string("type")]);

interface!(pub HTML_UNKNOWN_ELEMENT: "HTMLUnknownElement" extends HTML_ELEMENT, |_| {});

interface!(pub HTML_MEDIA_ELEMENT: "HTMLMediaElement" extends HTML_ELEMENT, |members| {
    reflect(members, &HTML_MEDIA_ELEMENT, &[
        url("src"), CROSS_ORIGIN, enumerated("preload", &["none", "auto", "=auto"], "metadata", "metadata"),
        boolean("autoplay"), boolean("loop"), boolean("controls"), boolean("defaultMuted").of("muted"),
        enumerated("loading", &["lazy"], "eager", "eager"),
    ]);
});
html_interface!(pub HTML_AUDIO_ELEMENT: "HTMLAudioElement" extends HTML_MEDIA_ELEMENT, []);
html_interface!(pub HTML_VIDEO_ELEMENT: "HTMLVideoElement" extends HTML_MEDIA_ELEMENT, [
    unsigned("width", 0), unsigned("height", 0), url("poster"), boolean("playsInline"),
]);
