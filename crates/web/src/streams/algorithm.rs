//! The steps that a stream gets from its source, sink or transformer.

use engine::{Dictionary, Function, IntoJs, Result, Trace, Value};

use crate::{html::scripting::Callback, webidl::rejected};

#[derive(Clone, Default)]
pub struct Algorithm {
    /// Such as `pull`.
    name: &'static str,
    method: Option<Callback>,
    receiver: Value,
    native: Option<Function>,
}

engine::trace!(Algorithm { method, receiver, native });

impl Algorithm {
    /// A method of the page's underlying object, which may lack it.
    pub(super) fn of(object: &Value, name: &'static str) -> Result<Self> {
        Ok(Self { name, method: Dictionary::new(object)?.get(name)?, receiver: object.clone(), native: None })
    }

    /// `steps` get the first argument.
    pub fn native<D: Trace + 'static, R: IntoJs + 'static>(
        data: D,
        steps: fn(&D, Value) -> R,
    ) -> Result<Self> {
        let function = Function::closure(data, move |data, call| steps(data, call.argument(0)))?;
        Ok(Self { native: Some(function), ..Self::default() })
    }

    pub(super) fn is_missing(&self) -> bool {
        self.method.is_none() && self.native.is_none()
    }

    /// Gives a promise, unless the steps throw. WebIDL would wrap a promise that they return; Chromium does not.
    pub(super) fn run_or_throw(&self, arguments: &[Value]) -> Result<Value> {
        let result = match (&self.method, &self.native) {
            (Some(method), _) => method.enter(self.name, |method| method.call(&self.receiver, arguments))?,
            (_, Some(native)) => native.call(&Value::UNDEFINED, arguments)?,
            _ => Value::UNDEFINED,
        };
        if result.promise_state().is_some() { Ok(result) } else { Value::settled_promise(result) }
    }

    pub(super) fn run(&self, arguments: &[Value]) -> Result<Value> {
        self.run_or_throw(arguments)
            .or_else(|thrown| if thrown.is_halt() { Err(thrown) } else { rejected(thrown) })
    }
}
