//! Who is at a session now.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kernel::game::Actor;

/// Those who have a feed open with `also=presence`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Present {
    /// By number, each once.
    pub players: Vec<PresentPlayer>,
    /// How many such feeds are not a member's.
    pub spectators: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct PresentPlayer {
    pub player: Actor,
    /// What they last said that they are looking at.
    pub place: Option<String>,
    /// Whether all their feeds are in pages that they are not looking at.
    pub away: bool,
}

/// The first message of presence in a feed.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Visit {
    /// Names this feed in `POST …/presence`.
    pub visit: u32,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Whereabouts {
    /// From the feed's message `visit`.
    pub visit: u32,
    /// 1 to 20 lower-case letters, such as a game's name.
    pub place: String,
    pub away: Option<bool>,
}
