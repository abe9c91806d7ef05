//! How long one seat's optional witnesses may keep a session waiting past a prompt answer: in the long run, a tenth
//! of the time. Against a flood of prompt ones, `waiting` has the seats take turns.
//!
//! It is the seat that is charged, since a new key costs nothing. Times are the server's uptime.

use std::time::Duration;

/// An answer within this time is free.
const PROMPT: Duration = Duration::from_millis(500);
const REST_PER_WAIT: u32 = 10;
/// What one miss costs.
const REST: Duration = Duration::from_secs(30);

#[derive(Debug, Default)]
pub struct Allowance {
    /// When all its waits are paid for.
    paid_at: Duration,
    rests_until: Duration,
}

impl Allowance {
    pub fn charge_miss(&mut self, now: Duration) {
        self.charge(REST, now);
    }

    pub fn charge_answer(&mut self, waited: Duration, now: Duration) {
        self.charge(waited.saturating_sub(PROMPT) * REST_PER_WAIT, now);
    }

    fn charge(&mut self, cost: Duration, now: Duration) {
        self.paid_at = self.paid_at.max(now) + cost;
        if !cost.is_zero() && self.paid_at >= now + REST {
            self.rests_until = self.paid_at;
        }
    }

    /// Until when the seat's witnesses are not present, if they are not.
    pub fn rests_until(&self, now: Duration) -> Option<Duration> {
        (self.rests_until > now).then_some(self.rests_until)
    }

    /// A sender's own witness is asked even while it rests. After three misses running, this is how long it is not.
    pub fn barred_for(&self, now: Duration) -> Option<Duration> {
        self.paid_at.checked_sub(now + 2 * REST).filter(|wait| !wait.is_zero())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn seconds(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    #[test]
    fn one_miss_costs_thirty_seconds_and_the_third_bars_the_seats_own_commands() {
        let mut allowance = Allowance::default();
        allowance.charge_miss(seconds(100));
        assert_eq!(allowance.rests_until(seconds(129)), Some(seconds(130)));
        assert_eq!(allowance.rests_until(seconds(130)), None);
        allowance.charge_miss(seconds(103));
        assert_eq!(allowance.barred_for(seconds(103)), None);
        allowance.charge_miss(seconds(106));
        assert_eq!(allowance.barred_for(seconds(106)), Some(seconds(24)));
        assert_eq!(allowance.barred_for(seconds(130)), None);
    }

    #[test]
    fn prompt_answers_are_free_and_answers_that_are_just_in_time_are_not() {
        let (mut allowance, late) = (Allowance::default(), Duration::from_millis(2900));
        (0..1000).for_each(|_| allowance.charge_answer(PROMPT, seconds(0)));
        allowance.charge_answer(late, seconds(3));
        assert_eq!(allowance.rests_until(seconds(3)), None);
        allowance.charge_answer(late, seconds(6));
        assert_eq!(allowance.rests_until(seconds(6)), Some(seconds(51)));
    }
}
