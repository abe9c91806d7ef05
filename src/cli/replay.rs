//! `astragal replay`: the story of a session, or its state at one event.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde_json::{Value, json};

use super::input::with_progress;
use super::terminal::{print, printable};
use super::terms::Terms;
use super::verdict::conclude;
use crate::games::table::Sheet;
use crate::kernel::audit::{Record, Records, story};
use crate::kernel::game::{Actor, Sequel};
use crate::kernel::people::{People, Person};
use crate::kernel::{AnyGame, Event, GAMES, Session};

/// Print a session's story in plain lines, or its state at any event
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  astragal replay export.jsonl --player bo --game dice\n  \
    astragal replay export.jsonl --player mira --csv > mira.csv\n  \
    astragal replay export.jsonl --after 120 --game arena")]
pub struct Replay {
    /// An export, `-` for standard input, or a session's URL (…/v1/sessions/ID)
    #[arg(value_name = "FILE-or-URL")]
    source: String,
    /// Print the state after this event as JSON, instead of the story
    #[arg(long, value_name = "SEQ", conflicts_with_all = ["player", "state"])]
    after: Option<u64>,
    /// Print the state after the last event as JSON, instead of the story
    #[arg(long, conflicts_with = "player")]
    state: bool,
    /// Print a row for each die, for a spreadsheet, instead of the story
    #[arg(long, conflicts_with_all = ["after", "state"])]
    csv: bool,
    /// Only this player's commands, by name or number; or the rolls made for this person, by name or account
    #[arg(long, value_name = "WHO")]
    player: Option<String>,
    /// Only what this player sent, by name or number, which tells two bots' people apart
    #[arg(long, value_name = "WHO", conflicts_with_all = ["after", "state"])]
    sender: Option<String>,
    /// Only this game's events, or its part of the state
    #[arg(long, value_enum)]
    game: Option<Part>,
    #[command(flatten)]
    terms: Terms,
}

/// One game, or None for the session's own part.
#[derive(Clone, Copy)]
struct Part(Option<&'static dyn AnyGame>);

impl ValueEnum for Part {
    fn value_variants<'a>() -> &'a [Self] {
        static PARTS: LazyLock<Vec<Part>> =
            LazyLock::new(|| GAMES.iter().copied().map(Some).chain([None]).map(Part).collect());
        &PARTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self.0 {
            Some(game) => PossibleValue::new(game.name()),
            None => PossibleValue::new("session").help("Seats, tokens and commitments"),
        })
    }
}

impl Replay {
    pub fn run(self) -> Result<ExitCode> {
        // A replay is an audit, so a log that breaks a rule is told only up to there.
        let replayed =
            if self.state || self.after.is_some() { print_state(&self) } else { print_story(&self) };
        Ok(conclude(replayed, false))
    }
}

fn print_story(args: &Replay) -> Result<()> {
    let (export, people) = open_with_people(args)?;
    let mut choice = Choice { args, people: &people, rolls: BTreeSet::new(), found: BTreeSet::new() };
    let (mut output, mut sheet, mut reader_left) =
        (BufWriter::new(io::stdout().lock()), Sheet::default(), false);
    let (_, auditor) = args.terms.audit()?.read(export, |entry, session| {
        let event = &entry.event;
        let text = match choice.includes(event, session) {
            _ if reader_left => return,
            is_chosen if args.csv => sheet.rows(event, &people, &session.roster.names(), |_| is_chosen),
            true => (lines(event, session) + "\n").into_bytes(),
            false => return,
        };
        reader_left = output.write_all(&text).is_err();
    })?;
    warn_of_unchecked(&auditor);
    choice.conclude(auditor.finish()?)
}

fn warn_of_unchecked(auditor: &crate::kernel::audit::Auditor) {
    if auditor.unchecked().is_some() {
        eprintln!(
            "warning: a match's game file was not run, so its outcomes are the log's word; `astragal audit` checks them"
        );
    }
}

/// A person may take a new name late in a log, so going by person takes a look ahead. The audit judges the log after.
fn open_with_people(args: &Replay) -> Result<(Box<dyn Read>, People)> {
    let (mut export, mut people) = (args.terms.open(&args.source)?, People::default());
    if args.player.is_none() && !args.csv {
        return Ok((export, people));
    }
    let mut file = if Path::new(&args.source).is_file() {
        File::open(&args.source)?
    } else {
        let mut copy = tempfile::tempfile().context("cannot make a temporary file")?;
        io::copy(&mut export, &mut copy).with_context(|| format!("cannot copy {}", args.source))?;
        copy
    };
    file.rewind()?;
    let (mut records, mut size) = (Records::open(&file)?.1, 0);
    while let Some(Ok(Record::Event(entry))) = records.next()
        && entry.event.seq == size
    {
        people.note(size, entry.event.actor, &entry.event.caption().unwrap_or_default());
        size += 1;
    }
    drop(records);
    file.rewind()?;
    Ok((Box::new(file), people))
}

/// The events that the filters let through.
struct Choice<'a> {
    args: &'a Replay,
    people: &'a People,
    /// The chosen rolls that were for a person. What reveals or amends one goes with it.
    rolls: BTreeSet<u64>,
    /// The sender of each person that `--player` has found.
    found: BTreeSet<Actor>,
}

impl Choice<'_> {
    /// Takes the log's events in order.
    fn includes(&mut self, event: &Event, session: &Session) -> bool {
        let Replay { player, sender, game, .. } = self.args;
        let is_from = |player: &String| find(player, session) == Some(event.actor);
        sender.as_ref().is_none_or(is_from)
            && player.as_ref().is_none_or(|player| is_from(player) || self.is_for(player, event))
            && game.is_none_or(|game| game.concerns(event))
    }

    fn is_for(&mut self, person: &str, event: &Event) -> bool {
        let (seq, sender, caption) = (event.seq, event.actor, event.caption().unwrap_or_default());
        let is_theirs = match event.sequel() {
            Some(Sequel::Reveals(roll) | Sequel::Amends(roll)) => self.rolls.contains(&roll),
            None => {
                self.people.is_for(person, seq, sender, &caption)
                    || self.people.of(seq, sender, &caption) == Person::Account(person.to_owned())
            }
        };
        if is_theirs {
            self.rolls.insert(seq);
            self.found.insert(sender);
        }
        is_theirs
    }

    /// Says so if a name is nobody's, or several people's.
    fn conclude(self, session: &Session) -> Result<()> {
        let names = session.roster.names();
        let players = || story::list(names.values());
        if let Some(sender) = self.args.sender.as_ref().filter(|sender| find(sender, session).is_none()) {
            bail!("no player here is \"{sender}\"; they are {}", players());
        }
        let Some(player) = &self.args.player else { return Ok(()) };
        let seat = find(player, session);
        if seat.is_none() && self.found.is_empty() {
            bail!(
                "no player here is \"{player}\"; they are {}. Nor was any roll for that person; `astragal audit` \
                 lists those people",
                players()
            );
        }
        let senders: BTreeSet<_> = self.found.into_iter().chain(seat).collect();
        if senders.len() > 1 && self.args.sender.is_none() {
            let senders = story::list(senders.into_iter().map(|sender| story::player(sender, &names)));
            let note =
                format!("\"{player}\" is another person for each of {senders}; choose one with --sender");
            eprintln!("note: {}", printable(&note));
        }
        Ok(())
    }
}

fn print_state(args: &Replay) -> Result<()> {
    let export = with_progress(&args.source, args.terms.open(&args.source)?);
    let mut wanted = None;
    let (_, auditor) = args.terms.audit()?.read(export, |entry, session| {
        if args.after == Some(entry.event.seq) {
            wanted = Some(state(session, args.game));
        }
    })?;
    warn_of_unchecked(&auditor);
    let last = auditor.finish()?;
    let state = match args.after {
        Some(seq) => {
            wanted.with_context(|| format!("there is no event {seq}; the last is {}", last.size - 1))?
        }
        None => state(last, args.game),
    };
    print(&format!("{state:#}"));
    Ok(())
}

fn state(session: &Session, part: Option<Part>) -> Value {
    let state = session.state();
    match part {
        None => json!(state),
        Some(Part(Some(game))) => json!(state)[game.name()].take(),
        Some(Part(None)) => {
            json!({"size": state.size, "closed": session.closed, "players": session.roster.names()})
        }
    }
}

/// A name comes first, since a player may be called "2".
fn find(player: &str, session: &Session) -> Option<Actor> {
    let lowered = player.to_lowercase();
    let named = session.roster.seats().find(|(_, seat)| seat.name.to_lowercase() == lowered);
    let numbered =
        player.parse().ok().filter(|number| *number == 0 || session.roster.seat(*number).is_some());
    named.map(|(number, _)| number).or(numbered)
}

impl Part {
    fn concerns(self, event: &Event) -> bool {
        self.0.map_or(event.command.game().is_none(), |game| event.concerns(game))
    }
}

/// The event's number and time, its command, and its outcomes and witnesses below. `session` is the state just after it.
pub fn lines(event: &Event, session: &Session) -> String {
    let time = i64::try_from(event.time).ok().and_then(|time| jiff::Timestamp::from_millisecond(time).ok());
    let time = time.map_or_else(|| event.time.to_string(), |time| time.strftime("%FT%TZ").to_string());
    let margin = format!("{:>5}  {time}  ", event.seq);
    let mut story = story::tell_after(event, session);
    story.extend(story::witnesses(event, &session.roster.names()));
    let story: Vec<_> = story.iter().map(|line| printable(line)).collect();
    format!("{margin}{}", story.join(&format!("\n{:1$}", "", margin.len() + 2)))
}
