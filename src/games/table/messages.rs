//! What clients send to the table, what the log keeps, and what views show.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dice::run::RollFault;
use crate::dice::{CustomDie, Face, Output, Rounding};
use crate::kernel::game::{Actor, Caption};
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::Link;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(tag = "type", rename = "DiceRequest")]
pub(crate) enum Request {
    /// Rolls dice.
    Roll {
        /// The roll, such as `4d6kh3`.
        expr: String,
        /// What the roll is for.
        label: Option<String>,
        /// The person that a bot rolls for. Their macros apply.
        #[serde(rename = "for")]
        for_whom: Option<String>,
        /// With `for`: what identifies that person whatever their name, such as `forum.example/17`.
        account: Option<String>,
        /// The http or https address of the post that asked for it.
        source: Option<String>,
        /// `roll20`, `foundry`, `avrae`, `rolisteam`, or a locale such as `de`. The default is `en`.
        notation: Option<String>,
        /// How divisions are rounded. The default is `floor`.
        rounding: Option<Rounding>,
        /// Turns the typing aids off.
        strict: Option<bool>,
    },
    /// Spends a link on a roll that stays secret until it is revealed.
    RollSealed {
        /// SHA-256 of `astragal/seal/v1`, the seed, the rounding, the canonical form and the label, joined by
        /// line feeds.
        seal: Digest,
        /// The person that a bot rolls for.
        #[serde(rename = "for")]
        for_whom: Option<String>,
        /// With `for`: what identifies that person whatever their name, such as `forum.example/17`.
        account: Option<String>,
        /// With `for`: the http or https address of the post that asked for it.
        source: Option<String>,
    },
    /// Opens one of your sealed rolls, and logs its dice.
    Reveal {
        /// The sealed event.
        seq: u64,
        /// The secret seed: 32 hex digits.
        seed: String,
        expr: String,
        rounding: Option<Rounding>,
        label: Option<String>,
    },
    /// Adds a forgotten bonus to one of your latest 1,024 rolls, without rolling again.
    Amend {
        /// The event that logged the dice.
        seq: u64,
        add: i32,
        /// The reason.
        note: String,
    },
    /// Makes `$name` stand for an expression, replacing any earlier meaning.
    DefineMacro {
        name: String,
        expr: String,
        /// What `expr` is written in, as for a roll. The macro is kept in English, and serves in every notation.
        notation: Option<String>,
        /// The person that a bot keeps it for.
        #[serde(rename = "for")]
        for_whom: Option<String>,
        /// Only from the host: the macro serves everyone who has none of that name.
        shared: Option<bool>,
    },
    /// Forgets a macro.
    RemoveMacro {
        name: String,
        #[serde(rename = "for")]
        for_whom: Option<String>,
        shared: Option<bool>,
    },
    /// Declares a custom die for the whole session, rolled as `3d{name}`. It is never redefined.
    DefineDie { name: String, faces: Vec<Face> },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type", rename = "DiceCommand")]
pub(crate) enum Command {
    /// A roll that names no account. The schema describes it with [`Command::RollFor`].
    #[schemars(skip)]
    Roll {
        expr: String,
        canonical: String,
        rounding: Rounding,
        label: Option<String>,
        #[serde(rename = "for")]
        for_whom: Option<String>,
        source: Option<String>,
        dice: Option<Vec<CustomDie>>,
    },
    /// A sealed roll that names no person, likewise.
    #[schemars(skip)]
    RollSealed {
        seal: Digest,
    },
    Reveal {
        seq: u64,
        seed: String,
        expr: String,
        canonical: String,
        rounding: Rounding,
        label: Option<String>,
        /// The nonce that the sealed event spent.
        nonce: u64,
        /// The link that the sealed event spent.
        link: Link,
        dice: Option<Vec<CustomDie>>,
    },
    Amend {
        seq: u64,
        add: i32,
        note: String,
    },
    DefineMacro {
        name: String,
        /// Read strictly whenever the macro is used.
        expr: String,
        #[serde(rename = "for")]
        for_whom: Option<String>,
        shared: bool,
    },
    RemoveMacro {
        name: String,
        #[serde(rename = "for")]
        for_whom: Option<String>,
        shared: bool,
    },
    DefineDie(CustomDie),
    // A stored variant cannot gain a field, so these two carry on the first two, under the same `type`. The rules
    // refuse one that its first form could have held.
    #[serde(rename(serialize = "roll"))]
    #[schemars(rename = "roll")]
    RollFor {
        /// What was typed. It is only a caption.
        expr: String,
        /// What was rolled.
        canonical: String,
        rounding: Rounding,
        label: Option<String>,
        #[serde(rename = "for")]
        for_whom: Option<String>,
        account: Option<String>,
        source: Option<String>,
        /// The custom dice used, by name.
        dice: Option<Vec<CustomDie>>,
    },
    #[serde(rename(serialize = "roll_sealed"))]
    #[schemars(rename = "roll_sealed")]
    RollSealedFor {
        seal: Digest,
        #[serde(rename = "for")]
        for_whom: Option<String>,
        account: Option<String>,
        source: Option<String>,
    },
}

impl Command {
    /// Adds the account of its person to a roll, if there is one.
    pub fn with_account(self, account: Option<String>) -> Self {
        match self {
            Self::Roll { expr, canonical, rounding, label, for_whom, source, dice } if account.is_some() => {
                Self::RollFor { expr, canonical, rounding, label, for_whom, account, source, dice }
            }
            command => command,
        }
    }

    /// Some for a roll, a sealed roll and a reveal.
    pub fn caption(&self) -> Option<Caption<'_>> {
        let account = match self {
            Self::RollFor { account, .. } | Self::RollSealedFor { account, .. } => account.as_deref(),
            _ => None,
        };
        match self {
            Self::Roll { canonical, label, for_whom, source, .. }
            | Self::RollFor { canonical, label, for_whom, source, .. } => Some(Caption {
                canonical: Some(canonical),
                label: label.as_deref(),
                for_whom: for_whom.as_deref(),
                account,
                source: source.as_deref(),
            }),
            Self::RollSealed { .. } => Some(Caption::default()),
            Self::RollSealedFor { for_whom, source, .. } => Some(Caption {
                for_whom: for_whom.as_deref(),
                account,
                source: source.as_deref(),
                ..Caption::default()
            }),
            Self::Reveal { canonical, label, .. } => {
                Some(Caption { canonical: Some(canonical), label: label.as_deref(), ..Caption::default() })
            }
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type", rename = "DiceOutcome")]
pub(crate) enum Outcome {
    Rolled {
        /// Each draw, from 1.
        faces: Vec<u32>,
        /// One for each statement.
        outputs: Vec<Output>,
    },
    RollFailed {
        code: RollFault,
        /// In the canonical form.
        position: u32,
        faces: Vec<u32>,
    },
    Amended {
        seq: u64,
        /// The sum of every amendment to that roll.
        added: i64,
        /// The roll's total with them, unless it has several.
        total: Option<i64>,
    },
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "DiceView")]
pub(crate) struct View {
    /// How many rolls were made, sealed and failed ones included.
    pub rolls: u64,
    pub macros: Vec<MacroView>,
    /// The custom dice.
    pub dice: Vec<CustomDie>,
    /// The sealed rolls not yet revealed.
    pub seals: Vec<SealView>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct MacroView {
    pub name: String,
    pub expr: String,
    pub player: Actor,
    pub player_name: Option<String>,
    #[serde(rename = "for")]
    pub for_whom: Option<String>,
    pub shared: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct SealView {
    pub seq: u64,
    pub player: Actor,
    pub player_name: Option<String>,
    pub seal: Digest,
}
