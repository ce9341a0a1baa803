use loopglass_dom::utf16;

use crate::Page;

#[test]
fn visible_text_is_what_a_reader_sees() {
    for (html, expected) in [
        ("<title>t</title> a  <b> b </b>\n<div>c <br> d</div><p>e", "a b\nc\nd\n\ne"),
        ("a<script>s</script><i hidden>b</i><i style='display: none'>c</i><dialog>d</dialog>", "a"),
        ("<details><summary>a</summary>b</details><pre> c\n d</pre>", "a\n c\n d"),
        ("<table><tr><td>a <td> b<tr><td>c</table>", "a\tb\nc"),
        ("<div><template shadowrootmode=open>[<slot name=n></slot>]</template>a<i slot=n>b</i></div>", "[b]"),
    ] {
        let page = Page::new(html);
        assert_eq!(page.tree.visible_text(page.document, &|node| page.tree.plain_style(node)), expected);
    }
}

#[test]
fn offsets_count_utf16_code_units() {
    let mut text = String::from("a😀é");
    assert_eq!(utf16::len(&text), 4);
    assert_eq!(utf16::substring(&text, 2, usize::MAX).unwrap(), "\u{FFFD}é");
    assert!(utf16::substring(&text, 5, 0).is_err());
    assert_eq!(utf16::replace(&mut text, 1, 2, "-"), Ok(2));
    assert_eq!(text, "a-é");
}

#[test]
fn a_text_that_is_cut_short_gives_back_its_room() {
    let mut text = "word ".repeat(1000);
    assert_eq!(utf16::replace(&mut text, 4, usize::MAX, "").ok(), Some(4996));
    assert!(text == "word" && text.capacity() < 100);
}
