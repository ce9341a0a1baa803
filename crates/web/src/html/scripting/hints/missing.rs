//! Tells the user when an error comes from an API that Chromium has and we lack.

use engine::{Key, Realm, Value};
use protocol::Diagnostic;

use crate::html::{GlobalScope, workers::WorkerScope};

/// A line is a holder, such as `window`, `URL` or `Element.prototype`, and then the names that it lacks.
const MISSING: &str = include_str!("../../../../data/missing.txt");

/// The read that gave `undefined`, as the source spells it.
enum Read<'a> {
    Variable(&'a str),
    Member { receiver: &'a str, name: &'a str, is_called: bool },
}

pub fn explain(summary: &str, diagnostic: &Diagnostic) -> Option<String> {
    let global = if GlobalScope::current().downcast::<WorkerScope>().is_some() { "worker" } else { "window" };
    let (receiver, name, is_called) = match failed_read(summary, diagnostic)? {
        Read::Variable(name) | Read::Member { receiver: "window" | "self" | "globalThis", name, .. } => {
            return holders_lacking(name, global).any(|holder| holder == global).then(|| ours(name));
        }
        Read::Member { receiver, name, is_called } => (receiver, name, is_called),
    };
    let holders: Vec<_> = holders_lacking(name, global).collect();
    // `URL.parse`, or an object that goes by its interface's name, such as `navigator`.
    let is_named = |holder: &&&str| match holder.strip_suffix(".prototype") {
        Some(interface) => interface != receiver && interface.eq_ignore_ascii_case(receiver),
        None => **holder == receiver,
    };
    if let Some(holder) = holders.iter().find(is_named) {
        return Some(ours(&format!("{holder}.{name}")));
    }
    // Only the message and the source are known, not the object. Plain words such as `find` and `data` are
    // on so many objects that a guess would mislead.
    let is_distinctive = name.contains(char::is_uppercase);
    let interfaces = holders.iter().filter_map(|&holder| match holder.strip_suffix(".prototype") {
        Some(interface) => (is_distinctive || is_called).then_some(interface),
        None => (is_distinctive && holder == global).then_some("the global object"),
    });
    let interfaces = interfaces.collect::<Vec<_>>().join(", ");
    (!interfaces.is_empty()).then(|| {
        format!("Chromium has `{name}` on {interfaces}, and loopglass does not. If that is what the page uses, the gap is ours")
    })
}

fn ours(api: &str) -> String {
    format!("Chromium has `{api}`, and loopglass does not: the gap is ours, not the page's")
}

fn failed_read<'a>(summary: &'a str, diagnostic: &'a Diagnostic) -> Option<Read<'a>> {
    if let Some(message) = summary.strip_prefix("ReferenceError: ") {
        return message.strip_suffix(" is not defined").map(Read::Variable);
    }
    let message = summary.strip_prefix("TypeError: ")?;
    let (expression, is_called) = match message.split_once(" properties of undefined (") {
        Some((_, rest)) => (source_before(rest.split('\'').nth(1)?, diagnostic)?, false),
        None => {
            let (expression, complaint) = message.split_once(" is not ")?;
            (expression, !complaint.starts_with("iterable"))
        }
    };
    let (receiver, name) = expression.rsplit_once('.')?;
    let mut words = receiver
        .trim_end()
        .trim_end_matches('?')
        .rsplit(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    Some(Read::Member { receiver: words.next()?, name, is_called })
}

/// The source up to `.property`, which ends in the expression that was undefined. The error's place is on the
/// property for a read, and on the `=` after it for a write.
fn source_before<'a>(property: &str, diagnostic: &'a Diagnostic) -> Option<&'a str> {
    let (line, place) = (diagnostic.source_line.as_deref()?, diagnostic.place.as_ref()?);
    let (before, after) = line.split_at_checked((place.column as usize).checked_sub(1)?)?;
    let before =
        if after.starts_with(property) { before } else { before.trim_end().strip_suffix(property)? };
    before.strip_suffix('.')
}

/// Both tests are needed: the page may have deleted a name that we have, or added one that we lack.
fn holders_lacking(name: &str, global: &str) -> impl Iterator<Item = &'static str> {
    MISSING.lines().filter_map(move |line| {
        let (holder, names) = line.split_once(' ')?;
        if !names.split(' ').any(|other| other == name) {
            return None;
        }
        let mut path = holder.split('.').filter(|&step| step != global);
        let object = path.try_fold(Realm::current_global(), |object, step| {
            object.peek(&Key::new(step)).ok().flatten().filter(Value::is_object)
        })?;
        (!object.has(&Key::new(name)).ok()?).then_some(holder)
    })
}
