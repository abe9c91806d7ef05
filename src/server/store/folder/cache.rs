//! Keeps each session's cache in sorted buckets, since most of its values are far smaller than a sled key's cost.
//!
//! A bucket is stored under the highest key that it may hold, so a key is in the first bucket at or after it.

use super::layout::{self, Bucket, Bytes, encode};
use super::records::{Batch, Records, damaged, decode};
use super::volume::Keyed;
use crate::kernel::SessionId;
use crate::server::store::StoreError;

/// A fuller bucket is split. Each always fits one sled value, so that their keys need not be prefix-free.
const BUCKET_BYTES: usize = 2000;
/// A longer value has a record of its own.
const SMALL_VALUE_BYTES: usize = 128;

pub fn get(sled: &Records, session: SessionId, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
    let Some((name, record)) = find_bucket(sled, session, key)? else { return Ok(None) };
    match decode::<Bucket>(&name, &record)?.into_iter().find(|(found, _)| *found == key) {
        None => Ok(None),
        Some((_, Some(small))) => Ok(Some(small.to_vec())),
        Some((_, None)) => {
            let name = layout::large_value_key(session, key);
            sled.get(&name)?.ok_or_else(|| damaged(&name, "is missing")).map(Some)
        }
    }
}

/// Reads all of the session's cache, to find any damage in it.
pub fn check(sled: &Records, session: SessionId) -> Result<(), StoreError> {
    let prefix = layout::buckets_of(session);
    let mut start = prefix.clone();
    while let Some((name, record)) = sled.first(&prefix, &start)? {
        for (key, _) in decode::<Bucket>(&name, &record)?.iter().filter(|(_, small)| small.is_none()) {
            get(sled, session, key)?;
        }
        start = [&name[..], &[0]].concat();
    }
    Ok(())
}

fn find_bucket(sled: &Records, session: SessionId, key: &[u8]) -> Result<Option<Keyed>, StoreError> {
    sled.first(&layout::buckets_of(session), &layout::bucket_key(session, Some(key)))
}

/// The buckets that a batch changes.
#[derive(Default)]
pub struct Changes<'a>(Vec<Changed<'a>>);

struct Changed<'a> {
    session: SessionId,
    /// Its key in sled, and its record there, if it has one.
    name: Vec<u8>,
    record: Option<Vec<u8>>,
    added: Bucket<'a>,
}

impl<'a> Changes<'a> {
    /// Sessions and keys must come in rising order.
    pub fn put(
        &mut self,
        sled: &Records,
        session: SessionId,
        key: &'a [u8],
        value: &'a [u8],
        batch: &mut Batch,
    ) -> Result<(), StoreError> {
        if self.0.last().is_none_or(|last| last.name < layout::bucket_key(session, Some(key))) {
            let (name, record) = find_bucket(sled, session, key)?.unzip();
            let name = name.unwrap_or_else(|| layout::bucket_key(session, None));
            self.0.push(Changed { session, name, record, added: Vec::new() });
        }
        let small = (value.len() <= SMALL_VALUE_BYTES).then_some(value);
        if small.is_none() {
            batch.put(&layout::large_value_key(session, key), value);
        }
        self.0.last_mut().expect("the key's bucket is loaded").added.push((key, small));
        Ok(())
    }

    /// About how much they will add to the batch.
    pub fn bytes(&self) -> usize {
        self.0.len() * BUCKET_BYTES
    }

    pub fn write(self, batch: &mut Batch) -> Result<(), StoreError> {
        for Changed { session, name, record, added } in self.0 {
            let mut bucket: Bucket = added;
            if let Some(record) = &record {
                bucket.extend(decode::<Bucket>(&name, record)?);
            }
            // The sort is stable, so a new value comes before the one that it replaces.
            bucket.sort_by_key(|(key, _)| *key);
            bucket.dedup_by_key(|(key, _)| *key);
            write_bucket(session, &name, &bucket, batch);
        }
        Ok(())
    }
}

fn write_bucket(session: SessionId, name: &[u8], entries: &[(&[u8], Option<&[u8]>)], batch: &mut Batch) {
    let record = encode(&Vec::from_iter(entries.iter().map(|(key, small)| (Bytes(key), small.map(Bytes)))));
    if record.len() <= BUCKET_BYTES || entries.len() == 1 {
        return batch.put(name, &record);
    }
    let (lower, upper) = entries.split_at(entries.len() / 2);
    write_bucket(session, &layout::bucket_key(session, lower.last().map(|(key, _)| *key)), lower, batch);
    write_bucket(session, name, upper, batch);
}
