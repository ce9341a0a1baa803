//! A small HTTP server.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use tungstenite::{WebSocket, handshake::derive_accept_key, protocol::Role};

use crate::support::{Outcome, loopglass};

pub trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

pub struct Request {
    pub method: String,
    pub path: String,
    pub body: String,
    headers: Vec<String>,
    stream: Box<dyn Stream>,
}

impl Request {
    fn read(stream: Box<dyn Stream>) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let headers: Vec<_> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let mut words = headers.first()?.split(' ').map(String::from);
        let (method, path, mut body) = (words.next()?, words.next()?, String::new());
        let length = header(&headers, "content-length").parse().unwrap_or(0);
        (&mut reader).take(length).read_to_string(&mut body).ok()?;
        Some(Self { method, path, body, headers, stream: reader.into_inner() })
    }

    pub fn header(&self, name: &str) -> String {
        header(&self.headers, name)
    }

    /// Returns whether the client is still there.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> bool {
        self.stream.write_all(bytes.as_ref()).and_then(|()| self.stream.flush()).is_ok()
    }

    /// Sends the head. The body ends with the connection.
    pub fn begin(&mut self, status: u16, headers: &[&str]) {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        self.write(format!("HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}\r\n"));
    }

    pub fn reply(&mut self, status: u16, headers: &[&str], body: impl AsRef<[u8]>) {
        self.begin(status, &[headers, &[&format!("content-length: {}", body.as_ref().len())]].concat());
        self.write(body);
    }

    /// Holds the connection until the client has gone.
    pub fn stall(&mut self) {
        let _ = self.stream.read(&mut [0]);
    }

    pub fn upgrade(mut self) -> WebSocket<Box<dyn Stream>> {
        let key = derive_accept_key(self.header("sec-websocket-key").as_bytes());
        self.write(format!("HTTP/1.1 101 X\r\nconnection: upgrade\r\nupgrade: websocket\r\nsec-websocket-accept: {key}\r\n\r\n"));
        WebSocket::from_raw_socket(self.stream, Role::Server, None)
    }
}

fn header(lines: &[String], name: &str) -> String {
    let mut pairs = lines.iter().filter_map(|line| line.split_once(": "));
    pairs.find(|(other, _)| other.eq_ignore_ascii_case(name)).unwrap_or_default().1.into()
}

pub struct Server {
    pub host: String,
    pub url: String,
    log: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Serves a page at `/` that runs `script` as a module, and leaves other requests to `handle`.
    pub fn new(script: &str, handle: impl Fn(Request) + Send + Sync + 'static) -> Self {
        Self::behind("http", |stream| Box::new(stream), script, handle)
    }

    pub fn behind(
        scheme: &str,
        wrap: impl Fn(TcpStream) -> Box<dyn Stream> + Send + 'static,
        script: &str,
        handle: impl Fn(Request) + Send + Sync + 'static,
    ) -> Self {
        let (listener, log) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Vec::new())));
        let host = listener.local_addr().unwrap().to_string();
        let page = format!(
            "<!doctype html><body><script type=module>const log = console.log;
            const text = (...request) => fetch(...request).then((reply) => reply.text()).catch((error) => error.name);
            {script}</script>"
        );
        let shared = Arc::new((page, handle, log.clone()));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (stream, shared) = (wrap(stream), shared.clone());
                thread::spawn(move || {
                    let ((page, handle, log), Some(mut request)) = (&*shared, Request::read(stream)) else {
                        return;
                    };
                    log.lock().unwrap().push(format!("{} {}", request.method, request.path));
                    if request.path == "/" {
                        request.reply(200, &["content-type: text/html"], page)
                    } else {
                        handle(request)
                    }
                });
            }
        });
        Self { url: format!("{scheme}://{host}/"), host, log }
    }

    /// Such as `GET /`, in order.
    pub fn requests(&self) -> Vec<String> {
        self.log.lock().unwrap().clone()
    }

    pub fn run(&self, options: &[&str]) -> Outcome {
        Outcome::of(loopglass().args(["run", &self.url]).args(options))
    }
}
