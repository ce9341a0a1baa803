//! Fetching a module with all that it imports. <https://html.spec.whatwg.org/#fetching-scripts>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use engine::{Import, Obj, Result, Site, Thrown};
use event_loop::TaskSource;
use protocol::{Destination, DiagnosticKind};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::{
    LoadFailure, ModuleScript,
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

/// As in Blink's `module_map.cc`, each client hears in a task of its own, even of a module that is already there.
/// <https://html.spec.whatwg.org/#fetch-a-single-module-script>
pub fn fetch_single(global: &Obj<GlobalScope>, key: ModuleKey, client: OnFetched) {
    let label = Label::detailed("module", &key.0);
    let notify = |global: &Obj<GlobalScope>, label: &Label, client: OnFetched, fetched: Fetched| {
        Task::new(global, label.clone(), move || client(fetched)).queue(TaskSource::Networking);
    };
    let map = global.state::<ModuleMap>();
    let mut entries = map.0.borrow_mut();
    match entries.get_mut(&key) {
        Some(Entry::Done(fetched)) => return notify(global, &label, client, fetched.clone()),
        Some(Entry::Fetching(clients)) => return clients.push(client),
        None => entries.insert(key.clone(), Entry::Fetching(vec![client])),
    };
    drop(entries);
    resources::fetch(global, label.clone(), key.0.clone(), Destination::Script, move |reply| {
        let global = GlobalScope::current();
        let fetched = ModuleScript::from_reply(&global, &key, reply);
        let waiting = map.0.borrow_mut().insert(key, Entry::Done(fetched.clone()));
        if let Some(Entry::Fetching(clients)) = waiting {
            clients.into_iter().for_each(|client| notify(&global, &label, client, fetched.clone()));
        }
        Ok(())
    });
}

struct GraphLoad {
    root: Rc<ModuleScript>,
    modules: RefCell<FxHashMap<ModuleKey, Option<Rc<ModuleScript>>>>,
    missing: Cell<usize>,
    done: Cell<Option<OnFetched>>,
}

impl GraphLoad {
    fn fetch_imports(self: &Rc<Self>, module: &ModuleScript) -> Result<()> {
        for key in module.parsed.iter().flat_map(|(_, imports)| imports) {
            if self.modules.borrow().contains_key(key) {
                continue;
            }
            self.modules.borrow_mut().insert(key.clone(), None);
            self.missing.update(|missing| missing + 1);
            let (load, arrived) = (self.clone(), key.clone());
            fetch_single(&module.global, key.clone(), Box::new(move |fetched| load.add(arrived, fetched)));
        }
        if self.missing.get() == 0 { self.finish(Ok(self.link())) } else { Ok(()) }
    }

    fn add(self: &Rc<Self>, key: ModuleKey, fetched: Fetched) -> Result<()> {
        let Ok(module) = fetched else { return self.finish(fetched) };
        self.modules.borrow_mut().insert(key, Some(module.clone()));
        self.missing.update(|missing| missing - 1);
        self.fetch_imports(&module)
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
            for (index, key) in imports.iter().enumerate().rev() {
                let Some(Some(dependency)) = modules.get(key) else { continue };
                dependency.parsed.iter().for_each(|(dependency, _)| record.resolve(index, dependency));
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
    let done = Cell::new(Some(Box::new(done) as OnFetched));
    Rc::new(GraphLoad { root: root.clone(), modules: RefCell::default(), missing: Cell::new(0), done })
        .fetch_imports(&root)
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
    let (global, origin) = (GlobalScope::current(), Origin::here());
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
    let url = key.0.clone();
    fetch_module_graph(&global, key, move |fetched| {
        let module = fetched.map_err(|failure| {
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
