//! `crypto`, which draws on the run's seed so that a run can be replayed. <https://w3c.github.io/webcrypto/#crypto-interface>

use engine::{Interface, Members, Obj, Result, This, Thrown, Value, ViewKind, interface, native};

use crate::{
    agent::{agent, spend_on_bytes},
    html::GlobalScope,
};

pub const EXPOSED: &[&Interface] = &[&CRYPTO];

const MOST_RANDOM_BYTES: u32 = 65_536;

pub struct Crypto {}

native!(Crypto: CRYPTO);

/// <https://w3c.github.io/webcrypto/#dfn-generate-a-random-uuid>
pub fn random_uuid() -> String {
    let mut bytes = [0; 16];
    spend_on_bytes(bytes.len());
    agent().fill_random(&mut bytes);
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

fn get_random_values(_: This<Crypto>, array: Value) -> Result<Value> {
    let view = array.as_view();
    let view =
        view.ok_or_else(|| Thrown::type_error("The provided value is not of type 'ArrayBufferView'."))?;
    if matches!(view.kind, ViewKind::Float16 | ViewKind::Float32 | ViewKind::Float64 | ViewKind::DataView) {
        return Err(Thrown::dom(
            "TypeMismatchError",
            "The provided ArrayBufferView is not an integer array.",
        ));
    }
    if view.byte_length > MOST_RANDOM_BYTES {
        let message = format!("The ArrayBufferView's byte length exceeds {MOST_RANDOM_BYTES}.");
        return Err(Thrown::dom("QuotaExceededError", message));
    }
    let mut bytes = vec![0; view.byte_length as usize];
    spend_on_bytes(bytes.len());
    agent().fill_random(&mut bytes);
    array.write_bytes(&bytes);
    Ok(array)
}

interface!(CRYPTO: "Crypto", |members| {
    members.method("getRandomValues", get_random_values);
    members.method("randomUUID", |_: This<Crypto>| random_uuid());
});

pub fn define(members: &mut Members) {
    members.getter("crypto", |this: This<GlobalScope>| this.same_object("crypto", || Obj::new(Crypto {})));
}
