//! What a page may send to another origin, and read from it. <https://fetch.spec.whatwg.org/#http-cors-protocol>

use bytes::Bytes;
use protocol::{Head, Request};

use super::header_list::is_safe_without_cors;

const SAFE_METHODS: [&str; 3] = ["GET", "HEAD", "POST"];
const SAFE_IN_RESPONSE: [&str; 7] = [
    "cache-control",
    "content-language",
    "content-length",
    "content-type",
    "expires",
    "last-modified",
    "pragma",
];

/// Who asks.
#[derive(Clone, Copy)]
pub(super) struct Client<'a> {
    pub origin: &'a str,
    pub has_credentials: bool,
}

fn unsafe_names(request: &Request) -> Vec<&str> {
    let headers = request.headers.iter().filter(|(name, value)| !is_safe_without_cors(name, value));
    headers.map(|(name, _)| name.as_str()).collect()
}

/// `None` if the request needs none. <https://fetch.spec.whatwg.org/#cors-preflight-fetch>
pub(super) fn preflight(request: &Request) -> Option<Request> {
    let names = unsafe_names(request).join(",");
    if names.is_empty() && SAFE_METHODS.contains(&request.method.as_str()) {
        return None;
    }
    let headers = [
        ("access-control-request-headers", names.as_str()),
        ("access-control-request-method", &request.method),
    ];
    let headers = headers.into_iter().filter(|(_, value)| !value.is_empty());
    let headers = headers.map(|(name, value)| (name.into(), value.into())).collect();
    Some(Request { method: "OPTIONS".into(), headers, body: Bytes::new(), ..request.clone() })
}

impl Client<'_> {
    /// Whether the header's list has an item that `is_wanted`, or a wildcard that counts.
    fn lists(self, head: &Head, header: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
        let mut items = head.values(header).flat_map(|list| list.split(',')).map(str::trim);
        items.any(|item| is_wanted(item) || item == "*" && !self.has_credentials)
    }

    /// <https://fetch.spec.whatwg.org/#concept-cors-check>
    pub fn check(self, head: &Head) -> Result<(), String> {
        let allowed = head.values("access-control-allow-origin").collect::<Vec<_>>().join(", ");
        if allowed != self.origin && (allowed != "*" || self.has_credentials) {
            return Err(format!(
                "CORS: its Access-Control-Allow-Origin header does not name {}",
                self.origin
            ));
        }
        if self.has_credentials && !head.values("access-control-allow-credentials").eq(["true"]) {
            return Err("CORS: its Access-Control-Allow-Credentials header is not true".into());
        }
        Ok(())
    }

    pub fn check_preflight(self, request: &Request, head: &Head) -> Result<(), String> {
        self.check(head)?;
        let method = request.method.as_str();
        let is_refused = |name: &&str| {
            !self.lists(head, "access-control-allow-headers", |item| item.eq_ignore_ascii_case(name))
        };
        if !(200..300).contains(&head.status) {
            Err(format!("CORS: the server answered the preflight with {}", head.status))
        } else if !SAFE_METHODS.contains(&method)
            && !self.lists(head, "access-control-allow-methods", |item| item == method)
        {
            Err(format!("CORS: the preflight does not allow the method {method}"))
        } else if let Some(name) = unsafe_names(request).into_iter().find(is_refused) {
            Err(format!("CORS: the preflight does not allow the header {name}"))
        } else {
            Ok(())
        }
    }

    /// <https://fetch.spec.whatwg.org/#concept-filtered-response-cors>
    pub fn filter(self, head: &Head) -> Vec<(String, String)> {
        let is_exposed = |name: &str| {
            SAFE_IN_RESPONSE.contains(&name)
                || self.lists(head, "access-control-expose-headers", |item| item.eq_ignore_ascii_case(name))
        };
        head.headers.iter().filter(|(name, _)| is_exposed(name)).cloned().collect()
    }
}
