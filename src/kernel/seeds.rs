//! The public side of every actor's chains: what was promised, and how much of it is spent.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::command::Salt;
use super::witnesses::Settlement;
use super::{Draw, SessionRefusal};
use crate::kernel::game::{Actor, Chance, Draws, Witnessed};
use crate::proof::fair::{Chain, Link, RollSeed, Stream, link_index};

/// Spending this link obliges the server to commit to the next chain, so this many draws are always promised.
pub const RENEWAL_LINK: u32 = Chain::LENGTH / 2;

/// What is offered to a command that should draw nothing.
pub(super) static NO_DRAW: Draw = Draw { nonce: 0, link: Link([0; 32]), client_seed: String::new() };

/// A committed chain that still has links to spend.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct OpenChain {
    pub first: u64,
    pub anchor: Link,
    pub(super) salt: Salt,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Account {
    spent: u64,
    /// The chain in use, then the next one if it is committed.
    open: VecDeque<OpenChain>,
    /// The latest link spent from the chain in use. Checking the next against it costs one hash.
    last_link: Option<Link>,
}

/// Where restores started the chains afresh: each one's event, and every actor's next nonce then.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Restarts(Vec<(u64, Vec<u64>)>);

impl Restarts {
    /// The event of the latest restore.
    pub fn latest(&self) -> Option<u64> {
        self.0.last().map(|(seq, _)| *seq)
    }

    /// The first nonce of the chain from which event `seq` drew.
    pub fn first_nonce(&self, actor: Actor, seq: u64, nonce: u64) -> u64 {
        let nonces = self.0.iter().rfind(|(restored, _)| *restored < seq).map(|(_, nonces)| nonces);
        let start = nonces.and_then(|nonces| nonces.get(actor as usize)).map_or(1, |start| *start);
        nonce - nonce.saturating_sub(start) % u64::from(Chain::LENGTH)
    }
}

/// Where an actor's next draw stands.
#[derive(Debug, Clone, Copy)]
pub struct NextDraw {
    pub nonce: u64,
    pub chain: OpenChain,
    /// The link's number in that chain.
    pub index: u32,
    /// What the link must hash to.
    pub previous: Link,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Seeds {
    /// By actor.
    accounts: Vec<Account>,
    /// The actors whose commitments must be the next events, in this order.
    owed: VecDeque<Actor>,
    latest_client_seed: String,
    restarts: Restarts,
}

impl Seeds {
    /// The actor and first nonce of the commitment that must be logged before anything else.
    pub fn owed(&self) -> Option<(Actor, u64)> {
        let actor = *self.owed.front()?;
        let account = &self.accounts[actor as usize];
        let after_open = account.open.back().map(|chain| chain.first + u64::from(Chain::LENGTH));
        Some((actor, after_open.unwrap_or(account.spent + 1)))
    }

    pub fn next_draw(&self, actor: Actor) -> Option<NextDraw> {
        let account = self.accounts.get(actor as usize)?;
        let (nonce, chain) = (account.spent + 1, *account.open.front()?);
        let index = link_index(chain.first, nonce)?;
        Some(NextDraw { nonce, chain, index, previous: account.last_link.unwrap_or(chain.anchor) })
    }

    /// The nonce and the chain of the draw that comes after `taken` more.
    pub(super) fn draw_after(&self, actor: Actor, taken: u64) -> Option<(u64, OpenChain)> {
        let nonce = self.accounts.get(actor as usize)?.spent + taken + 1;
        Some((nonce, *self.open_chains(actor).find(|chain| link_index(chain.first, nonce).is_some())?))
    }

    pub fn open_chains(&self, actor: Actor) -> impl Iterator<Item = &OpenChain> {
        self.accounts.get(actor as usize).into_iter().flat_map(|account| &account.open)
    }

    pub fn restarts(&self) -> &Restarts {
        &self.restarts
    }

    /// The seed of the server's own draws. A player chose it, so the server alone cannot choose the result.
    pub fn latest_client_seed(&self) -> &str {
        &self.latest_client_seed
    }

    /// Opens the next actor's account.
    pub(super) fn enrol(&mut self) {
        self.owed.push_back(self.accounts.len() as Actor);
        self.accounts.reserve_exact(1);
        self.accounts.push(Account::default());
    }

    pub(super) fn check_commitment(
        &self,
        actor: Actor,
        first: u64,
        length: u32,
    ) -> Result<(), SessionRefusal> {
        let rule = match self.owed() {
            Some(owed) if owed == (actor, first) && length == Chain::LENGTH => return Ok(()),
            Some((actor, first)) => {
                format!(
                    "the commitment due is for actor {actor}, of {} links from nonce {first}",
                    Chain::LENGTH
                )
            }
            None => format!("no commitment was due, so this one replaces a chain promised to actor {actor}"),
        };
        Err(SessionRefusal::BadCommitment { rule })
    }

    pub(super) fn commit(&mut self, actor: Actor, chain: OpenChain) {
        self.owed.pop_front();
        self.accounts[actor as usize].open.push_back(chain);
    }

    pub(super) fn spend(&mut self, actor: Actor, draw: &Draw) {
        let index = self.next_draw(actor).map(|next| next.index);
        let account = &mut self.accounts[actor as usize];
        account.spent += 1;
        account.last_link = Some(draw.link);
        match index {
            Some(RENEWAL_LINK) => self.owed.push_back(actor),
            Some(Chain::LENGTH) => (_, account.last_link) = (account.open.pop_front(), None),
            _ => {}
        }
        if !draw.client_seed.is_empty() {
            self.latest_client_seed.clone_from(&draw.client_seed);
        }
    }

    /// Abandons every chain at event `seq`, and owes a new one to each actor who can still draw.
    pub(super) fn restart(&mut self, seq: u64, can_draw: impl Fn(Actor) -> bool) {
        self.restarts.0.push((seq, self.accounts.iter().map(|account| account.spent + 1).collect()));
        for (actor, account) in (0..).zip(&mut self.accounts) {
            account.open.clear();
            account.last_link = None;
            self.owed.extend(can_draw(actor).then_some(actor));
        }
    }
}

/// A link on offer to one command, which is spent only if the command draws or was pledged.
pub(super) struct Offer<'a> {
    draw: &'a Draw,
    settlement: Option<&'a Settlement>,
    stream: Option<Stream>,
    pub numbers: Numbers,
}

/// Each `below(n)` of one command: the `n`, and what it gave.
pub type Numbers = SmallVec<[(u64, u64); 4]>;

impl<'a> Offer<'a> {
    pub fn new(draw: &'a Draw, settlement: Option<&'a Settlement>) -> Self {
        Self { draw, settlement, stream: None, numbers: Numbers::new() }
    }

    pub fn is_spent(&self) -> bool {
        self.stream.is_some() || self.settlement.is_some()
    }

    fn stream(&mut self) -> &mut Stream {
        self.stream.get_or_insert_with(|| self.draw.seed_with(self.settlement).stream())
    }
}

impl Draws for Offer<'_> {
    fn below(&mut self, n: u64) -> u64 {
        let number = self.stream().below(n);
        self.numbers.push((n, number));
        number
    }

    fn spend(&mut self) -> (u64, Link) {
        self.stream();
        (self.draw.nonce, self.draw.link_with(self.settlement))
    }

    fn seed(&mut self) -> RollSeed {
        self.stream();
        self.draw.seed_with(self.settlement)
    }

    fn witnessed(&self) -> Option<Witnessed> {
        Some(self.settlement?.summary(&self.draw.link))
    }
}

/// Runs a command with no real link. Whether it draws at all cannot depend on what it draws.
pub(super) fn try_out(run: impl FnOnce(&mut dyn Draws)) -> Chance {
    let mut offer = Offer::new(&NO_DRAW, None);
    run(&mut offer);
    if offer.is_spent() { Chance::Alone } else { Chance::None }
}
