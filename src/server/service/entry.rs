//! Opening and joining a session, and retrying the requests that are answered with a token.
//!
//! No token is stored, so a retry is matched with the event that issued a seat's present token. A token that has
//! since been replaced is never given again, and nor is its successor.

use std::sync::Arc;

use super::batch::{Answer, Job};
use super::clock::Moment;
use super::loaded::Loaded;
use super::{Caller, Service};
use crate::api::{CreateSession, Created, Join, Joined, Problem};
use crate::kernel::game::{Actor, HOST, Viewer};
use crate::kernel::{Bearer, Key, Opening, RetrySecret, Roster, SessionId};
use crate::proof::encoding::hex::Digest;
use crate::server::store::{Listing, StoreError};

/// Two requests with one key that arrive within the same such period collide in the store, and open one session.
const OPENING_PERIOD_MS: u64 = 10_000;
/// More than one only if requests raced at the end of a period.
const MAX_SESSIONS_PER_KEY: usize = 8;

impl Service {
    pub async fn create(&self, request: CreateSession, key: Option<RetrySecret>) -> Result<Created, Problem> {
        if let Some(key) = &key
            && let Some(created) = self.created_before(&request, key).await?
        {
            return Ok(created);
        }
        let now = Moment::now();
        let id =
            key.as_ref().map_or_else(|| SessionId(rand::random()), |key| self.id_for(key, now.unix_ms()));
        let opening = self.opening(id, &request);
        let mut loaded = Loaded::open(id, opening, now, Arc::clone(&self.0.key), rand::make_rng())?;
        let (write, _) = loaded.stage().expect("opening a session writes events");
        match (self.0.committer.commit(write).await, key) {
            (Err(StoreError::Conflict), Some(key)) => {
                self.created_before(&request, &key).await?.ok_or_else(|| StoreError::Conflict.into())
            }
            (stored, _) => stored.map_err(Problem::from).and_then(|()| loaded.created()),
        }
    }

    pub async fn join(
        &self,
        session: SessionId,
        join: Join,
        key: Option<RetrySecret>,
    ) -> Result<Joined, Problem> {
        let (name, key) = (join.name.trim().to_owned(), key.map(|key| self.logged_key(session, &join, &key)));
        match (self.seat(session, Job::Join(join, key.clone())).await, key) {
            (Err(refusal), Some(key)) if refusal.status < 500 => {
                let named =
                    move |roster: &Roster| Some(roster.seats().find(|(_, seat)| seat.name == name)?.0);
                self.issued_to(session, named, key).await?.ok_or(refusal)
            }
            (answer, _) => answer,
        }
    }

    /// For the operator. The event shows everyone that it happened.
    pub async fn replace_host_token(&self, session: SessionId) -> Result<Joined, Problem> {
        self.seat(session, Job::ReplaceHostToken).await
    }

    /// The caller with their new token, if the command with this `key` has ended the one that they show.
    ///
    /// The key is public. So it must be one that was just [bound](RetrySecret::bind) to a secret of the caller's.
    pub async fn after_replacing(&self, caller: &Caller, key: Key) -> Result<Option<Caller>, Problem> {
        let Some(player) = caller.token.as_deref().and_then(Bearer::player_named_by) else { return Ok(None) };
        let issued = self.issued_to(caller.session, move |_| Some(player), key).await?;
        Ok(issued.map(|Joined { token, .. }| Caller { session: caller.session, token: Some(token) }))
    }

    async fn seat(&self, session: SessionId, job: Job) -> Result<Joined, Problem> {
        match self.write(session, job).await? {
            Answer::Joined(joined) => Ok(joined),
            _ => unreachable!("only a command has another answer"),
        }
    }

    /// The credentials of the member whom `find` picks, if the event that issued their token has this `key`.
    async fn issued_to(
        &self,
        session: SessionId,
        find: impl FnOnce(&Roster) -> Option<Actor> + Send + 'static,
        key: Key,
    ) -> Result<Option<Joined>, Problem> {
        let store = Arc::clone(&self.0.store);
        let look = move |loaded: &mut Loaded| {
            let player = find(&loaded.session().roster)?;
            let seq = loaded.session().roster.member(player).ok()?.token_issued_at();
            Some((
                loaded.credentials(player).ok()?,
                seq,
                loaded.history(&store),
                loaded.reads().account(Viewer::Public),
            ))
        };
        let Some((joined, seq, history, account)) =
            self.run_in_task(session, |loaded| Ok(look(loaded))).await?
        else {
            return Ok(None);
        };
        let compare = move || {
            let issuing = history.events(seq..seq + 1).next().transpose()?;
            Ok(issuing.is_some_and(|(event, _)| event.key == Some(key)).then_some(joined))
        };
        self.run_charged(account, compare).await
    }

    /// What a join logs in place of its sender's key. It covers the name, so no two joins log the same.
    fn logged_key(&self, session: SessionId, join: &Join, key: &RetrySecret) -> Key {
        let request = Digest::of_json(&(join.name.trim(), join.public_key));
        let parts = [&session.0, key.as_str().as_bytes(), &request.0, join.invite.trim().as_bytes()];
        Key { text: const_hex::encode(&self.key().derive("astragal/join/v1", &parts)[..16]), request }
    }

    /// An id whose first half depends on the key alone, so that a retry finds it. The second half depends on the time
    /// too, so that a deleted session's id, and with it the right to its checkpoints, never comes back.
    fn id_for(&self, key: &RetrySecret, opened_at: u64) -> SessionId {
        let (key, period) = (key.as_str().as_bytes(), (opened_at / OPENING_PERIOD_MS).to_be_bytes());
        let [first, second] =
            [&[key][..], &[key, &period]].map(|parts| self.key().derive("astragal/opening/v1", parts));
        SessionId(std::array::from_fn(|index| if index < 8 { first[index] } else { second[index] }))
    }

    async fn created_before(
        &self,
        request: &CreateSession,
        key: &RetrySecret,
    ) -> Result<Option<Created>, Problem> {
        let mut lowest = self.id_for(key, 0);
        lowest.0[8..].fill(0);
        let following = self
            .with_store(move |store| Ok(store.sessions(lowest, MAX_SESSIONS_PER_KEY, Listing::All)?))
            .await?;
        for id in following.iter().map(|entry| entry.session).take_while(|id| id.0[..8] == lowest.0[..8]) {
            let (service, key, opening) = (self.clone(), key.clone(), self.opening(id, request));
            let answer = move |loaded: &mut Loaded| {
                let is_this_keys = service.id_for(&key, loaded.session().opened_at) == id;
                is_this_keys.then(|| loaded.created_again(&opening)).transpose()
            };
            if let Some(created) = self.run_in_task(id, answer).await? {
                return Ok(Some(created));
            }
        }
        Ok(None)
    }

    fn opening(&self, id: SessionId, request: &CreateSession) -> Opening {
        let key = self.key().verifier();
        request.clone().into_opening(id.origin(key.name()), key.to_string())
    }
}

impl Loaded {
    fn created(&self) -> Result<Created, Problem> {
        let Joined { player, token, commitment, required } = self.credentials(HOST)?;
        let (origin, invite) = (self.session().opening.origin.clone(), self.author.secrets().invite());
        Ok(Created {
            session: self.id,
            origin,
            required,
            player,
            token,
            invite,
            read_token: self.read_token(),
            commitment,
        })
    }

    fn created_again(&self, opening: &Opening) -> Result<Created, Problem> {
        let reused =
            |how| Problem::new(422, "key_reused", format!("this idempotency key opened a session {how}"));
        if self.session().opening != *opening {
            return Err(reused("with other options"));
        }
        if self.session().roster.member(HOST)?.token_issued_at() != 0 {
            return Err(reused("whose host's token has since been replaced"));
        }
        self.created()
    }
}
