//! `iterable<K, V>`. <https://webidl.spec.whatwg.org/#js-iterable>

use std::cell::Cell;

use engine::{
    IntoJs, Members, Native, Obj, Opt, PlatformObject, Result, This, Trace, Tracer, Value, WellKnown,
};

use crate::html::{GlobalScope, scripting::Callback};

pub trait PairIterable: PlatformObject {
    /// Such as `Headers Iterator`.
    const ITERATOR_NAME: &'static str;

    /// Asked anew at each step, because the page may change the list while it iterates.
    fn pair(&self, index: usize) -> Result<Option<(Value, Value)>>;
}

#[derive(Clone, Copy)]
enum Kind {
    Entries,
    Keys,
    Values,
}

/// <https://webidl.spec.whatwg.org/#dfn-default-iterator-object>
struct PairIterator<T> {
    target: Obj<T>,
    kind: Kind,
    index: Cell<usize>,
}

impl<T> Trace for PairIterator<T> {
    fn trace(&self, tracer: &Tracer) {
        self.target.trace(tracer);
    }
}

impl<T: PairIterable> Native for PairIterator<T> {
    engine::parts!();
}

impl<T: PairIterable> PairIterator<T> {
    fn create(target: Obj<T>, kind: Kind) -> Result<Obj<Self>> {
        let prototype = GlobalScope::current().same_object(T::ITERATOR_NAME, || {
            let prototype = Value::new_object_with_prototype(&Value::iterator_prototype(false))?;
            prototype.define_class_name(T::ITERATOR_NAME)?;
            let mut members = Members::on(T::ITERATOR_NAME, prototype);
            members.method("next", |this: This<Self>| this.next());
            members.finish()
        })?;
        Obj::with_prototype(Self { target, kind, index: Cell::new(0) }, &prototype)
    }

    fn next(&self) -> Result<Value> {
        let Some((key, value)) = self.target.pair(self.index.get())? else {
            return iterator_result(Value::UNDEFINED, true);
        };
        self.index.update(|index| index + 1);
        let item = match self.kind {
            Kind::Entries => vec![key, value].into_js()?,
            Kind::Keys => key,
            Kind::Values => value,
        };
        iterator_result(item, false)
    }
}

/// <https://tc39.es/ecma262/#sec-createiterresultobject>
pub fn iterator_result(value: Value, done: bool) -> Result<Value> {
    Value::from_entries([("value", Ok(value)), ("done", done.into_js())])
}

pub fn define_pair_iterable<T: PairIterable>(members: &mut Members) {
    for (name, kind) in [("entries", Kind::Entries), ("keys", Kind::Keys), ("values", Kind::Values)] {
        members.method(name, move |this: This<T>| PairIterator::create(this.0, kind));
    }
    members.method("forEach", |this: This<T>, callback: Callback, Opt(receiver): Opt<Value>| {
        let (receiver, mut index) = (receiver.unwrap_or_default(), 0);
        while let Some((key, value)) = this.pair(index)? {
            callback
                .enter("forEach", |visit| visit.call(&receiver, &[value, key, this.as_value().clone()]))?;
            index += 1;
        }
        Ok(())
    });
    members.alias(WellKnown::Iterator, "entries");
}
