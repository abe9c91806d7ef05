//! What a log says was asked for on a forum.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::bots::discourse::Forum;
use crate::games::table::{Command, Table};
use crate::kernel::game::{Actor, Context, Game, HOST, Refusal, Sequel};
use crate::kernel::people::People;
use crate::kernel::{self, Event, Listed, Session, SessionCommand};
use crate::proof::encoding::tagged;

/// What a roll may have been read in, if the auditor does not know the bot's notation.
const NOTATIONS: [&str; 6] = ["en", "roll20", "foundry", "avrae", "rolisteam", "de"];

/// A command that the bot's seat sent, or a roll for someone that cites the forum.
pub struct Claim {
    pub event: Event,
    /// The post that it cites: in its `source` if it is a roll, and otherwise in its idempotency key.
    pub post: Option<u64>,
    /// Which of that post's tags it answers, from 1, if its key says so.
    pub tag: Option<usize>,
    /// Of an open roll, by the macros of its time.
    pub reading: Option<Reading>,
    /// What may rightly have given it a random seed.
    pub excuse: Option<Excuse>,
}

/// Whether some text means the dice that were rolled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Same,
    SameIn(&'static str),
    Other,
}

#[derive(Clone, Copy)]
pub enum Excuse {
    /// It is its sender's first draw since a restore.
    Restore,
    /// The required witnesses changed before it. The bot knew by that time, when it next drew, for that post.
    Witnesses { time: u64, post: Option<u64> },
}

impl Claim {
    pub fn is_roll(&self) -> bool {
        self.event.caption().is_some() && self.event.sequel().is_none()
    }

    pub fn command(&self) -> &Command {
        Table::own_command(&self.event.command).expect("only the table's commands are claims")
    }
}

pub struct Claims<'a> {
    forum: &'a Forum,
    notation: Option<String>,
    /// In the log's order.
    pub list: Vec<Claim>,
    pub people: People,
    /// The reveal of each sealed roll, both by seq.
    pub reveals: BTreeMap<u64, u64>,
    pub restores: Vec<u64>,
    /// The seats that are this forum's bot.
    pub bots: BTreeSet<Actor>,
    /// A host that a bot's key names, if it is not this forum's.
    pub other_forum: Option<String>,
    /// Who has drawn since the latest restore.
    since_restore: Option<BTreeSet<Actor>>,
    /// Each first draw since the required witnesses last changed.
    since_change: Option<BTreeMap<Actor, Excuse>>,
}

impl<'a> Claims<'a> {
    pub fn new(forum: &'a Forum, notation: Option<String>) -> Self {
        Self {
            forum,
            notation,
            list: Vec::new(),
            people: People::default(),
            reveals: BTreeMap::new(),
            restores: Vec::new(),
            bots: BTreeSet::new(),
            other_forum: None,
            since_restore: None,
            since_change: None,
        }
    }

    /// Takes the log's events in order, each with the state after it.
    pub fn note(&mut self, event: &Event, session: &Session) {
        match &event.command {
            kernel::Command::Session(SessionCommand::Restored {}) => {
                self.restores.push(event.seq);
                self.since_restore = Some(BTreeSet::new());
            }
            kernel::Command::Session(SessionCommand::RequireWitnesses { .. }) => {
                self.since_change = Some(BTreeMap::new());
            }
            command if Table::own_command(command).is_some() => self.note_command(event, session),
            _ => {}
        }
    }

    fn note_command(&mut self, event: &Event, session: &Session) {
        let caption = event.caption().unwrap_or_default();
        self.people.note(event.seq, event.actor, &caption);
        let keyed = self.tag_in_key(event);
        let name = session.roster.seat(event.actor).map(|seat| seat.name.to_lowercase());
        if keyed.is_some() || name == Some(self.forum.username.to_lowercase()) {
            self.bots.insert(event.actor);
        }
        let cited = caption.source.and_then(|source| self.forum.post_at(source));
        let post = if event.caption().is_some() && event.sequel().is_none() {
            cited
        } else {
            keyed.map(|(post, _)| post)
        };
        let excuse = event.draw.as_ref().and_then(|_| self.excuse(event, post));
        let is_for_someone = match Table::own_command(&event.command) {
            Some(Command::DefineMacro { for_whom, .. } | Command::RemoveMacro { for_whom, .. }) => {
                for_whom.is_some()
            }
            _ => match event.sequel() {
                Some(Sequel::Amends(seq) | Sequel::Reveals(seq)) => self.at(seq).is_some(),
                None => caption.for_whom.is_some(),
            },
        };
        let is_claim = if self.bots.contains(&event.actor) {
            is_for_someone || post.is_some()
        } else {
            is_for_someone && cited.is_some()
        };
        if !is_claim {
            return;
        }
        if let Some(Sequel::Reveals(seq)) = event.sequel() {
            self.reveals.insert(seq, event.seq);
        }
        let reading = match Table::own_command(&event.command) {
            Some(Command::Roll { expr, canonical, .. } | Command::RollFor { expr, canonical, .. }) => {
                Some(self.reading(session, event.actor, caption.for_whom, expr, canonical))
            }
            _ => None,
        };
        let tag = keyed.filter(|(keyed, _)| Some(*keyed) == post).map(|(_, tag)| tag);
        self.list.push(Claim { event: event.clone(), post, tag, reading, excuse });
    }

    pub fn at(&self, seq: u64) -> Option<&Claim> {
        self.list.binary_search_by_key(&seq, |claim| claim.event.seq).ok().map(|place| &self.list[place])
    }

    /// The post and the tag, if the key is exactly what the bot would write for them.
    fn tag_in_key(&mut self, event: &Event) -> Option<(u64, usize)> {
        let key = &event.key.as_ref()?.text;
        let ["discourse", host, post, tag] = key.split('/').collect::<Vec<_>>()[..] else { return None };
        let (post, tag) = (post.parse().ok()?, tag.parse().ok()?);
        if host != self.forum.host() {
            self.other_forum = Some(host.to_owned());
        }
        (*key == self.forum.key_of(post, tag)).then_some((post, tag))
    }

    fn excuse(&mut self, event: &Event, post: Option<u64>) -> Option<Excuse> {
        let first = Excuse::Witnesses { time: event.time, post };
        let changed = self.since_change.as_mut().map(|firsts| *firsts.entry(event.actor).or_insert(first));
        let is_restored = self.since_restore.as_mut().is_some_and(|drawn| drawn.insert(event.actor));
        is_restored.then_some(Excuse::Restore).or(changed)
    }

    pub fn reading(
        &self,
        session: &Session,
        bot: Actor,
        person: Option<&str>,
        expr: &str,
        canonical: &str,
    ) -> Reading {
        let is_same =
            |notation| read(session, bot, person, expr, notation).is_ok_and(|read| read == canonical);
        match self.notation.as_deref() {
            given if is_same(given) => Reading::Same,
            Some(_) => Reading::Other,
            None => {
                NOTATIONS.into_iter().find(|name| is_same(Some(name))).map_or(Reading::Other, Reading::SameIn)
            }
        }
    }

    /// Why the rules would not roll that tag in this state, if they would not.
    pub fn refusal(
        &self,
        session: &Session,
        person: &str,
        expr: &str,
        label: Option<&str>,
    ) -> Option<Refusal> {
        let bot = self.bots.first().copied().unwrap_or(HOST);
        let request = json!({"expr": expr, "label": label, "for": person, "notation": self.notation});
        let decide = |command| Table::of(&session.games).decide(&context(session, bot), &command).map(drop);
        resolve(session, bot, request).and_then(decide).err()
    }
}

/// The canonical form of a person's expression.
fn read(
    session: &Session,
    bot: Actor,
    person: Option<&str>,
    expr: &str,
    notation: Option<&str>,
) -> Result<String, Refusal> {
    let command = resolve(session, bot, json!({"expr": expr, "for": person, "notation": notation}))?;
    Ok(command.caption().and_then(|caption| caption.canonical).unwrap_or_default().to_owned())
}

fn resolve(session: &Session, bot: Actor, request: serde_json::Value) -> Result<Command, Refusal> {
    let fields = request.as_object().cloned().unwrap_or_default();
    let request = tagged::from_fields("roll", fields).map_err(Refusal::invalid_command)?;
    Ok(Table::of(&session.games).resolve(&context(session, bot), request)?.command)
}

fn context(session: &Session, actor: Actor) -> Context {
    Context { seq: session.size, time: session.time, actor, signed: false }
}
