//! Games whose outcomes take more than the log to work out: a secret, or code that a reader may not trust.
//!
//! The server writes such a game's outcomes with [`Game::apply`]. A replay [follows](Refereed::follow) the logged
//! ones, and an audit [reviews](Refereed::review) them as soon as it can.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use super::dispatch::{own, to_change, wrap_outcomes};
use super::game::{Context, Draws, Game, Refusal, Secret, Violation};
use super::{Command, Games, Listed, Outcome};
use crate::proof::encoding::hex::Digest;

/// What such a game gives as its [`Game::REFEREED`].
pub trait Refereed<G: Game>: Sync {
    /// Hands over the game's own key for this session. Only a state that writes events gets it, and no snapshot may.
    fn unlock(&self, game: &mut G, key: Secret);

    /// Takes the place of [`Game::apply`] in a replay. What it gives must equal what was `logged`.
    fn follow(
        &self,
        game: &mut G,
        context: &Context,
        plan: G::Plan,
        draws: &mut dyn Draws,
        logged: &[&G::Outcome],
    ) -> Result<Vec<G::Outcome>, Refusal>;

    /// The last chance to publish a secret. `logged` is None for a new event, and then this must not fail.
    fn interrupt(
        &self,
        game: &mut G,
        context: &Context,
        cause: Interruption,
        logged: Option<&[&G::Outcome]>,
    ) -> Result<Vec<G::Outcome>, Refusal>;

    /// An audit calls it after each of the game's events, to check what was followed until then.
    fn review(&self, game: &G, seq: u64, programs: &Programs) -> Result<(), Doubt>;

    /// Whether the outcome throws a draw away on the server's word alone.
    fn is_spoiled(&self, outcome: &G::Outcome) -> bool;

    /// Whether a request of this type would now become a concealed command. It then has no dry run.
    fn will_conceal(&self, game: &G, request: &str) -> bool;

    /// Whether the command hides what was asked. The kernel then hides its request's digest and signature too.
    fn is_concealed(&self, command: &G::Command) -> bool;

    /// A concealed command's own key, given the game's.
    fn command_key(&self, key: Secret, command: &G::Command) -> Option<Secret>;

    /// The same key, right after the event that makes it public.
    fn published_key(&self, game: &G, command: &G::Command) -> Option<Secret>;

    /// A concealed command as [`Game::resolve_logged`] gives it. None if the key is not its own.
    fn disclose(&self, command: &G::Command, key: Secret) -> Option<G::Command>;
}

/// What befalls the whole session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    Closed,
    /// Events may have been lost, and with them a secret that they made public.
    Restored,
}

/// The code in a log that an audit may run, besides what ships with it.
#[derive(Debug, Clone, Default)]
pub struct Programs {
    pub(super) hashes: BTreeSet<Digest>,
    pub(super) allows_any: bool,
}

impl Programs {
    pub fn allows(&self, hash: Digest) -> bool {
        self.allows_any || self.hashes.contains(&hash)
    }
}

/// Why a review did not pass.
pub enum Doubt {
    /// The event with that number breaks a rule.
    False(u64, Violation),
    /// This part may not be checked. The rest still can be.
    Unchecked(String),
    /// Checking failed, and is not worth trying again.
    Undecided(String),
}

/// [`Refereed`] without the game's type, as [`AnyGame`](super::AnyGame) is to [`Game`].
pub trait AnyRefereed: Sync {
    fn unlock(&self, games: &mut Games, key: Secret);
    /// Decides a logged command, and follows its outcomes.
    fn follow(
        &self,
        games: &mut Games,
        context: &Context,
        command: &Command,
        draws: &mut dyn Draws,
        logged: &[Outcome],
    ) -> Result<Vec<Outcome>, Refusal>;
    fn interrupt(
        &self,
        games: &mut Games,
        context: &Context,
        cause: Interruption,
        logged: Option<&[Outcome]>,
    ) -> Result<Vec<Outcome>, Refusal>;
    fn review(&self, games: &Games, seq: u64, programs: &Programs) -> Result<(), Doubt>;
    fn is_spoiled(&self, outcome: &Outcome) -> bool;
    fn will_conceal(&self, games: &Games, request: &str) -> bool;
    fn is_concealed(&self, command: &Command) -> bool;
    fn command_key(&self, key: Secret, command: &Command) -> Option<Secret>;
    fn published_key(&self, games: &Games, command: &Command) -> Option<Secret>;
    fn disclose(&self, command: &Command, key: Secret) -> Option<Command>;
}

impl Command {
    pub(super) fn refereed(&self) -> Option<&'static dyn AnyRefereed> {
        self.game()?.refereed()
    }
}

impl Outcome {
    pub(super) fn is_spoiled(&self) -> bool {
        self.game().and_then(|game| game.refereed()).is_some_and(|game| game.is_spoiled(self))
    }
}

fn hooks<G: Listed>() -> &'static dyn Refereed<G> {
    G::REFEREED.expect("no other game is offered as refereed")
}

fn own_outcomes<G: Listed>(logged: &[Outcome]) -> Vec<&G::Outcome> {
    logged.iter().filter_map(G::own_outcome).collect()
}

impl<G: Listed> AnyRefereed for PhantomData<G> {
    fn unlock(&self, games: &mut Games, key: Secret) {
        hooks().unlock(to_change::<G>(games), key);
    }

    fn follow(
        &self,
        games: &mut Games,
        context: &Context,
        command: &Command,
        draws: &mut dyn Draws,
        logged: &[Outcome],
    ) -> Result<Vec<Outcome>, Refusal> {
        let plan = G::of(games).decide(context, own::<G>(command))?;
        let logged = own_outcomes::<G>(logged);
        hooks().follow(to_change::<G>(games), context, plan, draws, &logged).map(wrap_outcomes::<G>)
    }

    fn interrupt(
        &self,
        games: &mut Games,
        context: &Context,
        cause: Interruption,
        logged: Option<&[Outcome]>,
    ) -> Result<Vec<Outcome>, Refusal> {
        let logged = logged.map(own_outcomes::<G>);
        hooks().interrupt(to_change::<G>(games), context, cause, logged.as_deref()).map(wrap_outcomes::<G>)
    }

    fn review(&self, games: &Games, seq: u64, programs: &Programs) -> Result<(), Doubt> {
        hooks::<G>().review(G::of(games), seq, programs)
    }

    fn is_spoiled(&self, outcome: &Outcome) -> bool {
        G::own_outcome(outcome).is_some_and(|outcome| hooks::<G>().is_spoiled(outcome))
    }

    fn will_conceal(&self, games: &Games, request: &str) -> bool {
        hooks::<G>().will_conceal(G::of(games), request)
    }

    fn is_concealed(&self, command: &Command) -> bool {
        G::own_command(command).is_some_and(|command| hooks::<G>().is_concealed(command))
    }

    fn command_key(&self, key: Secret, command: &Command) -> Option<Secret> {
        hooks::<G>().command_key(key, G::own_command(command)?)
    }

    fn published_key(&self, games: &Games, command: &Command) -> Option<Secret> {
        hooks::<G>().published_key(G::of(games), G::own_command(command)?)
    }

    fn disclose(&self, command: &Command, key: Secret) -> Option<Command> {
        hooks::<G>().disclose(G::own_command(command)?, key).map(G::wrap_command)
    }
}
