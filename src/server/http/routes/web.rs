//! The browser client's files, and the checker.

use actix_web::http::StatusCode;
use actix_web::http::header::{
    AcceptEncoding, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, ContentType, ETAG, Encoding,
    IF_NONE_MATCH, LOCATION, VARY,
};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, HttpResponseBuilder, web};

use super::no_route;
use crate::server::http::operation::Operation;
use crate::server::http::reply::Reply;
use crate::server::pages::{self, Checker};

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/", "home", home),
        Operation::get("/check", "checker", checker),
        Operation::get("/assets/{file:.*}", "asset", asset),
    ]
}

async fn home(request: HttpRequest) -> Reply {
    send_file(&request, "index.html")
}

async fn asset(request: HttpRequest) -> Reply {
    let path = request.match_info().query("file");
    match path.strip_prefix("astragal/") {
        // The package looks for its module under this name.
        Some("astragal.wasm") => Ok(HttpResponse::TemporaryRedirect()
            .insert_header((LOCATION, pages::MODULE_NAME.as_str()))
            .finish()),
        Some(name) if name == *pages::MODULE_NAME => Ok(send_module(&request).await),
        _ => send_file(&request, path),
    }
}

async fn checker(request: HttpRequest) -> HttpResponse {
    let checker = off_the_worker(Checker::get).await;
    let mut response = HttpResponse::Ok();
    response.insert_header((CONTENT_SECURITY_POLICY, format!("{}; frame-ancestors 'none'", checker.policy)));
    response.content_type(ContentType::html());
    unless_held(&request, response, &checker.fingerprint, || checker.html.clone().into_bytes())
}

async fn send_module(request: &HttpRequest) -> HttpResponse {
    let mut response = guarded(StatusCode::OK);
    response.insert_header((CACHE_CONTROL, "public, max-age=31536000, immutable"));
    response.insert_header((VARY, "Accept-Encoding")).content_type("application/wasm");
    let accepted = request.get_header::<AcceptEncoding>();
    if accepted.and_then(|accepted| accepted.negotiate([Encoding::gzip()].iter())) != Some(Encoding::gzip()) {
        return response.body(pages::MODULE);
    }
    let gzipped = off_the_worker(|| pages::GZIPPED_MODULE.as_slice()).await;
    response.insert_header((CONTENT_ENCODING, "gzip")).body(gzipped)
}

/// The first request for the module compresses it, which would hold up a worker's other connections.
async fn off_the_worker<T: Send + 'static>(make: fn() -> T) -> T {
    web::block(make).await.unwrap_or_else(|_| make())
}

fn send_file(request: &HttpRequest, path: &str) -> Reply {
    let file = pages::file(path).ok_or_else(no_route)?;
    let fingerprint = const_hex::encode(&file.metadata.sha256_hash()[..16]);
    let mut response = guarded(StatusCode::OK);
    response.content_type(file.metadata.mimetype());
    Ok(unless_held(request, response, &fingerprint, || file.data.into_owned()))
}

/// Sends the body only to a browser that does not hold it already.
fn unless_held(
    request: &HttpRequest,
    mut response: HttpResponseBuilder,
    fingerprint: &str,
    body: impl FnOnce() -> Vec<u8>,
) -> HttpResponse {
    let tag = format!("\"{fingerprint}\"");
    // A proxy that compresses marks the tag as weak, so only part of the header need match.
    let held = request.headers().get(IF_NONE_MATCH).and_then(|held| held.to_str().ok());
    let unchanged = held.is_some_and(|held| held.contains(&tag));
    // Asking each time keeps a browser from mixing the modules of two releases.
    response.insert_header((ETAG, tag)).insert_header((CACHE_CONTROL, "no-cache"));
    if unchanged { response.status(StatusCode::NOT_MODIFIED).finish() } else { response.body(body()) }
}

fn guarded(status: StatusCode) -> HttpResponseBuilder {
    let mut response = HttpResponse::build(status);
    response.insert_header((CONTENT_SECURITY_POLICY, pages::CONTENT_SECURITY_POLICY));
    response
}
