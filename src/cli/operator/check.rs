//! `astragal check`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::connection::{Connection, Target, is_damage};
use super::{Pass, count};
use crate::cli::INVALID;
use crate::kernel::audit::{Audit, Auditor, Fault};
use crate::server::store::{Access, SessionEntry, StoreError};

/// Audit every session in a server's store, whether or not the server runs
#[derive(Args)]
#[command(after_help = "Example:\n  astragal check --data /var/lib/astragal")]
pub struct Check {
    #[command(flatten)]
    target: Target,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let connection = match self.target.connect(Access::Read) {
            Err(error) if is_damage(&error) => {
                writeln!(io::stderr(), "{error}").ok();
                return Ok(ExitCode::from(INVALID));
            }
            connection => connection?,
        };
        let entries = connection.sessions()?;
        let mut pass = Pass::new(entries.len());
        for entry in &entries {
            match check(&connection, entry) {
                Err(error) if is_damage(&error) || error.is::<Fault>() => {
                    pass.fail(&format!("session {}: {error}", entry.session));
                }
                verdict => verdict?,
            }
            pass.advance();
        }
        let findings = connection.inspect()?;
        findings.iter().for_each(|finding| pass.note(finding));
        if !findings.is_empty() && pass.failures == 0 {
            pass.note("The other copy makes up for this, and the server mends it when it next runs.");
        }
        let sessions = count(entries.len(), "session");
        let summary = match pass.failures {
            0 => format!(
                "{sessions}, {}: all valid.",
                count(entries.iter().map(|entry| entry.size).sum::<u64>(), "event")
            ),
            failures => format!("{failures} of {sessions} failed. `astragal restore` brings back a backup."),
        };
        pass.finish(&summary)
    }
}

fn check(connection: &Connection, entry: &SessionEntry) -> Result<()> {
    let key = connection.key.verifier();
    let mut auditor = Auditor::new(key.clone(), &Audit::new().allow_restores(true).with_any_game())?;
    for raw in connection.events(entry.session, 0..entry.size) {
        auditor.feed(&raw?)?;
    }
    let is_in_place = auditor.finish()?.opening.origin == entry.session.origin(key.name());
    ensure!(is_in_place, StoreError::Damaged("it holds another session's log".into()));
    auditor.unchecked().map_or(Ok(()), |reason| bail!("cannot check session {}: {reason}", entry.session))
}
