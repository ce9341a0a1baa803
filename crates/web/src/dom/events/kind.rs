//! The interfaces that inherit from `Event`, as tables. Most add nothing but read-only attributes.

use engine::{
    Dictionary, FromJs, Interface, IntoJs, Key, Members, New, Obj, Opt, Rest, Result, This, Thrown, Value,
};

use super::Event;

/// The WebIDL type of an event's attribute, and of the member of its dictionary.
pub trait Field {
    fn convert(value: &Value) -> Result<Value>;

    fn missing() -> Result<Value>;
}

impl<T: FromJs + IntoJs + Default> Field for T {
    fn convert(value: &Value) -> Result<Value> {
        T::from_js(value).into_js()
    }

    fn missing() -> Result<Value> {
        T::default().into_js()
    }
}

pub struct Required<T>(T);

impl<T: FromJs + IntoJs> Field for Required<T> {
    fn convert(value: &Value) -> Result<Value> {
        T::from_js(value).into_js()
    }

    fn missing() -> Result<Value> {
        Err(Thrown::type_error("Required member is undefined."))
    }
}

pub struct Member {
    pub name: &'static str,
    pub convert: fn(&Value) -> Result<Value>,
    pub missing: fn() -> Result<Value>,
}

pub struct EventKind {
    pub interface: Interface,
    pub parent: Option<&'static EventKind>,
    /// In alphabetical order, as a dictionary is read.
    pub members: &'static [Member],
}

/// Declares a `static` [`EventKind`]. An optional closure at the end defines further members.
macro_rules! event_kind {
    ($vis:vis $id:ident: $name:literal extends $parent:path { $($member:ident: $type:ty),* $(,)? } $(, $define:expr)?) => {
        $vis static $id: $crate::dom::events::EventKind = $crate::dom::events::EventKind {
            interface: ::engine::Interface::new(
                $name,
                Some(&$parent.interface),
                |members| {
                    $id.define(members);
                    $(let define: fn(&mut ::engine::Members) = $define; define(members);)?
                },
                &$id.interface,
            ),
            parent: Some(&$parent),
            members: &[$($crate::dom::events::Member {
                name: stringify!($member),
                convert: <$type as $crate::dom::events::Field>::convert,
                missing: <$type as $crate::dom::events::Field>::missing,
            }),*],
        };
    };
}

pub(crate) use event_kind;

impl EventKind {
    fn lineage(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |kind| kind.parent)
    }

    pub fn inherits_from(&'static self, ancestor: &Self) -> bool {
        self.lineage().any(|kind| std::ptr::eq(kind, ancestor))
    }

    pub(super) fn member(&'static self, name: &str) -> Option<&'static Member> {
        self.lineage().flat_map(|kind| kind.members).find(|member| member.name == name)
    }

    /// Fails unless `event` implements this interface.
    pub fn check(&self, event: &Event) -> Result<()> {
        if event.kind.inherits_from(self) { Ok(()) } else { Err(Thrown::type_error("Illegal invocation")) }
    }

    /// The constructor, and a getter for each member.
    pub fn define(&'static self, members: &mut Members) {
        members.constructor(move |new: New<Event>, event_type: Key, init: Dictionary| {
            self.construct(&new, event_type, &init)
        });
        for member in self.members {
            members.getter(member.name, move |this: This<Event>| {
                self.check(&this).and_then(|()| this.get(member.name))
            });
        }
    }

    /// A method such as `initCustomEvent`. `names` are its parameters after the type and the two flags.
    pub fn define_legacy_init(
        &'static self,
        members: &mut Members,
        method: &'static str,
        names: &'static [&'static str],
    ) {
        members.method(
            method,
            move |this: This<Event>,
                  event_type: Key,
                  Opt(bubbles),
                  Opt(cancelable),
                  Rest(rest): Rest<Value>| {
                self.check(&this)?;
                let mut fields = Vec::new();
                for (index, member) in names.iter().filter_map(|name| self.member(name)).enumerate() {
                    let given = rest.get(index).filter(|value| !value.is_undefined());
                    fields.push((member.name, given.map_or_else(member.missing, member.convert)?));
                }
                if this.initialize(event_type, bubbles.unwrap_or(false), cancelable.unwrap_or(false)) {
                    fields.into_iter().for_each(|(name, value)| this.set(name, value));
                }
                Ok(())
            },
        );
    }

    /// <https://dom.spec.whatwg.org/#concept-event-constructor>
    #[inline]
    fn construct(&'static self, new: &New<Event>, event_type: Key, init: &Dictionary) -> Result<Obj<Event>> {
        let event = Event::new(self, event_type);
        event.bubbles.set(init.get_or_default("bubbles")?);
        event.cancelable.set(init.get_or_default("cancelable")?);
        event.composed.set(init.get_or_default("composed")?);
        self.read_members(&event, init)?;
        new.create(event).and_then(Event::with_own_members)
    }

    fn read_members(&self, event: &Event, init: &Dictionary) -> Result<()> {
        self.parent.map_or(Ok(()), |parent| parent.read_members(event, init))?;
        for member in self.members {
            let given: Option<Value> = init.get(member.name)?;
            event.set(member.name, given.as_ref().map_or_else(member.missing, member.convert)?);
        }
        Ok(())
    }
}
