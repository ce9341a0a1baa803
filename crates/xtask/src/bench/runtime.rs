//! Who runs the workloads, and with what command.

use std::ffi::OsString;

use super::workload::Job;
use super::{Setup, Workload};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runtime {
    Loopglass,
    Node,
    Deno,
    Bun,
    BareEngine,
    FakeTimers,
    Jsdom,
    HappyDom,
    Chromium,
}

impl Runtime {
    pub fn name(self) -> &'static str {
        match self {
            Runtime::Loopglass => "loopglass",
            Runtime::Node => "node",
            Runtime::Deno => "deno",
            Runtime::Bun => "bun",
            Runtime::BareEngine => "bare engine",
            Runtime::FakeTimers => "fake-timers",
            Runtime::Jsdom => "jsdom",
            Runtime::HappyDom => "happy-dom",
            Runtime::Chromium => "chromium",
        }
    }

    pub fn command(self, setup: &Setup, workload: &Workload) -> Vec<OsString> {
        let installed = |name| setup.peers.join("node_modules/.bin").join(name).into();
        let mut command = match self {
            Runtime::Loopglass => vec![setup.binary.clone().into(), "run".into()],
            Runtime::Node => vec![installed("node")],
            Runtime::Deno | Runtime::Bun => vec![installed(self.name()), "run".into()],
            Runtime::BareEngine => vec![setup.bare_engine().into(), "--script".into()],
            Runtime::FakeTimers | Runtime::Jsdom | Runtime::HappyDom | Runtime::Chromium => {
                vec![installed("node"), setup.peers.join(format!("{}.js", self.name())).into()]
            }
        };
        let target = match workload.job {
            Job::Script { .. } => format!("bench/workloads/{}.js", workload.name).into(),
            Job::App { .. } => setup.apps.join(format!("{}.html", workload.name)),
            Job::Screenshot => return self.screenshot_command(setup),
        };
        command.push(target.clone().into());
        if self == Runtime::Loopglass {
            command.extend(workload.options.iter().map(Into::into));
            if let Job::App { .. } = workload.job {
                command.extend(["--actions".into(), target.with_extension("actions").into()]);
            }
        }
        command
    }

    /// Chromium takes this one by itself, which is quicker than through Playwright.
    fn screenshot_command(self, setup: &Setup) -> Vec<OsString> {
        let mut output = OsString::from("--screenshot=");
        output.push(setup.peers.join(format!("{}.png", self.name())));
        let (program, options) = match self {
            Runtime::Loopglass => (setup.binary.clone().into(), "run --viewport 800x600"),
            _ => (
                setup.shell.var_os("CHROMIUM").unwrap_or("chromium".into()),
                "--headless --disable-gpu --no-sandbox --window-size=800,600",
            ),
        };
        let rest =
            options.split(' ').map(Into::into).chain([output, setup.peers.join("bootstrap.html").into()]);
        [program].into_iter().chain(rest).collect()
    }
}
