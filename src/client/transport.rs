//! HTTP itself: requests, retries, and the sorting of failures.

use std::fmt;
use std::time::Duration;

use serde::de::DeserializeOwned;
use ureq::config::ConfigBuilder;
use ureq::http::{HeaderValue, Response, Uri};
use ureq::typestate::AgentScope;
use ureq::{Agent, Body, RequestBuilder};

use super::{Error, Problem};
use crate::careful::parse_reply;
use crate::hosts::is_loopback_host;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A long `advance`, or the first load of a long session, can take this long.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
/// The largest receipt that release 0.1 could give has about 1.7 GB. Memory grows only with what arrives.
const MAX_REPLY_BYTES: u64 = 2 << 30;
/// An error page from a proxy, or from the wrong address, is read no further than this.
const MAX_PROBLEM_BYTES: u64 = 1 << 20;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A server that asks for more patience than this is reported as unavailable at once.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Transport {
    agent: Agent,
    /// What every path is appended to.
    pub base: String,
    pub token: Option<String>,
    pub retries: u32,
}

impl Transport {
    pub fn new(base: &str) -> Result<Self, Error> {
        let (base, config) = agent_for(base)?;
        let config =
            config.timeout_recv_response(Some(ANSWER_TIMEOUT)).timeout_recv_body(Some(ANSWER_TIMEOUT));
        Ok(Self { agent: config.build().into(), base, token: None, retries: 3 })
    }

    pub fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Vec<u8>, Error> {
        self.retrying(|| {
            let request = self.authorised(self.agent.get(self.url(path)))?.query_pairs(query.iter().copied());
            read_body(accepted(request.call())?)
        })
    }

    pub fn get_json<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Result<T, Error> {
        parse_reply(&self.get(path, query)?)
    }

    /// A body to read as it comes, which fails once `lasting` has passed.
    pub fn stream(&self, path: &str, accept: &str, lasting: Duration) -> Result<Body, Error> {
        self.retrying(|| {
            let request = self.authorised(self.agent.get(self.url(path)))?.header("Accept", accept);
            let request = request.config().timeout_recv_response(None).timeout_recv_body(None);
            Ok(accepted(request.timeout_global(Some(lasting)).build().call())?.into_body())
        })
    }

    /// Sends once. Only the caller knows whether sending again is safe.
    pub fn post(&self, path: &str, headers: &[(&str, String)], body: &[u8]) -> Result<Response<Body>, Error> {
        let request = self.authorised(self.agent.post(self.url(path)))?.content_type("application/json");
        accepted(
            headers.iter().fold(request, |request, (name, value)| request.header(*name, value)).send(body),
        )
    }

    pub fn post_json<T: DeserializeOwned>(&self, path: &str, body: &serde_json::Value) -> Result<T, Error> {
        parse_reply(&read_body(self.post(path, &[], body.to_string().as_bytes())?)?)
    }

    /// Opens or joins a session, with a secret idempotency key so that a lost answer can be asked for again.
    pub fn enter<T: DeserializeOwned>(&self, path: &str, body: &serde_json::Value) -> Result<T, Error> {
        let key = [("Idempotency-Key", const_hex::encode(rand::random::<[u8; 16]>()))];
        parse_reply(&self.retrying(|| read_body(self.post(path, &key, body.to_string().as_bytes())?))?)
    }

    pub fn retrying<T>(&self, mut attempt: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
        let mut pause = FIRST_PAUSE;
        for _ in 0..self.retries {
            match attempt() {
                Err(Error::Unavailable { retry_after, .. }) if retry_after <= Some(LONGEST_PAUSE) => {
                    std::thread::sleep(retry_after.unwrap_or(pause));
                }
                settled => return settled,
            }
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        attempt()
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }

    fn authorised<B>(&self, request: RequestBuilder<B>) -> Result<RequestBuilder<B>, Error> {
        let Some(token) = &self.token else { return Ok(request) };
        let mut value = HeaderValue::try_from(format!("Bearer {token}"))
            .map_err(|_| Error::Usage("the token holds a character that no token has".into()))?;
        value.set_sensitive(true);
        Ok(request.header("Authorization", value))
    }
}

/// Leaves the token out.
impl fmt::Debug for Transport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.base.fmt(formatter)
    }
}

/// The address with no final slash, and how to connect to it.
pub(crate) fn agent_for(base: &str) -> Result<(String, ConfigBuilder<AgentScope>), Error> {
    let base = base.trim().trim_end_matches('/');
    if !base.parse().is_ok_and(|uri: Uri| matches!(uri.scheme_str(), Some("http" | "https"))) {
        return Err(Error::Usage(format!("`{base}` is not an address that begins http:// or https://")));
    }
    // A proxy cannot reach this machine's own server, and must not see its tokens.
    let config = Agent::config_builder()
        .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local(base)))
        .http_status_as_error(false)
        .user_agent(concat!("astragal/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT));
    Ok((base.to_owned(), config))
}

/// Whether the address names this machine, with any scheme and port.
pub(crate) fn is_local(url: &str) -> bool {
    url.parse().is_ok_and(|uri: Uri| uri.host().is_some_and(is_loopback_host))
}

fn accepted(answer: Result<Response<Body>, ureq::Error>) -> Result<Response<Body>, Error> {
    let response = answer.map_err(Error::unavailable)?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let seconds = response.headers().get("Retry-After").and_then(|value| value.to_str().ok()?.parse().ok());
    let problem = read_up_to(MAX_PROBLEM_BYTES, response).and_then(|body| parse_reply::<Problem>(&body));
    Err(match (status.is_server_error() || matches!(status.as_u16(), 408 | 429), problem) {
        (true, problem) => Error::Unavailable {
            cause: problem.as_ref().map_or_else(|_| status.to_string(), Problem::to_string),
            problem: problem.ok().map(Box::new),
            retry_after: seconds.map(Duration::from_secs),
        },
        (false, Ok(problem)) => Error::Refused(problem),
        (false, Err(_)) => {
            Error::Unexpected(format!("{status}, with no problem document; is the address right?"))
        }
    })
}

pub(super) fn read_body(response: Response<Body>) -> Result<Vec<u8>, Error> {
    read_up_to(MAX_REPLY_BYTES, response)
}

fn read_up_to(limit: u64, response: Response<Body>) -> Result<Vec<u8>, Error> {
    response.into_body().into_with_config().limit(limit).read_to_vec().map_err(|error| match error {
        // Asking again would only bring the same reply.
        ureq::Error::BodyExceedsLimit(_) => {
            Error::Unexpected(format!("the reply is over {} MiB", limit >> 20))
        }
        error => Error::unavailable(error),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_local_by_its_host_alone() {
        for (url, expected) in [
            ("http://127.0.0.1:7070", true),
            ("http://127.0.0.2:7070/sessions/0", true),
            ("http://[::1]:7070", true),
            ("http://localhost", true),
            ("https://LocalHost:8443", true),
            ("https://dice.example", false),
            ("http://localhost.example:7070", false),
            ("http://localhost:7070@dice.example", false),
        ] {
            assert_eq!(is_local(url), expected, "{url}");
        }
    }
}
