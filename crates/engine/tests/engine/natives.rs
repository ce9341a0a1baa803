//! Objects that Rust makes.

use std::cell::{Cell, RefCell};

use loopglass_engine::{self as engine, Function, New, Obj, Realm, This, Thrown, Value, interface, native};

use crate::{eval, in_realm, text};

thread_local! {
    static BUILT: Cell<u32> = const { Cell::new(0) };
    static DROPPED: Cell<u32> = const { Cell::new(0) };
}

#[derive(Default)]
struct Holder {
    held: RefCell<Value>,
}

impl Drop for Holder {
    fn drop(&mut self) {
        DROPPED.set(DROPPED.get() + 1);
    }
}

native!(Holder: HOLDER, trace { held });

interface!(HOLDER: "Holder", |members| {
    BUILT.set(BUILT.get() + 1);
    members.constructor(|new: New<Holder>| new.create(Holder::default()));
    members.attribute(
        "held",
        |this: This<Holder>| this.held.borrow().clone(),
        |this: This<Holder>, value: Value| drop(this.held.replace(value)),
    );
    members.method("add", |a: i32, b: i32| a + b);
});

#[test]
fn interfaces_are_built_on_first_use() {
    in_realm(|| {
        HOLDER.expose().unwrap();
        assert_eq!(
            text("['Holder' in globalThis, Object.keys(globalThis).includes('Holder')]"),
            "true,false"
        );
        assert_eq!(BUILT.get(), 0);
        let script = "class Sub extends Holder {}; [new Sub(), new Sub() instanceof Sub, Holder.name]";
        assert_eq!(text(script), "[object Holder],true,Holder");
        assert_eq!(
            text("{ const { add } = new Holder(); [add.name, add.length, add('1', 2.5)] }"),
            "add,2,3"
        );
        Obj::new(Holder::default()).unwrap();
        assert_eq!(BUILT.get(), 1);

        let other = Realm::create().unwrap();
        let _entered = other.enter();
        HOLDER.expose().unwrap();
        assert_eq!(text("Holder = 1; Holder"), "1");
    });
}

#[test]
fn members_look_the_same_before_their_first_use() {
    let first_uses = [
        (
            "const d = Object.getOwnPropertyDescriptor(p, 'held'); [Object.keys(d), d.get.name, d.set.name]",
            "get,set,enumerable,configurable,get held,set held",
        ),
        ("Object.values(Object.getOwnPropertyDescriptor(p, 'add')).slice(1)", "true,true,true"),
        ("const h = new Holder(); h.held = 5; [h.held, Object.keys(h).length]", "5,0"),
        ("const h = new Holder(); h.add = 5; [h.add, p.add === p.add, p.add(1, 2)]", "5,true,3"),
        (
            "Object.defineProperty(p, 'held', { get: () => 1 }); [p.held, p.__lookupSetter__('held').name]",
            "1,set held",
        ),
        ("Object.freeze(p); const h = new Holder(); h.held = h.add = 5; [h.held, h.add(1, 2)]", "5,3"),
        (
            "[Object.keys(p), delete p.held, Object.keys(p), Reflect.set({}, 'add', 1, p), p.add]",
            "held,add,true,add,true,1",
        ),
    ];
    for (script, expected) in first_uses {
        in_realm(|| {
            HOLDER.expose().unwrap();
            assert_eq!(text(&format!("const p = Holder.prototype; {script}")), expected);
        });
    }
}

#[test]
fn cycles_through_native_objects_are_collected() {
    in_realm(|| {
        HOLDER.expose().unwrap();
        let script = "
            var kept = new Holder();
            kept.held = { kept, mark: 'kept' };
            { const lost = new Holder(); lost.held = () => lost; }
            0";
        eval(script).unwrap();
        let holder = Obj::new(Holder::default()).unwrap();
        let closure = Function::closure(holder.clone(), |_, _| ()).unwrap();
        holder.held.replace((*closure).clone());
        let weak = holder.downgrade();
        drop((holder, closure));
        assert_eq!(DROPPED.get(), 0);
        engine::collect_garbage();
        assert_eq!(DROPPED.get(), 2);
        assert!(weak.upgrade().is_none());
        assert_eq!(text("kept.held.mark"), "kept");
    });
    assert_eq!(DROPPED.get(), 3);
}

#[test]
fn a_dropped_realm_is_collected() {
    in_realm(|| {
        let other = Realm::create().unwrap();
        other.become_global(Holder::default(), &HOLDER).unwrap();
        {
            let _entered = other.enter();
            eval("held = globalThis; Promise.resolve().then(() => held)").unwrap();
        }
        drop(other);
        engine::collect_garbage();
        assert_eq!(DROPPED.get(), 0, "a microtask holds it");
        crate::drain();
        engine::collect_garbage();
        assert_eq!(DROPPED.get(), 1);
    });
}

#[test]
fn every_realm_has_its_own_built_ins() {
    in_realm(|| {
        for _ in 0..2 {
            let realm = Realm::create().unwrap();
            let _entered = realm.enter();
            realm.global().set("error", Thrown::dom("AbortError", "").0).unwrap();
            realm.global().set("bytes", Value::new_uint8_array(&[])).unwrap();
            let script =
                "[error instanceof DOMException, bytes instanceof Uint8Array, typeof SharedArrayBuffer]";
            assert_eq!(text(script), "true,true,undefined");
        }
    });
}

#[test]
fn buffers_made_from_rust_copy_their_bytes() {
    in_realm(|| {
        let mut bytes = vec![1, 2, 3];
        let global = Realm::current_global();
        global.set("view", Value::new_uint8_array(&bytes)).unwrap();
        global.set("growing", Value::new_array_buffer(&bytes, Some(8))).unwrap();
        global.set("empty", Value::new_array_buffer(&[], None)).unwrap();
        bytes.fill(9);
        let script =
            "view[0] = 7; growing.resize(5); [view, new Uint8Array(growing), empty.byteLength].join(' ')";
        assert_eq!(text(script), "7,2,3 1,2,3,0,0 0");
        assert_eq!(bytes, [9; 3]);
        assert_eq!(eval("view.subarray(1)").unwrap().to_bytes(), [2, 3]);
    });
}
