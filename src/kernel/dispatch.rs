//! Calls a [`Game`](super::game::Game) without knowing its type. The rest of the kernel and the server reach the
//! games through this.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::game::{
    Actor, Caption, Caveat, Chance, Context, Draws, Names, RealTime, Recomputed, Refusal, Resolved, Scene,
    Sequel, Timer,
};
use super::refereed::AnyRefereed;
use super::{Command, Event, GAMES, Games, Listed, Outcome, Submission};
use crate::dice;
use crate::proof::encoding::tagged;

/// One game's rules. Most methods are those of [`Game`](super::game::Game), on that game's part of a [`Games`].
///
/// A command or a submission that is passed in must be this game's. The WebAssembly core has no use for schemas or
/// snapshots, and a method that is listed here would be linked into it all the same.
pub trait AnyGame: Sync {
    fn name(&self) -> &'static str;
    fn request_names(&self) -> &'static [&'static str];
    fn quick_requests(&self) -> &'static [&'static str];
    /// False for a game under a `cfg`, which the published schemas leave out.
    fn is_published(&self) -> bool;
    #[cfg(not(target_family = "wasm"))]
    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema;
    fn refereed(&self) -> Option<&'static dyn AnyRefereed>;
    fn owns_command(&self, command: &Command) -> bool;
    fn owns_outcome(&self, outcome: &Outcome) -> bool;

    /// Requires the submission's fields to be those of its request.
    fn check_fields(&self, submission: &Submission) -> Result<(), Refusal>;
    fn resolve(
        &self,
        games: &Games,
        context: &Context,
        sent: &Submission,
    ) -> Result<Resolved<Command>, Refusal>;
    fn resolve_logged(&self, games: &Games, context: &Context, sent: &Submission)
    -> Result<Command, Refusal>;
    fn is_earlier_form(&self, games: &Games, asked: &Command, logged: &Command) -> bool;
    /// Decides a command, and changes nothing.
    fn check(&self, games: &Games, context: &Context, command: &Command) -> Result<(), Refusal>;
    fn chance(&self, games: &Games, context: &Context, command: &Command) -> Chance;
    /// Decides a command, and applies it.
    fn execute(
        &self,
        games: &mut Games,
        context: &Context,
        command: &Command,
        draws: &mut dyn Draws,
    ) -> Result<Vec<Outcome>, Refusal>;
    fn leave(
        &self,
        games: &mut Games,
        context: &Context,
        player: Actor,
        draws: &mut dyn Draws,
    ) -> Vec<Outcome>;

    fn timer(&self, games: &Games) -> Option<Timer<Command>>;
    fn real_time(&self, games: &Games) -> Option<RealTime<Command>>;
    fn run_ticks(&self, games: &mut Games, ticks: u64) -> Vec<Outcome>;

    /// `after` is the state just after the event, if the teller has it.
    fn tell_command(&self, event: &Event, names: &Names, after: Option<&Games>) -> String;
    fn tell_outcome(
        &self,
        outcome: &Outcome,
        event: &Event,
        names: &Names,
        after: Option<&Games>,
    ) -> Option<String>;
    fn caption<'a>(&self, command: &'a Command) -> Option<Caption<'a>>;
    fn sequel(&self, command: &Command) -> Option<Sequel>;

    fn recompute(&self, event: &Event) -> Result<Option<Recomputed<Outcome>>, dice::Error>;
    fn has_secret_seed(&self, command: &Command) -> bool;
    fn caveats(&self, games: &Games) -> Vec<Caveat>;

    fn snapshot_tag(&self) -> &'static str;
    #[cfg(not(target_family = "wasm"))]
    fn save(&self, games: &Games) -> Vec<u8>;
    /// Replaces the game with one that [`AnyGame::save`] wrote.
    #[cfg(not(target_family = "wasm"))]
    fn load(&self, games: &mut Games, saved: &[u8]) -> postcard::Result<()>;
    /// Replaces the game in `games` with the one in `from`.
    fn adopt(&self, games: &mut Games, from: &mut Games);
}

impl PartialEq for dyn AnyGame {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Debug for dyn AnyGame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Command {
    /// None for one of the session's own.
    pub fn game(&self) -> Option<&'static dyn AnyGame> {
        GAMES.iter().copied().find(|game| game.owns_command(self))
    }
}

impl Outcome {
    /// None for one of the session's own.
    pub fn game(&self) -> Option<&'static dyn AnyGame> {
        GAMES.iter().copied().find(|game| game.owns_outcome(self))
    }
}

impl Event {
    /// Whether its command or one of its outcomes is that game's. Removing a player can change any game.
    pub fn concerns(&self, game: &dyn AnyGame) -> bool {
        game.owns_command(&self.command) || self.outcomes.iter().any(|outcome| game.owns_outcome(outcome))
    }

    /// Some if the event is a roll of dice.
    pub fn caption(&self) -> Option<Caption<'_>> {
        self.command.game()?.caption(&self.command)
    }

    pub fn sequel(&self) -> Option<Sequel> {
        self.command.game()?.sequel(&self.command)
    }

    /// Its result, if the event alone is enough to work that out again.
    pub fn recompute(&self) -> Result<Option<Recomputed<Outcome>>, dice::Error> {
        self.command.game().map_or(Ok(None), |game| game.recompute(self))
    }
}

pub(super) fn own<G: Listed>(command: &Command) -> &G::Command {
    G::own_command(command).expect("a command is passed only to its own game")
}

/// Copies the game first if a reader still holds it.
pub(super) fn to_change<G: Listed>(games: &mut Games) -> &mut G {
    Arc::make_mut(G::slot(games))
}

pub(super) fn wrap_outcomes<G: Listed>(outcomes: Vec<G::Outcome>) -> Vec<Outcome> {
    outcomes.into_iter().map(G::wrap_outcome).collect()
}

fn scene<'a, G: Listed>(event: &Event, names: &'a Names, after: Option<&'a Games>) -> Scene<'a, G> {
    Scene { names, game: after.map(|games| &**G::of(games)), seed: event.roll_seed() }
}

impl<G: Listed> AnyGame for PhantomData<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn request_names(&self) -> &'static [&'static str] {
        tagged::names::<G::Request>()
    }

    fn quick_requests(&self) -> &'static [&'static str] {
        G::QUICK_REQUESTS
    }

    fn is_published(&self) -> bool {
        G::IS_PUBLISHED
    }

    #[cfg(not(target_family = "wasm"))]
    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        G::Request::json_schema(generator)
    }

    fn refereed(&self) -> Option<&'static dyn AnyRefereed> {
        if const { G::REFEREED.is_some() } { Some(&PhantomData::<G>) } else { None }
    }

    fn owns_command(&self, command: &Command) -> bool {
        G::own_command(command).is_some()
    }

    fn owns_outcome(&self, outcome: &Outcome) -> bool {
        G::own_outcome(outcome).is_some()
    }

    fn check_fields(&self, submission: &Submission) -> Result<(), Refusal> {
        submission.request::<G::Request>().map(drop)
    }

    fn resolve(
        &self,
        games: &Games,
        context: &Context,
        sent: &Submission,
    ) -> Result<Resolved<Command>, Refusal> {
        let Resolved { command, notices } = G::of(games).resolve(context, sent.request()?)?;
        Ok(Resolved { command: G::wrap_command(command), notices })
    }

    fn resolve_logged(
        &self,
        games: &Games,
        context: &Context,
        sent: &Submission,
    ) -> Result<Command, Refusal> {
        G::of(games).resolve_logged(context, sent.request()?).map(G::wrap_command)
    }

    fn is_earlier_form(&self, games: &Games, asked: &Command, logged: &Command) -> bool {
        G::own_command(logged).is_some_and(|logged| G::of(games).is_earlier_form(own::<G>(asked), logged))
    }

    fn check(&self, games: &Games, context: &Context, command: &Command) -> Result<(), Refusal> {
        G::of(games).decide(context, own::<G>(command)).map(drop)
    }

    fn chance(&self, games: &Games, context: &Context, command: &Command) -> Chance {
        G::of(games).chance(context, own::<G>(command))
    }

    fn execute(
        &self,
        games: &mut Games,
        context: &Context,
        command: &Command,
        draws: &mut dyn Draws,
    ) -> Result<Vec<Outcome>, Refusal> {
        let plan = G::of(games).decide(context, own::<G>(command))?;
        Ok(wrap_outcomes::<G>(to_change::<G>(games).apply(context, plan, draws)))
    }

    fn leave(
        &self,
        games: &mut Games,
        context: &Context,
        player: Actor,
        draws: &mut dyn Draws,
    ) -> Vec<Outcome> {
        wrap_outcomes::<G>(to_change::<G>(games).leave(context, player, draws))
    }

    fn timer(&self, games: &Games) -> Option<Timer<Command>> {
        let Timer { due_at, length_ms, command } = G::of(games).timer()?;
        Some(Timer { due_at, length_ms, command: G::wrap_command(command) })
    }

    fn real_time(&self, games: &Games) -> Option<RealTime<Command>> {
        let RealTime { mark, is_idle } = G::of(games).real_time()?;
        Some(RealTime { mark: G::wrap_command(mark), is_idle })
    }

    fn run_ticks(&self, games: &mut Games, ticks: u64) -> Vec<Outcome> {
        wrap_outcomes::<G>(to_change::<G>(games).run_ticks(ticks))
    }

    fn tell_command(&self, event: &Event, names: &Names, after: Option<&Games>) -> String {
        G::tell_command(scene(event, names, after), own::<G>(&event.command))
    }

    fn tell_outcome(
        &self,
        outcome: &Outcome,
        event: &Event,
        names: &Names,
        after: Option<&Games>,
    ) -> Option<String> {
        G::tell_outcome(scene(event, names, after), G::own_outcome(outcome)?)
    }

    fn caption<'a>(&self, command: &'a Command) -> Option<Caption<'a>> {
        G::caption(own::<G>(command))
    }

    fn sequel(&self, command: &Command) -> Option<Sequel> {
        G::sequel(own::<G>(command))
    }

    fn recompute(&self, event: &Event) -> Result<Option<Recomputed<Outcome>>, dice::Error> {
        let again = G::recompute(own::<G>(&event.command), event.roll_seed())?;
        Ok(again
            .map(|Recomputed { outcomes, roll }| Recomputed { outcomes: wrap_outcomes::<G>(outcomes), roll }))
    }

    fn has_secret_seed(&self, command: &Command) -> bool {
        G::has_secret_seed(own::<G>(command))
    }

    fn caveats(&self, games: &Games) -> Vec<Caveat> {
        G::of(games).caveats()
    }

    fn snapshot_tag(&self) -> &'static str {
        G::SNAPSHOT_TAG
    }

    #[cfg(not(target_family = "wasm"))]
    fn save(&self, games: &Games) -> Vec<u8> {
        postcard::to_stdvec(G::of(games)).expect("a state holds nothing that postcard refuses")
    }

    #[cfg(not(target_family = "wasm"))]
    fn load(&self, games: &mut Games, saved: &[u8]) -> postcard::Result<()> {
        *G::slot(games) = Arc::new(postcard::from_bytes(saved)?);
        Ok(())
    }

    fn adopt(&self, games: &mut Games, from: &mut Games) {
        std::mem::swap(G::slot(games), G::slot(from));
    }
}
