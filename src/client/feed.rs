//! The live feed: server-sent events, resumed where they broke off.

use std::time::Duration;

use serde_json::Value;

use super::Error;
use super::lines::Lines;
use super::transport::Transport;
use crate::careful::{check_feed_line, parse_reply};

/// A connection that died silently is only found out by renewing it.
const RENEW_AFTER: Duration = Duration::from_secs(120);
const RECONNECT_PAUSE: Duration = Duration::from_millis(250);

/// A session's events in order, with no gap or repeat. It waits for each one, and never ends: after an error,
/// asking again carries on from the same place.
pub struct Feed {
    transport: Transport,
    next: u64,
    lines: Option<Lines>,
}

impl Feed {
    pub(super) fn new(transport: Transport, next: u64) -> Self {
        Self { transport, next, lines: None }
    }

    fn next_event(&mut self) -> Result<Value, Error> {
        loop {
            let mut lines = match self.lines.take() {
                Some(lines) => lines,
                None => Lines::open(&self.transport, &format!("/events?from={}", self.next), RENEW_AFTER)?,
            };
            let Some(data) = next_data(&mut lines)? else {
                std::thread::sleep(RECONNECT_PAUSE);
                continue;
            };
            check_feed_line(&data, self.next)?;
            (self.next, self.lines) = (self.next + 1, Some(lines));
            return parse_reply(&data);
        }
    }
}

/// The next whole `data:` line, unless the stream breaks first. An event's JSON is always one line.
fn next_data(lines: &mut Lines) -> Result<Option<Vec<u8>>, Error> {
    const PREFIX: &[u8] = b"data:";
    while let Some(mut line) = lines.next_line()? {
        if line.starts_with(PREFIX) {
            line.drain(..PREFIX.len());
            return Ok(Some(line));
        }
    }
    Ok(None)
}

impl Iterator for Feed {
    type Item = Result<Value, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_event())
    }
}

impl std::fmt::Debug for Feed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Feed").field("next", &self.next).finish_non_exhaustive()
    }
}
