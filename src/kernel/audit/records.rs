//! Reads an export as a stream: one thread cuts it into batches, and the others decode them.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{Receiver, sync_channel};

use super::allowance::{read_line, read_record};
use super::entry::{Entry, undecodable_leaf};
use super::export::{FORMAT, Header};
use super::json::{Object, not_json};
use super::{Error, text};
use crate::kernel::Violation;
use crate::proof::Hash;
use crate::proof::encoding::quoting::Quoting;

const BATCH_BYTES: usize = 128 << 10;
const BATCH_RECORDS: usize = 512;
/// Enough to keep the decoders ahead of the reducer. With the two limits above, it bounds the memory in use.
const BATCHES_AHEAD: usize = 16;
/// No editor leaves more blank space than this between two records.
const MAX_GAP_BYTES: usize = 64 << 10;

/// What can follow an export's header.
pub(crate) enum Record {
    Event(Box<Entry>),
    /// The signed checkpoint.
    Footer(String),
    /// JSON that stops before it is complete.
    Unfinished,
    /// An event whose bytes are damaged, or are from a later release.
    Undecodable(Hash, Violation),
    Bad(Violation),
}

impl Record {
    fn decode(text: &[u8]) -> Self {
        if let Some(entry) = Entry::from_untouched(text) {
            return Self::Event(Box::new(entry));
        }
        let fields = match Object::parse(text) {
            Ok(fields) => fields,
            Err(error) if error.is_eof() => return Self::Unfinished,
            Err(error) => return Self::Bad(not_json(error)),
        };
        if let Some(note) = fields.string("checkpoint").filter(|_| !fields.has("raw")) {
            return Self::Footer(note.into_owned());
        }
        match Entry::from_fields(&fields) {
            Ok(entry) => Self::Event(Box::new(entry)),
            Err(violation) => match undecodable_leaf(&fields) {
                Some(leaf) => Self::Undecodable(leaf, violation),
                None => Self::Bad(violation),
            },
        }
    }
}

/// An export's records, in order.
pub(crate) struct Records<'a> {
    splitter: Splitter<'a>,
    /// How the input ended, once it has. An error waits its turn behind the records before it.
    end: Option<io::Result<()>>,
    decoding: VecDeque<(usize, Receiver<Vec<Record>>)>,
    decoded: std::vec::IntoIter<Record>,
}

impl<'a> Records<'a> {
    pub fn open(export: impl Read + 'a) -> Result<(Header, Self), Error> {
        let mut splitter = Splitter::new(text::plain(export)?)?;
        let mut first = Vec::new();
        splitter.append_next(&mut first)?;
        let records =
            Self { splitter, end: None, decoding: VecDeque::new(), decoded: Vec::new().into_iter() };
        Ok((header(first.trim_ascii())?, records))
    }

    fn read_ahead(&mut self) {
        let in_flight =
            |decoding: &VecDeque<(usize, _)>| decoding.iter().map(|(bytes, _)| bytes).sum::<usize>();
        while self.end.is_none() && in_flight(&self.decoding) < BATCHES_AHEAD * BATCH_BYTES {
            let (mut text, mut ends) = (Vec::with_capacity(BATCH_BYTES + 4096), vec![0]);
            while self.end.is_none() && text.len() < BATCH_BYTES && ends.len() <= BATCH_RECORDS {
                match self.splitter.append_next(&mut text) {
                    Ok(true) => ends.push(text.len()),
                    other => self.end = Some(other.map(drop)),
                }
            }
            let (sender, receiver) = sync_channel(1);
            self.decoding.push_back((text.len().max(BATCH_BYTES), receiver));
            let decode = move || {
                let decode = |span: &[usize]| Record::decode(text[span[0]..span[1]].trim_ascii());
                let records: Vec<_> = ends.windows(2).map(decode).collect();
                // Freed first, so that two large records are never in memory at once.
                drop(text);
                // The reader may have found a fault and left.
                sender.send(records).ok();
            };
            // WebAssembly has no threads, a short export needs none, and a caller on the pool must not wait for it.
            if cfg!(target_family = "wasm") || self.end.is_some() || rayon::current_thread_index().is_some() {
                decode();
            } else {
                rayon::spawn(decode);
            }
        }
    }
}

impl Iterator for Records<'_> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(record) = self.decoded.next() {
                return Some(Ok(record));
            }
            self.read_ahead();
            match self.decoding.pop_front() {
                Some((_, batch)) => {
                    self.decoded = batch.recv().expect("a decoder always answers").into_iter()
                }
                None => return self.end.replace(Ok(()))?.err().map(Err),
            }
        }
    }
}

fn header(text: &[u8]) -> Result<Header, Error> {
    let first = Object::parse(text).unwrap_or_default();
    let problem = match first.string("format").as_deref() {
        Some(FORMAT) if text.len() > text::MAX_NOTE_BYTES => "the export's header is far too long".to_owned(),
        Some(FORMAT) => match serde_json::from_slice(text) {
            Ok(header) => return Ok(header),
            Err(error) => format!("the export's header is damaged: {error}"),
        },
        Some(other) if other.starts_with("astragal-log/") => {
            format!(
                "the export's format is {other}, and this release reads {FORMAT}; a newer release may read it"
            )
        }
        _ if text.is_empty() => "it is empty".to_owned(),
        _ if first.has("proof") => "this is a receipt, not an export; `astragal verify` checks it".to_owned(),
        _ if first.has("detail") => {
            format!("this is an error reply, not an export: {}", first.text("detail"))
        }
        _ => {
            format!(r#"this is not an export, or its start is cut: it must begin {{"format":"{FORMAT}",…}}"#)
        }
    };
    Err(Error::unreadable(&problem))
}

/// Finds where each record ends.
struct Splitter<'a> {
    input: Box<dyn BufRead + 'a>,
    /// One record a line, as the server writes. Otherwise a tool has indented them, or put them in an array.
    by_line: bool,
}

impl<'a> Splitter<'a> {
    fn new(input: impl Read + 'a) -> io::Result<Self> {
        let input = text::peek(input, 4096)?;
        let first_line = text::start_of(&input).trim_ascii_start().split(|byte| *byte == b'\n').next();
        let by_line = first_line.is_some_and(|line| line.starts_with(b"{") && Object::parse(line).is_ok());
        Ok(Self { input: Box::new(BufReader::with_capacity(BATCH_BYTES, input)), by_line })
    }

    /// Says whether there was another record.
    fn append_next(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let start = text.len();
        self.skip_gap()?;
        if self.by_line { read_line(&mut self.input, text) } else { read_object(&mut self.input, text) }?;
        Ok(text.len() > start)
    }

    /// Passes over blank space, and the punctuation of an array around the records.
    fn skip_gap(&mut self) -> io::Result<()> {
        for _ in 0..MAX_GAP_BYTES {
            match self.input.fill_buf()?.first() {
                Some(b'[' | b',' | b']') if !self.by_line => self.input.consume(1),
                Some(byte) if byte.is_ascii_whitespace() => self.input.consume(1),
                _ => return Ok(()),
            }
        }
        let cause = format!("it holds over {} KiB of blank space in a row", MAX_GAP_BYTES >> 10);
        Err(io::Error::new(io::ErrorKind::InvalidData, cause))
    }
}

/// Appends everything up to the brace that closes the next object.
fn read_object(input: &mut impl BufRead, text: &mut Vec<u8>) -> io::Result<()> {
    let (mut depth, mut quoting) = (0_usize, Quoting::default());
    let mut closes = |byte: u8| {
        match byte {
            _ if quoting.hides(byte) => return false,
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => return false,
        }
        depth == 0
    };
    read_record(input, text, |chunk| Some(chunk.iter().position(|&byte| closes(byte))? + 1))
}
