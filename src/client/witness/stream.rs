//! A witness's stream of named messages.

use std::time::{Duration, Instant};

use crate::api::Challenged;
use crate::careful::parse_reply;
use crate::client::Error;
use crate::client::lines::Lines;
use crate::client::transport::Transport;
use crate::kernel::News;

/// A connection that died silently is only found out when its time is up.
const LONGEST: Duration = Duration::from_secs(90);
/// This leaves two heartbeats' time to open the next one, so that presence has no gap.
const RENEW_AFTER: Duration = Duration::from_secs(55);

pub struct Stream {
    lines: Lines,
    opened_at: Instant,
}

pub enum Message {
    Challenge(Challenged),
    News(Box<News>),
    /// A heartbeat, or a message that a witness does not need.
    Other,
}

impl Stream {
    /// Gives the stream and its challenge.
    pub fn open(transport: &Transport) -> Result<(Self, Challenged), Error> {
        let opened_at = Instant::now();
        let mut stream = Self { lines: Lines::open(transport, "/witnesses", LONGEST)?, opened_at };
        loop {
            if let Message::Challenge(challenged) = stream.next()? {
                return Ok((stream, challenged));
            }
        }
    }

    pub fn is_old(&self) -> bool {
        self.opened_at.elapsed() > RENEW_AFTER
    }

    /// The server writes each message's data as one line.
    pub fn next(&mut self) -> Result<Message, Error> {
        let (mut name, mut message) = (Vec::new(), Message::Other);
        while let Some(line) = self.lines.next_line()? {
            if let Some(named) = line.strip_prefix(b"event:") {
                name = named.trim_ascii().to_vec();
            } else if let Some(data) = line.strip_prefix(b"data:") {
                message = match &name[..] {
                    b"challenge" => Message::Challenge(parse_reply(data)?),
                    b"news" => Message::News(parse_reply(data)?),
                    _ => Message::Other,
                };
            } else if line.trim_ascii().is_empty() {
                return Ok(message);
            }
        }
        Err(Error::unavailable("the witness's stream has ended"))
    }
}
