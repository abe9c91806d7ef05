//! The database's hosts, and how each one is reached.

use std::time::Duration;

use rand::seq::SliceRandom;
use tokio_postgres::config::{SslMode, TargetSessionAttrs};
use tokio_postgres::error::SqlState;
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::{Client, Config, Socket};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::parameters::{Environment, Parameters};
use super::passfile::Passfile;
use super::pool::{PATIENCE, describe};
use super::{tls, verifier};
use crate::hosts::is_loopback_host;
use crate::server::store::{OpenError, StoreError};

const DEFAULT_PORT: u16 = 5432;
const SOCKET_TIMEOUT: Duration = Duration::from_secs(2);

/// The half of a connection that must be polled for the [`Client`] to get anywhere.
pub type Wire = tokio_postgres::Connection<Socket, <MakeRustlsConnect as MakeTlsConnect<Socket>>::Stream>;

pub struct Address {
    hosts: Vec<Host>,
    in_order: bool,
}

struct Host {
    /// The name and port, for messages.
    label: String,
    config: Config,
    tls: tls::Policy,
    patience: Duration,
}

impl Address {
    pub fn parse(url: &str, environment: Environment) -> Result<Self, OpenError> {
        Parameters::read(url, environment)
            .and_then(|parameters| Self::of(&parameters))
            .map_err(|reason| OpenError::Unsuitable(format!("cannot use the database's settings: {reason}")))
    }

    fn of(parameters: &Parameters) -> Result<Self, String> {
        let [names, addresses, ports] = ["host", "hostaddr", "port"].map(|keyword| parameters.list(keyword));
        let count = names.len().max(addresses.len());
        for (keyword, length) in [("host", names.len()), ("hostaddr", addresses.len()), ("port", ports.len())]
        {
            if count > 0 && length != 0 && length != count && (keyword, length) != ("port", 1) {
                return Err(format!(
                    "{} must have one entry for each of {count} hosts",
                    parameters.name(keyword)
                ));
            }
        }
        let passfile =
            parameters.file("passfile", ".pgpass").filter(|_| parameters.get("password").is_none());
        let passfile = passfile.map(|path| Passfile::read(&path)).transpose()?.unwrap_or_default();
        let host = |index: usize| {
            let port = ports.get(index).or(ports.first());
            let place =
                [names.get(index), addresses.get(index), port].map(|part| part.copied().unwrap_or(""));
            Host::new(place, parameters, &passfile)
        };
        Ok(Self {
            hosts: (0..count.max(1)).map(host).collect::<Result<_, _>>()?,
            in_order: parameters.get("load_balance_hosts") == Some("disable"),
        })
    }

    /// Connects to whichever host accepts writes.
    pub async fn connect(&self) -> Result<(Client, Wire), StoreError> {
        let mut hosts: Vec<_> = self.hosts.iter().collect();
        // A frozen host accepts connections and then says nothing, so it must not always be tried first.
        if !self.in_order {
            hosts.shuffle(&mut rand::rng());
        }
        let mut failures = Vec::new();
        for host in hosts {
            let failure = match tokio::time::timeout(host.patience, host.connect()).await {
                Ok(Ok(connected)) => return Ok(connected),
                Ok(Err(error)) => host.explain(&error),
                Err(_) => format!("no answer within {} s", host.patience.as_secs()),
            };
            failures.push(format!("PostgreSQL at {}: {failure}", host.label));
        }
        Err(StoreError::Unavailable(failures.join("; ")))
    }
}

impl Host {
    /// Any of the three parts may be empty.
    fn new(
        [name, address, port]: [&str; 3],
        parameters: &Parameters,
        passfile: &Passfile,
    ) -> Result<Self, String> {
        let name = if name.is_empty() { address } else { name };
        if name.is_empty() {
            return Err("name a host, or a socket's folder, in the URL or in PGHOST".into());
        }
        let malformed = |keyword| format!("{} is malformed", parameters.name(keyword));
        let port =
            if port.is_empty() { DEFAULT_PORT } else { port.parse().map_err(|_| malformed("port"))? };
        let mut config = parameters.for_driver()?;
        config.host(name).port(port).target_session_attrs(TargetSessionAttrs::ReadWrite);
        if !address.is_empty() {
            config.hostaddr(address.parse().map_err(|_| malformed("hostaddr"))?);
        }
        let patience = config.get_connect_timeout().copied();
        config.connect_timeout(patience.unwrap_or(SOCKET_TIMEOUT));
        if config.get_application_name().is_none() {
            config.application_name("astragal");
        }

        let is_socket = name.starts_with('/') && address.is_empty();
        let user = parameters.get("user").or(parameters.account.as_deref()).unwrap_or_default();
        let database = parameters.get("dbname").unwrap_or(user);
        let password = |host| passfile.password([host, &port.to_string(), database, user]);
        if let Some(password) = password(name).or_else(|| password("localhost").filter(|_| is_socket)) {
            config.password(password);
        }
        let route = match is_socket {
            true => tls::Route::Socket,
            false if is_loopback_host(name) && (address.is_empty() || is_loopback_host(address)) => {
                tls::Route::Loopback
            }
            false => tls::Route::Network,
        };
        let tls = tls::Policy::new(parameters, route)?;
        Ok(Self { label: format!("{name}:{port}"), config, tls, patience: patience.unwrap_or(PATIENCE) })
    }

    async fn connect(&self) -> Result<(Client, Wire), tokio_postgres::Error> {
        let attempt = |mode: SslMode| async move {
            self.config.clone().ssl_mode(mode).connect(self.tls.connector.clone()).await
        };
        match (attempt(self.tls.mode).await, self.tls.fallback) {
            // `pg_hba.conf` takes this user only with TLS, or only without.
            (Err(error), Some(other))
                if error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION) =>
            {
                attempt(other).await.map_err(|_| error)
            }
            (first, _) => first,
        }
    }

    fn explain(&self, error: &tokio_postgres::Error) -> String {
        let cause = verifier::explain(error).unwrap_or_else(|| describe(error));
        // The driver tells the kinds of its errors apart only in words.
        match self.tls.is_strict_by_default && error.to_string().contains("TLS") {
            true => format!(
                "{cause}. A host that is not local is verified unless sslmode says otherwise: on a network that \
                you trust, set sslmode=prefer"
            ),
            false => cause,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `variables` is such as `PGHOST=db PGPORT=1`. Nothing is connected to.
    fn parse(url: &str, variables: &str) -> Result<Address, OpenError> {
        let variable = |name: &str| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|pair| pair.0 == name).map(|pair| pair.1.to_owned())
        };
        Address::parse(url, &variable)
    }

    #[test]
    fn the_url_comes_first_and_the_environment_fills_in_the_rest() {
        let variables = "PGHOST=a,b PGPORT=7 PGUSER=bo PGPASSWORD=it's\\ PGDATABASE=other";
        for (url, expected) in [
            ("postgres://", r"bo it's\ other a:7 b:7"),
            ("postgresql://ann@db/games", r"ann it's\ games db:7"),
            ("postgres://ann:se?c/r@et@one:1,[::1]:2,two/games", "ann se?c/r@et games one:1 ::1:2 two:5432"),
            ("postgres://ann:a%40b@%2Frun%2Fdb/my@games", "ann a@b my@games /run/db:7"),
            ("postgres://db/games?user=ann@corp&host=x&port=9", r"ann@corp it's\ games x:9"),
        ] {
            let hosts = parse(url, variables).unwrap().hosts;
            let config = &hosts[0].config;
            let password = str::from_utf8(config.get_password().unwrap()).unwrap();
            let mut found = vec![config.get_user().unwrap(), password, config.get_dbname().unwrap()];
            found.extend(hosts.iter().map(|host| &*host.label));
            assert_eq!(found.join(" "), expected);
        }
    }

    #[test]
    fn with_no_mode_set_only_a_local_host_goes_unverified() {
        use SslMode::{Disable, Prefer, Require};
        for (url, variables, expected) in [
            ("postgres://localhost,127.0.0.2,[::1],%2Frun%2Fdb", "", &[Prefer, Prefer, Prefer, Disable][..]),
            ("postgres://db,localhost.example,192.0.2.1,localhost", "", &[Require, Require, Require, Prefer]),
            ("postgres://localhost", "PGHOSTADDR=192.0.2.1", &[Require]),
            ("postgres://localhost", "PGSSLMODE=verify-full", &[Require]),
            ("postgres://db", "PGSSLMODE=", &[Require]),
            ("postgres://db", "PGSSLMODE=prefer", &[Prefer]),
            ("postgres://db?sslmode=disable", "PGSSLMODE=verify-full", &[Disable]),
        ] {
            let modes: Vec<_> =
                parse(url, variables).unwrap().hosts.iter().map(|host| host.tls.mode).collect();
            assert_eq!(modes, expected, "{url} {variables}");
        }
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_by_name_and_without_the_password() {
        let host = "postgres://ann:secret@host/games";
        for (url, variables, reason) in [
            ("mysql://ann:secret@host/games", "", "must start with postgres://"),
            ("postgres://ann:secret@host:port/games", "", "port is malformed"),
            ("postgres://ann:secret@/games", "", "name a host"),
            ("postgres://ann:secret@a,b/games?port=1,2,3", "", "port must have one entry for each"),
            ("?colour=red", "", "colour is not supported"),
            ("?sslpassword=secret", "", "sslpassword is not supported"),
            ("?sslmode=maybe", "", "sslmode is supported only as disable or allow"),
            ("?sslmode=verify-ca", "", "needs sslrootcert"),
            ("?sslrootcert=%2Fno%2Ffile", "", "sslrootcert /no/file"),
            ("?sslrootcert=system&sslmode=require", "", "needs sslmode=verify-full"),
            ("", "PGSSLMODE=verify_full", "PGSSLMODE is supported only as"),
            ("", "PGSSLROOTCERT=/no/file", "PGSSLROOTCERT /no/file"),
            ("", "PGSSLCERT=/no/file", "PGSSLCERT needs sslkey"),
            ("", "PGCHANNELBINDING=always", "PGCHANNELBINDING has no such value"),
            ("", "PGSSLCRL=revoked.pem", "PGSSLCRL is not supported"),
            ("", "PGSERVICE=games", "PGSERVICE is not supported"),
            ("", "PGREQUIREAUTH=scram-sha-256", "PGREQUIREAUTH is not supported"),
            ("", "PGREQUIRESSL=1", "PGREQUIRESSL is supported only as 0"),
            ("", "PGGSSENCMODE=require", "PGGSSENCMODE is supported only as"),
            ("", "PGTARGETSESSIONATTRS=standby", "PGTARGETSESSIONATTRS is supported only as"),
        ] {
            let url = if url.contains("://") { url.to_owned() } else { format!("{host}{url}") };
            let message = parse(&url, variables).err().unwrap().to_string();
            assert!(message.contains(reason) && !message.contains("secret"), "{message}");
        }
    }
}
