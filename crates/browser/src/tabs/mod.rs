//! A run with several tabs: a renderer for each, and one more if there are routes, which all tabs share.

mod conductor;

use std::{io, os::unix::net::UnixStream};

use conductor::Conductor;
use event_loop::Time;
use protocol::{Answer, Ask, Job, Report, Request, Snapshot, ToBrowser, Turn, tabs::ToTab};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    Listener, Routes, Site,
    process::{Process, next_to_speak},
};

/// Each takes a process and two sockets.
pub const MOST_TABS: usize = 200;

pub(crate) struct Run<'a> {
    site: &'a Site,
    alarm: &'a UnixStream,
    /// In the order of the tabs. One that has died leaves a gap.
    renderers: &'a mut Vec<Option<Process>>,
    /// The job's position, for the listener.
    position: usize,
    listener: &'a mut dyn Listener,
    conductor: Conductor,
    /// How often any tab has made each request, by its hash.
    requests: FxHashMap<u64, usize>,
    snapshots: Vec<Option<Snapshot>>,
    /// The latest end of a tab, and the work of all.
    end: Option<(f64, u64)>,
}

impl<'a> Run<'a> {
    /// `renderers` are kept for the next run.
    pub fn perform(
        (position, job): (usize, &Job),
        site: &'a Site,
        alarm: &'a UnixStream,
        renderers: &'a mut Vec<Option<Process>>,
        listener: &'a mut dyn Listener,
    ) -> io::Result<()> {
        let tabs = job.tabs.len();
        renderers.resize_with(tabs + usize::from(site.routes.is_some()), || None);
        for gap in renderers.iter_mut().filter(|renderer| renderer.is_none()) {
            *gap = Some(Process::start_linked(site, alarm)?);
        }
        for (tab, renderer) in renderers.iter_mut().flatten().enumerate() {
            let target = job.tabs.get(tab).unwrap_or(&job.target).clone();
            renderer.assign(vec![0], &[Job { target, tab, ..job.clone() }]);
        }
        let first_of_its_site = |tab| (0..tab).find(|&other| site.tab(other).is_same_site(site.tab(tab)));
        let conductor = Conductor::new(job.clock, (0..tabs).map(|tab| first_of_its_site(tab).unwrap_or(tab)));
        let (requests, snapshots) = (FxHashMap::default(), vec![None; tabs]);
        Self { site, alarm, renderers, position, listener, conductor, requests, snapshots, end: None }
            .conduct()
    }

    fn tabs(&self) -> usize {
        self.snapshots.len()
    }

    fn is_busy(&self, index: usize) -> bool {
        self.renderers.get(index).is_some_and(|renderer| renderer.as_ref().is_some_and(Process::is_busy))
    }

    fn tell(&self, index: usize, message: &ToTab) {
        self.renderers.get(index).into_iter().flatten().for_each(|renderer| renderer.tell(message));
    }

    fn conduct(mut self) -> io::Result<()> {
        while let Some(grants) = self.conductor.next() {
            grants.iter().for_each(|(tab, grant)| self.tell(*tab, grant));
            let tab =
                next_to_speak(self.renderers.iter().map(Option::as_ref).take(self.tabs()), self.listener)?;
            self.listen(tab)?;
        }
        // One at a time, so that their last words come in order.
        for index in 0..self.renderers.len() {
            let last_words = self.conductor.leftovers(index).into_iter().chain([ToTab::End]);
            last_words.for_each(|message| self.tell(index, &message));
            while self.is_busy(index) {
                self.listen(index)?;
            }
        }
        self.site.network.borrow_mut().end_run();
        if self.snapshots.iter().any(Option::is_some) {
            self.listener.report(self.position, Report::Snapshot(Snapshot::of_tabs(self.snapshots)))?;
        }
        let finished = self.end.map(|(page_time_ms, work)| Report::Finished { page_time_ms, work });
        finished.map_or(Ok(()), |finished| self.listener.report(self.position, finished))
    }

    /// Takes one message from a renderer. Returns it if it is the routes' answer.
    fn listen(&mut self, index: usize) -> io::Result<Option<Option<Answer>>> {
        let is_tab = index < self.tabs();
        let Some(renderer) = &mut self.renderers[index] else { return Ok(None) };
        match renderer.receive(self.site.tab(index)) {
            Ok(None) => {}
            Ok(Some(ToBrowser::Tabs(message))) if is_tab => self.conductor.hear(index, message),
            Ok(Some(ToBrowser::Routed(answer))) => return Ok(Some(answer)),
            Ok(Some(ToBrowser::Report(report))) => self.report(index, report)?,
            Ok(Some(ToBrowser::Ask(ask))) if is_tab => {
                let answer = self.answer(index, ask)?;
                self.renderers[index].iter().for_each(|asker| asker.answer(&answer));
            }
            _ => {
                if is_tab {
                    self.conductor.remove(index, None);
                }
                let death = self.renderers[index].take().and_then(Process::end);
                death.map_or(Ok(()), |death| self.report(index, death))?;
            }
        }
        Ok(None)
    }

    fn report(&mut self, index: usize, mut report: Report) -> io::Result<()> {
        let number = (index < self.tabs()).then_some(index + 1);
        match &mut report {
            Report::Console(line) => line.tab = number,
            Report::Diagnostic(diagnostic) => diagnostic.tab = number,
            Report::Snapshot(snapshot) if number.is_some() => {
                self.snapshots[index] = Some(std::mem::take(snapshot));
                return Ok(());
            }
            &mut Report::Finished { page_time_ms, work } => {
                self.renderers[index].iter_mut().for_each(|renderer| renderer.assigned.clear());
                if number.is_some() {
                    self.conductor.remove(index, Some(Time((page_time_ms * 1e6) as u64)));
                    let (latest, all_work) = self.end.unwrap_or_default();
                    self.end = Some((latest.max(page_time_ms), all_work.saturating_add(work)));
                }
                return Ok(());
            }
            _ => {}
        }
        self.listener.report(self.position, report)
    }

    fn answer(&mut self, tab: usize, mut ask: Ask) -> io::Result<Answer> {
        let mut is_routed = false;
        if let Ask::Open { request, turn: Some(turn), .. } = &mut ask {
            *turn = self.turn_of(request);
            is_routed = self.site.routes.is_some() && Routes::are_offered(request);
            if is_routed && let Some(answer) = self.route(request)? {
                return Ok(answer.sent_by(protocol::Sender::Routes));
            }
        }
        let answer = self.site.tab(tab).ask_through(&self.site.network, ask, self.alarm);
        // The routes may answer it another time.
        Ok(Answer { is_constant: answer.is_constant && !is_routed, ..answer })
    }

    /// A renderer counts only its own tab's requests, and a recording has those of all.
    fn turn_of(&mut self, request: &Request) -> Turn {
        Turn::of(request, FxBuildHasher, |key| {
            *self.requests.entry(key).and_modify(|count| *count += 1).or_default()
        })
    }

    fn route(&mut self, request: &Request) -> io::Result<Option<Answer>> {
        let routes = self.tabs();
        self.tell(routes, &ToTab::Route(request.clone()));
        while self.is_busy(routes) {
            if let Some(answer) = self.listen(routes)? {
                return Ok(answer);
            }
        }
        Ok(Some(Routes::have_stopped()))
    }
}
