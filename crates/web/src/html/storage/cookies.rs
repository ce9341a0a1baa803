//! The run's cookies, for requests and `document.cookie`. <https://httpwg.org/http-extensions/draft-ietf-httpbis-rfc6265bis.html>

use std::{cmp::Reverse, time::Duration};

use jiff::{civil::DateTime, tz::Offset};
use parking_lot::Mutex;
use protocol::tabs::Audience;
use serde::{Deserialize, Serialize};
use url::{Host, Origin, Url};

use super::stamps::{Stamp, Stamps};
use crate::{
    agent::{Hearing, News, agent, post, spend},
    recorder,
};

const LARGEST_COOKIE: usize = 4096;
/// Chromium's limit for one domain. The oldest goes first.
const MOST_COOKIES: usize = 180;
/// Chromium keeps cookies in another process.
const ACCESS_TIME: Duration = Duration::from_micros(20);

#[derive(Clone, Serialize, Deserialize)]
struct Cookie {
    name: String,
    value: String,
    domain: String,
    is_host_only: bool,
    path: String,
    is_secure: bool,
    is_http_only: bool,
    /// `SameSite=None`
    crosses_sites: bool,
    /// As `Date.now()` counts.
    expires: f64,
}

/// Oldest first.
#[derive(Default)]
struct Jar(Mutex<Vec<Cookie>>);

/// A cookie's name, domain and path.
type Identity = [String; 3];

#[derive(Default)]
struct Writes(Mutex<Stamps<Identity>>);

/// On its way to other tabs.
#[derive(Serialize, Deserialize)]
pub struct Change {
    cookie: Cookie,
    date: f64,
    stamp: Stamp,
}

impl Change {
    pub fn hear(self, hearing: &mut Hearing) {
        if hearing.tab.state::<Writes>().0.lock().write(self.cookie.identity(), self.stamp) {
            hearing.tab.state::<Jar>().put(self.cookie, self.date);
        }
    }
}

fn is_within_domain(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// <https://w3c.github.io/webappsec-secure-contexts/#is-origin-trustworthy>
fn is_trustworthy(url: &Url) -> bool {
    url.scheme() == "https"
        || match url.host() {
            Some(Host::Domain(name)) => is_within_domain(name, "localhost"),
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
}

/// Without a list of public suffixes, a site is taken to be a domain's last two labels.
fn is_same_site(a: &Origin, b: &Origin) -> bool {
    match (a, b) {
        (Origin::Tuple(_, Host::Domain(a), _), Origin::Tuple(_, Host::Domain(b), _)) => {
            a.rsplit('.').take(2).eq(b.rsplit('.').take(2))
        }
        (Origin::Tuple(_, a, _), Origin::Tuple(_, b, _)) => a == b,
        _ => false,
    }
}

/// The lenient reading of the standard's "Dates" section: each token is whichever part it first fits.
fn parse_date(text: &str) -> Option<f64> {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for token in text.split(|c: char| !c.is_ascii_alphanumeric() && c != ':') {
        let digits = token.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let clock: Option<Vec<i8>> = token.split(':').map(|part| part.parse().ok()).collect();
        match (clock.as_deref(), digits.len()) {
            (Some(&[hour, minute, second]), _) => time = time.or(Some((hour, minute, second))),
            (_, 1 | 2) if day.is_none() => day = digits.parse().ok(),
            (_, 2..=4) => year = year.or(digits.parse::<i16>().ok()),
            _ => {
                month = month.or(MONTHS.iter().position(|name| token.to_ascii_lowercase().starts_with(name)))
            }
        }
    }
    let year = match year? {
        short @ 0..=69 => short + 2000,
        short @ 70..=99 => short + 1900,
        year => year,
    };
    let (hour, minute, second) = time?;
    let date = DateTime::new(year, month? as i8 + 1, day?, hour, minute, second, 0).ok()?;
    Some(Offset::UTC.to_timestamp(date).ok()?.as_millisecond() as f64)
}

impl Cookie {
    /// `None` if `url` may not set it.
    fn parse(text: &str, url: &Url, now: f64) -> Option<Self> {
        let (host, mut parts) = (url.host_str()?, text.split(';'));
        let pair = parts.next()?;
        let (name, value) = pair.split_once('=').unwrap_or(("", pair));
        let folder =
            url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
        let mut cookie = Self {
            name: name.trim_ascii().into(),
            value: value.trim_ascii().into(),
            domain: host.into(),
            is_host_only: true,
            path: folder.unwrap_or("/").into(),
            is_secure: false,
            is_http_only: false,
            crosses_sites: false,
            expires: f64::INFINITY,
        };
        let mut max_age = None;
        let must_be_secure = ["__Secure-", "__Host-"].iter().any(|prefix| cookie.name.starts_with(prefix));
        for part in parts {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            match (key.trim_ascii().to_ascii_lowercase().as_str(), value.trim_ascii()) {
                ("expires", date) => cookie.expires = parse_date(date).unwrap_or(cookie.expires),
                ("max-age", seconds) => max_age = seconds.parse::<i64>().ok().or(max_age),
                ("path", path) if path.starts_with('/') => cookie.path = path.into(),
                ("domain", domain) if !domain.is_empty() => {
                    cookie.domain = domain.trim_start_matches('.').to_ascii_lowercase();
                    cookie.is_host_only = false;
                }
                ("samesite", policy) => cookie.crosses_sites = policy.eq_ignore_ascii_case("none"),
                ("secure", _) => cookie.is_secure = true,
                ("httponly", _) => cookie.is_http_only = true,
                _ => {}
            }
        }
        cookie.expires = max_age.map_or(cookie.expires, |seconds| now + seconds as f64 * 1000.0);
        let is_valid = (1..=LARGEST_COOKIE).contains(&(cookie.name.len() + cookie.value.len()))
            && !text.contains(|c: char| c.is_ascii_control() && c != '\t')
            && is_within_domain(host, &cookie.domain)
            && (cookie.domain == host || cookie.domain.contains('.'))
            && if cookie.is_secure { is_trustworthy(url) } else { !must_be_secure && !cookie.crosses_sites };
        is_valid.then_some(cookie)
    }

    fn identity(&self) -> Identity {
        [&self.name, &self.domain, &self.path].map(String::clone)
    }

    fn replaces(&self, old: &Self) -> bool {
        (&old.name, &old.domain, &old.path) == (&self.name, &self.domain, &self.path)
    }

    fn is_for(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let below = url.path().strip_prefix(&self.path);
        below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || self.path.ends_with('/'))
            && (!self.is_secure || is_trustworthy(url))
            && if self.is_host_only { host == self.domain } else { is_within_domain(host, &self.domain) }
    }
}

pub fn read(url: &Url) -> String {
    spend(ACCESS_TIME);
    serialize(url, |cookie| !cookie.is_http_only)
}

/// The `Cookie` header. `site` is the origin that asks, unless the user is taken to the URL.
pub fn for_request(url: &Url, site: Option<&Origin>) -> String {
    serialize(url, |cookie| cookie.crosses_sites || site.is_none_or(|site| is_same_site(site, &url.origin())))
}

fn serialize(url: &Url, is_wanted: impl Fn(&Cookie) -> bool) -> String {
    let jar = agent().tab.state::<Jar>();
    // Reading the date takes page time, which a request without cookies is spared.
    if jar.0.lock().is_empty() {
        return String::new();
    }
    let now = engine::date_now();
    let jar = jar.0.lock();
    let mut cookies: Vec<_> =
        jar.iter().filter(|cookie| cookie.expires > now && cookie.is_for(url) && is_wanted(cookie)).collect();
    cookies.sort_by_key(|cookie| Reverse(cookie.path.len()));
    let pair = |Cookie { name, value, .. }: &Cookie| {
        if name.is_empty() { value.clone() } else { format!("{name}={value}") }
    };
    cookies.into_iter().map(pair).collect::<Vec<_>>().join("; ")
}

pub fn write(url: &Url, text: &str) {
    spend(ACCESS_TIME);
    set(url, text, true);
}

/// For a `Set-Cookie` header.
pub fn store(url: &Url, text: &str) {
    set(url, text, false);
}

fn set(url: &Url, text: &str, is_by_script: bool) {
    let (tab, date) = (agent().tab.clone(), engine::date_now());
    let (jar, Some(cookie)) = (tab.state::<Jar>(), Cookie::parse(text, url, date)) else { return };
    recorder::touch(("cookie", &cookie.name));
    let is_protected = |old: &Cookie| old.is_http_only && cookie.replaces(old);
    if is_by_script && (cookie.is_http_only || jar.0.lock().iter().any(is_protected)) {
        return;
    }
    jar.put(cookie.clone(), date);
    if tab.has_company() {
        let stamp = tab.state::<Writes>().0.lock().write_here(cookie.identity());
        post(Audience::RestOfSite, News::Cookie(Change { cookie, date, stamp }));
    }
}

impl Jar {
    fn put(&self, cookie: Cookie, now: f64) {
        let mut jar = self.0.lock();
        // In Chromium a cookie keeps its age only if its value stays the same.
        match jar.iter_mut().find(|old| cookie.replaces(old) && old.value == cookie.value) {
            Some(old) => *old = cookie,
            None => {
                jar.retain(|old| !cookie.replaces(old));
                jar.push(cookie);
            }
        }
        jar.retain(|cookie| cookie.expires > now);
        if jar.len() > MOST_COOKIES {
            jar.remove(0);
        }
    }
}
