//! How a witness connects, and who is present.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kernel::game::Actor;
use crate::kernel::{Challenge, Witness};
use crate::proof::WitnessKey;

/// A session's witnesses, each list in the order of its keys. Presence is the server's word.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Witnesses {
    /// Those without whom nothing is drawn.
    pub required: Vec<RequiredWitness>,
    /// Those who are connected and may be asked, required or not.
    pub present: Vec<Witness>,
}

/// A key that the host requires.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RequiredWitness {
    /// Its public key.
    pub key: WitnessKey,
    /// Whose it is, if it is present or has been in a pledge.
    pub player: Option<Actor>,
    /// Whether it is connected.
    pub present: bool,
}

/// What a witness signs to become present, for as long as the stream that brought this is open.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Challenged {
    pub challenge: Challenge,
    /// The seat of the stream's token.
    pub player: Actor,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerQuery {
    /// That of the witness's stream.
    pub challenge: Challenge,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewsQuery {
    /// The witness's public key.
    pub key: WitnessKey,
    /// The size of the latest checkpoint that it holds, or 0.
    pub size: u64,
    /// The pledge that it has answered and has not seen settled, if there is one.
    pub open: Option<u64>,
}
