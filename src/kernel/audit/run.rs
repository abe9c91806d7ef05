//! An audit of a whole export, from its header to its verdict.

use std::io::Read;

use super::export::Header;
use super::{Auditor, Entry, Error, Fault, Kept, Record, Records, Report, VerifierKey, WitnessKey};
use crate::kernel::game::Programs;
use crate::kernel::{Command, Session, SessionCommand, Violation};
use crate::proof::encoding::hex::Digest;

/// After a fault, an audit reads on past at most this many events that are repeated or out of order. A file that has
/// more is padding, which a small archive can hold gigabytes of.
const MAX_STRAY_EVENTS: u32 = 1000;

/// The terms of an audit. It streams the export, and decodes it on all cores.
///
/// ```no_run
/// use std::fs::File;
///
/// use astragal::audit::{Audit, Error, Kept};
///
/// let audit = Audit::new()
///     .with_key(std::fs::read_to_string("server.pub")?.parse()?)
///     .extending(Kept::read(File::open("last-week.checkpoint")?)?);
/// match audit.run(File::open("export.jsonl")?) {
///     Ok(report) => println!("{} events, state {}", report.events, report.state_hash),
///     Err(Error::Invalid(fault)) => println!("invalid: {fault}"),
///     Err(other) => println!("could not check: {other}"),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Audit {
    pub(super) key: Option<VerifierKey>,
    pub(super) kept: Vec<Kept>,
    pub(super) allow_restores: bool,
    pub(super) witnesses: Vec<WitnessKey>,
    pub(super) programs: Programs,
}

impl Audit {
    /// An audit that trusts the key named in the export, and allows no restore.
    pub fn new() -> Self {
        Self::default()
    }

    /// Pins the server's key. Without it, anyone could have written the export.
    pub fn with_key(self, key: VerifierKey) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Requires the log to agree with something that the server signed earlier. It may be given many times.
    pub fn extending(mut self, kept: impl Into<Kept>) -> Self {
        self.kept.push(kept.into());
        self
    }

    /// Accepts, with a warning, a log that its operator restored from a backup.
    pub fn allow_restores(self, allow_restores: bool) -> Self {
        Self { allow_restores, ..self }
    }

    /// Requires every draw to hold this witness's share, and not to be marked `missed`, from the event that first
    /// requires the key. If none does, it applies to the whole log. It may be given many times.
    pub fn with_witness(mut self, key: WitnessKey) -> Self {
        self.witnesses.push(key);
        self
    }

    /// Lets the audit run the game file with exactly this text, as the log has it. A log with a match of any other
    /// file but a shipped one cannot be checked. Neither can any match without the `server` feature, which has the
    /// engine. It may be given many times.
    pub fn with_game(mut self, source: &str) -> Self {
        self.programs.hashes.insert(Digest::of(source));
        self
    }

    /// For an operator's own logs: runs whatever game files they hold.
    pub(crate) fn with_any_game(mut self) -> Self {
        self.programs.allows_any = true;
        self
    }

    /// Audits an export. It may be gzipped, or saved again with other line ends, spacing or encoding.
    pub fn run(&self, export: impl Read) -> Result<Report, Error> {
        let (checkpoint, auditor) = self.read(export, |_, _| {})?;
        auditor.report(checkpoint)
    }

    /// Audits an export as the start of a log, and gives its checkpoint. The caller goes on with the auditor, or
    /// has it finish. `observe` sees each event that passes, with the state after it.
    pub(crate) fn read(
        &self,
        export: impl Read,
        mut observe: impl FnMut(&Entry, &Session),
    ) -> Result<(String, Auditor), Error> {
        let (header, mut records) = Records::open(export)?;
        let mut auditor = Auditor::new(self.key_for(&header)?, self)?;
        let checkpoint = loop {
            let violation = match records.next().transpose()? {
                Some(Record::Event(entry)) => {
                    if auditor.size() == 0 {
                        check_opening(&header, &entry)?;
                    }
                    if let Err(fault) = auditor.accept(&entry) {
                        return Err(fault.under_signature(is_signed(auditor, records)).into());
                    }
                    auditor.session().inspect(|session| observe(&entry, session));
                    continue;
                }
                Some(Record::Footer(note)) => break note,
                Some(Record::Undecodable(leaf, violation)) => {
                    let seq = auditor.size();
                    auditor.pass_over(leaf);
                    return Err(match is_signed(auditor, records) {
                        true => Error::undecodable(seq),
                        false => Fault::at(seq, violation).into(),
                    });
                }
                Some(Record::Bad(violation)) => violation,
                Some(Record::Unfinished) if records.next().is_some() => {
                    Violation::new("its line is cut short")
                }
                Some(Record::Unfinished) | None => {
                    Violation::new("the export is cut: it stops here, with no checkpoint; download it again")
                }
            };
            return Err(Fault::at(auditor.size(), violation).into());
        };
        auditor.check_checkpoint(&checkpoint)?;
        if records.next().transpose()?.is_some() {
            let reason = "the export goes on after its checkpoint, and nothing signs the rest";
            return Err(Fault::at(auditor.size(), Violation::new(reason)).into());
        }
        Ok((checkpoint, auditor))
    }

    fn key_for(&self, header: &Header) -> Result<VerifierKey, Fault> {
        let violation = match (header.key.parse::<VerifierKey>(), &self.key) {
            (Ok(named), Some(pinned)) if named != *pinned => {
                Violation::differs("the export is under another key than the pinned one", pinned, named)
            }
            (Ok(named), _) => return Ok(named),
            (Err(error), _) => Violation::new(format!("the header's `key` is {error}")),
        };
        Err(Fault::of_log(violation))
    }
}

fn check_opening(header: &Header, first: &Entry) -> Result<(), Error> {
    first.require_known_rules()?;
    match &first.event.command {
        Command::Session(SessionCommand::OpenSession(opening)) if opening.origin != header.origin => {
            let reason = "it opens another session than the header names";
            Err(Fault::at(0, Violation::differs(reason, &header.origin, &opening.origin)).into())
        }
        _ => Ok(()),
    }
}

/// Reads on to the checkpoint, to tell a cheating server from a file that someone else changed.
fn is_signed(mut auditor: Auditor, records: Records) -> bool {
    let (mut latest, mut strays) = (0, 0);
    for record in records {
        match record {
            _ if strays > MAX_STRAY_EVENTS => break,
            Ok(Record::Event(entry)) => {
                strays += u32::from(entry.event.seq <= latest);
                latest = latest.max(entry.event.seq);
                auditor.pass_over(entry.leaf);
            }
            Ok(Record::Undecodable(leaf, _)) => auditor.pass_over(leaf),
            Ok(Record::Footer(note)) => return auditor.check_checkpoint(&note).is_ok(),
            _ => break,
        }
    }
    false
}
