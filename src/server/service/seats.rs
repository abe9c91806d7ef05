//! A member's seat: taking one, asking about it, and retrying the requests that are answered with its token.
//!
//! No token is stored, so a retry is matched with the event that issued a seat's present token. A token that has
//! since been replaced is never given again, and nor is its successor.

use std::sync::Arc;

use super::batch::{Answer, Job};
use super::loaded::Loaded;
use super::{Caller, Service};
use crate::api::{Join, Joined, Me, Problem};
use crate::kernel::game::{Actor, HOST, Viewer};
use crate::kernel::{Bearer, Key, RetrySecret, Roster, SessionId};
use crate::proof::encoding::hex::Digest;

impl Service {
    pub async fn join(
        &self,
        session: SessionId,
        join: Join,
        key: Option<RetrySecret>,
    ) -> Result<Joined, Problem> {
        let (name, key) = (join.name.trim().to_owned(), key.map(|key| self.logged_key(session, &join, &key)));
        match (self.seat(session, Job::Join(join, key.clone())).await, key) {
            // A retry is refused like any other join, since its name is taken by now.
            (Err(refusal), Some(key)) if refusal.status < 500 => {
                let named =
                    move |roster: &Roster| Some(roster.seats().find(|(_, seat)| seat.name == name)?.0);
                self.issued_to(session, named, key).await?.ok_or(refusal)
            }
            (answer, _) => answer,
        }
    }

    /// The caller's number, if they have a seat.
    pub async fn member(&self, caller: &Caller) -> Result<Actor, Problem> {
        let token = caller.token.clone();
        self.run_in_task(caller.session, move |loaded| loaded.admit_member(token.as_deref())).await
    }

    pub async fn me(&self, caller: &Caller) -> Result<Me, Problem> {
        let token = caller.token.clone();
        let describe = move |loaded: &mut Loaded| {
            let player = loaded.admit_member(token.as_deref())?;
            let next = loaded.session().next_draw(player).ok_or_else(Problem::internal)?;
            Ok(Me {
                player,
                name: loaded.session().roster.member(player)?.name.clone(),
                nonce: next.nonce,
                anchor: next.chain.anchor,
                commitments: loaded.author.commitments(player),
                required: Some(loaded.session().required().to_vec()),
                invite: (player == HOST).then(|| loaded.author.secrets().invite()),
                read_token: loaded.read_token(),
            })
        };
        self.run_in_task(caller.session, describe).await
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
}
