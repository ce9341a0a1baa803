//! Which servers a page may reach.

use std::{fmt, str::FromStr};

use url::Url;

/// `HOST`, `HOST:PORT` or `*.DOMAIN`.
#[derive(Clone, Debug)]
pub struct AllowedHost {
    host: String,
    port: Option<u16>,
    is_wildcard: bool,
}

impl FromStr for AllowedHost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected a host, such as api.example.com, localhost:3000 or *.example.com";
        let name = text.strip_prefix("*.").unwrap_or(text);
        let (host, port) = match name.rsplit_once(':').filter(|_| !name.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| EXPECTED)?)),
            None => (name, None),
        };
        let host = url::Host::parse(host).ok().filter(|_| !host.contains('*')).ok_or(EXPECTED)?.to_string();
        Ok(Self { host, port, is_wildcard: name != text })
    }
}

impl fmt::Display for AllowedHost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", if self.is_wildcard { "*." } else { "" }, self.host)?;
        self.port.iter().try_for_each(|port| write!(out, ":{port}"))
    }
}

impl AllowedHost {
    fn covers(&self, url: &Url) -> bool {
        let prefix = url.host_str().and_then(|host| host.strip_suffix(&self.host));
        prefix.is_some_and(|prefix| if self.is_wildcard { prefix.ends_with('.') } else { prefix.is_empty() })
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

#[derive(Default)]
pub struct Policy {
    /// The target, if it is on a server.
    pub home: Option<Url>,
    pub allowed: Vec<AllowedHost>,
}

/// A WebSocket counts as being of the origin that answers its handshake.
fn origin(url: &Url) -> Option<(bool, &str, u16)> {
    let is_secure = match url.scheme() {
        "http" | "ws" => false,
        "https" | "wss" => true,
        _ => return None,
    };
    Some((is_secure, url.host_str()?, url.port_or_known_default()?))
}

impl Policy {
    pub fn allows_nothing(&self) -> bool {
        self.home.is_none() && self.allowed.is_empty()
    }

    /// An error says why not.
    pub fn check(&self, url: &Url) -> Result<(), String> {
        let wanted @ (_, host, _) = origin(url).ok_or("its scheme cannot be fetched")?;
        if self.home.as_ref().and_then(origin) == Some(wanted)
            || self.allowed.iter().any(|rule| rule.covers(url))
        {
            return Ok(());
        }
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        Err(format!("a page reaches only its own origin; allow this one with --allow-net {host}{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_home_origin_and_named_hosts_are_allowed() {
        let allowed = ["api.test", "db.test:80", "*.cdn.test", "[::1]"].map(|rule| rule.parse().unwrap());
        let policy = Policy { home: "https://app.test/a".parse().ok(), allowed: allowed.into() };
        let is_allowed = |url: &str| policy.check(&url.parse().unwrap()).is_ok();
        for url in [
            "https://app.test/b",
            "wss://app.test",
            "http://api.test:9",
            "ws://db.test",
            "http://a.cdn.test",
            "http://[::1]:9",
        ] {
            assert!(is_allowed(url), "{url}");
        }
        for url in [
            "http://app.test",
            "https://app.test:9",
            "http://myapi.test",
            "https://db.test",
            "http://acdn.test",
            "ftp://api.test",
        ] {
            assert!(!is_allowed(url), "{url}");
        }
        for rule in ["", "*", "http://api.test", "api.test/path", "api.test:port"] {
            assert!(rule.parse::<AllowedHost>().is_err(), "{rule}");
        }
    }
}
