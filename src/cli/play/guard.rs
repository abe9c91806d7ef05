//! Keeps other sites away from the port.

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{CACHE_CONTROL, HeaderMap, HeaderName, HeaderValue};
use actix_web::middleware::Next;
use actix_web::web::Data;

use super::Remote;
use crate::api::Problem;

/// No other site may keep a handle on our window, embed our replies, or learn our addresses.
const ON_EVERY_REPLY: [(&str, &str); 4] = [
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub async fn admit(
    remote: Data<Remote>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let mut response = match check(request.headers(), &remote.own_host) {
        Ok(()) => next.call(request).await?,
        Err(problem) => request.error_response(problem),
    };
    let headers = response.headers_mut();
    for (name, value) in ON_EVERY_REPLY {
        headers.insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    if !headers.contains_key(CACHE_CONTROL) {
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    Ok(response)
}

fn check(headers: &HeaderMap, own_host: &str) -> Result<(), Problem> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // Under another name, the asker is a site that points its name here, or a tab left open for another server.
    if text("host") != Some(own_host) {
        return Err(Problem::new(421, "wrong_address", "open the address that `astragal play` printed"));
    }
    if text("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(own_host))
        || text("sec-fetch-site").is_some_and(|site| !matches!(site, "same-origin" | "none"))
    {
        let detail = "another site may not use this address; paste it into the address bar yourself";
        return Err(Problem::new(403, "other_site", detail));
    }
    Ok(())
}
