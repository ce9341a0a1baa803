use loopglass_dom::{ElementState, Selectors, local_name};

use crate::Page;

#[test]
fn selectors_find_their_elements() {
    let mut page = Page::new(
        "<!doctype html><ul id=u lang=en-GB><li id=a class='x y'><b id=b></b><li id=c><li id=d class=x></ul>
         <fieldset id=f disabled><legend><input id=i required></legend><input id=j type=radio checked></fieldset>
         <x-y id=x></x-y>",
    );
    page.tree.set_state(page.one("#i"), ElementState::FOCUS, true);
    for (selector, expected) in [
        ("UL > .x", "ad"),
        ("li#c", "c"),
        ("b#c, .X, li::before, ::slotted(a)", ""),
        ("li:nth-child(2 of .x)", "d"),
        ("li:not(:is(.y, :bogus), :where(#c))", "d"),
        ("[id]:has(> b)", "a"),
        ("[id]:has(li b)", "u"),
        ("li:has(+ li + li)", "a"),
        ("li:has(~ .x)", "ac"),
        ("[id]:has(+ * > legend)", "u"),
        ("li:has(ul b)", ""),
        ("b:lang(en):empty", "b"),
        (":disabled", "fj"),
        (":required:read-write:focus", "i"),
        (":checked", "j"),
        (":not(:defined)", "x"),
        (":scope > body > ul", "u"),
    ] {
        let ids: String =
            page.all(selector).iter().filter_map(|&n| page.tree.attribute(n, &local_name!("id"))).collect();
        assert_eq!(ids, expected, "{selector}");
    }
    let scoped = Selectors::parse(":scope > b").unwrap();
    assert_eq!(page.tree.query_selector(page.one("#a"), &scoped), Some(page.one("#b")));
    assert_eq!(page.tree.query_selector(page.one("#c"), &Selectors::parse("#b").unwrap()), None);
    assert_eq!(page.tree.closest(page.one("#b"), &Selectors::parse("ul").unwrap()), Some(page.one("#u")));
}

#[test]
fn invalid_selectors_are_syntax_errors() {
    for selector in ["", "a,", "> a", ":bogus", "::bogus", "n|a", ":has(:has(a))", ":has()", "#1", "a)"] {
        assert_eq!(Selectors::parse(selector).unwrap_err().name(), "SyntaxError");
    }
}

#[test]
fn quirks_mode_ignores_the_case_of_ids_and_classes() {
    assert_eq!(Page::new("<p id=a class=b>").all("#A.B").len(), 1);
}

#[test]
fn host_matches_from_inside_a_shadow_tree() {
    let page = Page::new("<div class=a><template shadowrootmode=open><p></template></div>");
    let shadow = page.tree.shadow_root(page.one("div")).unwrap();
    let found = |text| page.tree.query_selector(shadow, &Selectors::parse(text).unwrap()).is_some();
    assert!(found(":host(.a) > p") && !found(":host(.b) > p") && !found("div > p"));
}
