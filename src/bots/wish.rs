//! What a person asks of a bot, whichever service they ask on.

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wish {
    Roll {
        expr: String,
        label: Option<String>,
    },
    /// A roll whose result goes to the game master alone.
    Secret {
        expr: String,
        label: Option<String>,
    },
    /// With no `seq` it is about the latest secret roll that is still closed.
    Reveal {
        seq: Option<u64>,
    },
    /// With no `expr` the macro is removed.
    Macro {
        name: String,
        expr: Option<String>,
    },
    /// With no `seq` it is about the person's latest roll.
    Amend {
        seq: Option<u64>,
        add: i32,
        note: String,
    },
    /// Something that was surely meant for the bot, and cannot be done.
    Mistake {
        typed: String,
        reason: String,
    },
}

impl Wish {
    pub fn mistake(typed: &str, reason: impl Into<String>) -> Self {
        Self::Mistake { typed: typed.to_owned(), reason: reason.into() }
    }
}

/// A person on a forum or in a chat.
#[derive(Clone)]
pub struct Asker {
    pub name: String,
    /// What stays the same when they change that name.
    pub account: Option<String>,
    pub is_game_master: bool,
}

/// Who asks, and what makes asking again the same request.
pub struct Occasion<'a> {
    pub asker: &'a Asker,
    pub key: String,
    pub client_seed: &'a str,
    pub source: Option<&'a str>,
    /// In place of the table's.
    pub notation: Option<&'a str>,
    /// When the bot heard of it, in Unix milliseconds. From then on, others may know its seed.
    pub received: i64,
}
