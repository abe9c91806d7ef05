//! The [`Game`] trait, and all that a game may know of the session around it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use super::refereed::{Doubt, Interruption, Programs, Refereed};
pub use super::refusal::{Class, Reason, Refusal};
pub use super::replay::Violation;
pub use crate::dice::Notice;
use crate::dice::{self, Roll};
pub use crate::proof::Secret;
use crate::proof::WitnessKey;
use crate::proof::fair::{Link, RollSeed};

/// Who acts: the server, the host, or a player counted on from 2.
pub type Actor = u32;
/// The actor of clocks, time-outs and commitments.
pub const SERVER: Actor = 0;
/// The player who opened the session.
pub const HOST: Actor = 1;

/// Whether a character shows as nothing, or reorders the text around it. Rules refuse these in names, so the list
/// is written out: Unicode's tables change between releases, and a rule must not.
pub fn is_hidden(sign: char) -> bool {
    matches!(sign, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(sign, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}

/// Whether a character breaks a line, or lets it disguise what stands next to it. It is written out, as in
/// [`is_hidden`].
pub fn disturbs_line(sign: char) -> bool {
    sign.is_control() || matches!(sign, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Each player's name. Only views use it: a state holds numbers.
pub type Names<'a> = BTreeMap<Actor, &'a str>;

/// A deterministic reducer. The server, a restart and an audit all run it, so it uses no clock, float, I/O or
/// hash-map order.
///
/// A command goes through three steps, and only the last can change anything or draw. So a refusal changes
/// nothing, and a dry run is the first two.
///
/// The state's serde form is its snapshot. Snapshots are caches, so that form may change between releases.
pub trait Game: Clone + Send + Sync + Serialize + DeserializeOwned + 'static {
    /// What event 0 fixes. That event's layout is frozen, so a new game has `()` here, and takes its options in a
    /// command.
    type Options: Default + PartialEq;
    /// What a client sends.
    type Request: DeserializeOwned + JsonSchema;
    /// What the log keeps: the request with everything resolved that a replay needs. Its postcard bytes are a
    /// promise, so it only ever gains variants, at the end.
    type Command: Clone + PartialEq + Serialize + DeserializeOwned + JsonSchema;
    /// One thing that a command set off, in codes and numbers. Stored, like a command.
    type Outcome: Clone + PartialEq + Serialize + DeserializeOwned + JsonSchema;
    /// Proof that a command passed its checks, with whatever they worked out.
    type Plan;
    /// The game as one viewer may see it. The state hash covers the public view.
    type View: Serialize + JsonSchema;

    /// The requests that usually take far less than a millisecond. The server decides them without changing threads.
    const QUICK_REQUESTS: &[&str] = &[];

    /// Some if its outcomes take more than the log to work out, such as a secret.
    const REFEREED: Option<&'static dyn Refereed<Self>> = None;

    /// The game in a new session.
    fn set_up(options: Self::Options) -> Self;

    /// Parses text and fills in defaults. A replay skips this step, so it may improve between releases, except
    /// for signed requests, which an audit resolves again.
    fn resolve(&self, context: &Context, request: Self::Request) -> Result<Resolved<Self::Command>, Refusal>;

    /// The command that a signed request in the log must have become. A game overrides this if it has begun to
    /// refuse, or to read differently, something that an earlier release logged.
    fn resolve_logged(&self, context: &Context, request: Self::Request) -> Result<Self::Command, Refusal> {
        Ok(self.resolve(context, request)?.command)
    }

    /// Whether `logged` is an earlier release's form of the command that a signed request now becomes. Both must do
    /// exactly the same, or a server could choose between them.
    fn is_earlier_form(&self, _asked: &Self::Command, _logged: &Self::Command) -> bool {
        false
    }

    /// Checks every rule, permissions and bounds included: in an audit the command comes from a stranger's file.
    fn decide(&self, context: &Context, command: &Self::Command) -> Result<Self::Plan, Refusal>;

    /// Carries out what [`Game::decide`] just planned. It cannot fail, because a draw must always be logged.
    fn apply(&mut self, context: &Context, plan: Self::Plan, draws: &mut dyn Draws) -> Vec<Self::Outcome>;

    /// Whether a command may draw, and so must wait for its witnesses. It is asked only if there are any, and before
    /// [`Game::decide`]. The default tries the command on a copy, so a game overrides it if that is costly.
    ///
    /// A command that waited spends its link even if it draws nothing. It keeps its time, but gets a later `seq`,
    /// which the server can vary. So no result may depend on `seq`.
    fn chance(&self, context: &Context, command: &Self::Command) -> Chance {
        let Ok(plan) = self.decide(context, command) else { return Chance::None };
        super::seeds::try_out(|draws| _ = self.clone().apply(context, plan, draws))
    }

    /// The host has removed `player` from the session.
    fn leave(&mut self, _context: &Context, _player: Actor, _draws: &mut dyn Draws) -> Vec<Self::Outcome> {
        Vec::new()
    }

    /// The deadline that is running, if any.
    fn timer(&self) -> Option<Timer<Self::Command>> {
        None
    }

    /// Some while the game takes real-time ticks. A log has one count of ticks, so only the first such game in
    /// the list gets them.
    fn real_time(&self) -> Option<RealTime<Self::Command>> {
        None
    }

    /// Runs the real-time ticks that came before an event. If they have any outcome, the server logs them at once.
    fn run_ticks(&mut self, _ticks: u64) -> Vec<Self::Outcome> {
        Vec::new()
    }

    fn view(&self, names: &Names, viewer: Viewer) -> Self::View;

    /// A command in words that follow its actor's name, such as "ends the turn".
    fn tell_command(scene: Scene<Self>, command: &Self::Command) -> String;

    /// An outcome in words, unless it adds nothing to its command's.
    fn tell_outcome(scene: Scene<Self>, outcome: &Self::Outcome) -> Option<String>;

    /// What lists and posts say about a command that is a roll of dice.
    fn caption(_command: &Self::Command) -> Option<Caption<'_>> {
        None
    }

    /// The earlier event that a command completes. An event's own link opens its sequels too.
    fn sequel(_command: &Self::Command) -> Option<Sequel> {
        None
    }

    /// The outcomes of a command that needs no state for them, so that a lone receipt proves its result. `seed`
    /// is None if the event drew nothing.
    fn recompute(
        _command: &Self::Command,
        _seed: Option<RollSeed>,
    ) -> Result<Option<Recomputed<Self::Outcome>>, dice::Error> {
        Ok(None)
    }

    /// Whether the command's sender keeps their seed secret, so that an audit need not warn of an empty one.
    fn has_secret_seed(_command: &Self::Command) -> bool {
        false
    }

    /// What an audit that ends in this state should warn of.
    fn caveats(&self) -> Vec<Caveat> {
        Vec::new()
    }
}

/// Whether a command may draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Chance {
    None,
    /// Its result may change what comes next, so it is pledged by itself.
    Alone,
    /// No such command changes whether another is accepted, or what that gives. So many may share a pledge.
    Independent,
}

/// A witness's key, and the player whose seat it used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Witness {
    /// The player's number. That this is the key's owner is the server's word.
    pub player: u32,
    /// The key.
    pub key: WitnessKey,
}

/// Who witnessed a draw.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Witnessed {
    /// Those whose shares are in the draw. The roller's own witness may be one.
    pub by: Vec<Witness>,
    /// Those that did not answer, by the server's word. If there are any, the server may have picked the result.
    pub missed: Vec<Witness>,
    /// The event that fixed the command before any share was known.
    pub pledge: u64,
    /// The hash of the draw's link and those shares. It stands in for the link in the roll seed, and in a seal.
    pub link: Link,
}

/// Whom a view is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    /// A spectator, an audit, or anyone else who has no seat.
    Public,
    Player(Actor),
}

/// A command for the server to log when some time is up. [`Game::decide`] must refuse it before `due_at`, and
/// accept it from then on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Timer<C> {
    /// In the log's time.
    pub due_at: u64,
    /// All the time that was given. After a restart, the server gives it again.
    pub length_ms: u64,
    pub command: C,
}

/// How a game runs in real time. Nothing but its ticks and its own commands may change such a game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RealTime<C> {
    /// The server's command that does nothing but log the ticks before it.
    pub mark: C,
    /// Nothing would happen in a tick, so the server runs none.
    pub is_idle: bool,
}

/// What an event's words may draw on.
pub struct Scene<'a, G> {
    pub names: &'a Names<'a>,
    /// The game just after the event, if the teller has it. Someone with only a receipt does not.
    pub game: Option<&'a G>,
    /// The seed of the event's draws, if it drew.
    pub seed: Option<RollSeed>,
}

impl<G> Clone for Scene<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Scene<'_, G> {}

/// What lists and posts say about a roll.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Caption<'a> {
    /// None while the roll is sealed.
    pub canonical: Option<&'a str>,
    pub label: Option<&'a str>,
    pub for_whom: Option<&'a str>,
    /// What stays the same when that person changes their name.
    pub account: Option<&'a str>,
    pub source: Option<&'a str>,
}

/// How an event completes the earlier one with that number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sequel {
    Reveals(u64),
    Amends(u64),
}

/// A command's result, worked out from its event alone.
#[derive(Debug)]
pub struct Recomputed<O> {
    pub outcomes: Vec<O>,
    /// Its dice, if it rolled some and did not fail.
    pub roll: Option<Roll>,
}

/// Events that break no rule, but prove less than they might.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caveat {
    pub code: &'static str,
    pub message: &'static str,
    pub events: Vec<u64>,
}

/// The event that a command would become.
#[derive(Debug, Clone, Copy)]
pub struct Context {
    pub seq: u64,
    /// Unix milliseconds, never falling.
    pub time: u64,
    pub actor: Actor,
    /// The player signed the request, so it must resolve the same way in every release.
    pub signed: bool,
}

/// A command's only source of chance. The first call spends one link of the actor's chain.
pub trait Draws {
    /// A number from 0 to `n - 1`.
    fn below(&mut self, n: u64) -> u64;

    /// Spends the link without drawing, and gives its nonce with it. A sealed roll is drawn elsewhere.
    fn spend(&mut self) -> (u64, Link);

    /// Spends the link, and gives the seed of the numbers. The default is for a source with no client seed.
    fn seed(&mut self) -> RollSeed {
        let (nonce, link) = self.spend();
        link.roll_seed(nonce, "")
    }

    /// Who witnesses these draws, if anyone does.
    fn witnessed(&self) -> Option<Witnessed> {
        None
    }
}

/// A command, and what the sender should hear about how it was read.
#[derive(Debug, Clone)]
pub struct Resolved<C> {
    pub command: C,
    pub notices: Vec<Notice>,
}

impl<C> From<C> for Resolved<C> {
    fn from(command: C) -> Self {
        Self { command, notices: Vec::new() }
    }
}

impl Context {
    pub fn require_host(&self) -> Result<(), Refusal> {
        if self.actor == HOST {
            Ok(())
        } else {
            Err(Refusal::forbidden("only the host may send this command"))
        }
    }

    pub fn require_server(&self) -> Result<(), Refusal> {
        if self.actor == SERVER {
            Ok(())
        } else {
            Err(Refusal::forbidden("only the server logs this command"))
        }
    }

    pub fn require_player(&self) -> Result<(), Refusal> {
        if self.actor != SERVER {
            Ok(())
        } else {
            Err(Refusal::forbidden("only a player may send this command"))
        }
    }
}
