use loopglass_dom::xpath::Expression;

use crate::Page;

#[test]
fn expressions_evaluate() {
    let page = Page::new("<ul id=u><li n=1>a<li n=2>b<!--c--><li n=3> c  d</ul><svg><g/></svg>");
    for (text, expected) in [
        ("//LI[2]", "b"),
        ("//li[last()]/preceding-sibling::*[1]", "b"),
        ("(//li[3] | //li[1])[1]", "a"),
        ("name(//li[3]/ancestor::*)", "html"),
        ("count(//li[2]/preceding::*) + count(//li[2]/following::*)", "5"),
        ("sum(id('u')/li/@n) div 4 * --1", "1.5"),
        ("normalize-space(//li[@n > 2 and contains(., 'd')])", "c d"),
        ("concat(count(//g), count(//s:g), //comment(), count(/))", "01c1"),
        ("//@n = 2 and //@n != 2 and not(//x = //x)", "true"),
        ("translate(substring('12345', 1.5, 2.6), '23', 'x')", "x4"),
        ("concat(-1 div 0, 0 div 0, 5 mod -2, round(-0.2))", "-InfinityNaN10"),
    ] {
        let expression = Expression::parse(text, |_| Some("http://www.w3.org/2000/svg".into())).expect(text);
        assert_eq!(
            expression.evaluate(&page.tree, page.document).unwrap().string(&page.tree),
            expected,
            "{text}"
        );
    }
}

#[test]
fn bad_expressions_are_refused() {
    for text in ["", "//", "a[", "count()", "bogus(1)", "'a", "$x", "p:a", "a b"] {
        assert!(Expression::parse(text, |_| None).is_err(), "{text}");
    }
}
