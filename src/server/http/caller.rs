//! Who is asking, from where, and about which session.

use std::future::{Ready, ready};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use actix_web::dev::Payload;
use actix_web::http::header::{AUTHORIZATION, HOST, X_FORWARDED_FOR, X_FORWARDED_PROTO};
use actix_web::{FromRequest, HttpRequest, web};
use serde::de::DeserializeOwned;

use super::Settings;
use crate::api::Problem;
use crate::kernel::{EventTokens, RetrySecret};
use crate::server::service::Caller;

/// Every route of a session takes the read-only token, or an event's, in its query too, so that a link can carry it.
const TOKEN_PARAMETER: &str = "token=";
const READER_PREFIX: &str = "reader_";

impl FromRequest for Caller {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let in_query = request.query_string().split('&').find_map(|pair| pair.strip_prefix(TOKEN_PARAMETER));
        let mut in_link = in_query.into_iter().chain(request.match_info().get("token"));
        // A member's token is never read from an address, because addresses end up in logs and histories.
        let only_reads =
            |token: &&str| token.starts_with(READER_PREFIX) || EventTokens::event_named_by(token).is_some();
        let token = bearer_token(request).or_else(|| in_link.find(only_reads));
        let session = request.match_info().query("id").parse().map_err(|_| Problem::no_session());
        ready(session.map(|session| Self { session, token: token.map(str::to_owned) }))
    }
}

/// The caller's read-only token, if they came with one.
pub fn read_token(caller: &Caller) -> Option<&str> {
    caller.token.as_deref().filter(|token| token.starts_with(READER_PREFIX))
}

/// A route's query parameters.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequest for Query<T> {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let own: Vec<_> =
            request.query_string().split('&').filter(|pair| !pair.starts_with(TOKEN_PARAMETER)).collect();
        let own = own.join("&");
        let query = serde_urlencoded::Deserializer::new(form_urlencoded::parse(own.as_bytes()));
        let query = serde_path_to_error::deserialize(query);
        ready(query.map(Self).map_err(|error| Problem::invalid_request(format!("in the query: {error}"))))
    }
}

/// The `{seq}` of a route's path.
pub struct Seq(pub u64);

impl FromRequest for Seq {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let seq = request.match_info().query("seq").parse();
        ready(
            seq.map(Self)
                .map_err(|_| Problem::new(404, "no_event", "an event is named by its number, from 0")),
        )
    }
}

pub fn bearer_token(request: &HttpRequest) -> Option<&str> {
    let (scheme, token) = request.headers().get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub fn header<'a>(request: &'a HttpRequest, name: &str) -> Result<Option<&'a str>, Problem> {
    let value = request.headers().get(name).map(|value| value.to_str()).transpose();
    value.map_err(|_| Problem::invalid_request(format!("the `{name}` header must be printable ASCII")))
}

pub fn retry_secret(request: &HttpRequest, name: &str) -> Result<Option<RetrySecret>, Problem> {
    Ok(header(request, name)?.map(|text| RetrySecret::parse(name, text)).transpose()?)
}

fn peer(request: &HttpRequest) -> IpAddr {
    request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip().to_canonical())
}

fn is_trusted(address: IpAddr, settings: &Settings) -> bool {
    settings.trusted_proxies.iter().any(|proxies| proxies.contains(&address))
}

/// The nearest address that is not a trusted proxy. Whatever stands before it, the client may have made up.
pub fn address(request: &HttpRequest, settings: &Settings) -> IpAddr {
    let mut address = peer(request);
    let lists =
        request.headers().get_all(X_FORWARDED_FOR).rev().map(|list| list.to_str().unwrap_or_default());
    for hop in lists.flat_map(|list| list.rsplit(',')).map(str::trim) {
        match hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())) {
            Ok(hop) if is_trusted(address, settings) => address = hop.to_canonical(),
            _ => break,
        }
    }
    address
}

/// The server's address as this client knows it.
pub fn own_url(request: &HttpRequest, settings: &Settings) -> String {
    let text = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
    let secure = is_trusted(peer(request), settings) && text(X_FORWARDED_PROTO) == Some("https");
    let host = text(HOST)
        .filter(|host| host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-:[]_".contains(&byte)));
    let scheme = if secure { "https://" } else { "http://" };
    host.map_or_else(
        || format!("{scheme}{}", request.app_config().local_addr()),
        |host| [scheme, host].concat(),
    )
}

pub type Site = web::Data<super::SiteState>;
