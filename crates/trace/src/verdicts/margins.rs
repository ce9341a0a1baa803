//! The least amount by which a change flips two lines.

use std::{io, time::Duration};

use super::{BUDGET, Flip, Trial, matching::Matching};

/// A margin is found to within this share of itself, or this long.
pub(super) const PRECISION: (f64, Duration) = (0.0005, Duration::from_micros(100));
const MOST_MARGIN_ROUNDS: usize = 18;

impl Trial<'_> {
    /// Narrows each flip's amount. The first guesses are either side of the time between the two lines.
    pub(super) fn find_margins(&mut self) -> io::Result<()> {
        let budget = self.spent.saturating_add(BUDGET / 2);
        // For each line, an amount that is known not to flip it.
        let mut too_small = vec![Duration::ZERO; self.evidence.len()];
        for _ in 0..MOST_MARGIN_ROUNDS {
            let guess = |line: usize| {
                let Some(Flip::By(task, change)) = self.evidence[line].in_chromium else { return None };
                let gap = self.base.lines[line].console.time_ms - self.base.lines[line - 1].console.time_ms;
                let amount =
                    next_guess(too_small[line], change.amount(), Duration::from_nanos((gap * 1e6) as u64))?;
                Some((line, task, change.with_amount(amount)))
            };
            let guesses: Vec<_> = (1..self.evidence.len()).filter_map(guess).collect();
            for batch in guesses.chunks(self.batch_size) {
                let (base, batch) = (self.base, &batch[..self.room(budget).min(batch.len())]);
                let graphs =
                    self.rerun(batch.iter().map(|&(_, task, change)| vec![base.departure(task, change)]))?;
                for (&(line, task, change), graph) in batch.iter().zip(graphs) {
                    if Matching::new(base, &graph).flips(line) {
                        self.evidence[line].in_chromium = Some(Flip::By(task, change));
                    } else {
                        too_small[line] = change.amount();
                    }
                }
            }
        }
        Ok(())
    }
}

/// `None` once the two amounts are close enough.
fn next_guess(too_small: Duration, enough: Duration, gap: Duration) -> Option<Duration> {
    let slack = |amount: Duration| amount.mul_f64(PRECISION.0).max(PRECISION.1);
    let near_gap = [gap + slack(gap) / 2, gap.saturating_sub(slack(gap) / 2)];
    let middle =
        Duration::from_secs_f64((too_small.max(PRECISION.1 / 2).as_secs_f64() * enough.as_secs_f64()).sqrt());
    let guess = near_gap.into_iter().find(|&guess| too_small < guess && guess < enough).unwrap_or(middle);
    (enough - too_small > slack(enough) + PRECISION.1 / 10).then_some(guess)
}
