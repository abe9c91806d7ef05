//! Routes that give either a document or a live stream, as the `Accept` header asks.

use actix_web::http::header::{HeaderValue, VARY};
use actix_web::{HttpRequest, HttpResponse};

use crate::api::Problem;
use crate::server::http::caller::header;
use crate::server::http::reply::EVENT_STREAM;

pub fn wants_stream(request: &HttpRequest) -> Result<bool, Problem> {
    Ok(header(request, "accept")?.is_some_and(|accept| accept.contains(EVENT_STREAM)))
}

/// Keeps a cache from giving one form to a caller who asked for the other.
pub fn varying(mut response: HttpResponse) -> HttpResponse {
    response.headers_mut().append(VARY, HeaderValue::from_static("accept"));
    response
}
