//! Exceptions.

use std::{ffi::c_int, fmt};

use crate::{
    Class, IntoJs, Site, Value,
    raw::{Rt, ctx, ffi},
};

pub type Result<T> = std::result::Result<T, Thrown>;

/// A thrown value. Returning it from a binding throws it.
#[derive(Clone)]
pub struct Thrown(pub Value);

impl Thrown {
    #[cold]
    pub(crate) fn take_pending() -> Self {
        let error = ffi::JS_GetException(ctx());
        Self(if error.tag() == crate::raw::Tag::UNINITIALIZED { Value::UNDEFINED } else { error })
    }

    /// For C functions that return a negative number when they throw.
    #[inline]
    pub(crate) fn check(status: c_int) -> Result<bool> {
        if status < 0 { Err(Self::take_pending()) } else { Ok(status > 0) }
    }

    /// An error of one of ECMAScript's native types, or else a plain `Error`.
    #[cold]
    pub fn error(name: &str, message: impl AsRef<str>) -> Self {
        Self::made(|| Value::new_error(&name.into_js()?, &message.as_ref().into_js()?))
    }

    pub fn type_error(message: impl AsRef<str>) -> Self {
        Self::error("TypeError", message)
    }

    pub fn range_error(message: impl AsRef<str>) -> Self {
        Self::error("RangeError", message)
    }

    /// A `DOMException`. <https://webidl.spec.whatwg.org/#idl-DOMException-error-names>
    #[cold]
    pub fn dom(name: &str, message: impl AsRef<str>) -> Self {
        Self::made(|| {
            ffi::lg_new_dom_exception(ctx(), name.into_js()?.raw(), message.as_ref().into_js()?.raw()).check()
        })
    }

    fn made(make: impl FnOnce() -> Result<Value>) -> Self {
        make().map_or_else(|failure| failure, Self)
    }

    /// Whether this is the engine unwinding after [`halt`](crate::halt), and not the page's doing.
    pub fn is_halt(&self) -> bool {
        crate::is_halted() || ffi::JS_IsUncatchableError(self.0.raw())
    }

    /// The latest `throw` statement to have run: the only trace of a thrown value that is no error.
    pub fn last_throw() -> Site {
        Rt::with_state(|state| {
            let site = state.last_throw.take();
            state.last_throw.set(site.clone());
            site
        })
    }
}

impl fmt::Debug for Thrown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.0.to_text().as_deref().unwrap_or("an exception"))
    }
}

impl Value {
    /// An `undefined` message makes an error that has none.
    pub fn new_error(name: &Value, message: &Value) -> Result<Self> {
        ffi::lg_new_error(ctx(), name.raw(), message.raw()).check()
    }

    /// Whether this is an `Error` or a `DOMException`, and so has a stack.
    pub fn is_error(&self) -> bool {
        matches!(self.class(), Class::Error | Class::DomException)
    }
}
