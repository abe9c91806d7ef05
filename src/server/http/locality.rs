//! What counts as local. Only a local request may create a session or read the metrics without a token.

use actix_web::HttpRequest;
use actix_web::http::Version;
use actix_web::http::header::{HOST, HeaderName, ORIGIN};
use actix_web::http::uri::Authority;

use super::Settings;
use crate::hosts::is_loopback_host;

/// With any header that starts `X-Forwarded-`, these are what proxies and tunnels add.
const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-real-ip", "x-client-ip", "true-client-ip", "cf-connecting-ip"];

/// Why a request may come from a stranger. None if it is from this machine, to a server for this machine alone.
pub fn why_not_local(request: &HttpRequest, settings: &Settings) -> Option<&'static str> {
    let headers = request.headers();
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(HOST.as_str()).unwrap_or_default();
    let is_proxys = |name: &HeaderName| {
        name.as_str().starts_with("x-forwarded-") || PROXY_HEADERS.contains(&name.as_str())
    };
    // A page's plain GET has no `Origin`, but the browser still says whether another site asked for it.
    let is_from_other_page = text(ORIGIN.as_str())
        .is_some_and(|origin| !origin.eq_ignore_ascii_case(&format!("http://{host}")))
        || text("sec-fetch-site").is_some_and(|site| !matches!(site, "same-origin" | "none"));
    let signs = [
        (!settings.listens_on.to_canonical().is_loopback(), "it listens beyond this machine"),
        (settings.public_url.is_some(), "it has a public address"),
        (!settings.trusted_proxies.is_empty(), "it stands behind a proxy"),
        (headers.keys().any(is_proxys), "the request came through a proxy"),
        // With a bare `proxy_pass`, nginx adds no header and rewrites `Host`. Before 1.29.7 it leaves this trace.
        (request.version() < Version::HTTP_11, "the request came by HTTP/1.0, as a proxy's does"),
        (!names_this_machine(host), "the request names another host"),
        (is_from_other_page, "the request came from another site's page"),
    ];
    signs.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

fn names_this_machine(host: &str) -> bool {
    host.parse().is_ok_and(|authority: Authority| is_loopback_host(authority.host()))
}
