//! Our answers to the engine. <https://html.spec.whatwg.org/#javascript-specification-host-hooks>

use engine::{Import, Site, Value};
use event_loop::Time;

use super::{agent, limits};
use crate::html::scripting::{import_dynamically, track_rejection};

pub(super) struct Host;

impl engine::Host for Host {
    fn tick(&self) {
        let agent = agent();
        if agent.sync().is_some() {
            limits::check_work(&agent);
        }
    }

    fn date_now(&self) -> f64 {
        let agent = agent();
        (agent.tab.job.date_ms + agent.as_shown(agent.read_clock() - Time::default()).as_millis() as i64)
            as f64
    }

    fn random_bytes(&self, buffer: &mut [u8]) {
        agent().fill_random(buffer);
    }

    fn out_of_memory(&self) {
        limits::out_of_memory(&agent());
    }

    fn track_rejection(&self, promise: Value, is_handled: bool) {
        track_rejection(promise, is_handled);
    }

    fn suspended(&self, promise: Value, site: Site) {
        crate::testing::note_await(promise, site);
    }

    fn import(&self, import: Import) {
        import_dynamically(import);
    }
}
