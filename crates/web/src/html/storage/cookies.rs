//! `document.cookie`. <https://httpwg.org/http-extensions/draft-ietf-httpbis-rfc6265bis.html>

use std::{cell::RefCell, cmp::Reverse, time::Duration};

use jiff::{civil::DateTime, tz::Offset};
use url::Url;

use crate::{
    agent::{agent, spend},
    recorder,
};

const LARGEST_COOKIE: usize = 4096;
/// Chromium's limit for one domain. The oldest goes first.
const MOST_COOKIES: usize = 180;
/// Chromium keeps cookies in another process.
const ACCESS_TIME: Duration = Duration::from_micros(20);

struct Cookie {
    name: String,
    value: String,
    domain: String,
    is_host_only: bool,
    path: String,
    /// As `Date.now()` counts.
    expires: f64,
}

/// Oldest first.
#[derive(Default)]
struct Jar(RefCell<Vec<Cookie>>);

fn is_within_domain(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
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
    /// `None` if a script at `url` may not set it.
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
            expires: f64::INFINITY,
        };
        let (mut max_age, mut is_secure) = (None, false);
        let mut must_be_secure =
            ["__Secure-", "__Host-"].iter().any(|prefix| cookie.name.starts_with(prefix));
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
                ("samesite", policy) => must_be_secure |= policy.eq_ignore_ascii_case("none"),
                ("secure", _) => is_secure = true,
                ("httponly", _) => return None,
                _ => {}
            }
        }
        cookie.expires = max_age.map_or(cookie.expires, |seconds| now + seconds as f64 * 1000.0);
        let is_valid = (1..=LARGEST_COOKIE).contains(&(cookie.name.len() + cookie.value.len()))
            && !text.contains(|c: char| c.is_ascii_control() && c != '\t')
            && is_within_domain(host, &cookie.domain)
            && (is_secure || !must_be_secure);
        is_valid.then_some(cookie)
    }

    fn is_for(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let below = url.path().strip_prefix(&self.path);
        below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || self.path.ends_with('/'))
            && if self.is_host_only { host == self.domain } else { is_within_domain(host, &self.domain) }
    }
}

pub fn read(url: &Url) -> String {
    spend(ACCESS_TIME);
    let (jar, now) = (agent().state::<Jar>(), engine::date_now());
    let jar = jar.0.borrow();
    let mut cookies: Vec<_> =
        jar.iter().filter(|cookie| cookie.expires > now && cookie.is_for(url)).collect();
    cookies.sort_by_key(|cookie| Reverse(cookie.path.len()));
    let pair = |Cookie { name, value, .. }: &Cookie| {
        if name.is_empty() { value.clone() } else { format!("{name}={value}") }
    };
    cookies.into_iter().map(pair).collect::<Vec<_>>().join("; ")
}

pub fn write(url: &Url, text: &str) {
    spend(ACCESS_TIME);
    let (jar, now) = (agent().state::<Jar>(), engine::date_now());
    let Some(cookie) = Cookie::parse(text, url, now) else { return };
    recorder::touch(("cookie", &cookie.name));
    let mut jar = jar.0.borrow_mut();
    let is_replaced =
        |old: &Cookie| (&old.name, &old.domain, &old.path) == (&cookie.name, &cookie.domain, &cookie.path);
    // In Chromium a cookie keeps its age only if its value stays the same.
    match jar.iter_mut().find(|old| is_replaced(old) && old.value == cookie.value) {
        Some(old) => *old = cookie,
        None => {
            jar.retain(|old| !is_replaced(old));
            jar.push(cookie);
        }
    }
    jar.retain(|cookie| cookie.expires > now);
    if jar.len() > MOST_COOKIES {
        jar.remove(0);
    }
}
