//! What our scripts can ask of the loop. `page/types.js` describes each member.

use std::time::Duration;

use engine::{Deferred, Import, JsString, Members, ModuleRequest, Result, Thrown, Value};
use event_loop::{Chain, TaskSource};
use protocol::{
    Clock, StackFrame,
    testing::{TestReport, Timeout},
};
use serde::Serialize;
use url::Url;

use super::{
    awaits, overtime,
    owners::{Owner, callers},
    report, work,
};
use crate::{
    agent::{Label, Task, agent},
    fetch::loader,
    html::{
        GlobalScope,
        scripting::{import_dynamically, original, parse_stack},
    },
};

pub(super) fn create() -> Result<Value> {
    let job = &agent().tab.job;
    let mut members = Members::on("TestHost", Value::new_object()?);
    members.customize(|host| {
        host.set("job", to_js(&job.test)?)?;
        host.set("file", job.target.url().as_str())?;
        host.set("waitsAreFree", job.clock == Clock::Virtual)
    });
    members.method("import", import);
    members.method("read", |url: String| {
        let response = loader::peek(Url::parse(&url).ok()?)?;
        Some(String::from_utf8_lossy(&response.body).into_owned())
    });
    members.method("report", receive);
    members.method("startTest", start_test);
    members.method("endTest", || work::set_test(None));
    members.method("overtime", overtime::begin);
    members.method("standing", || {
        to_js(&Timeout { awaiting: awaits::list(), pending: work::pending(), notes: Vec::new() })
    });
    members.method("frames", |stack: String| {
        let mut frames: Vec<StackFrame> = parse_stack(&stack);
        frames.retain(|frame| Owner::of_url(&frame.place.file) != Owner::Runner);
        // A package's map is slow to load, and leads to files that the user does not have.
        for frame in frames.iter_mut().filter(|frame| Owner::of_url(&frame.place.file) == Owner::User) {
            frame.place = original(frame.place.clone());
        }
        to_js(&frames)
    });
    members.method("isCalledByTestingLibrary", || {
        callers().map(|(owner, _)| owner).find(|&owner| owner != Owner::Runner) == Some(Owner::TestingLibrary)
    });
    members.finish()
}

fn to_js(value: &impl Serialize) -> Result<Value> {
    let json = serde_json::to_string(value).map_err(|error| Thrown::type_error(error.to_string()))?;
    Value::parse_json(&JsString::new(&json)?)
}

/// As if the test file had called `import()`.
fn import(specifier: String) -> Result<Value> {
    let (promise, result) = Deferred::promise()?;
    let referrer = Some(agent().tab.job.target.url().to_string());
    import_dynamically(Import { referrer, request: ModuleRequest { specifier, kind: None }, result });
    Ok(promise)
}

fn receive(json: String) -> Result<()> {
    let received = serde_json::from_str(&json).map_err(|error| Thrown::type_error(error.to_string()))?;
    let is_last = matches!(received, TestReport::Done);
    report(received);
    if is_last {
        // As under Vitest, what is still pending never runs.
        agent().state::<super::Switch>().is_done.set(true);
        agent().tab.stop();
    }
    Ok(())
}

/// A test starts in a task of its own, which shows in the trace, has its own budget, and continues no chain.
fn start_test(id: String, is_concurrent: bool) -> Result<Value> {
    let (agent, (promise, started)) = (agent(), Deferred::promise()?);
    let task = Task::new(&GlobalScope::current(), Label::detailed("test", id.clone()), move || {
        work::leaks(&id).into_iter().map(TestReport::Leak).for_each(report);
        work::set_test((!is_concurrent).then_some(&id));
        if !is_concurrent {
            awaits::forget();
        }
        report(TestReport::Started { id, time_ms: crate::agent::agent().now().as_millis() });
        started.settle(());
        Ok(())
    });
    let chain = Chain { length: 0, since: agent.now() };
    task.arrive_in_chain(Duration::ZERO, agent.tab.new_id(), TaskSource::DomManipulation, chain);
    Ok(promise)
}
