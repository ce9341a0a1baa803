//! Whose code a place is in.

use std::cell::RefCell;

use engine::Site;
use rustc_hash::FxHashMap;

use crate::agent::agent;

/// How far down the stack to look for the user's code.
const MOST_FRAMES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    User,
    /// Vitest, or our scripts.
    Runner,
    TestingLibrary,
    /// React's own scheduling, which outlives any test and is not the test's doing.
    Scheduler,
    Library,
}

const PACKAGES: &[(&str, Owner)] = &[
    ("@testing-library/", Owner::TestingLibrary),
    ("@vitest/", Owner::Runner),
    ("chai/", Owner::Runner),
    ("react-dom/", Owner::Scheduler),
    ("react/", Owner::Scheduler),
    ("scheduler/", Owner::Scheduler),
    ("tinyspy/", Owner::Runner),
    ("vitest/", Owner::Runner),
];

/// By compiled function. The site is held so that its address is not used again.
#[derive(Default)]
struct Known(RefCell<FxHashMap<u64, (Owner, Site)>>);

impl Owner {
    pub fn of_url(url: &str) -> Self {
        match url.rsplit_once("/node_modules/") {
            Some((_, path)) => {
                PACKAGES.iter().find(|(name, _)| path.starts_with(name)).map_or(Self::Library, |row| row.1)
            }
            None if url.starts_with("loopglass:") => Self::Runner,
            None if url.starts_with("http") => Self::User,
            None => Self::Library,
        }
    }

    pub fn of(site: &Site) -> Option<Self> {
        let find = || site.locate().map_or(Self::Library, |location| Self::of_url(&location.script));
        let known = site.is_known().then(|| agent().state::<Known>())?;
        let owner = known.0.borrow_mut().entry(site.identity().0).or_insert_with(|| (find(), site.clone())).0;
        Some(owner)
    }
}

/// The frames on the stack, innermost first.
pub(super) fn callers() -> impl Iterator<Item = (Owner, Site)> {
    Site::stack().take(MOST_FRAMES).filter_map(|site| Some((Owner::of(&site)?, site)))
}
