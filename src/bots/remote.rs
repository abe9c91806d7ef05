//! Calls to Discourse's or Discord's API, with failures sorted by what to do next.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;
use ureq::http::{Method, Request, StatusCode};

use crate::client::agent_for;

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: u64 = 64 << 20;
const LONGEST_WATCHED_WAIT: Duration = Duration::from_secs(120);
const LONGEST_WAIT_SECONDS: f64 = 86_400.0;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Nothing was done, and nothing should be asked for this long.
    #[error("it limits the rate, and asks for a wait of {0:.0?}")]
    Limited(Duration),
    /// Nothing was done.
    #[error("it answers {status}{reason}")]
    Refused {
        status: StatusCode,
        reason: String,
        /// Discord's number for the cause.
        code: Option<u64>,
    },
    /// The request may or may not have had its effect.
    #[error("{0}")]
    Unavailable(String),
}

pub struct Remote {
    agent: Agent,
    /// What every path is appended to.
    pub base: String,
    headers: Vec<(&'static str, String)>,
}

impl Remote {
    /// `headers` go with every request.
    pub fn new(base: &str, headers: Vec<(&'static str, String)>) -> anyhow::Result<Self> {
        let (base, config) = agent_for(base)?;
        // A redirect would carry the credentials elsewhere, and turn a POST into a GET.
        let agent = config.max_redirects(0).timeout_global(Some(TIMEOUT)).build().into();
        Ok(Self { agent, base, headers })
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        serde_json::from_value(self.call(Method::GET, path, None)?).map_err(unexpected)
    }

    pub fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value, Failure> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.base));
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let request = request.header("Accept", "application/json");
        let run = || match body {
            Some(body) => {
                self.agent.run(request.header("Content-Type", "application/json").body(body.to_string())?)
            }
            None => self.agent.run(request.body(())?),
        };
        let unreachable = |error| Failure::Unavailable(format!("it cannot be reached: {error}"));
        let (head, body) = run().map_err(unreachable)?.into_parts();
        let body = body.into_with_config().limit(MAX_REPLY_BYTES).read_to_vec().map_err(unreachable)?;
        let json = serde_json::from_slice::<Value>(&body);
        if head.status.is_success() {
            return json.map_err(unexpected);
        }

        let (status, json) = (head.status, json.unwrap_or_default());
        let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        if status == StatusCode::TOO_MANY_REQUESTS {
            let in_header = header("Retry-After").and_then(|seconds| seconds.parse().ok());
            let asked = [in_header, json["retry_after"].as_f64(), json["extras"]["wait_seconds"].as_f64()];
            let seconds = asked.into_iter().flatten().reduce(f64::max).unwrap_or(10.0);
            return Err(Failure::Limited(Duration::from_secs_f64(
                LONGEST_WAIT_SECONDS.min(seconds).max(1.0),
            )));
        }
        if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT {
            return Err(Failure::Unavailable(format!("it answers {status}")));
        }
        let said = json["errors"][0].as_str().or(json["message"].as_str()).or(header("Location"));
        let reason = said.map(|said| format!(": {said}")).unwrap_or_default();
        Err(Failure::Refused { status, reason, code: json["code"].as_u64() })
    }
}

/// Waits out rate limits and brief failures, for a command that someone watches. The call must be safe to repeat.
pub fn patiently<T>(mut call: impl FnMut() -> Result<T, Failure>) -> Result<T, Failure> {
    let (mut limits, mut failures) = (0..10, 1..3);
    loop {
        match call() {
            Err(Failure::Limited(wait)) if wait <= LONGEST_WATCHED_WAIT && limits.next().is_some() => {
                eprintln!("note: the rate is limited; waiting for {wait:.0?}");
                std::thread::sleep(wait);
            }
            Err(failure @ Failure::Unavailable(_)) => {
                std::thread::sleep(Duration::from_secs(failures.next().ok_or(failure)?));
            }
            settled => return settled,
        }
    }
}

fn unexpected(error: serde_json::Error) -> Failure {
    Failure::Unavailable(format!("its answer cannot be read ({error}); is the address right?"))
}
