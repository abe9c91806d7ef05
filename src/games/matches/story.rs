//! A match's events in words.

use super::{Command, Ending, FailureCause, Json, Matches, Outcome};
use crate::kernel::audit::story::player;
use crate::kernel::game::Scene;
use crate::proof::encoding::excerpt::shorten;

const MAX_JSON_CHARS: usize = 200;

pub fn command(scene: Scene<Matches>, command: &Command) -> String {
    match command {
        Command::OpenMatch { game, options, .. } => {
            format!("opens a match of {game}{}", with(options.as_ref()))
        }
        Command::JoinMatch {} => "joins the match".to_owned(),
        Command::BeginMatch {} => "begins the match".to_owned(),
        Command::Play { r#move: Some(name), args, .. } => format!("plays {name}{}", with(args.as_ref())),
        Command::Play { .. } => "makes a hidden move".to_owned(),
        Command::LeaveMatch {} => "leaves the match".to_owned(),
        Command::CancelMatch {} => "cancels the match".to_owned(),
        Command::MatchTimeout {} => "calls time on the turn".to_owned(),
        Command::DropFromMatch { player: dropped } => {
            format!("takes {} out of the match", player(*dropped, scene.names))
        }
    }
}

pub fn outcome(scene: Scene<Matches>, outcome: &Outcome) -> Option<String> {
    match outcome {
        Outcome::GameLogged { .. } | Outcome::MatchJoined { .. } | Outcome::MatchLeft { .. } => None,
        Outcome::MatchOpened { game, .. } => {
            let hidden = if game.hidden { ", and the match is hidden until it ends" } else { "" };
            Some(format!("the game file's hash is {}{hidden}", game.hash))
        }
        Outcome::MatchMoved { lines, .. } => {
            let lines: Vec<_> = lines.iter().map(|line| with_names(scene, line)).collect();
            (!lines.is_empty()).then(|| lines.join(" / "))
        }
        Outcome::MoveFailed { cause, line } => {
            let cause = match cause {
                FailureCause::Error => "the game fails",
                FailureCause::Budget => "the game runs out of its budget",
                FailureCause::Watchdog => "the server gives the game's call up",
            };
            let line = line.map(|line| format!(" at line {line}")).unwrap_or_default();
            Some(format!("{cause}{line}, and nothing changes"))
        }
        Outcome::MatchEnded { ending, result, secret } => {
            let how = match ending {
                Ending::Finished => "ends",
                Ending::Cancelled => "is cancelled",
                Ending::Abandoned => "is abandoned",
                Ending::Aborted => "is aborted",
                Ending::Restored => "ends with the restore",
                Ending::Closed => "ends with the session",
                Ending::TooLong => "ends, because it is as long as a match may be",
            };
            let opened = if secret.is_some() { "; its secret is now public" } else { "" };
            Some(format!("the match {how}{}{opened}", with(result.as_ref())))
        }
    }
}

fn with(json: Option<&Json>) -> String {
    json.map(|json| format!(" with {}", shorten(json.text(), MAX_JSON_CHARS))).unwrap_or_default()
}

/// Puts a name for each `{n}`, and a brace for each `{{`.
fn with_names(scene: Scene<Matches>, line: &str) -> String {
    let name = |seat: usize| {
        let taken = scene.game.and_then(|game| game.latest.as_ref()?.seats.get(seat));
        taken.map_or_else(|| format!("seat {seat}"), |taken| player(taken.player, scene.names))
    };
    let (mut told, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('{') {
        told += before;
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        if let Some((seat, after)) = after[..digits].parse().ok().zip(after[digits..].strip_prefix('}')) {
            told += &name(seat);
            rest = after;
        } else {
            told.push('{');
            rest = after.strip_prefix('{').unwrap_or(after);
        }
    }
    told + rest
}
