//! A feed must give each event once, in order.

use super::Error;
use crate::kernel::Violation;
use crate::kernel::audit::{Entry, Fault};

/// Requires a line of a feed to be event `seq`, and to agree with its own bytes.
pub fn check_feed_line(line: &[u8], seq: u64) -> Result<(), Error> {
    let entry = read_entry(line.trim_ascii(), seq)?;
    if entry.event.seq != seq {
        let skipped = Violation::differs("the feed sent another event in its place", seq, entry.event.seq);
        return Err(Fault::at(seq, skipped).into());
    }
    Ok(())
}

/// Reads the JSON that was sent as event `seq`, and requires it to agree with its own bytes.
pub fn read_entry(json: &[u8], seq: u64) -> Result<Entry, Error> {
    Entry::from_json(json).or_else(|violation| {
        Entry::require_decodable(json).map_err(Error::unknown)?;
        Err(Fault::at(seq, violation).into())
    })
}
