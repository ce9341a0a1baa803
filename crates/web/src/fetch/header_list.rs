//! Headers, and which of them a page may set. <https://fetch.spec.whatwg.org/#terminology-headers>

use std::{collections::BTreeMap, time::Duration};

use data_url::mime::Mime;

use crate::agent::spend;

/// Values by name, which is in lower case. Each character stands for one byte.
#[derive(Clone, Default)]
pub struct HeaderList(BTreeMap<String, Vec<String>>);

impl FromIterator<(String, String)> for HeaderList {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let mut list = Self::default();
        pairs.into_iter().for_each(|(name, value)| list.append(&name, value));
        list
    }
}

impl HeaderList {
    pub fn append(&mut self, name: &str, value: String) {
        spend(Duration::from_nanos(200 + value.len() as u64));
        self.0.entry(name.to_ascii_lowercase()).or_default().push(value);
    }

    pub fn delete(&mut self, name: &str) {
        self.0.remove(&name.to_ascii_lowercase());
    }

    pub fn values(&self, name: &str) -> &[String] {
        self.0.get(&name.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, name: &str) -> Option<String> {
        Some(self.values(name)).filter(|values| !values.is_empty()).map(join)
    }

    /// Adds a body's type, unless the page has named one.
    pub fn suggest_content_type(&mut self, content_type: Option<&str>) {
        if let Some(content_type) = content_type.filter(|_| self.values("content-type").is_empty()) {
            self.append("content-type", content_type.into());
        }
    }

    /// <https://fetch.spec.whatwg.org/#concept-header-list-sort-and-combine>
    pub fn combined(&self) -> Vec<(String, String)> {
        spend(Duration::from_nanos(50 * self.0.len() as u64));
        let mut pairs = Vec::new();
        for (name, values) in &self.0 {
            let values = if name == "set-cookie" { values.clone() } else { vec![join(values)] };
            pairs.extend(values.into_iter().map(|value| (name.clone(), value)));
        }
        pairs
    }

    /// <https://fetch.spec.whatwg.org/#concept-header-extract-mime-type>
    pub fn mime_type(&self) -> Option<Mime> {
        let mut types =
            self.values("content-type").iter().rev().filter_map(|value| value.parse::<Mime>().ok());
        types.find(|mime| !mime.matches("*", "*"))
    }
}

fn join(values: &[String]) -> String {
    let joined = values.join(", ");
    spend(Duration::from_nanos((20 * values.len() + joined.len()) as u64));
    joined
}

/// <https://fetch.spec.whatwg.org/#http-token-code-point>
pub fn is_token(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

/// `None` if it is no header value. <https://fetch.spec.whatwg.org/#concept-header-value-normalize>
pub fn normalize_value(value: &str) -> Option<&str> {
    Some(value.trim_matches([' ', '\t', '\r', '\n'])).filter(|value| !value.contains(['\0', '\r', '\n']))
}

/// <https://fetch.spec.whatwg.org/#forbidden-method>
pub fn is_forbidden_method(method: &str) -> bool {
    ["CONNECT", "TRACE", "TRACK"].iter().any(|forbidden| method.eq_ignore_ascii_case(forbidden))
}

/// <https://fetch.spec.whatwg.org/#forbidden-request-header>
pub fn is_forbidden_in_request(name: &str, value: &str) -> bool {
    const NAMES: &str = "accept-charset accept-encoding access-control-request-headers \
        access-control-request-method connection content-length cookie cookie2 date dnt expect host keep-alive \
        origin referer set-cookie te trailer transfer-encoding upgrade user-agent via";
    match name.to_ascii_lowercase().as_str() {
        "x-http-method" | "x-http-method-override" | "x-method-override" => {
            value.split(',').any(|method| is_forbidden_method(method.trim_matches([' ', '\t'])))
        }
        name => {
            name.starts_with("proxy-")
                || name.starts_with("sec-")
                || NAMES.split(' ').any(|other| other == name)
        }
    }
}

/// <https://fetch.spec.whatwg.org/#forbidden-response-header-name>
pub fn is_forbidden_in_response(name: &str) -> bool {
    name.eq_ignore_ascii_case("set-cookie") || name.eq_ignore_ascii_case("set-cookie2")
}

/// <https://fetch.spec.whatwg.org/#no-cors-safelisted-request-header>
pub fn is_safe_without_cors(name: &str, value: &str) -> bool {
    let is_plain =
        !value.contains(|c: char| c.is_ascii_control() && c != '\t' || "\"():<>?@[\\]{}".contains(c));
    let is_form_type = |mime: Mime| {
        mime.matches("application", "x-www-form-urlencoded")
            || mime.matches("multipart", "form-data")
            || mime.matches("text", "plain")
    };
    value.chars().count() <= 128
        && match name.to_ascii_lowercase().as_str() {
            "accept" => is_plain,
            "accept-language" | "content-language" => {
                value.chars().all(|c| c.is_ascii_alphanumeric() || " *,-.;=".contains(c))
            }
            "content-type" => is_plain && value.parse().is_ok_and(is_form_type),
            _ => false,
        }
}
