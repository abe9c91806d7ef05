//! An event in plain words: one line for its command, and one for each outcome that adds something.
//!
//! The lines quote players' own text, so whoever shows them must escape them.

use serde::Serialize;

use crate::kernel::game::{Actor, Names, SERVER, Witness};
use crate::kernel::{Command, Event, Games, Outcome, Session, SessionCommand, SessionOutcome};

/// Tells an event with only the players' names to go by. Whatever else a game names is given by number.
pub(crate) fn tell(event: &Event, names: &Names) -> Vec<String> {
    lines(event, names, None)
}

/// Tells an event, given the state just after it.
pub(crate) fn tell_after(event: &Event, session: &Session) -> Vec<String> {
    lines(event, &session.roster.names(), Some(&session.games))
}

pub(crate) fn player(actor: Actor, names: &Names) -> String {
    match names.get(&actor) {
        Some(name) if is_the_servers(name) => format!("{name} (player {actor})"),
        Some(name) => (*name).to_owned(),
        None if actor == SERVER => "the server".to_owned(),
        None => format!("player {actor}"),
    }
}

/// Whether a player's name would pass for the server's.
fn is_the_servers(name: &str) -> bool {
    name.bytes().filter(u8::is_ascii_alphanumeric).map(|sign| sign.to_ascii_lowercase()).eq(*b"theserver")
}

/// Who witnessed an event's draw, or that nobody did. None if it drew nothing. The roller's own witness does not count.
pub(crate) fn witnesses(event: &Event, names: &Names) -> Option<String> {
    event.draw.as_ref()?;
    let (mut by, missed) = event.witnessed().map(|it| (it.by, it.missed)).unwrap_or_default();
    by.retain(|it| it.player != event.actor);
    let named = |witnesses: &[Witness]| list(witnesses.iter().map(|it| witness(it, names)));
    let by = if by.is_empty() { "nobody".to_owned() } else { named(&by) };
    Some(match missed.is_empty() {
        true => format!("witnessed by {by}"),
        false => format!(
            "MISSED by {}, so the server may have picked the result; witnessed by {by}",
            named(&missed)
        ),
    })
}

/// The start of a key is enough to tell witnesses apart, though not to trust one.
fn witness(Witness { player, key }: &Witness, names: &Names) -> String {
    format!("{} (key {})", self::player(*player, names), &key.to_string()[..8])
}

fn lines(event: &Event, names: &Names, after: Option<&Games>) -> Vec<String> {
    let action = match &event.command {
        Command::Session(command) => Some(session_command(command, names)),
        command => command.game().map(|game| game.tell_command(event, names, after)),
    };
    let outcomes = event.outcomes.iter().filter_map(|outcome| match outcome {
        Outcome::Session(SessionOutcome::PlayerJoined { player }) => {
            Some(format!("{} is player {player}", self::player(*player, names)))
        }
        outcome => outcome.game()?.tell_outcome(outcome, event, names, after),
    });
    let first = format!("{} {}", player(event.actor, names), action.unwrap_or_default());
    std::iter::once(first).chain(outcomes).collect()
}

fn session_command(command: &SessionCommand, names: &Names) -> String {
    let signing = |has_key: bool| if has_key { ", who signs every command" } else { "" };
    match command {
        SessionCommand::OpenSession(opening) => {
            format!(
                "opens \"{}\" for {}{}",
                opening.name,
                opening.host,
                signing(opening.public_key.is_some())
            )
        }
        SessionCommand::JoinSession { name, public_key } => {
            format!("seats {name}{}", signing(public_key.is_some()))
        }
        SessionCommand::CommitSeeds { player, first, length, .. } => {
            let whose = if *player == SERVER { "itself".to_owned() } else { self::player(*player, names) };
            format!("commits to {length} draws for {whose}, from nonce {first}")
        }
        SessionCommand::RemovePlayer { player } => {
            format!("removes {} from the session", self::player(*player, names))
        }
        SessionCommand::ReplaceToken { player } => {
            format!("replaces the token of {}", self::player(*player, names))
        }
        SessionCommand::ReplaceInvite {} => "replaces the invite".to_owned(),
        SessionCommand::CloseSession {} => "closes the session".to_owned(),
        SessionCommand::Restored {} => "is restored from a backup, and replaces every chain".to_owned(),
        SessionCommand::RequireWitnesses { keys } if keys.is_empty() => {
            "requires no witness any more".to_owned()
        }
        SessionCommand::RequireWitnesses { keys } => format!("requires these witnesses: {}", list(keys)),
        SessionCommand::Pledge(pledge) => {
            let witnesses = pledge.witnesses.iter().map(|named| witness(&named.witness(), names));
            format!("pledges {} to {}", count(pledge.commands.len(), "draw"), list(witnesses))
        }
    }
}

/// A code as clients write it, with spaces for its underscores.
pub(crate) fn word(code: impl Serialize) -> String {
    serde_json::json!(code).as_str().unwrap_or_default().replace('_', " ")
}

/// A number with its noun, such as `1 tile` or `3 tiles`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or_default();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(crate) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
