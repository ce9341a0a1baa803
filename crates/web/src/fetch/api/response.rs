//! <https://fetch.spec.whatwg.org/#response-class>

use engine::{Dictionary, New, Obj, Opt, Result, This, Thrown, Value, interface, native};

use super::{
    body::{self, Body, Message},
    body_init::BodyInit,
    headers::{Guard, Headers},
};
use crate::{
    fetch::{
        Payload,
        header_list::HeaderList,
        transfer::{Head, is_null_body_status},
    },
    html::GlobalScope,
    webidl::ByteString,
};

#[derive(Clone)]
struct Status {
    /// <https://fetch.spec.whatwg.org/#concept-response-type>
    kind: &'static str,
    code: u16,
    text: String,
    url: Option<url::Url>,
    is_redirected: bool,
}

impl Status {
    fn made(kind: &'static str, code: u16, text: String) -> Self {
        Self { kind, code, text, url: None, is_redirected: false }
    }
}

pub struct Response {
    status: Status,
    message: Message,
}

native!(Response: RESPONSE, trace { message });

impl Response {
    pub fn received(head: Head, body: Option<Body>) -> Self {
        let text = head.status_text().into();
        let Head { kind, status: code, url, is_redirected, headers, .. } = head;
        let status = if kind == "opaque" {
            Status::made(kind, code, text)
        } else {
            Status { kind, code, text, url: Some(url), is_redirected }
        };
        Self { status, message: Message::new(Headers::new(headers, Guard::Immutable), body) }
    }

    /// <https://fetch.spec.whatwg.org/#initialize-a-response>
    fn new(body: Option<BodyInit>, init: &Dictionary) -> Result<Self> {
        let (headers, code) = (init.get("headers")?, init.get("status")?.unwrap_or(200));
        let ByteString(text) = init.get_or_default("statusText")?;
        if !(200..600).contains(&code) {
            return Err(Thrown::range_error(format!(
                "The status provided ({code}) is outside the range [200, 599]."
            )));
        }
        if text.contains(|c: char| c.is_ascii_control() && c != '\t') {
            return Err(Thrown::type_error("Invalid statusText"));
        }
        let headers = Headers::filled(headers, Guard::Response)?;
        if body.is_some() && is_null_body_status(code) {
            return Err(Thrown::type_error("Response with null body status cannot have body"));
        }
        let body = body.map(|init| Body::extract(init, &headers)).transpose()?;
        Ok(Self { status: Status::made("default", code, text), message: Message::new(headers, body) })
    }

    fn immutable(kind: &'static str, code: u16, headers: HeaderList) -> Result<Obj<Self>> {
        let message = Message::new(Headers::new(headers, Guard::Immutable), None);
        Obj::new(Self { status: Status::made(kind, code, String::new()), message })
    }
}

fn redirect(text: String, Opt(code): Opt<u16>) -> Result<Obj<Response>> {
    let url = GlobalScope::current().parse_url(&text);
    let url = url.ok_or_else(|| Thrown::type_error(format!("Failed to parse URL from {text}")))?;
    let code = Some(code.unwrap_or(302)).filter(|code| matches!(code, 301..=303 | 307 | 308));
    let code = code.ok_or_else(|| Thrown::range_error("Invalid status code"))?;
    Response::immutable("default", code, HeaderList::from_iter([("location".into(), url.into())]))
}

fn json(data: Value, init: Dictionary) -> Result<Obj<Response>> {
    let text = Some(data.to_json()?).filter(Value::is_string);
    let text = text.ok_or_else(|| Thrown::type_error("The data is not JSON serializable"))?.to_text()?;
    Obj::new(Response::new(Some(BodyInit::Whole(Payload::new(text, Some("application/json")))), &init)?)
}

interface!(pub RESPONSE: "Response", |members| {
    members.constructor(|new: New<Response>, Opt(body): Opt<Option<BodyInit>>, init: Dictionary| {
        new.create(Response::new(body.flatten(), &init)?)
    });
    members.static_method("error", || Response::immutable("error", 0, HeaderList::default()));
    members.static_method("json", json);
    members.static_method("redirect", redirect);
    members.getter("type", |this: This<Response>| this.status.kind);
    members.getter("url", |this: This<Response>| this.status.url.clone().map(String::from).unwrap_or_default());
    members.getter("redirected", |this: This<Response>| this.status.is_redirected);
    members.getter("status", |this: This<Response>| this.status.code);
    members.getter("ok", |this: This<Response>| (200..300).contains(&this.status.code));
    members.getter("statusText", |this: This<Response>| this.status.text.clone());
    members.method("clone", |this: This<Response>| Obj::new(Response { status: this.status.clone(), message: this.message.tee()? }));
    body::define_mixin(members, |this: &Response| (&this.message, this.status.url.as_ref()));
});
