//! What a new message is refused for. These are no rules, so they can change without breaking a log.

use super::{Chat, Refused};
use crate::kernel::credentials_in;
use crate::kernel::game::Context;

/// A player may send this many messages at once, and after that one in each interval.
const BURST: u64 = 10;
const INTERVAL_MS: u64 = 1000;

impl Chat {
    pub(super) fn admit_message(&self, context: &Context, text: &str) -> Result<(), Refused> {
        if let Some((_, secret)) = credentials_in(text).next() {
            return Err(Refused::SecretInMessage { secret });
        }
        let rested_at = self.rested_at.get(&context.actor).copied().unwrap_or_default();
        if rested_at.saturating_sub(context.time) > (BURST - 1) * INTERVAL_MS {
            return Err(Refused::TooManyMessages);
        }
        Ok(())
    }

    pub(super) fn count_message(&mut self, context: &Context) {
        let rested_at = self.rested_at.entry(context.actor).or_default();
        *rested_at = context.time.max(*rested_at).saturating_add(INTERVAL_MS);
    }
}
