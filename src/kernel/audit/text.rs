//! Undoes what editors, shells and archivers do to a file: gzip, byte-order marks and UTF-16.

use std::io::{self, BufReader, Chain, Cursor, ErrorKind, Read};

use flate2::read::MultiGzDecoder;

use super::allowance::read_record;
#[cfg(target_family = "wasm")]
use super::utf16::decoded;
use crate::proof::{NoteError, VerifierKey};

/// Far more than any note, key or token takes.
pub(super) const MAX_NOTE_BYTES: usize = 1 << 20;

/// The input as UTF-8. Windows PowerShell writes UTF-16 whenever output is redirected to a file.
pub(super) fn plain<'a>(input: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let input = peek(input, 2)?;
    let unpacked: Box<dyn Read + 'a> = match start_of(&input) {
        [0x1f, 0x8b] => Box::new(Gunzip(MultiGzDecoder::new(input))),
        _ => Box::new(input),
    };
    let text = peek(decoded(unpacked)?, 2)?;
    if start_of(&text).contains(&0) {
        let cause = "it is binary, UTF-32, or UTF-16 with no byte-order mark; save it as UTF-8";
        return Err(io::Error::new(ErrorKind::InvalidData, cause));
    }
    Ok(text)
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn decoded(input: impl Read) -> io::Result<impl Read> {
    Ok(encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

/// The whole of a small file, such as a key or a token.
pub(crate) fn read_text(input: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    plain(input)?.take(MAX_NOTE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_NOTE_BYTES {
        return Err(io::Error::new(ErrorKind::FileTooLarge, "it is far too large for a key or a token"));
    }
    into_text(bytes)
}

/// A verifier key, alone or in the reply of `/v1/key`.
pub(crate) fn key_in(text: &str) -> Result<VerifierKey, NoteError> {
    let reply: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    reply["key"].as_str().unwrap_or(text).parse()
}

/// The whole of a file that may be a receipt.
pub(super) fn read_saved(input: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    read_record(&mut BufReader::new(plain(input)?), &mut bytes, |_| None)?;
    into_text(bytes).map(|text| unfenced(&text).map(str::to_owned).unwrap_or(text))
}

/// What stands in a code fence or a `[code]` tag, as a forum quotes a file.
fn unfenced(text: &str) -> Option<&str> {
    let text = text.trim();
    if text.starts_with("```") || text.starts_with("~~~") {
        // The opening fence may name a language.
        return Some(
            text.trim_matches(['`', '~']).trim_start_matches(|sign: char| sign.is_ascii_alphabetic()),
        );
    }
    let (opening, rest) = text.split_once(']')?;
    let (inside, closing) = rest.rsplit_once('[')?;
    (opening.get(..5)?.eq_ignore_ascii_case("[code") && closing.eq_ignore_ascii_case("/code]"))
        .then_some(inside)
}

fn into_text(bytes: Vec<u8>) -> io::Result<String> {
    String::from_utf8(bytes).map_err(|_| io::Error::new(ErrorKind::InvalidData, "it is not UTF-8 text"))
}

/// A reader whose first bytes can be looked at before they are read.
pub(super) type Peeked<R> = Chain<Cursor<Vec<u8>>, R>;

pub(super) fn peek<R: Read>(mut input: R, length: u64) -> io::Result<Peeked<R>> {
    let mut start = Vec::new();
    input.by_ref().take(length).read_to_end(&mut start)?;
    Ok(Cursor::new(start).chain(input))
}

pub(super) fn start_of<R>(input: &Peeked<R>) -> &[u8] {
    input.get_ref().0.get_ref()
}

/// Ends where a cut archive ends, so that the export inside is named as cut.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .or_else(|error| if error.kind() == ErrorKind::UnexpectedEof { Ok(0) } else { Err(error) })
    }
}
