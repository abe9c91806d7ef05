//! The kinds of answer that routes share.

use std::convert::Infallible;

use actix_web::body::SizedStream;
use actix_web::http::StatusCode;
use actix_web::http::header::{
    CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, ContentType, RETRY_AFTER, WWW_AUTHENTICATE,
};
use actix_web::web::Bytes;
use actix_web::{HttpResponse, ResponseError};
use futures_util::{Stream, StreamExt, TryStreamExt};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::api::Problem;
use crate::server::pages;
use crate::server::service::{Chunk, Encoded};

pub const PROBLEM: &str = "application/problem+json";
pub const EVENT_STREAM: &str = "text/event-stream";
pub const TEXT: &str = "text/plain; charset=utf-8";

pub type Reply = Result<HttpResponse, Problem>;

/// A reply's body. Large ones are encoded where they are made, off the threads that answer requests.
pub struct Json(Vec<u8>);

impl Json {
    /// Ends in a line feed, so that a terminal's prompt starts on its own line.
    pub fn of(value: &impl Serialize) -> Self {
        let mut bytes = Vec::with_capacity(4096);
        crate::kernel::audit::export::write_line(&mut bytes, value);
        Self(bytes)
    }

    pub fn ok(self) -> Reply {
        self.with_status(StatusCode::OK)
    }

    pub fn with_status(self, status: StatusCode) -> Reply {
        Ok(HttpResponse::build(status).content_type("application/json").body(self.0))
    }
}

/// A value as a finished part of a larger reply.
pub fn embed(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("events hold nothing that JSON refuses")
}

pub fn view(view: Encoded) -> Reply {
    match view {
        Encoded::Small(bytes) => Json(bytes).ok(),
        Encoded::Large(download) => {
            let body = SizedStream::new(download.length() as u64, download.pieces().map_ok(Bytes::from));
            Ok(HttpResponse::Ok().content_type("application/json").body(body))
        }
    }
}

pub fn text(text: impl Into<String>) -> Reply {
    Ok(HttpResponse::Ok().content_type(TEXT).body(text.into()))
}

/// People follow links to pages, so even a refusal is one.
pub fn page(rendered: Result<String, Problem>) -> HttpResponse {
    let (status, page) = match rendered {
        Ok(page) => (StatusCode::OK, page),
        Err(problem) => (problem.status_code(), pages::ProblemPage(&problem).to_string()),
    };
    HttpResponse::build(status)
        .insert_header((CONTENT_SECURITY_POLICY, pages::CONTENT_SECURITY_POLICY))
        .insert_header((CACHE_CONTROL, "private, no-cache"))
        .content_type(ContentType::html())
        .body(page)
}

/// A file that a browser saves under that name.
pub fn download(
    media_type: &'static str,
    name: &str,
    parts: impl Stream<Item = Result<Vec<u8>, Problem>> + 'static,
) -> Reply {
    Ok(HttpResponse::Ok()
        .content_type(media_type)
        .insert_header((CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")))
        .streaming(parts.map_ok(Bytes::from)))
}

pub fn event_stream(chunks: impl Stream<Item = Chunk> + 'static) -> Reply {
    Ok(HttpResponse::Ok()
        .content_type(EVENT_STREAM)
        .insert_header((CACHE_CONTROL, "no-store"))
        .insert_header(("x-accel-buffering", "no"))
        .streaming(chunks.map(|chunk| Ok::<_, Infallible>(Bytes::from_owner(chunk)))))
}

/// A problem with the members that RFC 9457 adds. Its `code` tells problems apart, so the type stays blank.
#[derive(Serialize, schemars::JsonSchema)]
#[schemars(rename = "Problem")]
pub struct Document<'a> {
    /// Always `about:blank`.
    r#type: &'static str,
    /// The status in words.
    title: &'static str,
    #[serde(flatten)]
    problem: &'a Problem,
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let status = self.status_code();
        let mut response = HttpResponse::build(status);
        if let Some(seconds) = self.retry_after() {
            response.insert_header((RETRY_AFTER, seconds));
        }
        if status == StatusCode::UNAUTHORIZED {
            response.insert_header((WWW_AUTHENTICATE, "Bearer"));
        }
        let title = status.canonical_reason().unwrap_or_default();
        response
            .content_type(PROBLEM)
            .body(Json::of(&Document { r#type: "about:blank", title, problem: self }).0)
    }
}
