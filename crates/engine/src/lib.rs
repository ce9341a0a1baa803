//! QuickJS-ng with our patches, behind a safe interface that knows no web APIs.
//!
//! A thread has at most one runtime, for the length of [`run`]. As in the standards, the runtime
//! and the *current realm* are ambient, so a [`Value`] needs no context or lifetime. A binding is a
//! plain function whose parameter types do WebIDL's conversions:
//!
//! ```
//! use loopglass_engine::{self as engine, Limits, Members, Realm, Script};
//!
//! struct Quiet;
//! impl engine::Host for Quiet {}
//!
//! let sum = engine::run(Limits::default(), Quiet, || {
//!     let realm = Realm::create().unwrap();
//!     let _entered = realm.enter();
//!     Members::on("Window", realm.global()).method("add", |a: i32, b: i32| a + b);
//!     Script::compile("add('40', 2.9)", "sum.js", 1).unwrap().run().unwrap().as_number()
//! });
//! assert_eq!(sum, Some(42.0));
//! ```
//!
//! All `unsafe` code is in the `raw` module.

mod binding;
mod builtins;
mod convert;
mod error;
mod function;
mod gc;
mod host;
mod interface;
mod object;
mod promise;
#[allow(unsafe_code)]
mod raw;
mod realm;
mod runtime;
mod script;
mod site;
mod string;

pub use binding::{Binding, Call, New, Opt, Param, Rest, This};
pub use builtins::{Class, Record, RegExpParts, View, ViewKind};
pub use convert::{Dictionary, Enforced, FromJs, IntoJs, Object};
pub use error::{Result, Thrown};
pub use function::Function;
pub use gc::{Native, PlatformObject, Properties, Property, Trace, Trap};
pub use host::{Host, Import, MicrotaskKind, Observer, ReactionKind};
pub use interface::{Interface, Members, Recipe};
pub use promise::{Deferred, PromiseState};
pub use raw::{Bytecode, Interrupter, Key, Obj, Realm, Tracer, Value, WeakObj};
pub use realm::Entered;
pub use runtime::*;
pub use script::{Module, ModuleRequest, Script};
pub use site::{Location, Site};
pub use string::{JsString, PortableString, WellKnown};
