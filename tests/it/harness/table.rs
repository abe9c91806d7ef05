//! A seat in a session, and the requests that tests make from it.

use serde_json::{Value, json};

use super::{Feed, Reply, astragal, must, post, request};

/// One player's seat in a session.
#[derive(Debug, Clone)]
pub struct Table {
    /// The session's `/v1/sessions/{id}` address.
    pub url: String,
    pub token: String,
    /// The reply that opened the session.
    pub created: Value,
}

impl Table {
    pub fn of_host(server_url: &str, created: Value) -> Self {
        let url = format!("{server_url}/v1/sessions/{}", created["session"].as_str().unwrap());
        Self { url, token: created["token"].as_str().unwrap().to_owned(), created }
    }

    pub fn id(&self) -> &str {
        self.created["session"].as_str().unwrap()
    }

    /// The same seat, through another server.
    pub fn at(&self, server_url: &str) -> Self {
        Self::of_host(server_url, self.created.clone()).with_token(&self.token)
    }

    pub fn join(&self, name: &str) -> Self {
        let joined =
            post(&format!("{}/players", self.url), &json!({"name": name, "invite": self.created["invite"]}));
        self.with_token(joined.ok()["token"].as_str().unwrap())
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self.clone() }
    }

    /// `path` follows the session's address: `/events?from=3`.
    pub fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let bearer = format!("Bearer {}", self.token);
        request(
            method,
            &format!("{}{path}", self.url),
            &[headers, &[("authorization", &bearer)]].concat(),
            body,
        )
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[], b"").unwrap()
    }

    pub fn feed(&self, path: &str) -> Feed {
        Feed::open(&format!("{}{path}", self.url), &[("authorization", &format!("Bearer {}", self.token))])
    }

    pub fn send(&self, command: Value) -> Reply {
        self.request("POST", "/commands", &[], command.to_string().as_bytes()).unwrap()
    }

    pub fn send_once(&self, key: &str, command: Value) -> Reply {
        self.request("POST", "/commands", &[("idempotency-key", key)], command.to_string().as_bytes())
            .unwrap()
    }

    /// The receipt of a roll.
    #[track_caller]
    pub fn roll(&self, expr: &str) -> Value {
        self.send(json!({"type": "roll", "expr": expr, "client_seed": "c0ffee"})).ok()
    }

    pub fn size(&self) -> u64 {
        self.get("").ok()["size"].as_u64().unwrap()
    }

    pub fn state_hash(&self) -> Value {
        self.get("/state").ok()["state_hash"].clone()
    }

    /// The export must replay, offline, to the state that the server holds.
    #[track_caller]
    pub fn assert_audits(&self) {
        let export = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&export, self.get("/export").text).unwrap();
        let report = must(astragal().args(["audit", "--allow-restores", "--json"]).arg(export.path()));
        assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["state_hash"], self.state_hash());
    }

    /// The whole log, read page by page.
    pub fn events(&self) -> Vec<Value> {
        let (mut events, mut next) = (Vec::new(), Some(0));
        while let Some(from) = next {
            let page = self.get(&format!("/events?from={from}&limit=1000")).ok();
            events.extend(page["events"].as_array().unwrap().iter().cloned());
            next = page["next"].as_u64();
        }
        events
    }
}
