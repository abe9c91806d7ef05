//! The rest of a command whose game hides what was asked. A few guesses would undo its request's digest or signature,
//! so those are encrypted with the command's own key.

use super::game::Secret;
use super::witnesses::Intent;
use super::{AnyGame, Command, Event, Key, Signed, Violation};
use crate::proof::SigningKey;
use crate::proof::encoding::b64;

/// Room for a short move with every precondition.
const LEAST_BODY_BYTES: usize = 1024;

/// One game's key in one session.
pub(super) fn game_key(key: &SigningKey, origin: &str, game: &dyn AnyGame) -> Secret {
    Secret(key.derive("astragal/game/v1", &[origin.as_bytes(), game.name().as_bytes()]))
}

impl Command {
    pub fn is_concealed(&self) -> bool {
        self.refereed().is_some_and(|game| game.is_concealed(self))
    }

    /// The key that opens it and nothing else, if it is concealed.
    pub fn own_key(&self, key: &SigningKey, origin: &str) -> Option<Secret> {
        self.refereed()?.command_key(game_key(key, origin, self.game()?), self)
    }
}

impl Key {
    /// With its request's digest hidden, or shown again.
    pub fn masked(mut self, key: Secret) -> Self {
        key.mask("request", &mut self.request.0);
        self
    }
}

impl Intent {
    pub(super) fn conceal(&mut self, key: Secret) {
        self.key = self.key.take().map(|plain| plain.masked(key));
        if let Some(Signed { body, signature }) = &mut self.signed {
            // A body is shown as text.
            *body = b64::encode(key.encrypt("body", body, LEAST_BODY_BYTES)).into_bytes();
            key.mask("signature", signature);
        }
    }
}

impl Event {
    /// A concealed event as it would be in clear. Its bytes are not those of the log.
    pub fn disclosed(&self, key: Secret) -> Result<Self, Violation> {
        let unopened = || Violation::new("its key does not open what was logged");
        let command = self.command.refereed().and_then(|game| game.disclose(&self.command, key));
        let mut event = Self { command: command.ok_or_else(unopened)?, ..self.clone() };
        event.key = event.key.map(|masked| masked.masked(key));
        if let Some(Signed { body, signature }) = &mut event.signed {
            let encrypted = str::from_utf8(body).ok().and_then(b64::decode);
            *body = encrypted.and_then(|encrypted| key.decrypt("body", &encrypted)).ok_or_else(unopened)?;
            key.mask("signature", signature);
        }
        Ok(event)
    }
}
