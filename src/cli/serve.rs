//! `astragal serve`

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use actix_web::http::Uri;
use clap::Args;
use clap::builder::BoolishValueParser;
use ipnet::IpNet;

use super::data::StoreLocation;
use super::{game_files, logging, network, operator};
use crate::games::matches::offered;
use crate::server::http;
use crate::server::service::{self, Service};

/// How soon the allocator returns free memory to the system. With the default of one second, new connections'
/// buffers take over pages that are in memory, and keep them there though they hardly use them.
const PURGE_DELAY_MS: i32 = 1;

const DEFAULT_PORT: u16 = 7070;

const EXAMPLES: &str = "\
Examples:
  astragal serve          Play on this machine
  astragal serve --lan    Play with others on this network
  astragal serve --public-url https://dice.example --trusted-proxy 127.0.0.1
                          Serve strangers, behind a TLS proxy";

/// Run the game server
///
/// The first start makes the key and the data folder. The first line on standard output holds the address.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// Where to listen; port 0 picks a free one [default: 127.0.0.1:7070]
    #[arg(long, env = "ASTRAGAL_LISTEN", value_name = "ADDR", value_parser = network::parse_address)]
    listen: Option<SocketAddr>,
    /// Listen on the local network, let anyone there create sessions, and print the link to share
    #[arg(long, env = "ASTRAGAL_LAN", value_parser = BoolishValueParser::new())]
    lan: bool,
    #[command(flatten)]
    location: StoreLocation,
    /// The name of a new key, for good [default: the public URL's host, or localhost]
    #[arg(long, env = "ASTRAGAL_NAME")]
    name: Option<String>,
    /// The address that players use, for the links in receipts. With it, no request counts as local
    #[arg(long, env = "ASTRAGAL_PUBLIC_URL", value_name = "URL", value_parser = parse_url)]
    public_url: Option<Uri>,
    /// Requests a second for each token; an address gets five times that. 0 lifts rate limits and quotas
    #[arg(long, env = "ASTRAGAL_RATE_LIMIT", value_name = "N", default_value_t = 200)]
    rate_limit: u32,
    /// A proxy, or a network of them, whose X-Forwarded-For gives the client's address
    #[arg(long, env = "ASTRAGAL_TRUSTED_PROXY", value_name = "ADDR", value_delimiter = ',', value_parser = parse_network)]
    trusted_proxy: Vec<IpNet>,
    /// Let anyone create sessions. Otherwise a request that is not local needs the creation token
    #[arg(long, env = "ASTRAGAL_OPEN_CREATION", value_parser = BoolishValueParser::new())]
    open_creation: bool,
    /// Offer every .js game file in this folder, beside the shipped games
    #[arg(long, env = "ASTRAGAL_GAMES", value_name = "DIR")]
    games: Option<PathBuf>,
    /// How long a session that nobody uses stays in memory
    #[arg(long, env = "ASTRAGAL_IDLE_SECONDS", value_name = "N", default_value_t = 60)]
    idle_seconds: u32,
}

impl Serve {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        logging::start();
        service::priority::lower_shared_threads();
        mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MS.into());
        if let Some(folder) = &self.games {
            offered::offer(game_files::read_folder(folder)?);
        }
        let default_host = if self.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let listener = network::listen(self.listen.unwrap_or((default_host, DEFAULT_PORT).into()))?;

        let fallback_name = self.public_url.as_ref().and_then(Uri::host).unwrap_or("localhost");
        // The store is held here, so that it closes last and outside any runtime.
        let (key, store) = self.location.open_or_make(self.name.as_deref(), fallback_name)?;
        // It only spares `astragal backup` a flag, so the server can do without it.
        let address = listener.local_addr()?;
        let _published =
            (!store.is_shared()).then(|| operator::publish_address(&self.location.key.data, address));

        let runtime =
            tokio::runtime::Builder::new_multi_thread().thread_name("session").enable_all().build()?;
        let idle_after = Duration::from_secs(self.idle_seconds.into());
        let settings = service::Settings { idle_after, quotas: self.rate_limit > 0 };
        let service = Service::start(Arc::clone(&store), Arc::new(key), settings, runtime.handle().clone());
        runtime.block_on(self.answer_until_stopped(listener, &service))?;
        Ok(ExitCode::SUCCESS)
    }

    async fn answer_until_stopped(&self, listener: TcpListener, service: &Service) -> anyhow::Result<()> {
        let (address, stop_requested) = (listener.local_addr()?, network::stop_requested()?);
        let settings = http::Settings {
            public_url: self.public_url.as_ref().map(|url| url.to_string().trim_end_matches('/').to_owned()),
            rate_limit: self.rate_limit,
            trusted_proxies: self.trusted_proxy.clone(),
            open_creation: self.open_creation || self.lan,
            listens_on: address.ip(),
        };
        let server = http::serve(listener, service.clone(), settings)?;
        self.announce(address);
        tracing::info!(%address, key = %service.key().verifier(), version = env!("CARGO_PKG_VERSION"), "listening");

        let (handle, draining) = (server.handle(), service.clone());
        tokio::spawn(async move {
            stop_requested.await;
            tracing::info!("draining");
            draining.drain();
            handle.stop(true).await;
        });
        server.await?;
        service.stop().await;
        tracing::info!("stopped");
        Ok(())
    }

    fn announce(&self, address: SocketAddr) {
        let everywhere = address.ip().is_unspecified();
        network::announce(address);
        if self.lan {
            let line = match if everywhere { network::lan_address() } else { Some(address.ip()) } {
                Some(ip) => {
                    format!("Share this link on your network: http://{}", SocketAddr::new(ip, address.port()))
                }
                None => {
                    "This machine has no address on a local network, so there is no link to share".to_owned()
                }
            };
            writeln!(io::stdout(), "{line}").ok();
        }
    }
}

fn parse_url(text: &str) -> Result<Uri, String> {
    let url = text.parse::<Uri>().ok();
    let url = url.filter(|url| matches!(url.scheme_str(), Some("http" | "https")) && url.query().is_none());
    url.ok_or_else(|| "expected an address such as https://dice.example".into())
}

fn parse_network(text: &str) -> Result<IpNet, String> {
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "expected an address such as 127.0.0.1, or a network such as 10.0.0.0/8".into())
}
