//! A stream of server-sent events, read a line at a time.

use std::io::{BufReader, ErrorKind};
use std::time::Duration;

use ureq::BodyReader;

use super::Error;
use super::transport::Transport;
use crate::kernel::audit::read_line;

pub struct Lines(BufReader<BodyReader<'static>>);

impl Lines {
    /// The stream ends once `lasting` has passed.
    pub fn open(transport: &Transport, path: &str, lasting: Duration) -> Result<Self, Error> {
        Ok(Self(BufReader::new(transport.stream(path, "text/event-stream", lasting)?.into_reader())))
    }

    /// The next whole line, unless the stream ends or breaks first.
    pub fn next_line(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let mut line = Vec::new();
        match read_line(&mut self.0, &mut line) {
            // Connecting again would only bring the same line.
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                Err(Error::Unexpected(format!("the stream cannot be read: {error}")))
            }
            Ok(()) if line.ends_with(b"\n") => Ok(Some(line)),
            _ => Ok(None),
        }
    }
}
