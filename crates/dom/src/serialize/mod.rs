//! Turning nodes back into markup.

mod html;
mod xml;

pub use html::ShadowRoots;

/// Appends `text`, writing those characters that are in `special` as references.
fn escape(output: &mut String, text: &str, special: &[char]) {
    let mut written = 0;
    for (index, found) in text.match_indices(special) {
        output.push_str(&text[written..index]);
        output.push_str(match found {
            "&" => "&amp;",
            "<" => "&lt;",
            ">" => "&gt;",
            "\"" => "&quot;",
            "\u{A0}" => "&nbsp;",
            "\t" => "&#9;",
            "\n" => "&#10;",
            "\r" => "&#13;",
            other => other,
        });
        written = index + found.len();
    }
    output.push_str(&text[written..]);
}

/// <https://html.spec.whatwg.org/#serializes-as-void>
fn serializes_as_void(html_tag: &str) -> bool {
    matches!(
        html_tag,
        "area"
            | "base"
            | "basefont"
            | "bgsound"
            | "br"
            | "col"
            | "embed"
            | "frame"
            | "hr"
            | "img"
            | "input"
            | "keygen"
            | "link"
            | "meta"
            | "param"
            | "source"
            | "track"
            | "wbr"
    )
}
