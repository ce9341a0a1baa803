//! Replies that take their time, and what the clock does meanwhile.

use std::{
    sync::{Arc, Barrier},
    thread,
    time::Duration,
};

use tungstenite::{Message, protocol::CloseFrame};

use super::server::Server;

#[test]
fn the_clock_waits_for_a_slow_server() {
    let script = "setTimeout(() => log('timer'), 9000); log(await text('/slow'))";
    let server = Server::new(script, |mut request| {
        thread::sleep(Duration::from_millis(1300));
        request.reply(200, &[], "reply");
    });
    server.run(&[]).exits(0).prints("reply\ntimer\n");
}

#[test]
fn a_long_poll_does_not_stop_the_clock() {
    let server =
        Server::new("fetch('/poll'); setTimeout(() => log('hour'), 3600e3)", |mut request| request.stall());
    server.run(&["--net-timeout", "2s"]).exits(0).prints("hour\n").says("still open").says("open: fetch");
}

#[test]
fn a_body_is_read_before_it_ends() {
    let script =
        "for await (const chunk of (await fetch('/body')).body.pipeThrough(new TextDecoderStream())) {
        log(chunk);
        if (chunk == 'first') fetch('/go-on');
    }";
    for clock in ["virtual", "real"] {
        let meeting = Arc::new(Barrier::new(2));
        let server = Server::new(script, move |mut request| {
            request.begin(200, &[]);
            request.write("first");
            meeting.wait();
            request.write("second");
        });
        server.run(&["--clock", clock]).exits(0).prints("first\nsecond\n");
    }
}

/// Echoes until it is told `bye`.
pub fn echo_server(script: &str) -> Server {
    Server::new(script, |request| {
        let mut socket = request.upgrade();
        while let Ok(message @ (Message::Text(_) | Message::Binary(_))) = socket.read() {
            let farewell = Message::Close(Some(CloseFrame { code: 4000.into(), reason: "done".into() }));
            socket.send(if message == "bye".into() { farewell } else { message }).unwrap();
        }
    })
}

pub const CONVERSATION: &str = "const socket = new WebSocket('/socket');
    socket.binaryType = 'arraybuffer';
    const next = (type) => new Promise((resolve) => socket.addEventListener(type, resolve, { once: true }));
    await next('open');
    socket.send('é');
    log((await next('message')).data);
    socket.send(new Uint8Array([1, 255]));
    log(new Uint8Array((await next('message')).data) + '');
    socket.send('bye');
    const { code, reason, wasClean } = await next('close');
    log(code, reason, wasClean, socket.readyState)";
pub const TRANSCRIPT: &str = "é\n1,255\n4000 done true 3\n";

#[test]
fn a_socket_talks_both_ways() {
    for clock in ["virtual", "real"] {
        assert_eq!(echo_server(CONVERSATION).run(&["--clock", clock]).exits(0).prints(TRANSCRIPT).stderr, "");
    }
}

#[test]
fn an_open_socket_does_not_keep_the_page_running() {
    let script = "new WebSocket('/socket'); setTimeout(() => log('hour'), 3600e3)";
    echo_server(script).run(&[]).exits(0).prints("hour\n").says("open: WebSocket");
}

#[test]
fn an_event_source_parses_and_reconnects() {
    let script = "const source = new EventSource('/events');
        source.onopen = source.onerror = ({ type }) => log(type, source.readyState);
        for (const type of ['message', 'named'])
            source.addEventListener(type, ({ data, lastEventId }) => log(type, JSON.stringify(data), lastEventId))";
    let server = Server::new(script, |mut request| match request.header("last-event-id").as_str() {
        "7" => request.reply(204, &[], ""),
        _ => {
            request.begin(200, &["content-type: text/event-stream"]);
            request.write(": comment\ndata: a\r\ndata:b\r\rid: 7\nevent: named\ndata\n\ndata: unfinished");
        }
    });
    server.run(&[]).exits(0).prints("open 1\nmessage \"a\\nb\" \nnamed \"\" 7\nerror 0\nerror 2\n");
}
