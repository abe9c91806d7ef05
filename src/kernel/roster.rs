//! Who has a seat in a session.

use ed25519_dalek::{Signature, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::SessionRefusal;
use crate::kernel::game::{Actor, Context, Names, Refusal, is_hidden};
use crate::proof::encoding::hex::hex_bytes;

/// Removed players count too, since their numbers and names are never used again.
pub const MAX_PLAYERS: usize = 1000;
const MAX_PLAYER_NAME_CHARS: usize = 64;

hex_bytes! {
    /// A player's Ed25519 public key.
    pub struct PublicKey([u8; 32]);
}

impl PublicKey {
    fn usable(&self) -> Option<VerifyingKey> {
        VerifyingKey::from_bytes(&self.0).ok().filter(|key| !key.is_weak())
    }

    pub(super) fn signed(&self, message: &[u8], signature: &[u8]) -> bool {
        let signature = Signature::from_slice(signature).ok();
        self.usable()
            .zip(signature)
            .is_some_and(|(key, signature)| key.verify_strict(message, &signature).is_ok())
    }
}

/// The event that issued a token or an invite, from which its secret derives. The time sets it apart from
/// an event that had the same number before a restore.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Issue {
    pub seq: u64,
    pub time: u64,
}

impl From<&Context> for Issue {
    fn from(context: &Context) -> Self {
        Self { seq: context.seq, time: context.time }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Seat {
    pub name: String,
    pub public_key: Option<PublicKey>,
    pub removed: bool,
    pub(super) token: Issue,
}

impl Seat {
    /// The event that issued its present token.
    pub fn token_issued_at(&self) -> u64 {
        self.token.seq
    }
}

/// Player n has seat n - 1.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Roster(Vec<Seat>);

impl Roster {
    /// Every seat ever taken.
    pub fn seats(&self) -> impl Iterator<Item = (Actor, &Seat)> {
        (1..).zip(&self.0)
    }

    pub fn names(&self) -> Names<'_> {
        self.seats().map(|(player, seat)| (player, seat.name.as_str())).collect()
    }

    pub fn seat(&self, player: Actor) -> Option<&Seat> {
        self.0.get(player.checked_sub(1)? as usize)
    }

    /// The seat of a player who has not been removed.
    pub fn member(&self, player: Actor) -> Result<&Seat, SessionRefusal> {
        self.seat(player).filter(|seat| !seat.removed).ok_or(SessionRefusal::NoPlayer { player })
    }

    pub(super) fn member_mut(&mut self, player: Actor) -> &mut Seat {
        &mut self.0[player as usize - 1]
    }

    pub(super) fn check_newcomer(&self, name: &str, public_key: Option<PublicKey>) -> Result<(), Refusal> {
        check_name("a player's name", name, MAX_PLAYER_NAME_CHARS)?;
        if public_key.is_some_and(|key| key.usable().is_none()) {
            return Err(Refusal::invalid_command(
                "`public_key` is not an Ed25519 key; `astragal keygen` makes one",
            ));
        }
        if self.0.iter().any(|seat| outline(&seat.name).eq(outline(name))) {
            return Err(SessionRefusal::NameTaken { name: name.to_owned() }.into());
        }
        if self.0.len() >= MAX_PLAYERS {
            return Err(SessionRefusal::SessionFull.into());
        }
        Ok(())
    }

    pub(super) fn add(&mut self, name: String, public_key: Option<PublicKey>, token: Issue) -> Actor {
        // Most sessions have one or two seats, and thousands may be in memory.
        self.0.reserve_exact(1);
        self.0.push(Seat { name, public_key, removed: false, token });
        self.0.len() as Actor
    }
}

/// What tells two names apart: not ASCII letter case, nor spaces, nor the joiners, fillers and selectors that
/// emoji and some scripts need.
fn outline(name: &str) -> impl Iterator<Item = char> {
    let is_blank = |sign: &char| {
        matches!(
            sign,
            ' ' | '\u{a0}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{1680}' | '\u{17b4}' | '\u{17b5}'
        ) || matches!(sign, '\u{180b}'..='\u{180f}' | '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{205f}')
            || matches!(sign, '\u{2800}' | '\u{3000}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}')
            || matches!(sign, '\u{e0000}'..='\u{e0fff}')
    };
    name.chars().filter(move |sign| !is_blank(sign)).map(|sign| sign.to_ascii_lowercase())
}

/// A name is shown to everyone, so it may hold nothing that hides, or that reorders the text around it.
pub(super) fn check_name(what: &str, name: &str, max_chars: usize) -> Result<(), Refusal> {
    let hides = |c: char| c.is_control() || is_hidden(c) || matches!(c, '\u{2028}' | '\u{2029}');
    if outline(name).next().is_none() || name.chars().count() > max_chars {
        return Err(Refusal::invalid_command(format!("{what} must have 1 to {max_chars} characters")));
    }
    if name.contains(hides) || name.starts_with(' ') || name.ends_with(' ') {
        return Err(Refusal::invalid_command(format!(
            "{what} must not hold control or invisible characters, or have a space at either end"
        )));
    }
    Ok(())
}
