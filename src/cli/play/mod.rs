//! `astragal play`: this binary's browser client, in front of a remote server's API.

mod address;
mod forward;
mod guard;
mod pages;

use std::io::{self, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::process::ExitCode;

use actix_web::middleware::from_fn;
use actix_web::{App, HttpServer, web};
use anyhow::Context;
use clap::Args;

use self::address::Link;
use crate::client::{self, Transport};
use crate::server::http;

const EXAMPLES: &str = "\
Examples:
  astragal play https://dice.example               Open that server's home screen
  astragal play 'https://dice.example/#/join/…'    Accept an invite";

/// Play on someone else's server, with no code from it
///
/// The browser gets every page and script from this program, and only data from the server. The first line on
/// standard output holds the address to open.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// The server's address, or any link to it: an invite, a personal link or a roll's page
    url: String,
    /// The port on this machine. A browser keeps seats and keys for each port apart [default: one for each server]
    #[arg(long)]
    port: Option<u16>,
}

/// What every handler shares.
struct Remote {
    transport: Transport,
    agent: ureq::Agent,
    /// The name and port under which the browser reaches us.
    own_host: String,
}

impl Play {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let link = Link::parse(&self.url)?;
        client::Server::at(&link.server)?.key().with_context(|| format!("cannot use {}", link.server))?;
        let listeners = listen(self.port.unwrap_or(link.usual_port()))?;
        let own_host = format!("{}:{}", link.own_name(), listeners[0].local_addr()?.port());
        let (transport, agent) = (Transport::new(&link.server)?, forward::agent(&link.server)?);
        writeln!(io::stdout(), "Play on {} at http://{own_host}{}", link.server, link.rest).ok();

        let remote = web::Data::new(Remote { transport, agent, own_host });
        let app = move || {
            App::new()
                .app_data(remote.clone())
                .wrap(from_fn(guard::admit))
                .route("/v1/{path:.*}", web::to(forward::forward))
                .configure(pages::configure)
                .configure(http::configure_client_files)
        };
        // A witness stops being present when its tab closes, so a hang-up must be noticed at once.
        let mut server = HttpServer::new(app).workers(1).h1_allow_half_closed(false).disable_signals();
        for listener in listeners {
            server = server.listen(listener)?;
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(server.run())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A browser tries both loopback addresses, so no other program may have the port on either.
fn listen(port: u16) -> anyhow::Result<Vec<TcpListener>> {
    let taken =
        || format!("cannot listen on port {port}; if `astragal play` is not running already, use --port");
    let first = super::network::listen((Ipv4Addr::LOCALHOST, port).into())
        .map_err(|error| anyhow::anyhow!("{}: {}", taken(), error.root_cause()))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error).with_context(taken),
        // This machine has no IPv6.
        Err(_) => Ok(vec![first]),
    }
}
