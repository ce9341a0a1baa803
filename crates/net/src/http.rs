//! One HTTP exchange, on a thread of its own.

use std::{
    io::Read,
    sync::{LazyLock, mpsc::SyncSender},
};

use bytes::Bytes;
use protocol::{Head, Part, Request};
use ureq::{
    Agent,
    config::ConfigBuilder,
    http::{self, HeaderMap},
    typestate::AgentScope,
};
use url::{Position, Url};

use crate::{
    server::{LARGEST_BODY, Outcome},
    tls,
};

static PLAIN: LazyLock<Agent> = LazyLock::new(|| settings().build().into());
/// Apart, since loading the system's certificates takes longer than most runs.
static SECURE: LazyLock<Agent> = LazyLock::new(|| settings().tls_config(tls::for_http()).build().into());

/// Each redirect goes back through the policy, and no proxy is reached behind its back.
fn settings() -> ConfigBuilder<AgentScope> {
    Agent::config_builder()
        .max_redirects(0)
        .proxy(None)
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .max_response_header_size(256 << 10)
}

/// Without credentials and fragment.
pub fn address(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterQuery])
}

pub fn add_headers(map: &mut HeaderMap, headers: &[(String, String)]) -> Outcome {
    for (name, value) in headers {
        let bytes: Vec<_> = value.chars().map(|character| character as u8).collect();
        map.try_append(http::HeaderName::try_from(name)?, bytes.try_into()?)?;
    }
    Ok(())
}

pub fn head_of<T>(response: &http::Response<T>) -> Part {
    let text = |value: &http::HeaderValue| value.as_bytes().iter().copied().map(char::from).collect();
    let headers = response.headers().iter().map(|(name, value)| (name.to_string(), text(value))).collect();
    Part::Head(Head { status: response.status().as_u16(), headers })
}

pub fn exchange(Request { method, url, headers, body, .. }: Request, parts: &SyncSender<Part>) -> Outcome {
    let agent = if url.scheme() == "https" { &SECURE } else { &PLAIN };
    let mut request = http::Request::builder().method(method.as_str()).uri(address(&url)).body(())?;
    add_headers(request.headers_mut(), &headers)?;
    let response = if body.is_empty() && !matches!(method.as_str(), "POST" | "PUT" | "PATCH") {
        agent.run(request)
    } else {
        agent.run(request.map(|()| &body[..]))
    };
    let response = response.map_err(|error| error.into_io())?;
    parts.send(head_of(&response))?;
    let (mut reader, mut buffer, mut size) = (response.into_body().into_reader(), vec![0; 1 << 16], 0);
    loop {
        let length = reader.read(&mut buffer)?;
        size += length;
        match length {
            0 => return Ok(parts.send(Part::End)?),
            _ if size > LARGEST_BODY => {
                return Err(format!("its body is over {} MiB", LARGEST_BODY >> 20).into());
            }
            _ => parts.send(Part::Chunk(Bytes::copy_from_slice(&buffer[..length])))?,
        }
    }
}
