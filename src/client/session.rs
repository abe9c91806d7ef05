//! Reading one session, and taking a seat in it.

use std::io::Read;
use std::time::Duration;

use serde_json::{Value, json};

use super::transport::Transport;
use super::{Error, Feed, Player, PlayerKey, Server};
use crate::api::{CheckpointFound, Consistency, EventPage, Joined, Witnesses};
use crate::careful::{SessionKey, read_entry};
use crate::kernel::audit::{Entry, Receipt, Verified, VerifierKey};
use crate::kernel::{EventTokens, SessionId};
use crate::proof::Checkpoint;

const LONGEST_EXPORT: Duration = Duration::from_secs(24 * 3600);

/// A session on a server, as a reader sees it.
#[derive(Debug, Clone)]
pub struct Session {
    server: Server,
    id: SessionId,
    pub(super) transport: Transport,
}

/// Part of a list of events.
#[derive(Debug, Clone, serde::Deserialize)]
#[non_exhaustive]
pub struct Page {
    /// The events, as the server rendered them. Only a receipt or an audit proves that one is in the log.
    pub events: Vec<Value>,
    /// The `from` of the next page, unless this is the last.
    pub next: Option<u64>,
}

impl Session {
    pub(super) fn new(server: Server, id: SessionId) -> Self {
        let mut transport = server.transport.clone();
        transport.base += &format!("/v1/sessions/{id}");
        transport.token = None;
        Self { server, id, transport }
    }

    /// The session at `…/v1/sessions/{id}`, or at any address below that. Nothing is sent yet.
    pub fn at(url: &str) -> Result<Self, Error> {
        let (server, rest) = ["/v1/sessions/", "/sessions/"]
            .into_iter()
            .find_map(|marker| url.rsplit_once(marker))
            .ok_or_else(|| {
                Error::Usage("a session's address is the server's, then /v1/sessions/ and its id".into())
            })?;
        // A private session's event pages stand below their tokens.
        let shared =
            server.rsplit_once("/shared/").filter(|(_, token)| EventTokens::event_named_by(token).is_some());
        let (server, in_path) = shared.map_or((server, None), |(server, token)| (server, Some(token)));
        let session = Server::at(server)?.session(rest.split(['/', '?', '#']).next().unwrap_or_default())?;
        let in_query = rest.split(['?', '&', '#']).find_map(|parameter| parameter.strip_prefix("token="));
        Ok(match in_query.or(in_path) {
            Some(token) => session.with_token(token),
            None => session,
        })
    }

    /// Sends a member's token, or a private session's read-only one, with every request.
    #[must_use]
    pub fn with_token(mut self, token: impl AsRef<str>) -> Self {
        self.transport.token = Some(token.as_ref().trim().to_owned());
        self
    }

    /// Pins the server's key, like [`Server::with_key`].
    #[must_use]
    pub fn with_key(self, key: VerifierKey) -> Self {
        Self { server: self.server.with_key(key), ..self }
    }

    /// Its server.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// Its address.
    pub fn url(&self) -> &str {
        &self.transport.base
    }

    #[cfg(feature = "server")]
    pub(crate) fn id(&self) -> SessionId {
        self.id
    }

    /// The name under which its notes are signed.
    pub fn origin(&self) -> Result<String, Error> {
        Ok(self.key()?.origin())
    }

    /// Takes a new seat. With a `key`, the player signs every command, for ever.
    pub fn join(&self, name: &str, invite: &str, key: Option<PlayerKey>) -> Result<Player, Error> {
        // The token is shown only once, so nothing may be left to fetch after it.
        self.server.key()?;
        let request =
            json!({"name": name, "invite": invite, "public_key": key.as_ref().map(PlayerKey::public_key)});
        let joined: Joined = self.transport.enter("/players", &request)?;
        let session = self.clone().with_token(joined.token);
        Player::seated(session, joined.player, key, &joined.commitment, joined.required)
    }

    /// Returns to the seat of the token given to [`Session::with_token`]. `key` is the one it joined with, if any.
    pub fn attach(&self, key: Option<PlayerKey>) -> Result<Player, Error> {
        Player::attached(self.clone(), key)
    }

    /// Any view below the session's address, such as `""`, `"/state"` or `"/arena"`. Views are not signed.
    pub fn view(&self, path: &str, query: &[(&str, &str)]) -> Result<Value, Error> {
        self.transport.get_json(path, query)
    }

    /// Up to 1,000 events from number `from` on.
    pub fn events(&self, from: u64) -> Result<Page, Error> {
        self.transport.get_json("/events", &[("from", &from.to_string()), ("limit", "1000")])
    }

    /// The rolls that fit a query of `player`, `for`, `label`, `order`, `from` and `limit`.
    pub fn rolls(&self, query: &[(&str, &str)]) -> Result<Page, Error> {
        self.transport.get_json("/rolls", query)
    }

    /// The witnesses who are required, and those whom the server says are present.
    pub fn witnesses(&self) -> Result<Witnesses, Error> {
        self.transport.get_json("/witnesses", &[])
    }

    /// Every event from number `from` on, as it happens.
    pub fn feed(&self, from: u64) -> Feed {
        Feed::new(self.transport.clone(), from)
    }

    /// One event's receipt, verified.
    pub fn receipt(&self, seq: u64) -> Result<(Receipt, Verified), Error> {
        let receipt = self.transport.get_json(&format!("/events/{seq}"), &[])?;
        let verified = self.key()?.verify(&receipt, Some(seq))?;
        Ok((receipt, verified))
    }

    /// The log's latest checkpoint, verified. It is a signed note, to keep as it is.
    pub fn checkpoint(&self) -> Result<String, Error> {
        let note = String::from_utf8_lossy(&self.transport.get("/checkpoint", &[])?).into_owned();
        self.open_checkpoint(&note).map(|_| note)
    }

    /// Shows the server a checkpoint that it signed, and says whether its log still holds that history.
    ///
    /// If it does not, and no restore explains that, the server replaces every seed chain. A [`Player`] does this by
    /// itself; call it with a checkpoint that you kept from an earlier run.
    pub fn show_checkpoint(&self, note: &str) -> Result<bool, Error> {
        self.transport.retrying(|| self.show_checkpoint_once(note))
    }

    pub(super) fn show_checkpoint_once(&self, note: &str) -> Result<bool, Error> {
        let CheckpointFound { in_log } =
            self.transport.post_json("/checkpoint", &json!({"checkpoint": note}))?;
        Ok(in_log)
    }

    /// Has the server prove that two checkpoints are of one history: that the longer extends the shorter.
    pub fn check_consistency(&self, one: &str, other: &str) -> Result<(), Error> {
        self.key()?.check_consistency([one, other], |from, to| {
            let query = [("from", &*from.to_string()), ("to", &*to.to_string())];
            Ok(self.transport.get_json::<Consistency>("/consistency", &query)?.proof)
        })
    }

    /// The whole log as a stream, for [`Audit::run`](crate::audit::Audit::run).
    pub fn export(&self) -> Result<impl Read + Send + use<>, Error> {
        Ok(self.transport.stream("/export", "*/*", LONGEST_EXPORT)?.into_reader())
    }

    /// The next events, each with its JSON, and each known to agree with its bytes.
    pub(crate) fn entries(&self, from: u64, limit: u64) -> Result<Vec<(Entry, String)>, Error> {
        let query = [("from", &*from.to_string()), ("limit", &*limit.min(1000).to_string())];
        let EventPage { events, .. } = self.transport.get_json("/events", &query)?;
        let entries = (from..from.saturating_add(limit)).zip(events).map(|(seq, json)| {
            let entry = read_entry(json.get().as_bytes(), seq)?;
            entry.require_known_rules().map_err(Error::unknown)?;
            Ok((entry, json.get().to_owned()))
        });
        entries.collect()
    }

    pub(crate) fn open_checkpoint(&self, note: &str) -> Result<Checkpoint, Error> {
        self.key()?.open_checkpoint(note)
    }

    pub(super) fn key(&self) -> Result<SessionKey, Error> {
        Ok(SessionKey { key: self.server.key()?.clone(), session: self.id })
    }
}
