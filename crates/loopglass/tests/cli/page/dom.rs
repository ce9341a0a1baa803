//! Trees that are too large to record from Chromium, which takes quadratic time over some of them.

use crate::support::eval;

#[test]
fn nothing_recurses_on_a_tree_of_100_000_levels() {
    let code = "
        const innermost = document.createElement('b');
        let outermost = innermost;
        for (let i = 1; i < 100000; i++) {
            const parent = document.createElement('b');
            parent.append(outermost);
            outermost = parent;
        }
        document.body.append(outermost);
        outermost.addEventListener('ping', (event) => console.log(event.composedPath().length));
        innermost.dispatchEvent(new Event('ping', { bubbles: true }));
        console.log(outermost.cloneNode(true).isEqualNode(outermost), outermost.outerHTML.length);
        outermost.remove();";
    eval(code, &[]).exits(0).prints("100004\ntrue 700000\n");
}

/// Computing a list again is charged by its length, so a quadratic loop would pass the task limit.
#[test]
fn live_lists_are_not_computed_again_for_each_change() {
    let code = "
        const list = document.createElement('ul');
        while (list.childNodes.length < 20000) list.appendChild(document.createElement('li')).className = 'item';
        for (let i = list.children.length - 1; i >= 0; i -= 2) list.children[i].remove();
        const items = list.getElementsByClassName('item');
        while (items.length > 5000) items[0].className = '';
        while (items.length) items[items.length - 1].remove();
        console.log(list.childElementCount);";
    eval(code, &["--task-limit", "50ms"]).exits(0).prints("5000\n");
}

/// Together the texts are more than a renderer may hold under this limit.
#[test]
fn detached_nodes_are_freed() {
    let code = "
        const text = 'x'.repeat(1e6);
        for (let i = 0; i < 1000; i++) {
            document.createElement('p').textContent = text;
            document.body.textContent = text;
        }";
    eval(code, &["--memory-limit", "32"]).exits(0);
}
