//! Reads one record, a receipt or a line of an export or a feed, into no more memory than a true one could need.
//!
//! A fixed limit cannot do that. Release 0.1 logged rolls that carry up to 490 MB of custom dice, and those must stay
//! readable, but a small gzip file can unpack to as much of anything. So every record gets the same fixed allowance,
//! and each valid custom die in it adds to that.

use std::collections::BTreeSet;
use std::io::{self, BufRead, ErrorKind};

use crate::dice::CustomDie;
use crate::proof::encoding::quoting::Quoting;

/// Custom dice apart, the longest record is the receipt of a signed roll with a body of 8 MiB, 34,000 labelled dice
/// and 50,000 steps: about 72 MB.
const MAX_RECORD_BYTES: usize = 80 << 20;
/// Custom dice apart, the longest string is the `raw` of a full spellbook with its signed body: about 24 MB.
const MAX_STRING_BYTES: usize = 32 << 20;
const MAX_DEPTH: usize = 128;

/// More than fit into the 8,000 characters of a canonical form.
const MAX_CUSTOM_DICE: usize = 1400;
/// Smaller dice fit into the fixed allowance, and no die is larger, however it is spaced and escaped.
const DIE_BYTES: std::ops::Range<usize> = 1 << 10..2 << 20;
/// A receipt holds each die in `command`, `raw` and `roll`, and a tool that saves it again may triple two of those.
const ALLOWANCE_PER_DIE_BYTE: usize = 8;

/// Appends the next line, with its line feed unless the input ends first.
pub(crate) fn read_line(input: &mut impl BufRead, text: &mut Vec<u8>) -> io::Result<()> {
    read_record(input, text, |chunk| {
        let length = { chunk }.skip_until(b'\n').ok()?;
        chunk[..length].ends_with(b"\n").then_some(length)
    })
}

/// Appends the input up to its end, or until `end_in` finds the record's end in a chunk. A record that passes its
/// allowance fails with [`ErrorKind::FileTooLarge`].
pub(super) fn read_record(
    input: &mut impl BufRead,
    text: &mut Vec<u8>,
    mut end_in: impl FnMut(&[u8]) -> Option<usize>,
) -> io::Result<()> {
    let (start, mut allowance) = (text.len(), Allowance::default());
    loop {
        let chunk = match input.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            chunk => chunk?,
        };
        let end = end_in(chunk);
        let length = end.unwrap_or(chunk.len());
        // Untouched room costs no memory, but each outgrown buffer does, until the allocator returns it.
        if text.len() > 1 << 20 && text.capacity() < MAX_RECORD_BYTES {
            text.reserve(MAX_RECORD_BYTES);
        }
        text.extend_from_slice(&chunk[..length]);
        input.consume(length);
        if !allowance.covers(&text[start..]) {
            return Err(io::Error::new(
                ErrorKind::FileTooLarge,
                "it holds a record far larger than any event or receipt",
            ));
        }
        if end.is_some() || length == 0 {
            return Ok(());
        }
    }
}

#[derive(Default)]
struct Allowance {
    scanned: usize,
    quoting: Quoting,
    string_bytes: usize,
    /// Where each object that is still open starts.
    objects: Vec<usize>,
    open_arrays: usize,
    dice: BTreeSet<String>,
    added_bytes: usize,
}

impl Allowance {
    /// `record` is all that has been read so far. Each byte is looked at once, and those of a short record never.
    fn covers(&mut self, record: &[u8]) -> bool {
        if record.len() <= MAX_STRING_BYTES {
            return true;
        }
        for (offset, &byte) in (self.scanned..).zip(&record[self.scanned..]) {
            self.string_bytes = if self.quoting.hides(byte) { self.string_bytes + 1 } else { 0 };
            match byte {
                _ if self.string_bytes > MAX_STRING_BYTES + self.added_bytes => return false,
                _ if self.string_bytes > 0 => {}
                b'{' if self.objects.len() == MAX_DEPTH => return false,
                b'[' if self.open_arrays == MAX_DEPTH => return false,
                b'[' => self.open_arrays += 1,
                b']' => self.open_arrays = self.open_arrays.saturating_sub(1),
                b'{' => self.objects.push(offset),
                b'}' if let Some(start) = self.objects.pop() => self.note_object(&record[start..=offset]),
                _ => {}
            }
        }
        self.scanned = record.len();
        record.len() <= MAX_RECORD_BYTES + self.added_bytes
    }

    fn note_object(&mut self, object: &[u8]) {
        if DIE_BYTES.contains(&object.len())
            && self.dice.len() < MAX_CUSTOM_DICE
            && let Ok(die) = serde_json::from_slice::<CustomDie>(object)
            && die.validate().is_ok()
            && self.dice.insert(die.name().to_owned())
        {
            // Measured as the server writes it, so that padding earns nothing.
            let bytes = serde_json::to_vec(&die).map_or(0, |json| json.len());
            self.added_bytes = self.added_bytes.saturating_add(bytes * ALLOWANCE_PER_DIE_BYTE);
        }
    }
}
