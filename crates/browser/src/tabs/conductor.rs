//! Which tab runs next, which notices it hears, and when the run is over. It does no I/O.
//!
//! On the virtual clock one tab runs at a time, the one with the earliest work, for as long as no notice can reach
//! it. So a run is the same every time. On the real clock all run at once, and notices go out as they come.

use std::collections::VecDeque;

use event_loop::{Chain, Time};
use protocol::{
    Clock,
    tabs::{Audience, FromTab, Notice, TRIP, ToTab},
};

struct Member {
    /// Tabs with the same number are of one site.
    site: usize,
    inbox: Vec<Notice>,
    grants: u64,
    /// When it next has work, and whether that keeps the run going. `None` until it has answered the last grant.
    standing: Option<(Time, bool)>,
    /// The latest time at which it may have run.
    reached: Time,
    has_ended: bool,
}

impl Member {
    fn next(&self) -> Time {
        let work = self.standing.map_or(Time::NEVER, |(next, _)| next);
        self.inbox.first().map_or(work, |notice| work.min(notice.sent + TRIP))
    }

    fn is_needed(&self) -> bool {
        self.standing.is_none_or(|(_, is_needed)| is_needed)
            || self.inbox.iter().any(|notice| notice.is_needed)
    }
}

pub(super) struct Conductor {
    clock: Clock,
    members: Vec<Member>,
    /// Notices that a tab which is behind may still send others ahead of, oldest first.
    on_the_way: VecDeque<Notice>,
}

impl Conductor {
    pub fn new(clock: Clock, sites: impl Iterator<Item = usize>) -> Self {
        let member = |site| Member {
            site,
            inbox: Vec::new(),
            grants: 0,
            standing: None,
            reached: Time::default(),
            has_ended: false,
        };
        Self { clock, members: sites.map(member).collect(), on_the_way: VecDeque::new() }
    }

    pub fn hear(&mut self, tab: usize, message: FromTab) {
        let member = &mut self.members[tab];
        match message {
            FromTab::Standing { next, is_needed, grants } => {
                member.standing = (grants == member.grants).then_some((next, is_needed));
            }
            FromTab::Notice(notice) => {
                member.reached = member.reached.max(notice.sent);
                let is_ahead = |other: &Notice| self.clock == Clock::Real || other.sent <= notice.sent;
                self.on_the_way
                    .insert(self.on_the_way.partition_point(is_ahead), Notice { from: tab, ..notice });
            }
        }
    }

    /// The others are told, since the tab may have held a lock. `at` is its last time, if it could say.
    pub fn remove(&mut self, tab: usize, at: Option<Time>) {
        let member = &mut self.members[tab];
        if !std::mem::replace(&mut member.has_ended, true) {
            let sent = member.reached.max(at.unwrap_or_default());
            let farewell = Notice {
                from: tab,
                sent,
                audience: Audience::RestOfSite,
                chain: Chain { length: 0, since: sent },
                is_needed: true,
                mark: Default::default(),
                body: None,
            };
            self.hear(tab, FromTab::Notice(farewell));
        }
    }

    fn living(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(|(_, member)| !member.has_ended)
    }

    fn earliest(&self, but: Option<usize>) -> (Time, usize) {
        let others = self.living().filter(|(tab, _)| Some(*tab) != but);
        others.map(|(tab, member)| (member.next(), tab)).min().unwrap_or((Time::NEVER, 0))
    }

    fn deliver(&mut self, notice: &Notice) {
        let site = self.members[notice.from].site;
        for (tab, member) in self.members.iter_mut().enumerate() {
            let is_meant = match notice.audience {
                Audience::Site => member.site == site,
                Audience::RestOfSite => member.site == site && tab != notice.from,
                Audience::Tab(wanted) => tab == wanted,
            };
            member.inbox.extend((is_meant && !member.has_ended).then(|| notice.clone()));
        }
    }

    fn grant(&mut self, tab: usize, until: Time) -> (usize, ToTab) {
        let member = &mut self.members[tab];
        (member.grants, member.standing) = (member.grants + 1, None);
        (tab, ToTab::Grant(until, std::mem::take(&mut member.inbox)))
    }

    /// For a run that is over: a grant of no time, with the notices that the tab can then list as pending.
    pub fn leftovers(&mut self, tab: usize) -> Option<ToTab> {
        std::mem::take(&mut self.on_the_way)
            .iter()
            .filter(|notice| !notice.is_needed)
            .for_each(|notice| self.deliver(notice));
        let member =
            self.members.get_mut(tab).filter(|member| !member.has_ended && !member.inbox.is_empty())?;
        Some(ToTab::Grant(Time::default(), std::mem::take(&mut member.inbox)))
    }

    /// What to tell which tab, after all that has been heard. `None` if the run is over.
    pub fn next(&mut self) -> Option<Vec<(usize, ToTab)>> {
        let is_virtual = self.clock == Clock::Virtual;
        if is_virtual && self.living().any(|(_, member)| member.standing.is_none()) {
            return Some(Vec::new());
        }
        while self.on_the_way.front().is_some_and(|first| !is_virtual || first.sent <= self.earliest(None).0)
        {
            self.on_the_way.pop_front().inspect(|notice| self.deliver(notice));
        }
        let (now, tab) = self.earliest(None);
        let is_needed = self.living().any(|(_, member)| member.is_needed())
            || self.on_the_way.iter().any(|notice| notice.is_needed);
        if !is_needed || self.living().next().is_none() || (is_virtual && now == Time::NEVER) {
            return None;
        }
        if is_virtual {
            let first_notice = self.on_the_way.front().map_or(Time::NEVER, |notice| notice.sent);
            self.members[tab].reached = self.members[tab].reached.max(now);
            return Some(vec![self.grant(tab, self.earliest(Some(tab)).0.min(first_notice) + TRIP)]);
        }
        // A tab gets its next grant only after answering the last, so that it is reading while we write.
        let ready = self.living().filter(|(_, member)| member.standing.is_some() && !member.inbox.is_empty());
        let ready: Vec<_> = ready.map(|(tab, _)| tab).collect();
        Some(ready.into_iter().map(|tab| self.grant(tab, Time::NEVER)).collect())
    }
}
