//! The suite's own server, wptserve, on loopback.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::json;

/// The folders whose tests need its handlers.
const FOLDERS: &[&str] = &["xhr", "fetch", "eventsource", "workers"];

pub fn is_needed_for(url: &str) -> bool {
    FOLDERS.iter().any(|folder| Path::new(url).starts_with(folder))
}

/// The others need a certificate for the suite's domain, or HTTP/2.
pub fn can_serve(url: &str) -> bool {
    !url.contains(".https.") && !url.contains(".h2.")
}

pub struct Server {
    process: Child,
    ports: [u16; 2],
}

impl Server {
    /// `scratch` is a folder for its settings.
    pub fn start(suite: &Path, overlay: &Path, scratch: &Path) -> Result<Server> {
        let listeners = [TcpListener::bind("127.0.0.1:0")?, TcpListener::bind("127.0.0.1:0")?];
        let ports = [listeners[0].local_addr()?.port(), listeners[1].local_addr()?.port()];
        drop(listeners);
        let (config, aliases) = (scratch.join("wptserve.json"), scratch.join("wptserve.aliases"));
        let settings = json!({
            "browser_host": "localhost", "server_host": "127.0.0.1", "alternate_hosts": { "alt": "127.0.0.1" },
            "check_subdomains": false, "ports": { "http": ports, "https": ["auto", "auto"] },
        });
        fs::write(&config, settings.to_string())?;
        fs::write(
            &aliases,
            format!("/resources/testharnessreport.js,{}\n", overlay.join("resources").display()),
        )?;
        let process = Command::new("python3")
            .args(["-B", "wpt", "--skip-venv-setup", "--venv"])
            .arg(scratch.join("unused"))
            .args(["serve", "--no-h2", "--config"])
            .arg(config)
            .arg("--alias_file")
            .arg(aliases)
            .current_dir(suite)
            .stdout(Stdio::null())
            .stderr(fs::File::create(scratch.join("wptserve.log"))?)
            .process_group(0)
            .spawn()
            .context("cannot start python3")?;
        let server = Server { process, ports };
        for _ in 0..600 {
            if ports.iter().all(|&port| TcpStream::connect(("127.0.0.1", port)).is_ok()) {
                return Ok(server);
            }
            sleep(Duration::from_millis(100));
        }
        bail!("wptserve did not start; see wptserve.log in {}", scratch.display())
    }

    /// Every name and port at which tests may reach it. The pages are on the first.
    pub fn hosts(&self) -> Vec<String> {
        let names = |port| ["localhost", "127.0.0.1"].map(|name| format!("{name}:{port}"));
        self.ports.into_iter().flat_map(names).collect()
    }

    /// For `loopglass run`. Some tests try other hosts and ports, which stay out of reach.
    /// There is no fixed seed, since the server files each test's state under a random token.
    pub fn arguments(&self, url: &str) -> Vec<String> {
        let hosts = self.hosts();
        vec![format!("--allow-net={}", hosts.join(",")), format!("http://{}/{url}", hosts[0])]
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It has a process for each port.
        let _ = Command::new("bash").args(["-c", &format!("kill -KILL -- -{}", self.process.id())]).status();
        let _ = self.process.wait();
    }
}
