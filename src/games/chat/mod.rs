//! What the players say to each other. The words are in the log alone: the state keeps only where they stand, which
//! of them the host has hidden, and who is silenced.

mod admission;
mod messages;
#[cfg(feature = "server")]
mod server;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use self::messages::Refused;
pub(crate) use self::messages::{Command, Outcome, Request, View};
use crate::kernel::MAX_PLAYERS;
use crate::kernel::audit::story;
use crate::kernel::game::{
    Actor, Context, Draws, Game, HOST, Names, Refusal, Resolved, Scene, Viewer, disturbs_line,
};

const MAX_MESSAGE_CHARS: usize = 500;
/// Earlier messages stay in the log, but are no longer listed, and cannot be hidden.
const MESSAGES_LISTED: usize = 10_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Chat {
    /// The latest messages, oldest first.
    listed: VecDeque<Message>,
    hidden: BTreeSet<u64>,
    silenced: BTreeSet<Actor>,
    /// When each player will have their whole burst of messages again.
    rested_at: BTreeMap<Actor, u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Message {
    seq: u64,
    player: Actor,
}

pub(crate) enum Step {
    Say,
    Hide { seq: u64, player: Actor, hidden: bool },
    Silence { player: Actor, silenced: bool },
}

impl Game for Chat {
    type Options = ();
    type Request = Request;
    type Command = Command;
    type Outcome = Outcome;
    type Plan = Step;
    type View = View;

    const QUICK_REQUESTS: &[&str] = &["say"];

    fn set_up((): ()) -> Self {
        Self::default()
    }

    fn resolve(&self, context: &Context, request: Request) -> Result<Resolved<Command>, Refusal> {
        let command = self.resolve_logged(context, request)?;
        if let Command::Say { text } = &command {
            self.admit_message(context, text)?;
        }
        Ok(command.into())
    }

    fn resolve_logged(&self, _: &Context, request: Request) -> Result<Command, Refusal> {
        Ok(match request {
            Request::Say { text } => Command::Say { text },
            Request::HideMessage { seq, hidden } => {
                Command::HideMessage { seq, hidden: hidden.unwrap_or(true) }
            }
            Request::SilencePlayer { player, silenced } => {
                Command::SilencePlayer { player, silenced: silenced.unwrap_or(true) }
            }
        })
    }

    fn decide(&self, context: &Context, command: &Command) -> Result<Step, Refusal> {
        match *command {
            Command::Say { ref text } => {
                context.require_player()?;
                if self.silenced.contains(&context.actor) {
                    return Err(Refused::Silenced.into());
                }
                check_text(text)?;
                Ok(Step::Say)
            }
            Command::HideMessage { seq, hidden } => {
                context.require_host()?;
                let place = self.listed.binary_search_by_key(&seq, |message| message.seq);
                let place = place.map_err(|_| Refused::NoMessage { seq, most: MESSAGES_LISTED })?;
                Ok(Step::Hide { seq, player: self.listed[place].player, hidden })
            }
            Command::SilencePlayer { player, silenced } => {
                context.require_host()?;
                if player <= HOST || player as usize > MAX_PLAYERS {
                    return Err(Refused::CannotSilence { player }.into());
                }
                Ok(Step::Silence { player, silenced })
            }
        }
    }

    fn apply(&mut self, context: &Context, step: Step, _: &mut dyn Draws) -> Vec<Outcome> {
        match step {
            Step::Say => {
                if self.listed.len() == MESSAGES_LISTED {
                    self.listed.pop_front();
                }
                self.listed.push_back(Message { seq: context.seq, player: context.actor });
                self.count_message(context);
                Vec::new()
            }
            Step::Hide { seq, player, hidden } => {
                include(&mut self.hidden, seq, hidden);
                Vec::from_iter(hidden.then_some(Outcome::MessageHidden { player }))
            }
            Step::Silence { player, silenced } => {
                include(&mut self.silenced, player, silenced);
                Vec::new()
            }
        }
    }

    fn view(&self, _: &Names, _: Viewer) -> View {
        View {
            hidden: self.hidden.iter().copied().collect(),
            silenced: self.silenced.iter().copied().collect(),
        }
    }

    fn tell_command(scene: Scene<Self>, command: &Command) -> String {
        let name = |player: &Actor| story::player(*player, scene.names);
        match command {
            Command::Say { text } => format!("says \"{text}\""),
            Command::HideMessage { seq, hidden: true } => format!("hides the message of event {seq}"),
            Command::HideMessage { seq, hidden: false } => format!("shows the message of event {seq} again"),
            Command::SilencePlayer { player, silenced: true } => format!("silences {}", name(player)),
            Command::SilencePlayer { player, silenced: false } => {
                format!("lets {} speak again", name(player))
            }
        }
    }

    fn tell_outcome(scene: Scene<Self>, Outcome::MessageHidden { player }: &Outcome) -> Option<String> {
        Some(format!("{} wrote it", story::player(*player, scene.names)))
    }
}

fn check_text(text: &str) -> Result<(), Refused> {
    if text.chars().nth(MAX_MESSAGE_CHARS).is_some() {
        return Err(Refused::MessageTooLong { most: MAX_MESSAGE_CHARS });
    }
    if text.contains(disturbs_line) || text.trim_matches(' ').is_empty() {
        return Err(Refused::BadMessage);
    }
    Ok(())
}

fn include<T: Ord>(set: &mut BTreeSet<T>, member: T, is_included: bool) {
    if is_included {
        set.insert(member);
    } else {
        set.remove(&member);
    }
}
