//! The logs in sled. Its cost is per key, so consecutive events share one, as a *pack*.

use std::mem;
use std::ops::Range;

use super::cache;
use super::layout::{self, Bytes, Catalog, Head, Identity, Progress, Summary, encode};
use super::logs::{Backlog, Log};
use super::records::{Batch, Records, after, damaged, decode};
use crate::kernel::SessionId;
use crate::server::store::{NO_SESSION, READ_BYTES, StoreError, missing_event, status};

/// A pack is closed at this size, which leaves room in its sled value for the usual last event.
const PACK_BYTES: usize = 3600;

/// None if sled is empty, or was still being filled.
pub fn read_identity(sled: &Records) -> Result<Option<Identity>, StoreError> {
    let Some(record) = sled.get(layout::IDENTITY)? else { return Ok(None) };
    match decode(layout::IDENTITY, &record)? {
        format if format > layout::FORMAT => Ok(Some(Identity { format, verifier_key: String::new() })),
        _ => decode(layout::IDENTITY, &record).map(Some),
    }
}

pub fn read_progress(sled: &Records) -> Result<Progress, StoreError> {
    sled.get(layout::PROGRESS)?.map_or(Ok(Progress::default()), |record| decode(layout::PROGRESS, &record))
}

/// The catalog as sled has it. Format 1 has no marker, and gets `new_marker`.
pub fn read_catalog(sled: &Records, identity: Identity, new_marker: [u8; 8]) -> Result<Catalog, StoreError> {
    let summary = if identity.format == 1 {
        let status = cache::get(sled, NO_SESSION, status::KEY)?;
        Summary {
            marker: new_marker,
            notes: status.map(|status| (status::KEY.into(), status)).into_iter().collect(),
        }
    } else {
        decode(
            layout::SUMMARY,
            &sled.get(layout::SUMMARY)?.ok_or_else(|| damaged(layout::SUMMARY, "is missing"))?,
        )?
    };
    let (mut heads, mut start) = (Vec::new(), layout::HEADS.to_vec());
    while let Some((key, mut record)) = sled.first(layout::HEADS, &start)? {
        let session =
            key[layout::HEADS.len()..].try_into().map_err(|_| damaged(&key, "has a malformed key"))?;
        // These give a head of format 1 its last two fields. After a whole head they are not read.
        record.extend([0, 0]);
        heads.push((SessionId(session), decode(&key, &record)?));
        start = after(&key);
    }
    Ok(Catalog { identity, progress: read_progress(sled)?, summary, is_archive_whole: false, heads })
}

/// Reads packs from `range.start` on, until the range or the allowance of bytes is used up. A bad pack is an error
/// only if it is the first.
pub fn read(sled: &Records, session: SessionId, range: Range<u64>) -> Result<Vec<Vec<u8>>, StoreError> {
    let (mut events, mut bytes) = (Vec::new(), 0);
    while range.start + (events.len() as u64) < range.end && bytes < READ_BYTES {
        match read_pack(sled, session, range.start + events.len() as u64..range.end, &mut events) {
            Ok(read) => bytes += read,
            Err(error) if events.is_empty() => return Err(error),
            Err(_) => break,
        }
    }
    Ok(events)
}

/// Adds the events that one pack has from `range.start` on, and gives the pack's size.
fn read_pack(
    sled: &Records,
    session: SessionId,
    range: Range<u64>,
    events: &mut Vec<Vec<u8>>,
) -> Result<usize, StoreError> {
    let (prefix, seq) = (layout::packs_of(session), range.start);
    let missing = || missing_event(session, seq);
    let (key, record) = sled.first(&prefix, &layout::pack_key(session, seq + 1))?.ok_or_else(missing)?;
    let end = u64::from_be_bytes(key[prefix.len()..].try_into().map_err(|_| missing())?);
    let pack: Vec<&[u8]> = decode(&key, &record)?;
    let skipped = (pack.len() as u64).checked_sub(end - seq).ok_or_else(missing)?;
    let wanted = range.end.min(end) - seq;
    events.extend(pack.into_iter().skip(skipped as usize).take(wanted as usize).map(<[u8]>::to_vec));
    Ok(record.len())
}

/// Writes to sled in several batches, the last of which says how far sled has come. Until then the journal or the
/// archive still has everything, and whatever part was stored is the same data, so it can be stored again.
pub struct Packer<'a> {
    sled: &'a Records,
    /// Readers wait while sled applies a batch, and the journal's syncs wait behind its writes.
    batch_bytes: usize,
    batch: Batch,
    buckets: cache::Changes<'a>,
}

impl<'a> Packer<'a> {
    pub fn new(sled: &'a Records, batch_bytes: usize) -> Self {
        Self { sled, batch_bytes, batch: Batch::default(), buckets: cache::Changes::default() }
    }

    /// Stores all that the backlog holds.
    pub fn write(mut self, backlog: &'a Backlog, identity: &Identity) -> Result<(), StoreError> {
        for (session, log) in backlog.logs.iter().filter(|(_, log)| !log.tail.is_empty()) {
            self.add_events(*session, log.head.size, &log.tail)?;
            self.add_head(*session, &log.head_with_tail())?;
        }
        self.add_caches(&backlog.logs)?;
        for session in &backlog.deleted {
            for prefix in [layout::packs_of, layout::buckets_of, layout::large_values_of, layout::head_key] {
                self.sled.remove_all(&prefix(*session), &mut self.batch)?;
            }
        }
        self.finish(identity, backlog.progress, &backlog.summary)
    }

    pub fn add_events(
        &mut self,
        session: SessionId,
        first_seq: u64,
        events: &[impl AsRef<[u8]>],
    ) -> Result<(), StoreError> {
        let mut size = first_seq;
        for pack in runs(events, PACK_BYTES) {
            size += pack.len() as u64;
            self.batch.put(&layout::pack_key(session, size), &encode(&pack));
            self.commit_if_full()?;
        }
        Ok(())
    }

    pub fn add_head(&mut self, session: SessionId, head: &Head) -> Result<(), StoreError> {
        self.batch.put(&layout::head_key(session), &encode(head));
        self.commit_if_full()
    }

    pub fn add_caches(&mut self, logs: &'a [(SessionId, Log)]) -> Result<(), StoreError> {
        for (session, log) in logs {
            for (key, value) in &log.cache {
                self.buckets.put(self.sled, *session, key, value, &mut self.batch)?;
                self.commit_if_full()?;
            }
        }
        Ok(())
    }

    pub fn finish(
        mut self,
        identity: &Identity,
        progress: Progress,
        summary: &Summary,
    ) -> Result<(), StoreError> {
        self.batch.put(layout::IDENTITY, &encode(identity));
        self.batch.put(layout::PROGRESS, &encode(&progress));
        self.batch.put(layout::SUMMARY, &encode(summary));
        self.commit()
    }

    fn commit_if_full(&mut self) -> Result<(), StoreError> {
        if self.batch.bytes() + self.buckets.bytes() >= self.batch_bytes { self.commit() } else { Ok(()) }
    }

    fn commit(&mut self) -> Result<(), StoreError> {
        mem::take(&mut self.buckets).write(&mut self.batch)?;
        self.sled.commit(mem::take(&mut self.batch))
    }
}

/// Cuts the events into runs, each of which ends with the event that takes it to `bytes`.
pub fn runs(events: &[impl AsRef<[u8]>], bytes: usize) -> impl Iterator<Item = Vec<Bytes<'_>>> {
    let mut events = events.iter().map(AsRef::as_ref);
    std::iter::from_fn(move || {
        let (mut run, mut taken) = (Vec::new(), 0);
        while taken < bytes
            && let Some(event) = events.next()
        {
            taken += event.len();
            run.push(Bytes(event));
        }
        (!run.is_empty()).then_some(run)
    })
}
