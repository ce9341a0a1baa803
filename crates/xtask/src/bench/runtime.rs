//! Who runs the workloads, and with what command.

use std::ffi::OsString;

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
        }
    }

    pub fn command(self, setup: &Setup, workload: &Workload) -> Vec<OsString> {
        let installed = |name| setup.peers.join("node_modules/.bin").join(name).into();
        let mut command = match self {
            Runtime::Loopglass => vec![setup.binary.clone().into(), "run".into()],
            Runtime::Node => vec![installed("node")],
            Runtime::Deno | Runtime::Bun => vec![installed(self.name()), "run".into()],
            Runtime::BareEngine => vec![setup.bare_engine().into(), "--script".into()],
            Runtime::FakeTimers | Runtime::Jsdom | Runtime::HappyDom => {
                vec![installed("node"), setup.peers.join(format!("{}.js", self.name())).into()]
            }
        };
        command.push(format!("bench/workloads/{}.js", workload.name).into());
        if self == Runtime::Loopglass {
            command.extend(workload.options.iter().map(Into::into));
        }
        command
    }
}
