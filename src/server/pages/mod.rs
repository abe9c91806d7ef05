//! An event's page. It is whole without a script; `web/proof/` then checks it against the signed bytes.

mod checker;
pub mod faces;
mod files;
mod witnesses;

use std::fmt::Display;

use askama::Template;

pub use self::checker::Checker;
pub use self::files::{CONTENT_SECURITY_POLICY, GZIPPED_MODULE, MODULE, MODULE_NAME, file};
use self::witnesses::Witnesses;
use crate::api::{Problem, one_line, shortened};
use crate::kernel::audit::story;
use crate::kernel::game::Names;
use crate::kernel::{Event, Session, SessionId};

pub const MAX_SUMMARY_CHARS: usize = 200;

/// The path of an event's page. A private session's has the event's token first, because verifiers require a
/// receipt's `url` to end with the session and the event.
pub fn event_path(session: SessionId, seq: impl Display, token: Option<&str>) -> String {
    let shared = token.map(|token| format!("/shared/{token}")).unwrap_or_default();
    format!("{shared}/sessions/{session}/events/{seq}")
}

/// How much of the session the reader may see.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Session {
        name: &'a str,
        size: u64,
        read_token: Option<&'a str>,
    },
    /// Only what the token of event `shared` opens.
    Event {
        shared: u64,
        token: &'a str,
    },
}

/// An event, and the others that help to judge it.
#[derive(Template)]
#[template(config = "src/askama.toml", path = "server/pages/event.html")]
pub struct EventPage<'a> {
    pub session: SessionId,
    pub scope: Scope<'a>,
    pub names: &'a Names<'a>,
    pub key: &'a str,
    /// The address to pass on, as the event's receipt has it.
    pub url: &'a str,
    pub event: &'a Event,
    /// The event that drew for it, if it is a reveal.
    pub seal: Option<&'a Event>,
    /// The state after it, if that is needed to name what it speaks of.
    pub after: Option<&'a Session>,
    /// Its amendments, or its reveal.
    pub sequels: &'a [Event],
    /// The last event that was searched for those, if the log goes on after it.
    pub searched_to: Option<u64>,
    pub parts: GameParts,
}

/// What a game adds to the page of one of its events. All but the title are HTML, already escaped.
#[derive(Default)]
pub struct GameParts {
    /// Takes the place of the story's first line, in the tab and in a link's preview.
    pub title: Option<String>,
    /// Takes the place of the whole story.
    pub headline: Option<String>,
    /// Stands under the story's first line.
    pub illustration: String,
    /// More terms for the list of details.
    pub facts: String,
    /// More sections, after the details.
    pub panels: String,
}

/// Says why there is no page at this address.
#[derive(Template)]
#[template(config = "src/askama.toml", path = "server/pages/problem.html")]
pub struct ProblemPage<'a>(pub &'a Problem);

impl EventPage<'_> {
    fn is_roll(&self) -> bool {
        self.event.caption().is_some()
    }

    fn witnesses(&self) -> Option<Witnesses<'_>> {
        Witnesses::on(self)
    }

    fn subject(&self) -> &'static str {
        if self.is_roll() { "roll" } else { "event" }
    }

    pub fn actor(&self) -> String {
        story::player(self.event.actor, self.names)
    }

    fn story(&self, event: &Event) -> Vec<String> {
        let after = self.after.filter(|_| event.seq == self.event.seq);
        let lines =
            after.map_or_else(|| story::tell(event, self.names), |after| story::tell_after(event, after));
        lines.iter().map(|line| one_line(line)).collect()
    }

    fn title(&self) -> String {
        let title =
            self.parts.title.as_deref().map_or_else(|| self.story(self.event).swap_remove(0), one_line);
        shortened(&title, MAX_SUMMARY_CHARS)
    }

    fn description(&self) -> String {
        let account = shortened(&self.story(self.event).join("; "), MAX_SUMMARY_CHARS);
        match self.scope {
            Scope::Session { name, .. } => format!("{account}. Event {} of “{name}”.", self.event.seq),
            Scope::Event { .. } => format!("{account}. Event {} of a private game.", self.event.seq),
        }
    }

    /// The address of another event's page, for this reader.
    pub fn link(&self, seq: impl Display) -> String {
        match self.scope {
            Scope::Session { .. } => event_path(self.session, seq, None) + &self.query(),
            Scope::Event { token, .. } => event_path(self.session, seq, Some(token)),
        }
    }

    /// What an address needs after its path to be read as this page was.
    pub fn query(&self) -> String {
        match self.scope {
            Scope::Session { read_token: None, .. } => String::new(),
            Scope::Session { read_token: Some(token), .. } | Scope::Event { token, .. } => {
                format!("?token={token}")
            }
        }
    }

    pub fn time(&self, event: &Event) -> String {
        time_of(event)
    }
}

pub fn time_of(event: &Event) -> String {
    let time = i64::try_from(event.time).ok().and_then(|time| jiff::Timestamp::from_millisecond(time).ok());
    time.map_or_else(|| "an impossible time".to_owned(), |time| time.strftime("%F %T UTC").to_string())
}
