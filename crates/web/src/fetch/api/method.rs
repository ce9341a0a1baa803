//! <https://fetch.spec.whatwg.org/#fetch-method>

use bytes::Bytes;
use engine::{Deferred, Dictionary, Members, Obj, Result, This, Thrown, Value};

use super::{body::Body, request::Request, response::Response};
use crate::{
    fetch::{
        feed::Download,
        transfer::{Asked, Progress},
    },
    html::{GlobalScope, scripting::as_script},
    webidl::Rejecting,
};

fn fetch(global: This<GlobalScope>, input: Value, init: Dictionary) -> Result<Value> {
    let Request { settings, message, signal } = Request::new(&input, &init)?;
    if let Some(reason) = signal.get().and_then(|signal| signal.reason()) {
        if let Some(Body::Stream(stream)) = message.body() {
            stream.cancel(reason.clone())?.mark_as_handled();
        }
        return Err(Thrown(reason));
    }
    let body = match message.body() {
        None => Ok(Bytes::new()),
        Some(Body::Feed(feed)) => Ok(feed.drain()?),
        Some(Body::Stream(_)) => Err("a request whose body is a stream needs HTTP/2"),
    };
    let (headers, rules) = (message.headers.list().clone(), settings.rules());
    let asked =
        Asked { api: "fetch", method: settings.method, address: settings.address, headers, body, rules };
    // Chromium refuses it without a task.
    if !asked.address.is_fetchable() {
        asked.send_and_forget();
        return Err(failure());
    }
    let (promise, deferred) = Deferred::promise()?;
    let download = Obj::with_prototype(Download::default(), &Value::NULL)?;
    let pending = (deferred, download);
    let receiver = pending.clone();
    // Settling a promise can call the page's `then` getters, which must not bring on the microtasks.
    let transfer = asked.send(&global, move |progress| as_script(|| receive(&receiver, progress)));
    if let Some(signal) = signal.get() {
        // It stays for good: an abort also fails a body that has arrived and is still unread.
        signal.serve_as_deadline();
        signal.add_algorithm((pending, transfer), |(pending, transfer), reason| {
            transfer.cancel();
            fail(pending, reason)
        })?;
    }
    Ok(promise)
}

fn failure() -> Thrown {
    Thrown::type_error("Failed to fetch")
}

/// The page's promise, and the body.
type Pending = (Deferred, Obj<Download>);

fn receive(pending @ (deferred, download): &Pending, progress: Progress) -> Result<()> {
    match progress {
        Progress::Sent | Progress::Message(_) | Progress::Closed { .. } => Ok(()),
        Progress::Head(head) => {
            let body = head.has_body.then(|| Download::open(download).map(Body::Feed)).transpose()?;
            deferred.settle(Obj::new(Response::received(head, body)));
            Ok(())
        }
        Progress::Chunk(chunk) => download.push(&chunk),
        Progress::End => download.finish(),
        Progress::Failed(_) => fail(pending, failure().0),
    }
}

fn fail((deferred, download): &Pending, error: Value) -> Result<()> {
    deferred.reject(error.clone());
    download.fail(&error)
}

pub fn define(members: &mut Members) {
    members.method("fetch", Rejecting(fetch));
}
