//! <https://fetch.spec.whatwg.org/#headers-class>

use std::{
    cell::{OnceCell, Ref, RefCell},
    rc::Rc,
};

use engine::{FromJs, IntoJs, New, Object, Opt, Result, This, Thrown, Value, interface, native};

use crate::{
    fetch::header_list::{self, HeaderList},
    webidl::{ByteString, PairIterable, define_pair_iterable, pairs_from},
};

/// <https://fetch.spec.whatwg.org/#concept-headers-guard>
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    None,
    Immutable,
    Request,
    RequestNoCors,
    Response,
}

/// <https://fetch.spec.whatwg.org/#typedefdef-headersinit>
pub struct HeadersInit(pub Vec<(ByteString, ByteString)>);

impl FromJs for HeadersInit {
    fn from_js(value: &Value) -> Result<Self> {
        pairs_from(&value.to::<Object>()?.0).map(Self)
    }
}

#[derive(Default)]
struct Shared {
    list: HeaderList,
    /// The list as it is iterated, until it changes.
    combined: OnceCell<Vec<(String, String)>>,
}

/// A clone shares the list.
#[derive(Clone)]
pub struct Headers {
    shared: Rc<RefCell<Shared>>,
    guard: Guard,
}

native!(Headers: HEADERS);

fn checked_name(ByteString(name): &ByteString) -> Result<&str> {
    if header_list::is_token(name) { Ok(name) } else { Err(Thrown::type_error("Invalid name")) }
}

fn checked_value(ByteString(value): &ByteString) -> Result<&str> {
    header_list::normalize_value(value).ok_or_else(|| Thrown::type_error("Invalid value"))
}

impl Headers {
    pub fn new(list: HeaderList, guard: Guard) -> Self {
        Self { shared: Rc::new(Shared { list, combined: OnceCell::new() }.into()), guard }
    }

    pub fn filled(init: Option<HeadersInit>, guard: Guard) -> Result<Self> {
        let headers = Self::new(HeaderList::default(), guard);
        init.iter().flat_map(|init| &init.0).try_for_each(|(name, value)| headers.append(name, value))?;
        Ok(headers)
    }

    pub fn copy(&self) -> Self {
        Self::new(self.list().clone(), self.guard)
    }

    pub fn list(&self) -> Ref<'_, HeaderList> {
        Ref::map(self.shared.borrow(), |shared| &shared.list)
    }

    pub fn change(&self, change: impl FnOnce(&mut HeaderList)) {
        let mut shared = self.shared.borrow_mut();
        shared.combined.take();
        change(&mut shared.list);
    }

    /// Changes that the guard does not allow are ignored. <https://fetch.spec.whatwg.org/#headers-validate>
    fn guarded(&self, name: &str, value: Option<&str>, change: impl FnOnce(&mut HeaderList)) -> Result<()> {
        let is_allowed = match self.guard {
            Guard::Immutable => return Err(Thrown::type_error("Headers are immutable")),
            Guard::None => true,
            Guard::Request => !header_list::is_forbidden_in_request(name, value.unwrap_or_default()),
            Guard::RequestNoCors => value.is_none_or(|value| header_list::is_safe_without_cors(name, value)),
            Guard::Response => !header_list::is_forbidden_in_response(name),
        };
        if is_allowed {
            self.change(change);
        }
        Ok(())
    }

    /// <https://fetch.spec.whatwg.org/#concept-headers-append>
    fn append(&self, name: &ByteString, value: &ByteString) -> Result<()> {
        let (name, value) = (checked_name(name)?, checked_value(value)?);
        let earlier = (self.guard == Guard::RequestNoCors).then(|| self.list().get(name)).flatten();
        let whole = earlier.map(|earlier| format!("{earlier}, {value}"));
        self.guarded(name, whole.as_deref().or(Some(value)), |list| list.append(name, value.into()))
    }

    fn set(&self, name: &str, value: &str) -> Result<()> {
        self.guarded(name, Some(value), |list| {
            list.delete(name);
            list.append(name, value.into());
        })
    }
}

impl PairIterable for Headers {
    const ITERATOR_NAME: &'static str = "Headers Iterator";

    fn pair(&self, index: usize) -> Result<Option<(Value, Value)>> {
        let shared = self.shared.borrow();
        let pair = shared.combined.get_or_init(|| shared.list.combined()).get(index);
        pair.map(|(name, value)| Ok((name.into_js()?, value.into_js()?))).transpose()
    }
}

interface!(pub HEADERS: "Headers", |members| {
    members.constructor(|new: New<Headers>, Opt(init)| new.create(Headers::filled(init, Guard::None)?));
    members.method("append", |this: This<Headers>, name: ByteString, value: ByteString| this.append(&name, &value));
    members.method("delete", |this: This<Headers>, name: ByteString| {
        this.guarded(checked_name(&name)?, None, |list| list.delete(&name.0))
    });
    members.method("get", |this: This<Headers>, name: ByteString| checked_name(&name).map(|name| this.list().get(name)));
    members.method("getSetCookie", |this: This<Headers>| this.list().values("set-cookie").to_vec());
    members.method("has", |this: This<Headers>, name: ByteString| {
        checked_name(&name).map(|name| !this.list().values(name).is_empty())
    });
    members.method("set", |this: This<Headers>, name: ByteString, value: ByteString| {
        this.set(checked_name(&name)?, checked_value(&value)?)
    });
    define_pair_iterable::<Headers>(members);
});
