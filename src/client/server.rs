//! One server: its key, and the opening of sessions.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::transport::Transport;
use super::{Error, Player, PlayerKey, Session};
use crate::api::{Created, ServerKey};
use crate::kernel::audit::VerifierKey;

/// A server's address and key. Clones share their connections.
#[derive(Debug, Clone)]
pub struct Server {
    /// Its token, if it has one, is the creation token.
    pub(super) transport: Transport,
    key: Arc<OnceLock<VerifierKey>>,
}

/// A new session.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opened {
    /// Its host.
    pub host: Player,
    /// The secret that lets others join.
    pub invite: String,
    /// The secret that lets others read, if it is private.
    pub read_token: Option<String>,
}

impl Server {
    /// The server at an address such as `https://dice.example`. Nothing is sent yet.
    pub fn at(url: &str) -> Result<Self, Error> {
        Ok(Self { transport: Transport::new(url)?, key: Arc::default() })
    }

    /// Pins the server's key. Otherwise the first one that the server names is trusted from then on.
    #[must_use]
    pub fn with_key(self, key: VerifierKey) -> Self {
        Self { key: Arc::new(key.into()), ..self }
    }

    /// Sends the operator's creation token, which [`Server::open`] needs unless the server lets anyone in.
    #[must_use]
    pub fn with_creation_token(mut self, token: impl AsRef<str>) -> Self {
        self.transport.token = Some(token.as_ref().trim().to_owned());
        self
    }

    /// How often a call that is safe to repeat is tried again before it fails as unavailable; 3 by default.
    #[must_use]
    pub fn with_retries(mut self, retries: u32) -> Self {
        self.transport.retries = retries;
        self
    }

    /// The key that every answer is checked with.
    pub fn key(&self) -> Result<&VerifierKey, Error> {
        if let Some(key) = self.key.get() {
            return Ok(key);
        }
        let ServerKey { key, .. } = self.transport.get_json("/v1/key", &[])?;
        let key = key.parse().map_err(|error| Error::Unexpected(format!("the server's key is {error}")))?;
        Ok(self.key.get_or_init(|| key))
    }

    /// Opens a session. `options` is the body of `POST /v1/sessions`. With a `key`, the host signs every command.
    pub fn open(&self, mut options: Value, key: Option<PlayerKey>) -> Result<Opened, Error> {
        let fields =
            options.as_object_mut().ok_or_else(|| Error::Usage("the options must be an object".into()))?;
        fields.extend(key.as_ref().map(|key| ("public_key".to_owned(), json!(key.public_key()))));
        // The token is shown only once, so nothing may be left to fetch after it.
        self.key()?;
        let created: Created = self.transport.enter("/v1/sessions", &options)?;
        let session = Session::new(self.clone(), created.session).with_token(created.token);
        let host = Player::seated(session, created.player, key, &created.commitment, created.required)?;
        Ok(Opened { host, invite: created.invite, read_token: created.read_token })
    }

    /// The session with this id.
    pub fn session(&self, id: &str) -> Result<Session, Error> {
        let id = id.trim().parse().map_err(|error| Error::Usage(format!("a session's id: {error}")))?;
        Ok(Session::new(self.clone(), id))
    }
}
