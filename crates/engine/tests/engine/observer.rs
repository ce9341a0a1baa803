//! The hooks that explain order.

use std::{cell::RefCell, rc::Rc};

use loopglass_engine::{
    self as engine, Function, Members, MicrotaskKind, Observer, ReactionKind, Realm, Site, Value,
};

use crate::{drain, eval, in_realm, text};

#[derive(Default)]
struct Log {
    reactions: RefCell<Vec<String>>,
    microtasks: RefCell<Vec<String>>,
    calls: RefCell<Vec<String>>,
}

fn line(site: &Site) -> u32 {
    site.locate().map_or(0, |location| location.line)
}

impl Log {
    fn call(&self, sign: char, function: &Value, site: &Site) {
        let name = function.get("name").unwrap().to_text().unwrap();
        self.calls.borrow_mut().push(format!("{sign}{name}:{}", line(site)));
    }
}

impl Observer for Log {
    fn reaction_registered(&self, kind: ReactionKind, site: Site) -> u64 {
        let mut reactions = self.reactions.borrow_mut();
        reactions.push(format!("{kind:?} of {}", line(&site)));
        reactions.len() as u64
    }

    fn microtask_queued(&self, kind: MicrotaskKind, tag: u64, site: Site) {
        let what = match kind {
            MicrotaskKind::Reaction => self.reactions.borrow()[tag as usize - 1].clone(),
            _ => format!("{kind:?}"),
        };
        self.microtasks.borrow_mut().push(format!("{what} at {}", line(&site)));
    }

    fn entered(&self, function: &Value, site: Site) {
        self.call('+', function, &site);
    }

    fn left(&self, function: &Value, site: Site) {
        self.call('-', function, &site);
    }
}

fn bind() {
    let mut members = Members::on("Window", Realm::current_global());
    members.method("queue", |callback: Function| engine::queue_microtask(&callback));
    members.method("data", engine::continuation_data);
    members.method("setData", engine::set_continuation_data);
}

/// The microtasks and the calls of a script, after checking that watching them changed no work.
fn observed(script: &str) -> (Vec<String>, String) {
    let run = |observer: Option<Rc<dyn Observer>>| {
        bind();
        engine::observe(observer, true);
        eval(script).unwrap();
        drain();
        engine::work()
    };
    let unobserved = in_realm(|| run(None));
    in_realm(|| {
        let log = Rc::<Log>::default();
        assert_eq!(run(Some(log.clone())), unobserved);
        (log.microtasks.take(), log.calls.take().join(" "))
    })
}

#[test]
fn microtasks_report_kind_and_origin() {
    let script = "const { promise, resolve } = Promise.withResolvers();
        promise.then(() => {})
            .then(() => {});
        (async () => {
            await promise;
            await 0;
        })();
        queue(() => {});
        resolve();
        new Promise((resolve) => resolve({ then() {} }));
        (async function* () {
            await 0;
        })().next();";
    let expected = [
        "Callback at 8",
        "Then of 2 at 9",
        "Await of 5 at 9",
        "Thenable at 10",
        "GeneratorAwait of 12 at 13",
        "Then of 3 at 0",
        "Await of 6 at 0",
    ];
    assert_eq!(observed(script).0, expected);
}

#[test]
fn calls_are_reported_in_pairs() {
    let script = "function fail() {
            throw 1;
        }
        function* pause() {
            yield;
        }
        async function outer() {
            try { fail(); } catch {}
            await 0;
            pause().next();
            return 1;
        }
        outer();";
    // A generator is entered once to take its arguments, before its first next().
    let expected = "+<eval>:1 +outer:8 +fail:2 -fail:2 -outer:9 -<eval>:13 \
        +outer:9 +pause:4 -pause:4 +pause:4 -pause:5 -outer:11";
    assert_eq!(observed(script).1, expected);
}

#[test]
fn continuation_data_follows_reactions() {
    in_realm(|| {
        bind();
        let script = "
            const seen = [], see = (name) => seen.push(`${name} ${data()?.name}`);
            const { promise, resolve } = Promise.withResolvers();
            promise.then(() => see('none'));
            setData({ name: 'a' });
            promise.then(() => see('then'));
            new Promise(() => {}).then(see);
            setData({ name: 'b' });
            (async () => { await promise; await 0; see('await'); })();
            setData({ name: 'c' });
            queue(() => see('callback'));
            resolve();
            setData({ name: 'd' });";
        eval(script).unwrap();
        drain();
        assert_eq!(text("see('after'); seen"), "callback c,none undefined,then a,await b,after d");
    });
}
