//! Passes the API's requests on, and lets only data come back.

use std::io::{self, Read};

use actix_web::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use actix_web::http::{Method, StatusCode};
use actix_web::web::{Bytes, Data, Payload};
use actix_web::{HttpRequest, HttpResponse};
use tokio::sync::{mpsc, oneshot};
use ureq::Agent;
use ureq::http::{Request, response};

use super::Remote;
use crate::api::Problem;
use crate::client::{self, agent_for};
use crate::server::http::MAX_COMMAND_BODY;

const REQUEST_HEADERS: [&str; 6] =
    ["accept", "astragal-signature", "authorization", "content-type", "idempotency-key", "last-event-id"];
/// Any other could set a cookie, redirect, or clear the browser's storage and with it a witness's memory.
const REPLY_HEADERS: [&str; 2] = ["idempotent-replayed", "retry-after"];
const TEXT: &str = "text/plain; charset=utf-8";
const FEED: &str = "text/event-stream";
/// The types that a browser never runs, each with the name under which it is saved, if it is a download.
const MEDIA_TYPES: [(&str, Option<&str>); 6] = [
    ("application/json", None),
    ("application/problem+json", None),
    (FEED, None),
    (TEXT, None),
    ("application/x-ndjson", Some("session.jsonl")),
    ("text/csv", Some("rolls.csv")),
];
const CHUNK_BYTES: usize = 64 << 10;

/// Follows no redirect, which would let the server aim requests at this machine or its network.
pub fn agent(server: &str) -> Result<Agent, client::Error> {
    Ok(agent_for(server)?.1.max_redirects(0).build().into())
}

/// Closes a feed's connection when the browser closes its own.
struct HangUp(Option<Agent>);

impl Drop for HangUp {
    fn drop(&mut self) {
        if let Some(agent) = self.0.take() {
            agent.shutdown();
        }
    }
}

pub async fn forward(
    remote: Data<Remote>,
    request: HttpRequest,
    body: Payload,
) -> Result<HttpResponse, Problem> {
    let body = body.to_bytes_limited(MAX_COMMAND_BODY).await.map_err(|_| {
        Problem::new(413, "too_large", format!("a body has {} KiB at most", MAX_COMMAND_BODY >> 10))
    })?;
    let body = body.map_err(|error| Problem::invalid_request(format!("the body broke off: {error}")))?;
    let outgoing = outgoing(&remote, &request, body)?;
    // Shutting an agent down ends all its connections, so a feed has one to itself.
    let is_feed = request.headers().get("accept").is_some_and(|accepted| accepted == FEED);
    let hang_up = HangUp(is_feed.then(|| Agent::new_with_config(remote.agent.config().clone())));
    let agent = hang_up.0.as_ref().unwrap_or(&remote.agent).clone();

    let ((send_head, head), (send_chunk, mut chunks)) = (oneshot::channel(), mpsc::channel(4));
    std::thread::spawn(move || exchange(&agent, outgoing, send_head, &send_chunk));
    let head = head.await.map_err(unreachable)?.map_err(unreachable)?;
    Ok(reply(&head)?.streaming(futures_util::stream::poll_fn(move |context| {
        let _until_the_stream_ends = &hang_up;
        chunks.poll_recv(context)
    })))
}

fn outgoing(remote: &Remote, request: &HttpRequest, body: Bytes) -> Result<Request<Bytes>, Problem> {
    if ![Method::GET, Method::POST].contains(request.method()) {
        return Err(Problem::new(405, "wrong_method", "the browser client needs only GET and POST"));
    }
    let path = request.uri().path_and_query().map_or("", |path| path.as_str());
    let mut outgoing =
        Request::builder().method(request.method().as_str()).uri(format!("{}{path}", remote.transport.base));
    for name in REQUEST_HEADERS {
        if let Some(value) = request.headers().get(name) {
            outgoing = outgoing.header(name, value.as_bytes());
        }
    }
    outgoing.body(body).map_err(|error| Problem::invalid_request(error.to_string()))
}

/// Blocks until the reply has ended, or nobody wants the rest.
fn exchange(
    agent: &Agent,
    request: Request<Bytes>,
    head: oneshot::Sender<Result<response::Parts, ureq::Error>>,
    chunks: &mpsc::Sender<io::Result<Bytes>>,
) {
    let (parts, body) = request.into_parts();
    let reply = match parts.method.as_str() {
        "GET" => agent.run(Request::from_parts(parts, ())),
        _ => agent.run(Request::from_parts(parts, &body[..])),
    };
    let (parts, body) = match reply {
        Ok(reply) => reply.into_parts(),
        Err(error) => return drop(head.send(Err(error))),
    };
    head.send(Ok(parts)).ok();
    let (mut body, mut buffer) = (body.into_reader(), vec![0; CHUNK_BYTES]);
    loop {
        let chunk = body.read(&mut buffer).map(|length| Bytes::copy_from_slice(&buffer[..length]));
        let failed = chunk.is_err();
        if chunk.as_ref().is_ok_and(Bytes::is_empty) || chunks.blocking_send(chunk).is_err() || failed {
            return;
        }
    }
}

fn reply(head: &response::Parts) -> Result<actix_web::HttpResponseBuilder, Problem> {
    let status = StatusCode::from_u16(head.status.as_u16()).map_err(unreachable)?;
    if status.is_redirection() || status.is_informational() {
        return Err(unreachable(format!("it answers {status}; if it has moved, give its new address")));
    }
    let named = head.headers.get("content-type").and_then(|value| value.to_str().ok()?.split(';').next());
    let (media_type, file) =
        MEDIA_TYPES.into_iter().find(|(known, _)| named == known.split(';').next()).unwrap_or((TEXT, None));
    let mut reply = HttpResponse::build(status);
    reply.insert_header((CONTENT_TYPE, media_type));
    reply.insert_header((CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"));
    if let Some(file) = file {
        reply.insert_header((CONTENT_DISPOSITION, format!("attachment; filename=\"{file}\"")));
    }
    for name in REPLY_HEADERS {
        if let Some(value) = head.headers.get(name) {
            reply.insert_header((name, value.as_bytes()));
        }
    }
    Ok(reply)
}

pub fn unreachable(cause: impl std::fmt::Display) -> Problem {
    Problem::new(502, "unreachable", format!("the server cannot be reached: {cause}"))
}
