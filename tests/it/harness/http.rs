//! Plain requests and event streams, with no client of ours between.

use std::io::{BufRead, BufReader, Lines};
use std::sync::LazyLock;

use serde_json::Value;
use ureq::http::{HeaderMap, Request, Response};
use ureq::{Agent, Body, BodyReader};

use super::PATIENCE;

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_idle_connections(0);
    config.allow_non_standard_methods(true).timeout_global(Some(PATIENCE)).build().into()
});

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// Null unless the body is JSON.
    pub json: Value,
}

impl Reply {
    /// The body of a success.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text);
        self.json
    }

    /// Requires this problem, and gives its document.
    #[track_caller]
    pub fn refused(self, status: u16, code: &str) -> Value {
        assert_eq!((self.status, self.json["code"].as_str()), (status, Some(code)), "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        self.json
    }
}

fn open(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> Result<Response<Body>, ureq::Error> {
    let request = Request::builder().method(method).uri(url);
    let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    if method == "GET" { AGENT.run(request.body(())?) } else { AGENT.run(request.body(body)?) }
}

/// Fails only if there was no whole answer.
pub fn request(method: &str, url: &str, headers: &[(&str, &str)], body: &[u8]) -> Result<Reply, ureq::Error> {
    let (head, body) = open(method, url, headers, body)?.into_parts();
    let text = body.into_with_config().limit(1 << 30).lossy_utf8(true).read_to_string()?;
    let json = serde_json::from_str(&text).unwrap_or_default();
    Ok(Reply { status: head.status.as_u16(), headers: head.headers, text, json })
}

pub fn get(url: &str) -> Reply {
    request("GET", url, &[], b"").unwrap()
}

pub fn post(url: &str, body: &Value) -> Reply {
    request("POST", url, &[], body.to_string().as_bytes()).unwrap()
}

/// The data of each server-sent event, until the stream ends.
pub struct Feed(Lines<BufReader<BodyReader<'static>>>);

impl Feed {
    pub fn open(url: &str, headers: &[(&str, &str)]) -> Self {
        let response =
            open("GET", url, &[headers, &[("accept", "text/event-stream")]].concat(), b"").unwrap();
        assert_eq!(response.status(), 200);
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self(BufReader::new(response.into_body().into_reader()).lines())
    }
}

impl Iterator for Feed {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        self.0.find_map(|line| Some(serde_json::from_str(line.unwrap().strip_prefix("data: ")?).unwrap()))
    }
}
