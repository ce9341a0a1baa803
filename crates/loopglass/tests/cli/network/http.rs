//! Redirects, compression, cookies, CORS, and who may be reached.

use std::{io::Write, process::Command, sync::Arc};

use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use super::server::Server;
use crate::support::{Folder, Outcome, eval, loopglass};

#[test]
fn redirects_are_followed_and_bodies_are_decompressed() {
    let script = "const post = { method: 'POST', body: 'sent' };
        log(await text('/302', post), '|', await text('/307', post), '|', await text('/gzip'), await text('/loop'));
        const [followed, manual] = [await fetch('/302'), await fetch('/302', { redirect: 'manual' })];
        log(followed.redirected, new URL(followed.url).pathname, manual.type, await text('/302', { redirect: 'error' }))";
    let server = Server::new(script, |mut request| match request.path.as_str() {
        "/echo" => request.reply(200, &[], format!("{}:{}", request.method, request.body)),
        "/loop" => request.reply(302, &["location: /loop"], ""),
        "/gzip" => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(b"small").unwrap();
            request.reply(200, &["content-encoding: gzip"], encoder.finish().unwrap());
        }
        path => request.reply(path[1..].parse().unwrap(), &["location: /echo"], ""),
    });
    let outcome = server.run(&[]).exits(0).says("redirects more than 20 times");
    outcome.prints("GET: | POST:sent | small TypeError\ntrue /echo opaqueredirect TypeError\n");
}

#[test]
fn a_target_that_redirects_has_the_new_url() {
    let server =
        Server::new("log(location.pathname, location.hash)", |mut old| old.reply(301, &["location: /"], ""));
    Outcome::of(loopglass().args(["run", &format!("{}old#part", server.url)])).exits(0).prints("/ #part\n");
}

#[test]
fn cookies_are_shared_with_the_document_and_come_with_the_reply() {
    let script = "const login = fetch('/login');
        log(`[${document.cookie}]`);
        await login;
        document.cookie = 'own=3';
        document.cookie = 'hidden=stolen';
        log(document.cookie, '|', await text('/echo'), `[${await text('/echo', { credentials: 'omit' })}]`)";
    let server = Server::new(script, |mut request| match request.path.as_str() {
        "/login" => request.reply(200, &["set-cookie: shown=1", "set-cookie: hidden=2; HttpOnly"], ""),
        _ => request.reply(200, &[], request.header("cookie")),
    });
    server.run(&[]).exits(0).prints("[]\nshown=1; own=3 | shown=1; hidden=2; own=3 []\n");
}

#[test]
fn another_origin_is_reached_only_if_it_is_allowed() {
    let other =
        Server::new("", |mut request| request.reply(200, &["access-control-allow-origin: *"], "there"));
    let (data, host) = (format!("{}data", other.url), &other.host);
    let script =
        format!("log(await text('{data}'), await text('/away')); new WebSocket('ws://{host}/socket')");
    let location = format!("location: {data}");
    let server = Server::new(&script, move |mut request| request.reply(302, &[&location], ""));
    let refused = server.run(&[]).exits(0).prints("TypeError TypeError\n");
    assert_eq!(refused.stderr.matches(&format!("--allow-net {host}")).count(), 3, "{}", refused.stderr);
    let local = format!("fetch('{data}').then((reply) => reply.text()).then(console.log, () => {{}})");
    eval(&local, &[]).exits(0).prints("").says(&format!("allow this one with --allow-net {host}"));
    assert!(other.requests().is_empty());
    server.run(&["--allow-net", host]).exits(0).prints("there there\n");
    eval(&local, &["--allow-net", "127.0.0.1"]).exits(0).prints("there\n");
}

#[test]
fn cors_decides_what_is_sent_and_read() {
    let other = Server::new("", |mut request| match request.path.as_str() {
        "/closed" => request.reply(200, &[], "secret"),
        _ => {
            let rules =
                ["access-control-allow-origin: *", "access-control-allow-methods: PUT", "x-private: 1"];
            request.reply(200, &rules, request.method.clone())
        }
    });
    let script = format!(
        "const [open, closed] = ['{0}open', '{0}closed'];
        const [reply, opaque] = [await fetch(open), await fetch(closed, {{ mode: 'no-cors' }})];
        log(reply.type, reply.headers.get('x-private'), opaque.type, opaque.status, `[${{await opaque.text()}}]`);
        log(await text(closed), await text(open, {{ credentials: 'include' }}));
        log(await text(open, {{ method: 'PUT' }}), await text(open, {{ method: 'DELETE' }}))",
        other.url
    );
    let outcome = Server::new(&script, drop).run(&["--allow-net", &other.host]).exits(0);
    outcome
        .prints("cors null opaque 0 []\nTypeError TypeError\nPUT TypeError\n")
        .says("does not allow the method DELETE");
    assert_eq!(other.requests()[4..], ["OPTIONS /open", "PUT /open", "OPTIONS /open"]);
}

#[test]
fn https_needs_a_certificate_that_is_trusted() {
    let folder = Folder::with::<&str>(&[]);
    let arguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    Outcome::of(Command::new("openssl").args(arguments.split(' ')).current_dir(folder.0.path())).exits(0);
    let certificate = folder.0.path().join("cert.pem");
    let key = PrivateKeyDer::from_pem_file(folder.0.path().join("key.pem")).unwrap();
    let chain = vec![CertificateDer::from_pem_file(&certificate).unwrap()];
    #[allow(deprecated, reason = "it is the provider that the product uses")]
    let config =
        Arc::new(ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key).unwrap());
    let server = Server::behind(
        "https",
        move |stream| Box::new(StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream)),
        "new WebSocket('/socket').onmessage = ({ data, target }) => (log(data), target.close())",
        |request| {
            let mut socket = request.upgrade();
            socket.send("secure".into()).unwrap();
            let _ = socket.read();
        },
    );
    server.run(&[]).exits(1).says("certificate");
    let code = format!("fetch('{}').catch((error) => console.log(error.name))", server.url);
    crate::support::eval(&code, &["--allow-net", &server.host])
        .exits(0)
        .prints("TypeError\n")
        .says("certificate");
    assert!(server.requests().is_empty());
    Outcome::of(loopglass().env("SSL_CERT_FILE", certificate).args(["run", &server.url]))
        .exits(0)
        .prints("secure\n");
}

#[test]
fn the_referrer_follows_its_policy() {
    let script = "history.replaceState(null, '', '/page?query#part');
        for (const referrerPolicy of ['', 'origin', 'no-referrer'])
            log((await text('/echo', { referrerPolicy })).replace(origin, ''))";
    let server = Server::new(script, |mut request| request.reply(200, &[], request.header("referer")));
    server.run(&[]).exits(0).prints("/page?query\n/\n\n");
}
