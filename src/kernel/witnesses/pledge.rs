//! The event that fixes some commands, and who witnesses them, before any share is known.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_PLEDGED, MAX_WITNESSES, Site};
use crate::kernel::command::Salt;
use crate::kernel::event::{EventError, MAX_COMMAND_MEMORY, from_all_bytes, to_bytes};
use crate::kernel::game::{Actor, Witness};
use crate::kernel::roster::MAX_PLAYERS;
use crate::kernel::{Command, Event, Key, SessionCommand, Signed};
use crate::proof::encoding::blob::Blob;
use crate::proof::fair::Link;
use crate::proof::{Hash, WholeTree, WitnessKey};

/// The server fixes commands that may draw, before their witnesses give their shares. Each then gets its own event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Pledge {
    /// In the order of their keys.
    pub witnesses: Vec<Named>,
    pub commands: Vec<Pledged>,
}

/// A witness, as a pledge names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[schemars(rename = "NamedWitness")]
pub struct Named {
    pub player: Actor,
    pub key: WitnessKey,
    pub required: bool,
    /// How many pledges named this key before. From it, a witness can tell how many it was never shown.
    pub earlier: u64,
    /// The latest of them.
    pub previous: Option<u64>,
}

/// One command of a pledge, and the link that it will spend.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[schemars(rename = "PledgedCommand")]
pub struct Pledged {
    pub actor: Actor,
    /// The first nonce of the link's chain.
    pub first: u64,
    pub anchor: Link,
    pub nonce: u64,
    /// Keeps whoever has another command's receipt from guessing this one.
    pub salt: Salt,
    /// The command with its idempotency key, client seed and signature, in postcard. A witness need not read it.
    pub intent: Blob,
}

/// All that the log keeps of a request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Intent {
    pub key: Option<Key>,
    pub client_seed: String,
    pub signed: Option<Signed>,
    pub command: Command,
}

/// A logged pledge that is not settled yet.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OpenPledge {
    pub site: Site,
    pub seq: u64,
    /// Its commands' events get this time and this tick.
    pub time: u64,
    pub tick: u64,
    /// The pledge's leaf in the log.
    pub leaf: Hash,
    /// The root of the tree of its commands.
    pub root: Hash,
    pub witnesses: Vec<Named>,
    pub commands: Vec<Pledged>,
}

impl Named {
    pub fn witness(&self) -> Witness {
        Witness { player: self.player, key: self.key }
    }

    /// Whether a draw's witnesses fit its request. If `sender` named their `own`, it must be one of them. Otherwise all
    /// must be required.
    pub fn are_as_asked<'a>(
        mut named: impl Iterator<Item = &'a Self>,
        sender: Actor,
        own: Option<WitnessKey>,
    ) -> bool {
        match own {
            Some(key) => named.any(|named| named.witness() == Witness { player: sender, key }),
            None => named.all(|named| named.required),
        }
    }

    /// Gives the rule that a list of witnesses breaks. In any other order, the same shares would give another result.
    pub(super) fn check_list<'a>(named: impl ExactSizeIterator<Item = &'a Self>) -> Result<(), &'static str> {
        if !(1..=MAX_WITNESSES).contains(&named.len()) {
            return Err("a pledge names 1 to 8 witnesses");
        }
        let is_sorted = named.is_sorted_by(|left, right| left.key < right.key);
        is_sorted.then_some(()).ok_or("a pledge names each witness once, in the order of their keys")
    }
}

impl Pledge {
    /// Gives the rule that it breaks, of those that need no session.
    pub fn check_form(&self) -> Result<(), &'static str> {
        Named::check_list(self.witnesses.iter())?;
        if !(1..=MAX_PLEDGED).contains(&self.commands.len()) {
            return Err("a pledge holds 1 to 128 commands");
        }
        let has_actors = self.commands.iter().all(|pledged| pledged.actor as usize <= MAX_PLAYERS);
        has_actors.then_some(()).ok_or("a pledged command's actor has no seat")
    }
}

impl Pledged {
    pub fn intent(&self) -> Result<Intent, EventError> {
        from_all_bytes("pledged command", &self.intent.0, MAX_COMMAND_MEMORY)
    }

    pub(super) fn leaf(&self) -> Hash {
        Hash::of_leaf(&to_bytes(self))
    }

    /// Whether it is that actor's command with that idempotency key, whatever the request.
    pub(in crate::kernel) fn has_key(&self, actor: Actor, key: &Key) -> bool {
        // The key comes first, so the command need not be read.
        let own = || postcard::take_from_bytes::<Option<Key>>(&self.intent.0).ok()?.0;
        self.actor == actor && own().is_some_and(|own| own.text == key.text)
    }
}

impl Intent {
    pub fn encode(&self) -> Blob {
        Blob(to_bytes(self))
    }

    /// The bytes of the intent that became this event.
    pub(super) fn bytes_of(event: &Event, client_seed: &str) -> Blob {
        Blob(to_bytes(&(&event.key, client_seed, &event.signed, &event.command)))
    }
}

impl OpenPledge {
    /// None unless the event is a pledge. `leaf` is the hash of its bytes.
    pub fn of(site: Site, event: Event, leaf: Hash) -> Option<Self> {
        let Event { seq, time, tick, command: Command::Session(SessionCommand::Pledge(pledge)), .. } = event
        else {
            return None;
        };
        let Pledge { witnesses, commands } = pledge;
        let root = WholeTree::new(commands.iter().map(Pledged::leaf)).root();
        Some(Self { site, seq, time, tick, leaf, root, witnesses, commands })
    }

    pub fn named(&self, key: &WitnessKey) -> Option<&Named> {
        self.witnesses.iter().find(|named| named.key == *key)
    }

    /// The place of the command that has this idempotency key.
    pub fn position(&self, actor: Actor, key: &Key) -> Option<usize> {
        self.commands.iter().position(|pledged| pledged.has_key(actor, key))
    }
}
