//! One WebSocket, on a thread of its own. <https://www.rfc-editor.org/rfc/rfc6455>

use std::{
    io::{ErrorKind, Read, Write},
    net::TcpStream,
    sync::mpsc::{Receiver, SyncSender, TryRecvError},
    time::Duration,
};

use protocol::{Message, Part, Request};
use rustls::{ClientConnection, StreamOwned};
use tungstenite::{Message as Frame, WebSocket, client::IntoClientRequest, protocol::CloseFrame};

use crate::{
    http::{add_headers, address, head_of},
    server::Outcome,
    tls,
};

/// A TLS stream cannot be split between two threads, so one reads for this long and then looks for what to write.
const READING_TURN: Duration = Duration::from_millis(2);
const GOING_AWAY: u16 = 1001;
const NO_STATUS: u16 = 1005;

trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

pub fn exchange(request: Request, parts: &SyncSender<Part>, outgoing: &Receiver<Part>) -> Outcome {
    let Request { url, headers, .. } = request;
    let tcp = TcpStream::connect(&*url.socket_addrs(|| None)?)?;
    tcp.set_nodelay(true)?;
    let stream: Box<dyn Stream> = if url.scheme() == "wss" {
        let name = url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned().try_into()?;
        Box::new(StreamOwned::new(ClientConnection::new(tls::for_socket()?, name)?, tcp.try_clone()?))
    } else {
        Box::new(tcp.try_clone()?)
    };
    let mut handshake = address(&url).into_client_request()?;
    add_headers(handshake.headers_mut(), &headers)?;
    let (mut socket, response) = tungstenite::client(handshake, stream).map_err(|error| error.to_string())?;
    parts.send(head_of(&response))?;
    tcp.set_read_timeout(Some(READING_TURN))?;
    loop {
        match outgoing.try_recv() {
            Ok(Part::Sent(Message { is_text: true, data })) => socket.send(Frame::Text(data.try_into()?))?,
            Ok(Part::Sent(Message { data, .. })) => socket.send(Frame::Binary(data))?,
            Ok(Part::Closed { code, reason }) => return close(&mut socket, code, reason),
            Ok(_) | Err(TryRecvError::Disconnected) => return close(&mut socket, GOING_AWAY, String::new()),
            Err(TryRecvError::Empty) => {
                let Some(part) = read(&mut socket)? else { continue };
                let is_last = part.is_last();
                // Even if nobody listens any more, what the page has sent must still go out.
                let _ = parts.send(part);
                if is_last {
                    return Ok(());
                }
            }
        }
    }
}

fn close(socket: &mut WebSocket<impl Stream>, code: u16, reason: String) -> Outcome {
    let frame = (code != NO_STATUS).then(|| CloseFrame { code: code.into(), reason: reason.into() });
    Ok(socket.close(frame)?)
}

fn read(socket: &mut WebSocket<impl Stream>) -> Outcome<Option<Part>> {
    Ok(match socket.read() {
        Ok(Frame::Text(text)) => Some(Part::Received(Message { is_text: true, data: text.into() })),
        Ok(Frame::Binary(data)) => Some(Part::Received(Message { is_text: false, data })),
        Ok(Frame::Close(frame)) => {
            // This sends our half of the closing handshake, if the server is still there.
            let _ = socket.flush();
            let (code, reason) = frame.map(|frame| (frame.code.into(), frame.reason.to_string())).unzip();
            Some(Part::Closed { code: code.unwrap_or(NO_STATUS), reason: reason.unwrap_or_default() })
        }
        Ok(_) => None,
        Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => None,
        Err(error) => return Err(error.into()),
    })
}
