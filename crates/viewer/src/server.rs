//! Serves the page on loopback, and runs what it asks for.
//!
//! A request must have the secret in its path and our own address as its `Host`. So another site can neither guess the
//! URL nor point a name of its own at it.

use std::{
    collections::VecDeque,
    io::{self, Read},
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use oxhttp::model::{Body, Method, Request, Response, StatusCode, header};
use parking_lot::Mutex;
use serde_json::json;

use crate::{
    Launch,
    document::{document, random_token},
    gallery::{self, Draft},
    runner::Runner,
};

const LARGEST_DRAFT: u64 = 16 << 20;
const MOST_PAGES: usize = 16;

struct State {
    host: String,
    token: String,
    launch: Launch,
    has_target: bool,
    /// By the name that each open page gives itself, the latest to ask first.
    runners: Mutex<VecDeque<(String, Arc<Runner>)>>,
}

/// Dropping it ends its runs and removes their files.
pub struct Server(Arc<State>);

impl Server {
    /// Without a target the page is an editor. Port 0 is any that is free.
    pub fn start(port: u16, launch: Launch, has_target: bool) -> io::Result<Self> {
        let refusal = |error| io::Error::other(format!("cannot serve on port {port}: {error}"));
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refusal)?.local_addr()?;
        let (host, token) = (address.to_string(), random_token()?);
        let state = Arc::new(State { host, token, launch, has_target, runners: Mutex::default() });
        let server = Self(state.clone());
        oxhttp::Server::new(move |request| state.answer(request)).bind(address).spawn()?;
        Ok(server)
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.0.host, self.0.token)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.runners.lock().drain(..).for_each(|(_, runner)| runner.close());
    }
}

fn respond(status: StatusCode, content_type: &str, body: Vec<u8>) -> Response<Body> {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{content_type}; charset=utf-8"))
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::X_FRAME_OPTIONS, "DENY")
        .header(header::REFERRER_POLICY, "no-referrer")
        .body(body.into())
        .expect("the headers are valid")
}

impl State {
    fn runner(&self, page: &str) -> Arc<Runner> {
        let mut runners = self.runners.lock();
        let known = runners.iter().position(|(name, _)| name == page).and_then(|index| runners.remove(index));
        let (name, runner) = known.unwrap_or_else(|| (page.into(), Arc::default()));
        runners.truncate(MOST_PAGES - 1);
        runners.push_front((name, runner.clone()));
        runner
    }

    fn page(&self) -> io::Result<String> {
        match self.has_target {
            true => document(&json!({ "mode": "target" })),
            false => document(&json!({ "mode": "editor", "examples": gallery::examples() })),
        }
    }

    fn run(&self, page: &str, number: u64, body: &mut Body) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        body.take(LARGEST_DRAFT).read_to_end(&mut text)?;
        let draft: Option<Draft> = (!self.has_target).then(|| serde_json::from_slice(&text)).transpose()?;
        self.runner(page).run(number, &self.launch, draft.as_ref())
    }

    fn answer(&self, request: &mut Request<Body>) -> Response<Body> {
        let uri = request.uri().clone();
        let is_ours = request.headers().get(header::HOST).is_some_and(|host| *host == *self.host);
        let route = uri.path().strip_prefix('/').and_then(|path| path.split_once('/'));
        let Some((_, route)) = route.filter(|&(token, _)| is_ours && token == self.token) else {
            return respond(
                StatusCode::FORBIDDEN,
                "text/plain",
                "Open the address that loopglass printed.".into(),
            );
        };
        let (page, number) = uri.query().and_then(|query| query.split_once('&')).unwrap_or_default();
        let (number, is_post) = (number.parse().unwrap_or(0), request.method() == Method::POST);
        let outcome = match (route, is_post) {
            ("", false) => self.page().map(String::into_bytes),
            ("run", true) => self.run(page, number, request.body_mut()),
            ("verdicts", true) => self.runner(page).verdicts(number),
            ("changed", true) => Ok(self.runner(page).files_have_changed().to_string().into()),
            _ => return respond(StatusCode::NOT_FOUND, "text/plain", "not found".into()),
        };
        // Bad input is an ordinary answer in an editor, and no fault of the request.
        match outcome {
            Ok(body) if !is_post => respond(StatusCode::OK, "text/html", body),
            Ok(body) => respond(StatusCode::OK, "application/json", body),
            Err(error) => respond(
                StatusCode::OK,
                "application/json",
                json!({ "error": error.to_string() }).to_string().into(),
            ),
        }
    }
}
