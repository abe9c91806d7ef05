//! The HTTP face of the service: routes, tokens, limits and errors. It knows no rule of any game.

mod body;
mod caller;
mod docs;
mod gate;
mod limits;
mod locality;
mod openapi;
mod operation;
mod operator;
mod reply;
mod routes;

use std::io;
use std::net::{IpAddr, TcpListener};
use std::time::Duration;

use actix_cors::Cors;
use actix_web::dev::Server;
use actix_web::middleware::from_fn;
use actix_web::web::Data;
use actix_web::{App, HttpRequest, HttpServer};

pub use self::body::{Body, MAX_COMMAND_BODY};
pub use self::caller::{Query, Seq, Site, read_token};
#[cfg(test)]
pub use self::openapi::document;
pub use self::operation::{Access, Operation};
pub use self::operator::Duty;
pub use self::reply::{Json, Reply, download, embed, event_stream, page, view};
pub use self::routes::configure_client_files;
use crate::server::service::Service;

const HEADERS_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the idle time of common proxies, so that the proxy is the one to close a connection.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// A longer write is sent from where it is, so that an open feed's buffer stays nearly untouched.
const WRITE_BUFFER_BYTES: usize = 512;
const DRAIN_SECONDS: u64 = 30;

#[derive(Debug, Clone)]
pub struct Settings {
    /// Where players reach the server, with no final slash. Without it, each request's `Host` says.
    pub public_url: Option<String>,
    /// Requests a second for each token. 0 lifts every rate limit.
    pub rate_limit: u32,
    /// Proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<ipnet::IpNet>,
    /// Whether anyone may create sessions.
    pub open_creation: bool,
    pub listens_on: IpAddr,
}

/// What every handler shares.
pub struct SiteState {
    pub service: Service,
    settings: Settings,
    limits: limits::Limits,
}

impl SiteState {
    fn base_url(&self, request: &HttpRequest) -> String {
        self.settings.public_url.clone().unwrap_or_else(|| caller::own_url(request, &self.settings))
    }
}

/// Starts answering on `listener`. Signals are left to the caller, who stops the server through its handle.
pub fn serve(listener: TcpListener, service: Service, settings: Settings) -> io::Result<Server> {
    let site = Data::new(SiteState { service, limits: limits::Limits::new(settings.rate_limit), settings });
    let app = move || {
        // There are no cookies, so another origin can do nothing that its own token does not allow.
        let cors = Cors::default()
            .allow_any_origin()
            .send_wildcard()
            .allow_any_method()
            .allow_any_header()
            .expose_headers(["retry-after", "idempotent-replayed"])
            .max_age(86_400);
        App::new().app_data(site.clone()).wrap(from_fn(gate::admit)).wrap(cors).configure(routes::configure)
    };
    Ok(HttpServer::new(app)
        .client_request_timeout(HEADERS_TIMEOUT)
        .keep_alive(KEEP_ALIVE)
        // Otherwise a caller who hangs up goes unnoticed, and their read runs on.
        .h1_allow_half_closed(false)
        .h1_write_buffer_size(WRITE_BUFFER_BYTES)
        .shutdown_timeout(DRAIN_SECONDS)
        .disable_signals()
        .listen(listener)?
        .run())
}
