//! Which order to try next.
//!
//! Half of each batch adds one move to the undisturbed run, likeliest first. The other half adds one to a run that
//! has departed already, favouring runs that did something new. A run that is equivalent to a known one is dropped.

use std::{hash::BuildHasher, time::Duration};

use event_loop::Time;
use fastrand::Rng;
use protocol::{Change, Job, Steering};
use rustc_hash::{FxBuildHasher, FxHashSet};
use trace::Graph;

use crate::{
    Coverage,
    moves::{Move, moves, order_of, parts},
    story::departure_count,
};

const MOST_DEPARTURES: usize = 4;
/// These bound the memory of a long search. Past them it goes on, but can no longer call itself complete.
const MOST_NODES: usize = 200;
const MOST_NODE_BYTES: usize = 64 << 20;
const MOST_HASHES: usize = 1 << 18;
/// How many nodes compete for each pick.
const TOURNAMENT: usize = 4;

pub struct Attempt {
    pub steering: Steering,
    /// Its latest departure changed nothing before this time, so the moves before it belong to other nodes.
    since: Time,
}

/// A run that did not break, and the moves that are left to try on it.
struct Node {
    attempt: Attempt,
    graph: Graph,
    bytes: usize,
    /// Likeliest last. They are worked out when first needed.
    moves: Option<Vec<Move>>,
    promise: i32,
}

pub struct Search {
    max_delay: Duration,
    random: Rng,
    /// The undisturbed run, and the same with a user who does not wait for `load`.
    roots: Vec<Node>,
    nodes: Vec<Node>,
    early_user: Option<Attempt>,
    /// Hashes of whole orders, and of the tasks and pairs of tasks in them.
    orders: FxHashSet<u64>,
    features: FxHashSet<u64>,
    has_skipped: bool,
    coverage: Coverage,
}

impl Search {
    pub fn new(job: &Job, base: Graph, max_delay: Duration) -> Self {
        let start = |user_is_early| Attempt {
            steering: Steering { user_is_early, ..job.steering.clone() },
            since: Time::default(),
        };
        let mut search = Self {
            max_delay,
            random: Rng::with_seed(job.seed),
            roots: Vec::new(),
            nodes: Vec::new(),
            early_user: (!job.actions.steps.is_empty()).then(|| start(true)),
            orders: FxHashSet::default(),
            features: FxHashSet::default(),
            has_skipped: false,
            coverage: Coverage::default(),
        };
        search.add(start(false), base);
        search
    }

    pub fn coverage(&self) -> Coverage {
        let is_empty = self.roots.is_empty() && self.nodes.is_empty() && self.early_user.is_none();
        Coverage { exhausted: is_empty && !self.has_skipped, ..self.coverage }
    }

    pub fn add(&mut self, attempt: Attempt, graph: Graph) {
        let (order, depth) = (order_of(&graph), attempt.steering.departures.len());
        for hashes in
            [&mut self.orders, &mut self.features].into_iter().filter(|hashes| hashes.len() >= MOST_HASHES)
        {
            hashes.clear();
        }
        let is_new = self.orders.insert(FxBuildHasher.hash_one(&order));
        self.coverage.distinct_orders += u64::from(is_new);
        let new_tasks = order.iter().filter(|&&task| self.features.insert(task)).count();
        let new_pairs =
            order.windows(2).filter(|pair| self.features.insert(FxBuildHasher.hash_one(pair))).count();
        let promise = (8 * new_tasks.min(3) + 2 * new_pairs.min(4)) as i32 - 8 * depth as i32;
        let node = Node { attempt, bytes: graph.size(), graph, moves: None, promise };
        match depth {
            0 => self.roots.push(node),
            _ if !is_new => {}
            MOST_DEPARTURES.. => self.has_skipped = true,
            _ => self.keep(node),
        }
    }

    fn keep(&mut self, node: Node) {
        self.nodes.push(node);
        while self.nodes.len() > MOST_NODES
            || self.nodes.iter().map(|node| node.bytes).sum::<usize>() > MOST_NODE_BYTES
        {
            let worst = (0..self.nodes.len()).min_by_key(|&index| self.nodes[index].promise).unwrap_or(0);
            self.nodes.swap_remove(worst);
            self.has_skipped = true;
        }
    }

    /// Empty if there is nothing left to try.
    pub fn next(&mut self, count: usize) -> Vec<Attempt> {
        let mut attempts = Vec::from_iter(self.early_user.take());
        while attempts.len() < count && !(self.roots.is_empty() && self.nodes.is_empty()) {
            let from_root = self.nodes.is_empty() || (attempts.len() % 2 == 0 && !self.roots.is_empty());
            attempts.extend(self.take_move(from_root));
        }
        let deepest = attempts.iter().map(|attempt| departure_count(&attempt.steering)).max();
        self.coverage.most_departures = self.coverage.most_departures.max(deepest.unwrap_or(0));
        attempts
    }

    /// `None` if the node that was picked has no move left.
    fn take_move(&mut self, from_root: bool) -> Option<Attempt> {
        let (nodes, random) = (if from_root { &mut self.roots } else { &mut self.nodes }, &mut self.random);
        let index =
            (0..TOURNAMENT).map(|_| random.usize(..nodes.len())).max_by_key(|&index| nodes[index].promise)?;
        let Node { attempt, graph, moves: left, promise, .. } = &mut nodes[index];
        let is_undisturbed = departure_count(&attempt.steering) == 0;
        let left = left.get_or_insert_with(|| {
            let (mut all, is_complete) = moves(graph, attempt.since, self.max_delay);
            self.has_skipped |= !is_complete;
            self.coverage.single_departures += if is_undisturbed { all.len() as u64 } else { 0 };
            random.shuffle(&mut all);
            all.sort_by_key(|next| std::cmp::Reverse(next.rank));
            all
        });
        let Some(Move { task, change, .. }) = left.pop() else {
            nodes.swap_remove(index);
            return None;
        };
        *promise -= i32::from(!is_undisturbed && !from_root);
        self.coverage.single_departures_tried += u64::from(is_undisturbed);
        let mut steering = attempt.steering.clone();
        let since = if let Change::Hasten(_) = change {
            steering.departures.extend(parts(graph, task).map(|part| graph.departure(part, change)));
            graph.tasks[task].created_at
        } else {
            steering.departures.push(graph.departure(task, change));
            graph.tasks[task].start()
        };
        Some(Attempt { steering, since: since + Duration::from_nanos(1) })
    }
}
