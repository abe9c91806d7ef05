//! The types that have one variant or field for each game. They are made from the list in `games/mod.rs`.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::game::{Game, Names, Viewer};
use super::{AnyGame, PublicKey, SessionCommand, SessionOutcome, Visibility};
use crate::proof::encoding::hex::Digest;

/// A game's place in those types. Only the list implements it.
pub trait Listed: Game {
    const NAME: &str;
    /// A hash of the source that shapes the game's snapshot. See `build.rs`.
    const SNAPSHOT_TAG: &str;
    const IS_PUBLISHED: bool;

    fn any() -> &'static dyn AnyGame {
        &PhantomData::<Self>
    }

    fn of(games: &Games) -> &Arc<Self>;
    fn slot(games: &mut Games) -> &mut Arc<Self>;
    fn wrap_command(command: Self::Command) -> Command;
    fn wrap_outcome(outcome: Self::Outcome) -> Outcome;
    fn own_command(command: &Command) -> Option<&Self::Command>;
    fn own_outcome(outcome: &Outcome) -> Option<&Self::Outcome>;
}

/// Sessions share the `usual` start of a game until they play it, since most play only one.
fn set_up<G: Game>(options: G::Options, usual: &OnceLock<Arc<G>>) -> Arc<G> {
    if options == G::Options::default() {
        Arc::clone(usual.get_or_init(|| Arc::new(G::set_up(options))))
    } else {
        Arc::new(G::set_up(options))
    }
}

macro_rules! define {
    ($($(#[cfg($only:meta)])? $variant:ident($name:ident): $folder:ident::$game:ident $(, with $options:ident)?;)*) => {
        /// Every game, in the order of the list.
        pub static GAMES: &[&dyn AnyGame] = &[$($(#[cfg($only)])? &PhantomData::<crate::games::$folder::$game>,)*];

        /// A command as the log keeps it, with everything resolved that a replay needs.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[cfg_attr(test, derive(postcard_schema::Schema))]
        #[schemars(untagged)]
        pub enum Command {
            Session(SessionCommand),
            $($(#[cfg($only)] #[schemars(skip)])? $variant(<crate::games::$folder::$game as Game>::Command),)*
        }

        /// One thing that a command set off.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[cfg_attr(test, derive(postcard_schema::Schema))]
        #[schemars(untagged)]
        pub enum Outcome {
            Session(SessionOutcome),
            $($(#[cfg($only)] #[schemars(skip)])? $variant(<crate::games::$folder::$game as Game>::Outcome),)*
        }

        /// What is fixed when a session opens.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[cfg_attr(test, derive(postcard_schema::Schema))]
        pub struct Opening {
            /// The version of every game's rules and limits.
            pub rules: u32,
            pub origin: String,
            /// The server's verifier key.
            pub key: String,
            pub name: String,
            pub visibility: Visibility,
            $($(pub $name: crate::games::$folder::$options,)?)*
            /// The host's name.
            pub host: String,
            /// The host's key, if the host signs commands.
            pub public_key: Option<PublicKey>,
        }

        /// Every game's state. A clone shares each game until one side changes it.
        #[derive(Clone)]
        pub struct Games {
            $($(#[cfg($only)])? pub $name: Arc<crate::games::$folder::$game>,)*
        }

        impl Games {
            pub(super) fn set_up(opening: &Opening) -> Self {
                Self {
                    $($(#[cfg($only)])? $name: {
                        static USUAL: OnceLock<Arc<crate::games::$folder::$game>> = OnceLock::new();
                        set_up({ $(crate::games::$folder::$options::clone(&opening.$name))? }, &USUAL)
                    },)*
                }
            }
        }

        /// The world after the log's first `size` events.
        #[derive(Serialize, JsonSchema)]
        pub struct State {
            pub size: u64,
            /// SHA-256 over the games' views. One release gives one hash: live, after a restart and in an audit.
            pub state_hash: Digest,
            $($(#[cfg($only)] #[schemars(skip)])? pub $name: <crate::games::$folder::$game as Game>::View,)*
        }

        impl State {
            pub(super) fn of(size: u64, games: &Games, names: &Names) -> Self {
                $($(#[cfg($only)])? let $name = games.$name.view(names, Viewer::Public);)*
                let state_hash = Digest::of_json(&($($(#[cfg($only)])? &$name,)*));
                Self { size, state_hash, $($(#[cfg($only)])? $name,)* }
            }
        }

        $($(#[cfg($only)])? impl Listed for crate::games::$folder::$game {
            const NAME: &str = stringify!($name);
            const SNAPSHOT_TAG: &str = env!(concat!("ASTRAGAL_SNAPSHOT_TAG_", stringify!($folder)));
            const IS_PUBLISHED: bool = !cfg!(any($($only)?));

            fn of(games: &Games) -> &Arc<Self> {
                &games.$name
            }

            fn slot(games: &mut Games) -> &mut Arc<Self> {
                &mut games.$name
            }

            fn wrap_command(command: Self::Command) -> Command {
                Command::$variant(command)
            }

            fn wrap_outcome(outcome: Self::Outcome) -> Outcome {
                Outcome::$variant(outcome)
            }

            fn own_command(command: &Command) -> Option<&Self::Command> {
                if let Command::$variant(own) = command { Some(own) } else { None }
            }

            fn own_outcome(outcome: &Outcome) -> Option<&Self::Outcome> {
                if let Outcome::$variant(own) = outcome { Some(own) } else { None }
            }
        })*
    };
}
crate::games::list!(define);
