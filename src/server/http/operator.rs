//! The operator's tokens. Each derives from the key file, so there is nothing to configure or store.

use actix_web::HttpRequest;
use subtle::ConstantTimeEq;

use super::SiteState;
use super::caller::bearer_token;
use super::locality::why_not_local;
use crate::api::Problem;
use crate::proof::SigningKey;

/// What an operator's token allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Duty {
    /// Creating sessions
    Create,
    /// Reading /metrics
    Metrics,
    /// Backups and `astragal admin`
    #[value(skip)]
    Admin,
}

impl Duty {
    fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Metrics => "metrics",
            Self::Admin => "admin",
        }
    }

    pub fn token(self, key: &SigningKey) -> String {
        let secret = key.derive("astragal/operator/v1", &[self.name().as_bytes()]);
        format!("{}_{}", self.name(), const_hex::encode(&secret[..20]))
    }
}

impl SiteState {
    pub(super) fn authorise(&self, request: &HttpRequest, duty: Duty) -> Result<(), Problem> {
        let is_right = |token: &str| token.as_bytes().ct_eq(duty.token(self.service.key()).as_bytes()).into();
        if bearer_token(request).is_some_and(is_right) {
            return Ok(());
        }
        let which = match duty {
            Duty::Create if self.settings.open_creation => return Ok(()),
            Duty::Create => "creation",
            Duty::Metrics => "metrics",
            Duty::Admin => {
                return Err(Problem::unauthorized(
                    "only `astragal admin` and `astragal backup`, with this server's key file, may do this",
                ));
            }
        };
        let Some(reason) = why_not_local(request, &self.settings) else { return Ok(()) };
        // A stranger may read this, so it does not tell where this server keeps its key.
        Err(Problem::unauthorized(format!(
            "this server needs its {which} token, since {reason}; the operator gets it from `astragal token {} \
             --data DIR`, with the server's data folder (under systemd, /var/lib/astragal, as root)",
            duty.name()
        )))
    }
}
