//! `astragal watch`: audits a live session as it goes, and keeps a mirror.
//!
//! It asks for checkpoints instead of following the feed, because a log can be rewritten without growing.

pub mod evidence;
mod mirror;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use self::mirror::Mirror;
use super::input::with_progress;
use super::replay::lines;
use super::terminal::{print, printable};
use super::terms::Terms;
use super::verdict::{conclude, fault_in, key_line};
use crate::client::{Error, Session};
use crate::kernel::Violation;
use crate::kernel::audit::export::{FORMAT, Header, write_line};
use crate::kernel::audit::{Audit, Auditor, Fault, Kept};

/// One node of a cluster can answer with an older checkpoint than another just did, but not for long.
const POLLS_BEHIND: u32 = 5;
/// An event dated this far ahead would let turns time out early and factories run fast.
const CLOCK_TOLERANCE_MS: u64 = 60_000;

/// Audit a live session as it goes, keep a mirror, and save the evidence if it forks
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  astragal watch http://127.0.0.1:7070/v1/sessions/ID --mirror table.jsonl"
)]
pub struct Watch {
    /// The session's URL (…/v1/sessions/ID)
    url: String,
    /// The export to keep up to date, and to resume from [default: the session's id, with .jsonl]
    #[arg(long, value_name = "FILE")]
    mirror: Option<PathBuf>,
    /// Seconds between two looks at the session
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    interval: Duration,
    /// Catch up once and exit, as from cron
    #[arg(long)]
    once: bool,
    /// Do not print each event
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    terms: Terms,
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse()?;
    ensure!((0.01..=86_400.0).contains(&seconds), "give 0.01 to 86400 seconds");
    Ok(Duration::from_secs_f64(seconds))
}

impl Watch {
    pub fn run(self) -> Result<ExitCode> {
        Ok(conclude(watch(&self), false))
    }
}

fn watch(args: &Watch) -> Result<()> {
    let session = args.terms.session(&args.url)?;
    let path = args.mirror.clone().unwrap_or_else(|| format!("{}.jsonl", session.id()).into());
    let mut watcher =
        Watcher::start(args, session, &path).with_context(|| format!("mirror {}", path.display()))?;
    eprintln!("watching {}, with the mirror {}", watcher.session.url(), path.display());
    eprintln!("{}", key_line(&watcher.auditor.key().to_string(), args.terms.key.pinned()?.is_some()));

    let Err(error) = watcher.follow() else { return Ok(()) };
    let Watcher { session, mirror, checkpoint, offered, .. } = watcher;
    drop(mirror);
    let Some(mut fault) = error.chain().find_map(fault_in).cloned() else { return Err(error) };
    let saved = evidence::new_folder(&path).map_err(Into::into).and_then(|folder| {
        let (kept, offered) = (checkpoint.as_deref(), offered.as_deref());
        evidence::fill(&folder, Some(&path), &session, &mut fault, kept, offered).map(|()| folder)
    });
    match saved {
        Ok(folder) => eprintln!("the evidence is in {}, beside the mirror", folder.display()),
        Err(error) => eprintln!("error: not all the evidence was saved; keep the mirror: {error:#}"),
    }
    // A server that has lost events by accident learns of it here, and stops using the links that they spent.
    checkpoint.map(|held| session.show_checkpoint(&held));
    Err(fault.into())
}

struct Watcher<'a> {
    args: &'a Watch,
    session: Session,
    mirror: Mirror,
    auditor: Auditor,
    /// The checkpoint that ends the mirror, and the server's latest.
    checkpoint: Option<String>,
    offered: Option<String>,
    unreachable: bool,
}

impl<'a> Watcher<'a> {
    fn start(args: &'a Watch, session: Session, path: &Path) -> Result<Self> {
        let mut mirror = Mirror::open(path)?;
        let audit = args.terms.audit()?;
        let (auditor, checkpoint) = if mirror.is_empty()? {
            (Auditor::new(session.server().key()?.clone(), &audit)?, None)
        } else {
            let (checkpoint, auditor) =
                audit.read(with_progress(&path.to_string_lossy(), mirror.read()?), |_, _| {})?;
            (auditor, Some(checkpoint))
        };
        // The mirror pins the key, so a server that changes its key is caught.
        let session = session.with_key(auditor.key().clone());
        if let Some(mirrored) = auditor.session().map(|mirrored| &mirrored.opening.origin) {
            ensure!(
                *mirrored == session.origin()?,
                "it holds another session, {mirrored}; name another --mirror"
            );
        }
        Ok(Self { args, session, mirror, auditor, checkpoint, offered: None, unreachable: false })
    }

    fn follow(&mut self) -> Result<()> {
        let mut polls_behind = 0;
        loop {
            let offered = self.patiently(Session::checkpoint)?;
            let size = self.session.open_checkpoint(self.offered.insert(offered.clone()))?.size;
            polls_behind = if size < self.auditor.size() { polls_behind + 1 } else { 0 };
            match self.checkpoint.clone() {
                Some(_) if polls_behind > POLLS_BEHIND => {
                    return Err(self.rolled_back(&offered, size)?.into());
                }
                Some(held) if polls_behind == 0 && held != offered => {
                    self.patiently(|session| session.check_consistency(&held, &offered))?;
                }
                _ => {}
            }
            if size > self.auditor.size() {
                self.catch_up(&offered, size)?;
            }
            if polls_behind == 0 && (self.auditor.finish()?.closed || self.args.once) {
                let (size, hash) = (self.auditor.size(), self.auditor.finish()?.state().state_hash);
                print(&format!("VALID: all {size} events follow the rules; state hash {hash}"));
                return Ok(());
            }
            sleep(self.args.interval);
        }
    }

    fn catch_up(&mut self, offered: &str, size: u64) -> Result<()> {
        self.mirror.unseal(self.checkpoint.as_deref())?;
        let mut text = Vec::new();
        if self.checkpoint.is_none() {
            let (origin, key) = (self.session.origin()?, self.auditor.key().to_string());
            write_line(&mut text, &Header { format: FORMAT.to_owned(), origin, key });
        }
        while self.auditor.size() < size {
            let from = self.auditor.size();
            let entries = self.patiently(|session| session.entries(from, size - from))?;
            if entries.is_empty() {
                bail!(Fault::at(from, Violation::new("the server signed this event, but does not show it")));
            }
            for (entry, json) in entries {
                self.auditor.accept(&entry)?;
                // Outside its strings JSON needs no line feed, and inside them it has none.
                text.extend(json.bytes().filter(|byte| *byte != b'\n').chain([b'\n']));
                if let Some(state) = self.auditor.session().filter(|_| !self.args.quiet) {
                    print(&lines(&entry.event, state));
                }
            }
            self.mirror.append(&std::mem::take(&mut text))?;
        }
        self.auditor.check_checkpoint(offered)?;
        let ahead = self.auditor.finish()?.time.saturating_sub(crate::server::service::now());
        if ahead > CLOCK_TOLERANCE_MS {
            eprintln!(
                "warning: event {} is dated {} s ahead of this machine's clock",
                size - 1,
                ahead / 1000
            );
        }
        self.mirror.seal(offered)?;
        self.checkpoint = Some(offered.to_owned());
        Ok(())
    }

    /// The server cannot prove anything about events that it no longer has, so the mirror is asked instead.
    fn rolled_back(&mut self, offered: &str, size: u64) -> Result<Fault> {
        let audit = Audit::new().allow_restores(true).extending(Kept::read(offered.as_bytes())?);
        audit.read(self.mirror.read()?, |_, _| {})?.1.finish()?;
        let reason = "the log was rolled back: the server signed this event, and no longer has it";
        Ok(Fault::at(
            size,
            Violation::differs(reason, format!("{} events or more", self.auditor.size()), size),
        ))
    }

    /// Waits out a server that is down, unless this is a single look.
    fn patiently<T>(&mut self, call: impl Fn(&Session) -> Result<T, Error>) -> Result<T, Error> {
        loop {
            match call(&self.session) {
                Err(Error::Unavailable { cause, retry_after, .. }) if !self.args.once => {
                    if !std::mem::replace(&mut self.unreachable, true) {
                        eprintln!("waiting for the server: {}", printable(&cause));
                    }
                    sleep(
                        retry_after.unwrap_or_default().min(Duration::from_secs(60)).max(self.args.interval),
                    );
                }
                settled => {
                    self.unreachable = false;
                    return settled;
                }
            }
        }
    }
}
