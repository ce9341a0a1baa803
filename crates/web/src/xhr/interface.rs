//! The members of `XMLHttpRequest`, and their checks. <https://xhr.spec.whatwg.org/#interface-xmlhttprequest>

use data_url::mime::Mime;
use engine::{New, Opt, Rest, Result, This, Thrown, Value, interface};

use super::{
    progress::XHR_EVENT_TARGET,
    received::ResponseType,
    request::{self, Draft, State, XmlHttpRequest},
};
use crate::{
    dom::{events, parsing::parse_document},
    fetch::{
        header_list, normalize_method,
        transfer::{Address, Head},
    },
    html::{GlobalScope, Window},
    webidl::ByteString,
};

type Xhr = This<XmlHttpRequest>;

fn require(condition: bool, error: &str, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Thrown::dom(error, message)) }
}

impl XmlHttpRequest {
    fn is_in_window(&self) -> bool {
        self.global.downcast::<Window>().is_some()
    }

    /// A window's blocking request has no timeout and gives only text.
    fn check_may_configure(&self, is_synchronous: bool) -> Result<()> {
        let message = "Synchronous requests from a document must not set a timeout or a response type.";
        require(!(is_synchronous && self.is_in_window()), "InvalidAccessError", message)
    }

    fn check_has_no_body_yet(&self) -> Result<()> {
        require(
            self.state.get() < State::Loading,
            "InvalidStateError",
            "The object's state is LOADING or DONE.",
        )
    }

    fn check_type_allows(&self, kind: ResponseType) -> Result<()> {
        let message =
            format!("The value is only accessible if the 'responseType' is '' or '{}'.", kind.as_str());
        require(
            [ResponseType::Default, kind].contains(&self.response_type.get()),
            "InvalidStateError",
            &message,
        )
    }

    fn head<R>(&self, read: impl FnOnce(&Head) -> R) -> Option<R> {
        self.received.borrow().head.as_ref().filter(|_| self.state.get() >= State::HeadersReceived).map(read)
    }

    fn is_complete(&self) -> bool {
        self.state.get() == State::Done && self.received.borrow().head.is_some()
    }

    /// <https://xhr.spec.whatwg.org/#the-response-attribute>
    fn response(&self) -> Result<Value> {
        match self.response_type.get() {
            ResponseType::Default | ResponseType::Text if self.state.get() < State::Loading => {
                Ok(engine::JsString::default().into_value())
            }
            ResponseType::Document => self.document(),
            kind if matches!(kind, ResponseType::Default | ResponseType::Text) || self.is_complete() => {
                self.received.borrow_mut().decode(kind, self.overridden_type.borrow().as_ref())
            }
            _ => Ok(Value::NULL),
        }
    }

    /// <https://xhr.spec.whatwg.org/#document-response>
    fn document(&self) -> Result<Value> {
        if !self.is_complete() {
            return Ok(Value::NULL);
        }
        if let Some(document) = &self.received.borrow().document {
            return Ok(document.clone());
        }
        let allows_html = self.response_type.get() == ResponseType::Document;
        let source = self.received.borrow().markup(self.overridden_type.borrow().as_ref(), allows_html);
        let parsed = source.map(|(essence, markup)| parse_document(&essence, &markup, false)).transpose()?;
        let document =
            parsed.filter(|(_, is_well_formed)| *is_well_formed).map_or(Value::NULL, |(document, _)| {
                document.info(|info| info.own_url.replace(self.head(|head| head.url.clone())));
                document.into_value()
            });
        Ok(self.received.borrow_mut().document.insert(document).clone())
    }
}

fn open(this: Xhr, ByteString(method): ByteString, url: String, Rest(rest): Rest<Value>) -> Result<()> {
    let is_synchronous = rest.first().is_some_and(|is_async| !is_async.is_truthy());
    require(
        header_list::is_token(&method),
        "SyntaxError",
        &format!("'{method}' is not a valid HTTP method."),
    )?;
    let message = format!("'{method}' HTTP method is unsupported.");
    require(!header_list::is_forbidden_method(&method), "SecurityError", &message)?;
    let url = this.global.parse_url(&url).ok_or_else(|| Thrown::dom("SyntaxError", "Invalid URL"))?;
    if this.timeout.get() != 0 || this.response_type.get() != ResponseType::Default {
        this.check_may_configure(is_synchronous)?;
    }
    request::open(
        &this,
        Draft { method: normalize_method(method), address: Address::new(url), headers: Default::default() },
        is_synchronous,
    )
}

fn set_request_header(this: Xhr, ByteString(name): ByteString, ByteString(value): ByteString) -> Result<()> {
    let mut draft = this.draft.borrow_mut();
    let headers = &mut draft.as_mut().ok_or_else(request::not_opened)?.headers;
    let value = header_list::normalize_value(&value).filter(|_| header_list::is_token(&name));
    let value =
        value.ok_or_else(|| Thrown::dom("SyntaxError", format!("'{name}' is not a valid HTTP header.")))?;
    if !header_list::is_forbidden_in_request(&name, value) {
        headers.append(&name, value.into());
    }
    Ok(())
}

fn set_response_type(this: Xhr, text: String) -> Result<()> {
    let kind =
        ResponseType::parse(&text).filter(|kind| *kind != ResponseType::Document || this.is_in_window());
    let Some(kind) = kind else { return Ok(()) };
    this.check_has_no_body_yet()?;
    this.check_may_configure(this.is_synchronous.get()).map(|()| this.response_type.set(kind))
}

interface!(pub XML_HTTP_REQUEST: "XMLHttpRequest" extends XHR_EVENT_TARGET, |members| {
    members.constructor(|new: New<XmlHttpRequest>| new.create(XmlHttpRequest::new()?));
    for (state, name) in (0_u16..).zip(["UNSENT", "OPENED", "HEADERS_RECEIVED", "LOADING", "DONE"]) {
        members.constant(name, state);
    }
    events::define_handlers(members, &["onreadystatechange"]);
    members.getter("readyState", |this: Xhr| this.state.get() as i32);

    members.method("open", open);
    members.method("setRequestHeader", set_request_header);
    members.attribute("timeout", |this: Xhr| this.timeout.get(), |this: Xhr, timeout: u32| {
        this.check_may_configure(this.is_synchronous.get())?;
        this.timeout.set(timeout);
        request::arm_timeout(&this);
        Ok(())
    });
    members.attribute("withCredentials", |this: Xhr| this.with_credentials.get(), |this: Xhr, flag: bool| {
        let is_unsent = this.state.get() == State::Unsent || this.draft.borrow().is_some();
        require(is_unsent, "InvalidStateError", "The request has been sent.").map(|()| this.with_credentials.set(flag))
    });
    members.getter("upload", |this: Xhr| this.upload.clone());
    members.method("send", |this: Xhr, Opt(body): Opt<Option<_>>| request::send(&this, body.flatten()));
    members.method("abort", |this: Xhr| request::abort(&this));

    members.getter("responseURL", |this: Xhr| this.head(|head| head.url.to_string()).unwrap_or_default());
    members.getter("status", |this: Xhr| this.head(|head| head.status).unwrap_or_default());
    members.getter("statusText", |this: Xhr| this.head(Head::status_text).unwrap_or_default());
    members.method("getResponseHeader", |this: Xhr, ByteString(name)| this.head(|head| head.headers.get(&name)));
    members.method("getAllResponseHeaders", |this: Xhr| {
        let headers = this.head(|head| head.headers.combined()).unwrap_or_default();
        String::from_iter(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")))
    });
    members.method("overrideMimeType", |this: Xhr, text: String| {
        let mime = text.parse().unwrap_or_else(|_| Mime::new("application", "octet-stream"));
        this.check_has_no_body_yet().map(|()| drop(this.overridden_type.replace(Some(mime))))
    });
    members.attribute("responseType", |this: Xhr| this.response_type.get(), set_response_type);
    members.getter("response", |this: Xhr| this.response());
    members.getter("responseText", |this: Xhr| this.check_type_allows(ResponseType::Text).and_then(|()| this.response()));
    if GlobalScope::current().downcast::<Window>().is_some() {
        members.getter("responseXML", |this: Xhr| {
            this.check_type_allows(ResponseType::Document).and_then(|()| this.document())
        });
    }
});
