//! What a game adds to the server. The server learns of it only through the list in `games/mod.rs`.

use super::http::Operation;
use super::pages::{EventPage, GameParts};
use super::service::History;
use crate::api::Problem;
use crate::kernel::{Event, Listed};

/// Each game implements this in its own `server` module.
pub trait Served: Listed {
    /// Whether its events give things by numbers that only its state can name. Their pages then cost a replay.
    const NAMES_NEED_STATE: bool = false;

    /// The routes that read it. Its commands need none.
    fn operations() -> Vec<Operation>;

    /// Its part of the page of one of its commands. `history` is None if the reader may see no other events.
    fn page_parts(_page: &EventPage, _history: Option<&History>) -> Result<GameParts, Problem> {
        Ok(GameParts::default())
    }
}

macro_rules! define {
    ($($(#[cfg($only:meta)])? $variant:ident($name:ident): $folder:ident::$game:ident $(, with $options:ident)?;)*) => {
        /// Every game's routes.
        pub fn operations() -> Vec<Operation> {
            [$($(#[cfg($only)])? crate::games::$folder::$game::operations(),)*].into_iter().flatten().collect()
        }

        /// Whether the event's page should be told with the state after it.
        pub fn names_need_state(event: &Event) -> bool {
            [$($(#[cfg($only)])? {
                crate::games::$folder::$game::NAMES_NEED_STATE && event.concerns(crate::games::$folder::$game::any())
            },)*].contains(&true)
        }

        /// Asks the game whose command the page shows.
        pub fn page_parts(page: &EventPage, history: Option<&History>) -> Result<GameParts, Problem> {
            match page.event.command {
                crate::kernel::Command::Session(_) => Ok(GameParts::default()),
                $($(#[cfg($only)])? crate::kernel::Command::$variant(_) => {
                    crate::games::$folder::$game::page_parts(page, history)
                })*
            }
        }
    };
}
crate::games::list!(define);
