//! `navigator.sendBeacon`. <https://w3c.github.io/beacon/#sec-processing-model>

use engine::{Opt, Result, This, Thrown};

use super::{
    Payload, Rules,
    api::{body_init::BodyInit, request::RequestMode},
    header_list::{HeaderList, is_safe_without_cors},
    transfer::{Address, Asked},
};
use crate::html::navigator::Navigator;

/// Chromium's limit is for all beacons in flight together.
const MOST_BYTES: usize = 65_536;

fn send_beacon(this: This<Navigator>, url: String, Opt(data): Opt<Option<BodyInit>>) -> Result<bool> {
    let url = this.global.parse_url(&url).filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| Thrown::type_error("Beacons are only supported over HTTP(S)."))?;
    let payload = match data.flatten() {
        None => Payload::new("", None),
        Some(BodyInit::Whole(payload)) if payload.bytes.len() > MOST_BYTES => return Ok(false),
        Some(BodyInit::Whole(payload)) => payload,
        Some(BodyInit::Stream(_)) => {
            return Err(Thrown::type_error("sendBeacon cannot have a ReadableStream body."));
        }
    };
    let mut headers = HeaderList::default();
    headers.suggest_content_type(payload.content_type.as_deref());
    let (method, address) = ("POST".into(), Address::new(url));
    let is_simple =
        headers.get("content-type").is_none_or(|value| is_safe_without_cors("content-type", &value));
    let rules =
        Rules { mode: if is_simple { RequestMode::NoCors } else { RequestMode::Cors }, ..Rules::UNCHECKED };
    Asked { api: "sendBeacon", method, address, headers, body: Ok(payload.bytes), rules }.send_and_forget();
    Ok(true)
}

pub fn define(members: &mut engine::Members) {
    members.method("sendBeacon", send_beacon);
}
