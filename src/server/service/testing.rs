//! A service on a store in memory, for tests.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::{Caller, Service, Settings};
use crate::api::{CreateSession, Problem};
use crate::kernel::Submission;
use crate::server::http;
use crate::server::store::memory::MemoryStore;
use crate::test_vectors::signing_key;

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct TestServer {
    pub service: Service,
    pub store: Arc<MemoryStore>,
    pub runtime: Runtime,
}

impl TestServer {
    pub fn start() -> Self {
        Self::on(Arc::default())
    }

    pub fn on(store: Arc<MemoryStore>) -> Self {
        let (runtime, settings) = (Runtime::new().unwrap(), Settings { idle_after: PATIENCE, quotas: true });
        let service =
            Service::start(store.clone(), Arc::new(signing_key()), settings, runtime.handle().clone());
        Self { service, store, runtime }
    }

    /// Starts answering HTTP on loopback, and gives the address.
    pub fn listen(&self) -> String {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let (address, _entered) = (listener.local_addr().unwrap(), self.runtime.enter());
        let settings = http::Settings {
            public_url: None,
            rate_limit: 0,
            trusted_proxies: Vec::new(),
            open_creation: false,
            listens_on: address.ip(),
        };
        self.runtime.spawn(http::serve(listener, self.service.clone(), settings).unwrap());
        format!("http://{address}")
    }

    #[track_caller]
    pub fn wait<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(async { tokio::time::timeout(PATIENCE, work).await }).expect("it was held up")
    }

    /// The host of a new session.
    pub fn open(&self) -> Caller {
        let created = self.wait(self.service.create(CreateSession::default(), None)).unwrap();
        Caller { session: created.session, token: Some(created.token) }
    }

    /// Gives the receipt. Nothing is sent until it is awaited.
    pub fn command(
        &self,
        caller: &Caller,
        command: Value,
        key: Option<&str>,
    ) -> impl Future<Output = Result<Value, Problem>> + use<> {
        let submission = Submission::parse(command.to_string().as_bytes(), key, None).unwrap();
        let (service, caller) = (self.service.clone(), caller.clone());
        async move { service.command(caller, submission, None, |_, _| String::new(), |reply| json!(reply)).await }
    }

    #[track_caller]
    pub fn send(&self, caller: &Caller, command: Value, key: Option<&str>) -> Value {
        self.wait(self.command(caller, command, key)).unwrap()
    }
}
