//! Taking credentials out of what is recorded. They are known by their names.

use bytes::Bytes;
use serde_json::Value;
use url::{Url, form_urlencoded};

const MASK: &str = "redacted";

/// For a field of a query, a form or a JSON object.
fn is_secret(name: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "accesstoken",
        "apikey",
        "authorization",
        "authtoken",
        "csrftoken",
        "idtoken",
        "passwd",
        "password",
        "refreshtoken",
        "secret",
        "sessionid",
        "sessiontoken",
    ];
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    matches!(name.as_str(), "jwt" | "token") || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn mask_pairs(text: &str) -> String {
    let mask = |pair: &str| match (pair.split_once('='), form_urlencoded::parse(pair.as_bytes()).next()) {
        (Some((name, _)), Some((decoded, _))) if is_secret(decoded.trim_end_matches(']')) => {
            format!("{name}={MASK}")
        }
        _ => pair.to_owned(),
    };
    text.split('&').map(mask).collect::<Vec<_>>().join("&")
}

pub fn mask_url(url: &Url) -> Url {
    let mut masked = url.clone();
    let _ = (masked.set_username(""), masked.set_password(None));
    masked.set_query(url.query().map(mask_pairs).as_deref());
    masked.set_fragment(None);
    masked
}

pub fn mask_header(name: &str, value: &str) -> String {
    let mask_cookie =
        |pair: &str| pair.split_once('=').map_or(MASK.into(), |(name, _)| format!("{name}={MASK}"));
    match name {
        "cookie" => value.split(';').map(mask_cookie).collect::<Vec<_>>().join(";"),
        "set-cookie" => {
            let (pair, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
            mask_cookie(pair) + attributes
        }
        "location" | "referer" => {
            let mask = |piece: &str| {
                let text = piece.trim_end_matches(['?', '#']);
                mask_pairs(text) + &piece[text.len()..]
            };
            value.split_inclusive(['?', '#']).map(mask).collect()
        }
        _ if is_secret(name) || name.ends_with("token") || name.ends_with("-auth") => MASK.into(),
        _ => value.into(),
    }
}

/// Returns whether it changed anything. The parser has limited the depth.
fn mask_value(value: &mut Value) -> bool {
    let mut has_changed = false;
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| has_changed |= mask_value(item)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if field.is_string() && is_secret(name) {
                    (*field, has_changed) = (MASK.into(), true);
                }
                has_changed |= mask_value(field);
            }
        }
        _ => {}
    }
    has_changed
}

/// `None` if it is no JSON.
pub fn mask_json(body: &Bytes) -> Option<Bytes> {
    let mut value = serde_json::from_slice(body).ok()?;
    Some(if mask_value(&mut value) { value.to_string().into() } else { body.clone() })
}

/// A multipart form with a secret field is left out as a whole.
pub fn mask_request_body(body: &Bytes) -> Bytes {
    mask_json(body).unwrap_or_else(|| {
        let text = String::from_utf8_lossy(body);
        match text.split("; name=\"").skip(1).filter_map(|rest| rest.split('"').next()).any(is_secret) {
            true => MASK.into(),
            false => str::from_utf8(body).map_or_else(|_| body.clone(), |text| mask_pairs(text).into()),
        }
    })
}
