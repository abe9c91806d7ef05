//! One witness in one session. It carries messages and keeps the memory; every check is `careful`'s.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::memory::{MemoryFiles, damaged};
use super::stream::{Message, Stream};
use super::{Witness, unusable};
use crate::api::{Challenged, Me};
use crate::careful::{Alarm, Memory, Report, Step, Witnessing};
use crate::client::transport::read_body;
use crate::client::{Error, Session};
use crate::kernel::audit::Fault;
use crate::kernel::game::Notice;
use crate::kernel::{Answer, Challenge, Cursor, News, Violation};

const RECONNECT_PAUSE: Duration = Duration::from_millis(250);
/// A pledge that was settled on another fork of the log looks like one that stays open.
const SUSPICIOUS_AFTER: Duration = Duration::from_secs(60);

/// A witness that is present in a session until this is dropped. It answers only while it is being iterated.
///
/// Each item is a notice with the code `present`, `witnessed`, `missed`, `restored` or `unsettled`. After
/// [`Error::Unavailable`], asking again reconnects. After [`Error::Dishonest`] it answers no more, and has
/// [evidence](Self::evidence). It also ends within a minute of the session's closing, unless a pledge that it
/// answered is still open.
pub struct Attendance {
    session: Session,
    witnessing: Witnessing,
    memory: Memory,
    path: PathBuf,
    files: MemoryFiles,
    is_saved: bool,
    stream: Option<(Stream, Challenge)>,
    notices: VecDeque<Notice>,
    /// When it last answered, until it says that the pledge is still open.
    answered_at: Option<Instant>,
    is_closed: bool,
    has_ended: bool,
    evidence: Option<Value>,
}

impl Attendance {
    pub(super) fn start(witness: &Witness, session: &Session) -> Result<Self, Error> {
        let (key, me) = (session.key()?, session.transport.get_json::<Me>("/me", &[])?);
        if me.required.is_none() {
            return Err(Error::Usage(
                "this server's release has no witnesses; its operator must upgrade".into(),
            ));
        }
        let path = witness.memories.join(key.memory_name());
        let (files, saved) = MemoryFiles::open(&path).map_err(|error| unusable(&path, &error))?;
        let memory: Memory = saved
            .map_or_else(|| Ok(Memory::default()), |saved| serde_json::from_str(&saved))
            .map_err(|error| unusable(&path, &damaged(&error.to_string())))?;
        let Witness { secret, allow_restores, .. } = witness.clone();
        let mut attendance = Self {
            session: session.clone(),
            witnessing: Witnessing { session: key, player: me.player, secret, allow_restores },
            answered_at: memory.cursor().open.map(|_| Instant::now()),
            memory,
            path,
            files,
            is_saved: true,
            stream: None,
            notices: VecDeque::new(),
            is_closed: false,
            has_ended: false,
            evidence: None,
        };
        attendance.stream = Some(attendance.connect(false)?);
        Ok(attendance)
    }

    /// After [`Error::Dishonest`]: the `alarm`, with the `kept` and the `offered` checkpoint, the `news` that raised
    /// it, and the witness's `memory`.
    pub fn evidence(&self) -> Option<&Value> {
        self.evidence.as_ref()
    }

    fn connect(&mut self, is_renewal: bool) -> Result<(Stream, Challenge), Error> {
        // A server that has lost events by accident learns of it here, before it asks for a share again.
        if let Some(note) = self.memory.checkpoint().filter(|_| !is_renewal) {
            self.session.show_checkpoint(note)?;
        }
        self.is_closed = self.session.view("", &[])?["closed"] == true;
        let (stream, Challenged { challenge, player }) = Stream::open(&self.session.transport)?;
        let hello = json!(self.witnessing.hello(challenge, &self.memory));
        self.session.transport.post_json::<Value>("/witnesses", &hello).map_err(lost_challenge)?;
        if !is_renewal {
            self.notices.push_back(Notice::new("present", format!("present as player {player}'s witness")));
        }
        Ok((stream, challenge))
    }

    /// Deals with one message. After an error there is no stream.
    fn listen(&mut self) -> Result<(), Error> {
        let (mut stream, challenge) = match self.stream.take() {
            Some((old, _)) if old.is_old() => self.connect(true)?,
            Some(current) => current,
            None => {
                std::thread::sleep(RECONNECT_PAUSE);
                self.stream = Some(self.connect(false)?);
                return Ok(());
            }
        };
        if let Message::News(news) = stream.next()? {
            if let Some(answer) = self.consider(&news)? {
                self.send(&answer, challenge)?;
            }
            // Nothing signs `closed`, and an honest close settles the pledge first.
            self.has_ended = self.is_closed && self.memory.cursor().open.is_none();
        } else {
            self.save()?;
        }
        if let Some(pledge) = self.memory.cursor().open
            && self.answered_at.take_if(|at| at.elapsed() > SUSPICIOUS_AFTER).is_some()
        {
            let message = format!(
                "the pledge in event {pledge} was answered a minute ago, and is still open: another required witness \
                 is away, or the server is showing others another log"
            );
            self.notices.push_back(Notice::new("unsettled", message));
        }
        self.stream = Some((stream, challenge));
        Ok(())
    }

    /// Gives an answer only once the memory of it is on disk.
    fn consider(&mut self, news: &News) -> Result<Option<Answer>, Error> {
        let mut step = self.check(news)?;
        if let Some(Cursor { size, open }) = step.fetch {
            let values = [
                Some(self.witnessing.secret.key().to_string()),
                Some(size.to_string()),
                open.map(|open| open.to_string()),
            ];
            let query = ["key", "size", "open"].into_iter().zip(&values);
            let query: Vec<_> = query.filter_map(|(name, value)| Some((name, value.as_deref()?))).collect();
            step = self.check(&self.session.transport.get_json("/witnesses/news", &query)?)?;
        }
        let Step { memory, answer, reports, fetch: None } = step else {
            return Err(Error::Unexpected("the news does not start where it was asked to".into()));
        };
        if memory.cursor().open != self.memory.cursor().open {
            self.answered_at = Some(Instant::now());
        }
        self.is_saved &= memory == self.memory;
        self.memory = memory;
        self.notices.extend(reports.iter().map(notice));
        if answer.is_some() { self.save().map(|()| answer) } else { Ok(None) }
    }

    fn check(&mut self, news: &News) -> Result<Step, Error> {
        self.witnessing.consider(&self.memory, news).map_err(|alarm: Alarm| {
            self.evidence = Some(json!({"alarm": alarm, "news": news, "memory": self.memory}));
            self.has_ended = true;
            Fault::of_log(Violation::new(alarm.to_string())).into()
        })
    }

    fn save(&mut self) -> Result<(), Error> {
        if !self.is_saved {
            let text = serde_json::to_string(&self.memory).expect("a memory holds nothing that JSON refuses");
            self.files.save(&text).map_err(|error| unusable(&self.path, &error))?;
            self.is_saved = true;
        }
        Ok(())
    }

    fn send(&self, answer: &Answer, challenge: Challenge) -> Result<(), Error> {
        let body = serde_json::to_vec(answer).expect("an answer holds nothing that JSON refuses");
        let path = format!("/witnesses/answers?challenge={challenge}");
        match self.session.transport.post(&path, &[], &body).and_then(read_body) {
            // It came too late, and the next news says what became of the pledge.
            Err(Error::Refused(problem)) if problem.code == "no_pledge" => Ok(()),
            sent => sent.map(drop).map_err(lost_challenge),
        }
    }
}

/// The stream has closed, or was to another node. A new one helps.
fn lost_challenge(error: Error) -> Error {
    match error {
        Error::Refused(problem) if problem.code == "no_challenge" => Error::unavailable(problem),
        other => other,
    }
}

fn notice(report: &Report) -> Notice {
    let code = match report {
        Report::Witnessed { .. } => "witnessed",
        Report::Missed { .. } => "missed",
        Report::Restored { .. } => "restored",
    };
    Notice::new(code, report.to_string())
}

impl Iterator for Attendance {
    type Item = Result<Notice, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.notices.is_empty() && !self.has_ended {
            if let Err(error) = self.listen() {
                return Some(Err(error));
            }
        }
        self.notices.pop_front().map(Ok)
    }
}

/// No answer depends on what is unsaved, so a failure here only has the witness hear it again.
impl Drop for Attendance {
    fn drop(&mut self) {
        self.save().ok();
    }
}

impl std::fmt::Debug for Attendance {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Attendance").field("session", &self.session).finish_non_exhaustive()
    }
}
