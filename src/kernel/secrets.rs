//! Tokens, invites and chains. Each derives from the server's key and a public event, so none is stored.

use std::sync::Arc;

use subtle::ConstantTimeEq;

use super::command::Salt;
use super::roster::Issue;
use super::{Event, Session, Visibility};
use crate::kernel::game::Actor;
use crate::proof::SigningKey;
use crate::proof::fair::{Chain, Link};

pub(super) const SECRET_BYTES: usize = 20;

/// Whom a valid token stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bearer {
    Player(Actor),
    /// Someone who was given the read-only token.
    Reader,
}

impl Bearer {
    /// The player whose token this claims to be.
    pub fn player_named_by(token: &str) -> Option<Actor> {
        token.strip_prefix("player")?.split_once('_')?.0.parse().ok()
    }
}

/// One session's secrets.
#[derive(Clone, Copy)]
pub struct Secrets<'a> {
    pub(super) key: &'a SigningKey,
    pub(super) session: &'a Session,
}

impl Secrets<'_> {
    /// A member's present token. It names the player, so that checking it takes one comparison.
    pub fn token(self, player: Actor) -> Option<String> {
        let seat = self.session.roster.member(player).ok()?;
        Some(self.pass(&format!("player{player}"), seat.token))
    }

    pub fn invite(self) -> String {
        self.pass("invite", self.session.invite)
    }

    pub fn read_token(self) -> String {
        self.pass("reader", self.session.invite)
    }

    /// The token that event `seq` issued, if it is still valid.
    pub fn token_issued_by(self, seq: u64) -> Option<String> {
        self.token(self.session.roster.seats().find(|(_, seat)| seat.token.seq == seq)?.0)
    }

    pub fn invite_is_from(self, seq: u64) -> bool {
        self.session.invite.seq == seq
    }

    pub fn identify(self, token: &str) -> Option<Bearer> {
        let (bearer, expected) = match Bearer::player_named_by(token) {
            Some(player) => (Bearer::Player(player), self.token(player)?),
            None => (Bearer::Reader, self.read_token()),
        };
        same(token, &expected).then_some(bearer)
    }

    pub fn is_invite(self, invite: &str) -> bool {
        same(invite, &self.invite())
    }

    pub(super) fn chain(self, actor: Actor, salt: Salt) -> Chain {
        let parts = [self.session.opening.origin.as_bytes(), &actor.to_be_bytes(), &salt.0];
        Chain::from_last_link(Link(self.key.derive("astragal/chain/v1", &parts)))
    }

    fn pass(self, role: &str, issue: Issue) -> String {
        pass(self.key, &self.session.opening.origin, role, issue)
    }
}

/// The tokens that each open one event of a private session. They depend on that event alone, so nothing ends
/// them, and no token that a player holds helps to make one.
#[derive(Clone)]
pub struct EventTokens(Option<(Arc<SigningKey>, String)>);

impl EventTokens {
    const ROLE: &str = "event";

    pub fn new(key: &Arc<SigningKey>, session: &Session) -> Self {
        let is_private = session.opening.visibility == Visibility::Private;
        Self(is_private.then(|| (Arc::clone(key), session.opening.origin.clone())))
    }

    /// None in a session whose events need no token.
    pub fn of(&self, &Event { seq, time, .. }: &Event) -> Option<String> {
        let (key, origin) = self.0.as_ref()?;
        Some(pass(key, origin, &format!("{}{seq}", Self::ROLE), Issue { seq, time }))
    }

    pub fn is_for(&self, token: &str, event: &Event) -> bool {
        self.of(event).is_some_and(|expected| same(token, &expected))
    }

    /// The event that a token claims to be for.
    pub fn event_named_by(token: &str) -> Option<u64> {
        token.strip_prefix(Self::ROLE)?.split_once('_')?.0.parse().ok()
    }
}

fn pass(key: &SigningKey, origin: &str, role: &str, issue: Issue) -> String {
    let parts = [origin.as_bytes(), role.as_bytes(), &issue.seq.to_be_bytes(), &issue.time.to_be_bytes()];
    let mut digits = const_hex::Buffer::<32>::new();
    [role, "_", &digits.format(&key.derive("astragal/token/v1", &parts))[..2 * SECRET_BYTES]].concat()
}

/// Compares in constant time, so that timing tells a guesser nothing.
fn same(given: &str, expected: &str) -> bool {
    given.as_bytes().ct_eq(expected.as_bytes()).into()
}
