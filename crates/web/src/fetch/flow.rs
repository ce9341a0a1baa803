//! A request on its way through redirects, with its cookies and CORS. <https://fetch.spec.whatwg.org/#http-fetch>

use std::time::Duration;

use bytes::Bytes;
use protocol::{Destination, Head, Part, Request};
use url::{Origin, Url};

use super::{
    api::request::{ReferrerPolicy, RequestCredentials, RequestMode, RequestRedirect},
    cors::{self, Client},
    exchange::Exchange,
    referrer,
};
use crate::{
    agent::agent,
    html::{GlobalScope, navigator::USER_AGENT, storage::cookies},
};

const MOST_REDIRECTS: u32 = 20;

pub struct Rules {
    pub mode: RequestMode,
    pub credentials: RequestCredentials,
    pub redirect: RequestRedirect,
    /// In place of the client's URL.
    pub referrer: Option<Url>,
    pub referrer_policy: ReferrerPolicy,
}

impl Rules {
    /// For what the browser reads on the page's behalf: documents, scripts, sheets, images and sockets.
    pub const UNCHECKED: Self = Self {
        mode: RequestMode::Navigate,
        credentials: RequestCredentials::Include,
        redirect: RequestRedirect::Follow,
        referrer: None,
        referrer_policy: ReferrerPolicy::Unset,
    };

    /// For an API with a `withCredentials` flag.
    pub fn cors(with_credentials: bool) -> Self {
        let credentials =
            if with_credentials { RequestCredentials::Include } else { RequestCredentials::SameOrigin };
        Self { mode: RequestMode::Cors, credentials, ..Self::UNCHECKED }
    }
}

pub(super) struct Flow {
    /// With the page's own headers, and the URL that redirects have led to.
    pub request: Request,
    rules: Rules,
    origin: Origin,
    /// The origin as servers are told it, which is `null` after a redirect between two others.
    stated_origin: String,
    referrer: Option<Url>,
    has_left_origin: bool,
    pub redirects: u32,
    /// <https://fetch.spec.whatwg.org/#concept-response-type>
    pub kind: &'static str,
    /// What the final response sets, for the caller to store when the page gets that response.
    pub cookies: Vec<String>,
    /// How long in real time each exchange is waited for as it opens.
    wait: Duration,
    pub waited: Duration,
    pub delay: Duration,
    pub exchange: Option<Exchange>,
    refusal: Option<String>,
}

/// A socket's handshake counts as a request to this URL.
pub(super) fn as_http(url: &Url) -> Url {
    let mut url = url.clone();
    let _ = url.set_scheme(&url.scheme().replace("ws", "http"));
    url
}

/// The first head among the parts, for a caller who blocks.
fn head_of(mut exchange: Exchange) -> Result<Head, String> {
    match exchange.next(true) {
        Some(Part::Head(head)) => Ok(head),
        Some(Part::Failed(error)) => Err(error.0),
        _ => Err(timed_out()),
    }
}

pub(super) fn timed_out() -> String {
    let limit = agent().tab.job.limits.network;
    format!("its reply did not end in time; allow more than {limit:?} with --net-timeout DURATION")
}

impl Flow {
    pub fn start(global: &GlobalScope, request: Request, rules: Rules, wait: Duration) -> Self {
        let own_url = || Some(global.url.borrow().clone());
        // The first window has its target's URL before it has navigated there.
        let is_referred = |url: &Url| request.destination != Destination::Document || *url != request.url;
        let mut flow = Self {
            referrer: rules.referrer.clone().or_else(own_url).filter(is_referred),
            request,
            rules,
            origin: global.origin.clone(),
            stated_origin: global.origin.ascii_serialization(),
            has_left_origin: false,
            redirects: 0,
            kind: "basic",
            cookies: Vec::new(),
            wait,
            waited: Duration::ZERO,
            delay: Duration::ZERO,
            exchange: None,
            refusal: None,
        };
        flow.refusal = flow.open().err();
        flow.exchange
            .iter()
            .for_each(|exchange| crate::recorder::expect_reply(&flow.request.url, exchange.sender));
        flow
    }

    fn client(&self) -> Client<'_> {
        Client {
            origin: &self.stated_origin,
            has_credentials: self.rules.credentials == RequestCredentials::Include,
        }
    }

    fn uses_cookies(&self) -> bool {
        self.client().has_credentials
            || self.rules.credentials == RequestCredentials::SameOrigin && !self.has_left_origin
    }

    fn open(&mut self) -> Result<(), String> {
        self.exchange = None;
        let (url, policy) = (&self.request.url, self.rules.referrer_policy);
        self.referrer = self.referrer.take().and_then(|source| referrer::determine(&source, url, policy));
        self.has_left_origin |= as_http(&self.request.url).origin() != self.origin;
        self.kind = match self.rules.mode {
            _ if !self.has_left_origin => "basic",
            RequestMode::Navigate => "basic",
            RequestMode::SameOrigin => return Err("its mode is same-origin, and its URL is not".into()),
            RequestMode::NoCors if self.rules.redirect != RequestRedirect::Follow => {
                return Err("without CORS, a request to another origin must follow redirects".into());
            }
            RequestMode::NoCors => "opaque",
            RequestMode::Cors => "cors",
        };
        if let Some(preflight) = (self.kind == "cors").then(|| cors::preflight(&self.request)).flatten() {
            let head = head_of(Exchange::open(
                self.with_browser_headers(preflight, false),
                agent().tab.job.limits.network,
            ))?;
            self.client().check_preflight(&self.request, &head)?;
        }
        let exchange =
            Exchange::open(self.with_browser_headers(self.request.clone(), self.uses_cookies()), self.wait);
        (self.waited, self.delay) = (self.waited + exchange.waited, self.delay + exchange.delay);
        self.exchange = Some(exchange);
        Ok(())
    }

    /// <https://fetch.spec.whatwg.org/#concept-http-network-or-cache-fetch>
    fn with_browser_headers(&self, mut request: Request, has_cookies: bool) -> Request {
        let url = as_http(&request.url);
        let (is_read, is_socket) = (matches!(request.method.as_str(), "GET" | "HEAD"), url != request.url);
        let is_navigation = request.destination == Destination::Document;
        let accept = match request.destination {
            Destination::Document => "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
            Destination::Style => "text/css,*/*;q=0.1",
            Destination::Image => "image/*,*/*;q=0.8",
            Destination::Empty | Destination::Script | Destination::Font => "*/*",
        };
        let referrer = self.referrer.as_ref().filter(|_| !is_socket).map_or("", Url::as_str);
        let site = (!(is_navigation && is_read)).then_some(&self.origin);
        let cookie = if has_cookies { cookies::for_request(&url, site) } else { String::new() };
        let states_origin = self.kind == "cors" || !is_read || is_socket;
        for (name, value) in [
            ("accept", accept),
            ("accept-language", "en-US,en;q=0.9"),
            ("cookie", &cookie),
            ("origin", if states_origin { &self.stated_origin } else { "" }),
            ("referer", referrer),
            ("user-agent", USER_AGENT),
        ] {
            if !value.is_empty() && !request.headers.iter().any(|(other, _)| other == name) {
                request.headers.push((name.into(), value.into()));
            }
        }
        request
    }

    pub fn store_cookies(&mut self) {
        self.cookies.drain(..).for_each(|cookie| cookies::store(&as_http(&self.request.url), &cookie));
    }

    /// <https://fetch.spec.whatwg.org/#http-redirect-fetch>
    fn follow(&mut self, status: u16, location: &str) -> Result<(), String> {
        let bytes: Vec<_> = location.chars().map(|character| character as u8).collect();
        let url = self.request.url.join(&String::from_utf8_lossy(&bytes)).ok();
        let mut url =
            url.filter(|url| url.scheme().starts_with("http")).ok_or("it redirects to no HTTP URL")?;
        if self.redirects == MOST_REDIRECTS {
            return Err(format!("it redirects more than {MOST_REDIRECTS} times"));
        }
        let has_credentials = !url.username().is_empty() || url.password().is_some();
        if has_credentials
            && self.rules.mode == RequestMode::Cors
            && (self.has_left_origin || url.origin() != self.origin)
        {
            return Err("CORS: it redirects to a URL with credentials".into());
        }
        if url.fragment().is_none() {
            url.set_fragment(self.request.url.fragment());
        }
        let request = &mut self.request;
        if status <= 302 && request.method == "POST" || status == 303 && request.method != "HEAD" {
            (request.method, request.body) = ("GET".into(), Bytes::new());
            request.headers.retain(|(name, _)| !name.starts_with("content-"));
        }
        if url.origin() != request.url.origin() {
            request.headers.retain(|(name, _)| name != "authorization");
            if request.url.origin() != self.origin {
                self.stated_origin = "null".into();
            }
        }
        (request.url, self.redirects) = (url, self.redirects + 1);
        self.open()
    }

    /// The head as the page may see it, or `None` if it has been followed.
    fn receive(&mut self, head: Head) -> Result<Option<Head>, String> {
        if self.uses_cookies() {
            self.cookies = head.values("set-cookie").map(Into::into).collect();
        }
        if self.kind == "cors" {
            self.client().check(&head)?;
        }
        if matches!(head.status, 301..=303 | 307 | 308) {
            match (self.rules.redirect, head.values("location").next()) {
                (RequestRedirect::Error, _) => return Err("it redirects, which the request forbids".into()),
                (RequestRedirect::Manual, _) => self.kind = "opaqueredirect",
                (RequestRedirect::Follow, Some(location)) => {
                    self.store_cookies();
                    let names =
                        head.values("referrer-policy").flat_map(|list| list.split(',')).map(str::trim);
                    let policy =
                        names.filter(|name| !name.is_empty()).filter_map(ReferrerPolicy::parse).last();
                    self.rules.referrer_policy = policy.unwrap_or(self.rules.referrer_policy);
                    return self.follow(head.status, location).map(|()| None);
                }
                (RequestRedirect::Follow, None) => {}
            }
        }
        Ok(Some(match self.kind {
            "basic" => head,
            "cors" => Head { headers: self.client().filter(&head), ..head },
            _ => Head { status: 0, headers: Vec::new() },
        }))
    }

    /// The next part that is due. To one who `blocks`, all that has come is. Stop at the last part.
    pub fn next(&mut self, blocks: bool) -> Option<Part> {
        loop {
            let part =
                self.refusal.take().map(Part::failed).or_else(|| self.exchange.as_mut()?.next(blocks))?;
            match part {
                Part::Head(head) => match self.receive(head) {
                    Ok(Some(head)) => return Some(Part::Head(head)),
                    Ok(None) => {}
                    Err(reason) => self.refusal = Some(reason),
                },
                Part::Failed(error) if self.redirects > 0 => {
                    return Some(Part::failed(format!(
                        "after a redirect to {}: {}",
                        self.request.url, error.0
                    )));
                }
                part => return Some(part),
            }
        }
    }
}
