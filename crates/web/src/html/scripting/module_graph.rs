//! Fetching a module with all that it imports. <https://html.spec.whatwg.org/#fetching-scripts>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use engine::{Deferred, Import, Obj, PromiseState, Result, Site, Thrown, Value};
use event_loop::TaskSource;
use protocol::{Destination, DiagnosticKind, Request, labels};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::{
    LoadFailure, ModuleScript, ModuleType, bundler,
    callbacks::as_script,
    module_script::{ModuleKey, resolve_request},
};
use crate::{
    agent::{Label, Origin, Task, agent},
    html::{GlobalScope, loading::resources},
};

pub type Fetched = std::result::Result<Rc<ModuleScript>, LoadFailure>;
type OnFetched = Box<dyn FnOnce(Fetched) -> Result<()>>;

enum Entry {
    Fetching(Vec<OnFetched>),
    Done(Fetched),
}

/// <https://html.spec.whatwg.org/#module-map>
#[derive(Default)]
struct ModuleMap(RefCell<FxHashMap<ModuleKey, Entry>>);

fn notify(global: &Obj<GlobalScope>, url: &Url, client: OnFetched, fetched: Fetched) {
    Task::new(global, Label::detailed(labels::MODULE, url), move || client(fetched))
        .queue(TaskSource::Networking);
}

impl ModuleMap {
    fn done(&self, key: &ModuleKey) -> Option<Fetched> {
        if let Some(Entry::Done(fetched)) = self.0.borrow().get(key) { Some(fetched.clone()) } else { None }
    }

    /// A `require` may have overtaken the fetch, and then `load` is not called.
    fn complete(&self, key: &ModuleKey, load: impl FnOnce() -> Fetched) -> Fetched {
        self.done(key).unwrap_or_else(|| {
            let fetched = load();
            let waiting = self.0.borrow_mut().insert(key.clone(), Entry::Done(fetched.clone()));
            if let Some(Entry::Fetching(clients)) = waiting {
                let global = GlobalScope::current();
                clients.into_iter().for_each(|client| notify(&global, &key.0, client, fetched.clone()));
            }
            fetched
        })
    }
}

pub(super) fn is_loaded(key: &ModuleKey) -> bool {
    GlobalScope::current().state::<ModuleMap>().done(key).is_some()
}

/// A file of the site, if nothing waits for it: in a test, or if the caller `is_blocking`.
fn load_at_once(global: &GlobalScope, key: &ModuleKey, is_blocking: bool) -> Option<Fetched> {
    let (url, module_type) = key;
    let is_due = matches!(module_type, ModuleType::JavaScript | ModuleType::Json)
        && (is_blocking || url.scheme() == "loopglass" || bundler::is_for_tests())
        && bundler::applies_to(url);
    is_due.then(|| global.state::<ModuleMap>().complete(key, || bundler::load(url)))
}

/// As in Blink's `module_map.cc`, each client hears in a task of its own, even of a module that is already there.
/// <https://html.spec.whatwg.org/#fetch-a-single-module-script>
pub fn fetch_single(global: &Obj<GlobalScope>, key: ModuleKey, client: OnFetched) {
    let map = global.state::<ModuleMap>();
    if let Some(fetched) = map.done(&key).or_else(|| load_at_once(global, &key, false)) {
        return notify(global, &key.0, client, fetched);
    }
    // Chromium has a data URL at once.
    if key.0.scheme() == "data" {
        let reply = crate::fetch::loader::obtain(Request::get(key.0.clone(), Destination::Script)).0;
        let fetched = map.complete(&key, || ModuleScript::from_reply(global, &key, reply));
        return notify(global, &key.0, client, fetched);
    }
    if let Some(Entry::Fetching(clients)) = map.0.borrow_mut().get_mut(&key) {
        return clients.push(client);
    }
    map.0.borrow_mut().insert(key.clone(), Entry::Fetching(vec![client]));
    resources::fetch(
        global,
        Label::detailed(labels::MODULE, &key.0),
        key.0.clone(),
        Destination::Script,
        move |reply| {
            let _ = map.complete(&key, || ModuleScript::from_reply(&GlobalScope::current(), &key, reply));
            Ok(())
        },
    );
}

struct GraphLoad {
    root: Rc<ModuleScript>,
    is_blocking: bool,
    modules: RefCell<FxHashMap<ModuleKey, Option<Rc<ModuleScript>>>>,
    missing: Cell<usize>,
    done: Cell<Option<OnFetched>>,
}

impl GraphLoad {
    fn new(root: Rc<ModuleScript>, is_blocking: bool, done: OnFetched) -> Rc<Self> {
        let (modules, missing) = Default::default();
        Rc::new(Self { root, is_blocking, modules, missing, done: Cell::new(Some(done)) })
    }

    fn fetch_imports(self: &Rc<Self>, module: Rc<ModuleScript>) -> Result<()> {
        let mut arrived = vec![module];
        while let Some(module) = arrived.pop() {
            for key in module.parsed.iter().flat_map(|(_, imports)| imports) {
                if self.modules.borrow().contains_key(key) {
                    continue;
                }
                let loaded = load_at_once(&module.global, key, self.is_blocking);
                let loaded = match loaded.map(|fetched| fetched.or_else(bundler::excuse)).transpose() {
                    Ok(loaded) => loaded,
                    Err(failure) => return self.finish(Err(failure)),
                };
                self.modules.borrow_mut().insert(key.clone(), loaded.clone());
                if loaded.map(|module| arrived.push(module)).is_none() {
                    self.missing.update(|missing| missing + 1);
                    let (load, wanted) = (self.clone(), key.clone());
                    fetch_single(
                        &module.global,
                        key.clone(),
                        Box::new(move |fetched| load.add(wanted, fetched)),
                    );
                }
            }
        }
        if self.missing.get() == 0 { self.finish(Ok(self.link())) } else { Ok(()) }
    }

    fn add(self: &Rc<Self>, key: ModuleKey, fetched: Fetched) -> Result<()> {
        let Ok(module) = fetched else { return self.finish(fetched) };
        self.modules.borrow_mut().insert(key, Some(module.clone()));
        self.missing.update(|missing| missing - 1);
        self.fetch_imports(module)
    }

    fn finish(&self, fetched: Fetched) -> Result<()> {
        self.done.take().map_or(Ok(()), |done| done(fetched))
    }

    /// Returns what to run: the root, or else the first module that failed to parse, which throws its error.
    fn link(&self) -> Rc<ModuleScript> {
        let (modules, mut seen) = (self.modules.borrow(), FxHashSet::default());
        let mut stack = vec![&self.root];
        while let Some(module) = stack.pop() {
            let Ok((record, imports)) = &module.parsed else { return module.clone() };
            if !seen.insert(Rc::as_ptr(module)) {
                continue;
            }
            let is_linked = module.is_linked.replace(true);
            for (index, key) in imports.iter().enumerate().rev() {
                let Some(Some(dependency)) = modules.get(key) else { continue };
                match &dependency.parsed {
                    Ok((exporter, _)) if !is_linked && dependency.is_common_js => {
                        // It fails only if the engine has halted.
                        let facade = bundler::facade(record, index, module.is_for_node, &key.0, exporter);
                        facade.iter().for_each(|facade| record.resolve(index, facade));
                    }
                    Ok((exporter, _)) if !is_linked => record.resolve(index, exporter),
                    _ => {}
                }
                stack.push(dependency);
            }
        }
        self.root.clone()
    }
}

/// `done` is called at once if the module imports nothing.
/// <https://html.spec.whatwg.org/#fetch-the-descendants-of-and-link-a-module-script>
pub fn fetch_descendants(
    root: Rc<ModuleScript>,
    done: impl FnOnce(Fetched) -> Result<()> + 'static,
) -> Result<()> {
    GraphLoad::new(root.clone(), false, Box::new(done)).fetch_imports(root)
}

/// Returns the module's namespace. For `require`, which can wait for nothing.
pub(super) fn evaluate_at_once(key: ModuleKey) -> Result<Value> {
    let refuse = |reason: &str| LoadFailure { url: key.0.clone(), reason: reason.into() }.error();
    let root = load_at_once(&GlobalScope::current(), &key, true).ok_or_else(|| refuse("it is not a file"))?;
    let (root, outcome) = (root.map_err(|failure| failure.error())?, Rc::new(Cell::new(None)));
    let slot = outcome.clone();
    let keep = move |fetched| {
        slot.set(Some(fetched));
        Ok(())
    };
    let load = GraphLoad::new(root.clone(), true, Box::new(keep));
    load.fetch_imports(root.clone())?;
    let fetched =
        outcome.take().ok_or_else(|| refuse("it imports a URL, which `require` cannot wait for"))?;
    let record = fetched.map_err(|failure| failure.error())?.parsed.clone()?.0;
    let is_running =
        |module: &Rc<ModuleScript>| module.parsed.as_ref().is_ok_and(|(record, _)| record.is_running());
    if is_running(&root) || load.modules.borrow().values().flatten().any(is_running) {
        return Err(refuse("it is an ES module in a cycle with the module that requires it"));
    }
    let evaluation = record.evaluate()?;
    evaluation.mark_as_handled();
    match evaluation.promise_state() {
        Some(PromiseState::Rejected(reason)) => Err(Thrown(reason)),
        Some(PromiseState::Pending) => {
            Err(refuse("it has a top-level `await`, which `require` cannot wait for"))
        }
        _ => record.namespace(),
    }
}

/// <https://html.spec.whatwg.org/#fetch-a-module-script-tree>
pub fn fetch_module_graph(
    global: &Obj<GlobalScope>,
    key: ModuleKey,
    done: impl FnOnce(Fetched) -> Result<()> + 'static,
) {
    let client = move |fetched: Fetched| match fetched {
        Ok(root) => fetch_descendants(root, done),
        Err(_) => done(fetched),
    };
    fetch_single(global, key, Box::new(client));
}

/// Lets imports find a module that did not come through the map.
pub fn add_to_module_map(key: ModuleKey, module: &Rc<ModuleScript>) {
    module.global.state::<ModuleMap>().0.borrow_mut().insert(key, Entry::Done(Ok(module.clone())));
}

/// <https://html.spec.whatwg.org/#hostloadimportedmodule>
pub fn import_dynamically(Import { referrer, request, result }: Import) {
    let global = GlobalScope::current();
    // Code from `eval` or `Function` belongs to the script that compiled it, which is taken to be its caller.
    let callers = Site::stack().filter_map(|site| Some(site.locate()?.script));
    let referrer = referrer
        .into_iter()
        .chain(callers)
        .find_map(|name| Url::parse(&name).ok())
        .filter(|url| *url != *global.url.borrow());
    let key = match resolve_request(&referrer.unwrap_or_else(|| global.base_url()), &request) {
        Ok(key) => key,
        Err(thrown) => return result.reject(thrown.0),
    };
    match bundler::import_mockable(&key.0) {
        Some(promise) => result.settle(promise),
        None => import(key, result),
    }
}

pub(super) fn import(key: ModuleKey, result: Deferred) {
    let (global, origin, url) = (GlobalScope::current(), Origin::here(), key.0.clone());
    fetch_module_graph(&global, key, move |fetched| {
        let module = fetched.map_err(|failure| {
            if bundler::is_for_tests() {
                return failure.error();
            }
            agent().diagnose(failure.diagnostic(DiagnosticKind::Warning, &origin));
            Thrown::type_error(format!("Failed to fetch dynamically imported module: {url}"))
        });
        as_script(|| {
            let evaluation = module.and_then(|module| {
                let data = (module.parsed.clone()?.0, result.clone());
                module.evaluate()?.react(data, |(record, result), outcome| {
                    result.settle(outcome.and_then(|_| record.namespace()))
                })
            });
            evaluation.map_or_else(|thrown| result.reject(thrown.0), drop);
        });
        Ok(())
    });
}
