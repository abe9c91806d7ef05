//! `--audit`: holds what a session's log says of a forum against what the forum shows to any reader.
//!
//! The log's own audit proves that each roll fell as its seed says. This shows that the seed and the dice were the post's.

mod claims;
mod judge;
mod posts;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use self::claims::Claims;
use self::judge::Judge;
use self::posts::Posts;
use super::Forum;
use crate::client::Session;
use crate::kernel::audit::Audit;

pub struct Inquiry {
    pub forum: Forum,
    pub session: Session,
    /// The terms of the log's own audit.
    pub audit: Audit,
    /// How the bot reads rolls.
    pub notation: Option<String>,
    pub allow_restores: bool,
}

#[derive(Serialize)]
pub struct Report {
    /// The session's name.
    pub name: String,
    pub origin: String,
    pub key: String,
    pub events: u64,
    /// How many rolls were looked for on the forum.
    pub rolls: usize,
    /// How many of them are their post's in every way.
    pub confirmed: usize,
    /// How many posts were read.
    pub posts: usize,
    /// What does not agree.
    pub findings: Vec<Remark>,
    /// What could not be seen or judged, and might be by someone who can see more.
    pub unchecked: Vec<Remark>,
    /// What nobody can judge, or what has a good reason.
    pub notes: Vec<Remark>,
}

#[derive(Serialize)]
pub struct Remark {
    #[serde(skip)]
    weight: Weight,
    /// Such as `wrong_seed` or `never_rolled`.
    pub code: &'static str,
    pub event: Option<u64>,
    /// The post's address.
    pub post: Option<String>,
    pub person: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Finding,
    Unchecked,
    Note,
}

impl Weight {
    fn remark(self, code: &'static str, message: impl Into<String>) -> Remark {
        Remark { weight: self, code, event: None, post: None, person: None, message: message.into() }
    }
}

impl Inquiry {
    /// A log that breaks a rule is an error, as in any audit.
    pub fn run(self) -> Result<Report> {
        let mut claims = Claims::new(&self.forum, self.notation.clone());
        // Restores are weighed below, since they excuse a seed.
        let audit = self.audit.allow_restores(true);
        let (checkpoint, auditor) =
            audit.read(self.session.export()?, |entry, session| claims.note(&entry.event, session))?;
        let (log, session) = (auditor.report(checkpoint)?, auditor.finish()?);
        ensure!(
            !claims.list.is_empty() || claims.other_forum.is_none(),
            "this log's rolls are from the forum at {}; give that address as --forum",
            claims.other_forum.as_deref().unwrap_or_default()
        );
        let posts = Posts::read(&self.forum, &claims, session.opened_at)
            .with_context(|| format!("the forum at {} cannot be read", self.forum.api.base))?;

        let mut judge = Judge::new(&self.forum, &claims, &posts, session);
        let confirmed = claims.list.iter().filter(|claim| judge.weigh(claim) && claim.is_roll()).count();
        judge.find_edits();
        judge.find_unrolled_tags()?;
        let mut remarks = judge.remarks;
        remarks.extend(claims.restores.iter().map(|&seq| {
            let message = "the log was restored from a backup here, which may have lost rolls";
            let remark = match self.allow_restores {
                true => Weight::Note.remark("restored", message),
                false => Weight::Unchecked
                    .remark("restored", format!("{message}; accept that with --allow-restores")),
            };
            Remark { event: Some(seq), ..remark }
        }));
        let mut by_weight = BTreeMap::<_, Vec<_>>::new();
        remarks.into_iter().for_each(|remark| by_weight.entry(remark.weight).or_default().push(remark));
        let [findings, unchecked, notes] = [Weight::Finding, Weight::Unchecked, Weight::Note]
            .map(|weight| by_weight.remove(&weight).unwrap_or_default());
        Ok(Report {
            name: log.name,
            origin: log.origin,
            key: log.key,
            events: log.events,
            rolls: claims.list.iter().filter(|claim| claim.is_roll()).count(),
            confirmed,
            posts: posts.count(),
            findings,
            unchecked,
            notes,
        })
    }
}
