//! What every request passes through, before and after its handler.

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{CACHE_CONTROL, HeaderValue, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use actix_web::middleware::Next;

use super::caller::{Site, address, bearer_token};
use super::routes::is_awaited_answer;

pub async fn admit(
    site: Site,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    // A server that is only busy must not be restarted for failing its health check.
    let is_probe = matches!(request.path(), "/healthz" | "/readyz");
    let caller = request.request();
    let is_limited = !is_probe && !is_awaited_answer(&site, caller);
    let permit = is_limited.then(|| site.limits.admit(address(caller, &site.settings), bearer_token(caller)));
    let mut response = match permit.transpose() {
        Ok(_under_way) => next.call(request).await?,
        Err(problem) => request.error_response(problem),
    };
    let headers = response.headers_mut();
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // An address can hold a session's id or a token, so it is never passed on as a referrer.
    headers.insert(REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    // A cache would go on showing a reply to a link that has ended.
    if !headers.contains_key(CACHE_CONTROL) {
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    let (status, request) = (response.status(), response.request());
    site.service.metrics().responses.with_label_values(&[status.as_str()]).inc();
    // The pattern stands in for the path, because an unlisted session's id is a secret.
    tracing::debug!(method = %request.method(), route = request.match_pattern(), status = status.as_u16(), "answered");
    Ok(response)
}
