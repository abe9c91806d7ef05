//! Reaches a store whether or not it is being served: directly if it can be opened, or else through its server.

use std::fs::{self, File, TryLockError};
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::require_stopped;
use crate::api::{Joined, Problem};
use crate::cli::data::StoreLocation;
use crate::client::{self, Transport};
use crate::kernel::SessionId;
use crate::proof::SigningKey;
use crate::server::http::Duty;
use crate::server::service::{Service, Settings};
use crate::server::store::{
    self, Access, Listing, Location, OpenError, SESSIONS_A_PAGE, SessionEntry, Store, StoreError, StoreStatus,
};

const ADDRESS_FILE: &str = "address";

/// Leaves a server's address in its data folder. It counts for as long as the returned file is kept.
pub fn publish_address(folder: &Path, mut address: SocketAddr) -> io::Result<File> {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    fs::write(folder.join(ADDRESS_FILE), format!("http://{address}\n"))?;
    let file = File::open(folder.join(ADDRESS_FILE))?;
    file.lock_shared()?;
    Ok(file)
}

/// An address that nobody holds is stale, and the token must not go to whatever listens there now.
fn published_address(folder: &Path) -> Option<String> {
    let file = File::open(folder.join(ADDRESS_FILE)).ok()?;
    matches!(file.try_lock(), Err(TryLockError::WouldBlock)).then(|| io::read_to_string(file).ok())?
}

#[derive(Args)]
pub struct Target {
    #[command(flatten)]
    location: StoreLocation,
    /// Ask the server at this address [default: open the store, or ask the server that has it open]
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

pub struct Connection {
    pub key: Arc<SigningKey>,
    way: Way,
}

enum Way {
    Direct(Arc<dyn Store>),
    Server(Transport),
}

impl Target {
    pub fn connect(&self, access: Access) -> Result<Connection> {
        let key = Arc::new(self.location.key.read_key()?);
        let way = match &self.server {
            Some(url) => Way::server(url, &key)?,
            None => self.open(&key, access)?,
        };
        Ok(Connection { key, way })
    }

    /// Opens the store itself, which no server may be using.
    pub fn open_stopped(&self, access: Access) -> Result<Arc<dyn Store>> {
        ensure!(self.server.is_none(), "this needs a stopped server's store, so leave out --server");
        let key = self.location.key.read_key()?.verifier().to_string();
        let store = store::open_in_any_status(&self.existing_location()?, &key, access)?;
        require_stopped(&*store).map(|()| store)
    }

    fn existing_location(&self) -> Result<Location> {
        let (location, folder) = (self.location.location(), &self.location.key.data);
        ensure!(!location.is_new_folder(), "{} holds no logs; see --data and --store", folder.display());
        Ok(location)
    }

    fn open(&self, key: &SigningKey, access: Access) -> Result<Way> {
        let (location, folder) = (self.existing_location()?, &self.location.key.data);
        match store::open_in_any_status(&location, &key.verifier().to_string(), access) {
            Ok(store) => {
                match StoreStatus::of(&*store)? {
                    // What was left behind can still be checked and backed up.
                    StoreStatus::MovedOut(_) => {}
                    status => status.require_ready()?,
                }
                Ok(Way::Direct(store))
            }
            Err(error @ OpenError::InUse(_)) => Way::server(&published_address(folder).ok_or(error)?, key),
            Err(error) => Err(error.into()),
        }
    }
}

impl Way {
    fn server(url: &str, key: &SigningKey) -> Result<Self> {
        let mut transport = Transport::new(url)?;
        transport.token = Some(Duty::Admin.token(key));
        Ok(Self::Server(transport))
    }
}

impl Connection {
    pub fn sessions(&self) -> Result<Vec<SessionEntry>> {
        store::all_sessions(|from| match &self.way {
            Way::Direct(store) => Ok(store.sessions(from, SESSIONS_A_PAGE, Listing::All)?),
            Way::Server(server) => Ok(server.get_json("/admin/sessions", &[("from", &from.to_string())])?),
        })
    }

    pub fn events(&self, session: SessionId, range: Range<u64>) -> impl Iterator<Item = Result<Vec<u8>>> {
        store::all_events(session, range, move |range| match &self.way {
            Way::Direct(store) => Ok(store.events(session, range)?),
            Way::Server(server) => {
                let (from, to) = (range.start.to_string(), range.end.to_string());
                let path = format!("/admin/sessions/{session}/events");
                let body = server.get(&path, &[("from", &from), ("to", &to)]).map_err(as_damage)?;
                postcard::from_bytes(&body).context("the server's answer is not a list of events")
            }
        })
    }

    /// What is damaged in one of the store's two copies. A running server looks for that itself, and mends it.
    pub fn inspect(&self) -> Result<Vec<String>> {
        match &self.way {
            Way::Direct(store) => Ok(store.inspect()?),
            Way::Server(_) => Ok(Vec::new()),
        }
    }

    pub fn delete(&self, session: SessionId) -> Result<()> {
        match &self.way {
            Way::Direct(store) => self.in_service(store, async |service| service.delete(session).await),
            Way::Server(server) => {
                Ok(server.post(&format!("/admin/sessions/{session}/deletion"), &[], b"").map(drop)?)
            }
        }
    }

    pub fn replace_host_token(&self, session: SessionId) -> Result<Joined> {
        match &self.way {
            Way::Direct(store) => {
                self.in_service(store, async |service| service.replace_host_token(session).await)
            }
            Way::Server(server) => {
                Ok(server.post_json(&format!("/admin/sessions/{session}/host-token"), &json!({}))?)
            }
        }
    }

    /// Does what the server would, with a service that lives for this one request.
    fn in_service<T>(
        &self,
        store: &Arc<dyn Store>,
        request: impl AsyncFnOnce(&Service) -> Result<T, Problem>,
    ) -> Result<T> {
        StoreStatus::of(&**store)?.require_ready()?;
        let runtime = tokio::runtime::Runtime::new()?;
        let settings = Settings { idle_after: Duration::MAX, quotas: false };
        let service =
            Service::start(Arc::clone(store), Arc::clone(&self.key), settings, runtime.handle().clone());
        let answer = runtime.block_on(request(&service));
        runtime.block_on(service.stop());
        Ok(answer?)
    }
}

fn as_damage(error: client::Error) -> anyhow::Error {
    match error {
        client::Error::Unavailable { problem: Some(problem), .. } if problem.code == "store_damaged" => {
            StoreError::Damaged("the server's log says where".into()).into()
        }
        error => error.into(),
    }
}

/// Whether the fault lies in stored bytes, rather than in reaching them.
pub fn is_damage(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(StoreError::Damaged(_)))
        || matches!(error.downcast_ref(), Some(OpenError::Damaged(_) | OpenError::Behind { .. }))
}
