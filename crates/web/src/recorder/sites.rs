//! Numbering places in the page's code. Each is looked up once.

use engine::Site;
use protocol::{
    Place,
    trace::{self, Event, Level, SiteId},
};
use rustc_hash::FxHashMap;

use super::Recorder;
use crate::html::scripting::{code_at, place_of};

#[derive(Default)]
pub(super) struct Sites {
    /// Each site is held, so that no other takes its identity.
    by_identity: FxHashMap<(u64, u32), (SiteId, Site)>,
    by_place: FxHashMap<Place, SiteId>,
    places: Vec<Place>,
}

impl Sites {
    pub fn place(&self, id: SiteId) -> Option<&Place> {
        self.places.get(id.checked_sub(1)? as usize)
    }

    pub fn share_a_line(&self, a: SiteId, b: SiteId) -> bool {
        let line = |id| self.place(id).map(|place| (place.line, &place.file));
        a == b || line(a) == line(b)
    }
}

impl Recorder {
    pub(super) fn site(&mut self, site: &Site) -> SiteId {
        if let Some((id, _)) = self.sites.by_identity.get(&site.identity()) {
            return *id;
        }
        let id = place_of(site).map_or(0, |place| {
            self.sites.by_place.get(&place).copied().unwrap_or_else(|| self.add_place(place))
        });
        self.sites.by_identity.insert(site.identity(), (id, site.clone()));
        id
    }

    fn add_place(&mut self, place: Place) -> SiteId {
        let code = if self.tab.job.trace >= Some(Level::Tasks) { code_at(&place) } else { String::new() };
        self.send_source(&place.file);
        self.emit(Event::Site(trace::Site { place: place.clone(), code }.into()));
        self.sites.places.push(place.clone());
        let id = self.sites.places.len() as SiteId;
        self.sites.by_place.insert(place, id);
        id
    }
}
