//! A session's dice: rolls, sealed rolls, amendments, macros and custom dice.

mod admission;
mod amendable;
mod decide;
mod fields;
mod messages;
mod refusals;
mod replay;
mod resolve;
#[cfg(feature = "server")]
mod server;
mod story;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::amendable::{Amendable, Rolled};
pub(crate) use self::messages::{Command, Outcome, Request, View};
use self::messages::{MacroView, SealView};
pub(crate) use self::replay::seal;
use self::replay::{outcomes_of, roll_again};
#[cfg(feature = "server")]
pub(crate) use self::server::Sheet;
use crate::dice::settings::{Definitions, Mode};
use crate::dice::{CustomDie, Error, Limits, Pool};
use crate::kernel::game::{
    Actor, Caption, Caveat, Chance, Context, Draws, Game, HOST, Names, Recomputed, Refusal, Resolved, SERVER,
    Scene, Sequel, Viewer,
};
use crate::kernel::people::People;
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::{Link, RollSeed};

/// Part of the rules: a log replays only under the limits that it was written with.
const LIMITS: Limits = Limits::DEFAULT;
/// The actor under which the host's shared macros are kept.
const SHARED: Actor = SERVER;

/// Its size is bounded for each player, however many rolls there are.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Table {
    rolls: u64,
    /// By actor, then by the person they are for, which is empty for the actor's own.
    macros: BTreeMap<Actor, BTreeMap<String, Macros>>,
    dice: BTreeMap<String, Defined>,
    /// By seq.
    seals: BTreeMap<u64, Sealed>,
    /// Boxed, because a map makes room for eleven at once.
    amendable: BTreeMap<Actor, Box<Amendable>>,
    /// Shared, so that a copy of the table does not copy it.
    people: Arc<People>,
}

/// Sources by name.
type Macros = BTreeMap<String, Arc<str>>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Defined {
    seq: u64,
    actor: Actor,
    die: Arc<CustomDie>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Sealed {
    actor: Actor,
    seal: Digest,
    nonce: u64,
    link: Link,
}

pub(crate) struct Plan {
    step: Step,
    /// The name and the account of a roll's person, if that pair is new.
    newcomer: Option<(String, String)>,
}

enum Step {
    Roll(Pool),
    Seal(Digest),
    Reveal {
        seq: u64,
        pool: Pool,
        seed: RollSeed,
    },
    Amend {
        seq: u64,
        added: i64,
        total: Option<i64>,
    },
    /// No source removes it.
    SetMacro {
        keeper: Actor,
        person: String,
        name: String,
        source: Option<Arc<str>>,
    },
    DefineDie(Arc<CustomDie>),
}

impl Game for Table {
    type Options = ();
    type Request = Request;
    type Command = Command;
    type Outcome = Outcome;
    type Plan = Plan;
    type View = View;

    const QUICK_REQUESTS: &[&str] = &["roll"];

    fn set_up((): ()) -> Self {
        Self::default()
    }

    fn resolve(&self, context: &Context, request: Request) -> Result<Resolved<Command>, Refusal> {
        self.resolve_new(context, request)
    }

    fn resolve_logged(&self, context: &Context, request: Request) -> Result<Command, Refusal> {
        self.resolve_signed(context, request)
    }

    fn decide(&self, context: &Context, command: &Command) -> Result<Plan, Refusal> {
        context.require_player()?;
        let news = command.caption().filter(|caption| self.people.is_news(context.actor, caption));
        let newcomer = news.and_then(|news| Some((news.for_whom?.to_owned(), news.account?.to_owned())));
        Ok(Plan { step: self.plan(context, command)?, newcomer })
    }

    fn apply(&mut self, context: &Context, plan: Plan, draws: &mut dyn Draws) -> Vec<Outcome> {
        let Context { seq, actor, .. } = *context;
        if let Some((name, account)) = &plan.newcomer {
            let caption = Caption { for_whom: Some(name), account: Some(account), ..Caption::default() };
            Arc::make_mut(&mut self.people).note(seq, actor, &caption);
        }
        match plan.step {
            Step::Roll(pool) => {
                self.rolls += 1;
                return self.roll(context, &pool, |n| draws.below(n));
            }
            Step::Reveal { seq, pool, seed } => {
                self.seals.remove(&seq);
                let mut stream = seed.stream();
                return self.roll(context, &pool, |n| stream.below(n));
            }
            Step::Amend { seq, added, total } => {
                self.amendable.entry(actor).or_default().set_added(seq, added);
                return vec![Outcome::Amended { seq, added, total }];
            }
            Step::Seal(seal) => {
                let (nonce, link) = draws.spend();
                self.rolls += 1;
                self.seals.insert(seq, Sealed { actor, seal, nonce, link });
            }
            Step::SetMacro { keeper, person, name, source } => {
                let people = self.macros.entry(keeper).or_default();
                let macros = people.entry(person).or_default();
                match source {
                    Some(source) => macros.insert(name, source),
                    None => macros.remove(&name),
                };
                people.retain(|_, macros| !macros.is_empty());
            }
            Step::DefineDie(die) => _ = self.dice.insert(die.name().to_owned(), Defined { seq, actor, die }),
        }
        Vec::new()
    }

    fn chance(&self, _: &Context, command: &Command) -> Chance {
        match command.caption().filter(|_| Self::sequel(command).is_none()) {
            Some(Caption { canonical: Some(_), .. }) => Chance::Independent,
            // A player may have only so many seals, so one can make the next fail.
            Some(_) => Chance::Alone,
            None => Chance::None,
        }
    }

    fn view(&self, names: &Names, _: Viewer) -> View {
        let name_of = |player| names.get(&player).map(|name| (*name).to_owned());
        let mut macros = Vec::new();
        for (&keeper, people) in &self.macros {
            let player = if keeper == SHARED { HOST } else { keeper };
            for (person, sources) in people {
                macros.extend(sources.iter().map(|(name, source)| MacroView {
                    name: name.clone(),
                    expr: source.to_string(),
                    player,
                    player_name: name_of(player),
                    for_whom: (!person.is_empty()).then(|| person.clone()),
                    shared: keeper == SHARED,
                }));
            }
        }
        let seals = self.seals.iter().map(|(&seq, &Sealed { actor: player, seal, .. })| SealView {
            seq,
            player,
            player_name: name_of(player),
            seal,
        });
        let dice = self.dice.values().map(|defined| CustomDie::clone(&defined.die)).collect();
        View { rolls: self.rolls, macros, dice, seals: seals.collect() }
    }

    fn tell_command(scene: Scene<Self>, command: &Command) -> String {
        story::command(command, scene.seed)
    }

    fn tell_outcome(_: Scene<Self>, outcome: &Outcome) -> Option<String> {
        story::outcome(outcome)
    }

    fn caption(command: &Command) -> Option<Caption<'_>> {
        command.caption()
    }

    fn sequel(command: &Command) -> Option<Sequel> {
        match *command {
            Command::Reveal { seq, .. } => Some(Sequel::Reveals(seq)),
            Command::Amend { seq, .. } => Some(Sequel::Amends(seq)),
            _ => None,
        }
    }

    fn recompute(command: &Command, seed: Option<RollSeed>) -> Result<Option<Recomputed<Outcome>>, Error> {
        roll_again(command, seed)
    }

    fn has_secret_seed(command: &Command) -> bool {
        matches!(command, Command::RollSealed { .. } | Command::RollSealedFor { .. })
    }

    fn caveats(&self) -> Vec<Caveat> {
        let message = "sealed rolls were never revealed, so their results are unknown";
        vec![Caveat { code: "unopened_seals", message, events: self.seals.keys().copied().collect() }]
    }
}

impl Table {
    fn roll(&mut self, context: &Context, pool: &Pool, below: impl FnMut(u64) -> u64) -> Vec<Outcome> {
        let Recomputed { roll, outcomes } = outcomes_of(pool.roll_below(below)).expect("draws never run dry");
        if let Some(rolled) = roll.and_then(|roll| Rolled::new(context.seq, pool, &roll)) {
            self.amendable.entry(context.actor).or_default().push(rolled);
        }
        outcomes
    }

    fn macros_of(&self, keeper: Actor, for_whom: Option<&str>) -> Option<&Macros> {
        self.macros.get(&keeper)?.get(for_whom.unwrap_or_default())
    }

    fn scope<'a>(&'a self, actor: Actor, for_whom: Option<&'a str>) -> Scope<'a> {
        Scope { table: self, actor, for_whom, dice_before: u64::MAX, pending: None }
    }
}

fn keeper(context: &Context, shared: bool) -> Actor {
    if shared { SHARED } else { context.actor }
}

/// The names that one roller may use.
struct Scope<'a> {
    table: &'a Table,
    actor: Actor,
    for_whom: Option<&'a str>,
    /// A sealed roll may use only the dice defined before it.
    dice_before: u64,
    /// The name and source of a macro that is being defined.
    pending: Option<(&'a str, &'a str)>,
}

impl Definitions for Scope<'_> {
    fn macro_source(&self, name: &str) -> Option<(&str, Mode)> {
        let kept = |keeper, for_whom| Some(&**self.table.macros_of(keeper, for_whom)?.get(name)?);
        let pending = self.pending.filter(|(pending, _)| *pending == name).map(|(_, source)| source);
        let source = pending.or_else(|| kept(self.actor, self.for_whom)).or_else(|| kept(SHARED, None))?;
        Some((source, Mode::Strict))
    }

    fn die(&self, name: &str) -> Option<Arc<CustomDie>> {
        let defined = self.table.dice.get(name).filter(|defined| defined.seq < self.dice_before)?;
        Some(Arc::clone(&defined.die))
    }
}
