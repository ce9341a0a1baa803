//! <https://fetch.spec.whatwg.org/#request-class>

use std::cell::OnceCell;

use engine::{Dictionary, FromJs, New, Obj, Result, This, Thrown, Value, enumeration, interface, native};

use super::{
    body::{self, Body, Message},
    body_init::BodyInit,
    headers::{Guard, Headers, HeadersInit},
};
use crate::{
    dom::abort::AbortSignal,
    fetch::{Rules, header_list, transfer::Address},
    html::GlobalScope,
    webidl::ByteString,
};

enumeration!(
    enum RequestCache {
        Default = "default",
        NoStore = "no-store",
        Reload = "reload",
        NoCache = "no-cache",
        ForceCache = "force-cache",
        OnlyIfCached = "only-if-cached",
    }
);
enumeration!(
    pub enum RequestCredentials {
        Omit = "omit",
        SameOrigin = "same-origin",
        Include = "include",
    }
);
enumeration!(
    enum RequestDuplex {
        Half = "half",
    }
);
enumeration!(
    pub enum RequestMode {
        Navigate = "navigate",
        SameOrigin = "same-origin",
        NoCors = "no-cors",
        Cors = "cors",
    }
);
enumeration!(
    enum RequestPriority {
        High = "high",
        Low = "low",
        Auto = "auto",
    }
);
enumeration!(
    pub enum RequestRedirect {
        Follow = "follow",
        Error = "error",
        Manual = "manual",
    }
);
enumeration!(
    pub enum ReferrerPolicy {
        Unset = "",
        NoReferrer = "no-referrer",
        NoReferrerWhenDowngrade = "no-referrer-when-downgrade",
        SameOrigin = "same-origin",
        Origin = "origin",
        StrictOrigin = "strict-origin",
        OriginWhenCrossOrigin = "origin-when-cross-origin",
        StrictOriginWhenCrossOrigin = "strict-origin-when-cross-origin",
        UnsafeUrl = "unsafe-url",
    }
);

const CLIENT: &str = "about:client";

#[derive(Clone)]
pub struct Settings {
    pub address: Address,
    pub method: String,
    cache: RequestCache,
    credentials: RequestCredentials,
    integrity: String,
    keepalive: bool,
    mode: RequestMode,
    redirect: RequestRedirect,
    referrer: String,
    referrer_policy: ReferrerPolicy,
}

impl Settings {
    pub fn rules(&self) -> Rules {
        Rules {
            mode: self.mode,
            credentials: self.credentials,
            redirect: self.redirect,
            referrer: self.referrer.parse().ok().filter(|_| self.referrer != CLIENT),
            referrer_policy: if self.referrer.is_empty() {
                ReferrerPolicy::NoReferrer
            } else {
                self.referrer_policy
            },
        }
    }

    fn for_url(text: &str) -> Result<Self> {
        let url = GlobalScope::current().parse_url(text);
        let url = url.ok_or_else(|| Thrown::type_error(format!("Failed to parse URL from {text}")))?;
        require(
            url.username().is_empty() && url.password().is_none(),
            "A request's URL cannot include credentials",
        )?;
        Ok(Self {
            address: Address::new(url),
            method: "GET".into(),
            cache: RequestCache::Default,
            credentials: RequestCredentials::SameOrigin,
            integrity: String::new(),
            keepalive: false,
            mode: RequestMode::Cors,
            redirect: RequestRedirect::Follow,
            referrer: CLIENT.into(),
            referrer_policy: ReferrerPolicy::Unset,
        })
    }
}

pub struct Request {
    pub settings: Settings,
    pub message: Message,
    /// Empty, until the page asks for it, if nothing can abort it.
    pub signal: OnceCell<Obj<AbortSignal>>,
}

native!(Request: REQUEST, trace { message, signal });

fn require(condition: bool, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Thrown::type_error(message)) }
}

/// <https://fetch.spec.whatwg.org/#concept-method-normalize>
pub fn normalize_method(method: String) -> String {
    let known = ["DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT"];
    known.into_iter().find(|known| method.eq_ignore_ascii_case(known)).map_or(method, Into::into)
}

fn parse_referrer(text: &str) -> Result<String> {
    if text.is_empty() {
        return Ok(String::new());
    }
    let global = GlobalScope::current();
    let url = global.parse_url(text);
    let url = url.ok_or_else(|| Thrown::type_error(format!("Referrer '{text}' is not a valid URL.")))?;
    Ok(if url.origin() == global.origin { url.into() } else { CLIENT.into() })
}

fn following(signal: Option<&Obj<AbortSignal>>) -> Result<OnceCell<Obj<AbortSignal>>> {
    let Some(signal) = signal else { return Ok(OnceCell::new()) };
    let dependent = Obj::new(AbortSignal::default())?;
    AbortSignal::follow(&dependent, std::slice::from_ref(signal));
    Ok(dependent.into())
}

/// A `RequestInit` that is being read.
struct Init<'a> {
    members: &'a Dictionary,
    is_empty: bool,
}

impl Init<'_> {
    fn get<T: FromJs>(&mut self, name: &'static str) -> Result<Option<T>> {
        self.members.get(name).inspect(|member| self.is_empty &= member.is_none())
    }

    fn update<T: FromJs>(&mut self, name: &'static str, setting: &mut T) -> Result<()> {
        self.get(name).map(|member| member.into_iter().for_each(|member| *setting = member))
    }
}

impl Request {
    /// <https://fetch.spec.whatwg.org/#dom-request>
    pub fn new(input: &Value, members: &Dictionary) -> Result<Self> {
        let model = input.downcast_ref::<Self>();
        let mut settings =
            model.map_or_else(|| Settings::for_url(&input.to_text()?), |model| Ok(model.settings.clone()))?;
        let mut init = Init { members, is_empty: true };
        let body = init.get::<Option<BodyInit>>("body")?.flatten();
        init.update("cache", &mut settings.cache)?;
        init.update("credentials", &mut settings.credentials)?;
        let duplex: Option<RequestDuplex> = init.get("duplex")?;
        let headers: Option<HeadersInit> = init.get("headers")?;
        init.update("integrity", &mut settings.integrity)?;
        init.update("keepalive", &mut settings.keepalive)?;
        let method: Option<ByteString> = init.get("method")?;
        init.update("mode", &mut settings.mode)?;
        init.get::<RequestPriority>("priority")?;
        init.update("redirect", &mut settings.redirect)?;
        let (referrer, policy) = (init.get::<String>("referrer")?, init.get("referrerPolicy")?);
        let signal: Option<Option<Obj<AbortSignal>>> = init.get("signal")?;

        if !init.is_empty {
            settings.referrer = referrer.as_deref().map_or(Ok(CLIENT.into()), parse_referrer)?;
            settings.referrer_policy = policy.unwrap_or(ReferrerPolicy::Unset);
        }
        if let Some(ByteString(method)) = method {
            let is_valid = header_list::is_token(&method) && !header_list::is_forbidden_method(&method);
            require(is_valid, &format!("'{method}' is not a valid HTTP method."))?;
            settings.method = normalize_method(method);
        }
        let Settings { mode, cache, keepalive, ref method, .. } = settings;
        let is_read_only = matches!(method.as_str(), "GET" | "HEAD");
        require(mode != RequestMode::Navigate, "A request's mode cannot be 'navigate'.")?;
        require(
            cache != RequestCache::OnlyIfCached || mode == RequestMode::SameOrigin,
            "'only-if-cached' can be set only with 'same-origin' mode",
        )?;
        require(mode != RequestMode::NoCors || is_read_only || method == "POST", "The method needs CORS.")?;

        let inherited_headers = || {
            let pairs = model?.message.headers.list().combined().into_iter();
            Some(HeadersInit(pairs.map(|(name, value)| (ByteString(name), ByteString(value))).collect()))
        };
        let guard = if mode == RequestMode::NoCors { Guard::RequestNoCors } else { Guard::Request };
        let headers = Headers::filled(headers.or_else(inherited_headers), guard)?;

        let inherited_body = model.and_then(|model| model.message.body());
        let has_body = body.is_some() || inherited_body.is_some();
        require(!(has_body && is_read_only), "Request with GET/HEAD method cannot have body.")?;
        if matches!(body, Some(BodyInit::Stream(_))) {
            require(
                duplex.is_some(),
                "The `duplex` member must be specified for a request with a streaming body",
            )?;
            require(!keepalive && mode != RequestMode::NoCors, "The request cannot have a streaming body")?;
        }
        // Chromium uses up the model's body even if another replaces it.
        let inherited_body = inherited_body.map(|body| body.transfer());
        let body = body.map(|init| Body::extract(init, &headers)).or(inherited_body);
        let signal = signal.unwrap_or_else(|| model?.signal.get().cloned());
        Ok(Self {
            settings,
            message: Message::new(headers, body.transpose()?),
            signal: following(signal.as_ref())?,
        })
    }

    fn signal(&self) -> Result<Obj<AbortSignal>> {
        let signal = self.signal.get().cloned().map_or_else(|| Obj::new(AbortSignal::default()), Ok)?;
        Ok(self.signal.get_or_init(|| signal).clone())
    }
}

interface!(pub REQUEST: "Request", |members| {
    members.constructor(|new: New<Request>, input: Value, init: Dictionary| new.create(Request::new(&input, &init)?));
    type Text = fn(&Settings) -> &str;
    let texts: [(&str, Text); 11] = [
        ("method", |settings| &settings.method),
        ("url", |settings| settings.address.url.as_str()),
        ("destination", |_| ""),
        ("referrer", |settings| &settings.referrer),
        ("referrerPolicy", |settings| settings.referrer_policy.as_str()),
        ("mode", |settings| settings.mode.as_str()),
        ("credentials", |settings| settings.credentials.as_str()),
        ("cache", |settings| settings.cache.as_str()),
        ("redirect", |settings| settings.redirect.as_str()),
        ("integrity", |settings| &settings.integrity),
        ("duplex", |_| RequestDuplex::Half.as_str()),
    ];
    for (name, text) in texts {
        members.getter(name, move |this: This<Request>| text(&this.settings).to_owned());
    }
    members.getter("keepalive", |this: This<Request>| this.settings.keepalive);
    members.getter("signal", |this: This<Request>| this.signal());
    // Only a service worker sees a request for a navigation.
    for name in ["isHistoryNavigation", "isReloadNavigation"] {
        members.getter(name, |_: This<Request>| false);
    }
    members.method("clone", |this: This<Request>| {
        Obj::new(Request { settings: this.settings.clone(), message: this.message.tee()?, signal: following(this.signal.get())? })
    });
    body::define_mixin(members, |this: &Request| (&this.message, Some(&this.settings.address.url)));
});
