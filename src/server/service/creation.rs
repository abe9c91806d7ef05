//! Opening a session, and giving a retry of that request the same answer.

use std::sync::Arc;

use super::Service;
use super::clock::Moment;
use super::loaded::Loaded;
use crate::api::{CreateSession, Created, Joined, Problem};
use crate::kernel::game::HOST;
use crate::kernel::{Opening, RetrySecret, SessionId};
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
            // Another request with this key came first.
            (Err(StoreError::Conflict), Some(key)) => {
                self.created_before(&request, &key).await?.ok_or_else(|| StoreError::Conflict.into())
            }
            (stored, _) => stored.map_err(Problem::from).and_then(|()| loaded.created()),
        }
    }

    /// An id whose first half depends on the key alone, so that a retry finds it. The second half depends on the time
    /// too, so that a deleted session's id, and with it the right to its checkpoints, never comes back.
    fn id_for(&self, key: &RetrySecret, opened_at: u64) -> SessionId {
        let (key, period) = (key.as_str().as_bytes(), (opened_at / OPENING_PERIOD_MS).to_be_bytes());
        let [first, second] =
            [&[key][..], &[key, &period]].map(|parts| self.key().derive("astragal/opening/v1", parts));
        SessionId(std::array::from_fn(|index| if index < 8 { first[index] } else { second[index] }))
    }

    /// The first answer again, if this key has opened a session that is still there.
    async fn created_before(
        &self,
        request: &CreateSession,
        key: &RetrySecret,
    ) -> Result<Option<Created>, Problem> {
        // Every id that this key can give has the same first half, so they are listed together.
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
