//! Compares each claim with its post, and each post with its claims.

use std::collections::{BTreeMap, BTreeSet};

use super::Remark;
use super::Weight::{Finding, Note, Unchecked};
use super::claims::{Claim, Claims, Excuse, Reading};
use super::posts::{Posts, Seen, Versions};
use crate::bots::discourse::post::Post;
use crate::bots::discourse::routes::Place;
use crate::bots::discourse::{Forum, tags};
use crate::bots::remote::{Failure, patiently};
use crate::bots::wish::Wish;
use crate::dice::Rounding;
use crate::games::table::Command;
use crate::kernel::Session;
use crate::kernel::audit::story::list;
use crate::kernel::game::Sequel;
use crate::kernel::people::Person;

pub struct Judge<'a> {
    forum: &'a Forum,
    claims: &'a Claims<'a>,
    posts: &'a Posts,
    /// As the log leaves it.
    session: &'a Session,
    pub remarks: Vec<Remark>,
}

impl<'a> Judge<'a> {
    pub fn new(forum: &'a Forum, claims: &'a Claims<'a>, posts: &'a Posts, session: &'a Session) -> Self {
        Self { forum, claims, posts, session, remarks: Vec::new() }
    }

    /// Says whether nothing is to be said of it.
    pub fn weigh(&mut self, claim: &Claim) -> bool {
        let remarks = match claim.post.map(|id| self.posts.by_id.get(&id)) {
            None => {
                vec![Finding.remark("no_post", "the bot's seat sent it, and it cites no post of this forum")]
            }
            Some(Some(Seen::Shown(versions))) => self.compare(claim, versions),
            Some(Some(Seen::Deleted)) if claim.is_roll() => {
                vec![
                    Finding.remark(
                        "deleted",
                        "its post was deleted, or never existed; the roll stands in the log",
                    ),
                ]
            }
            Some(_) => vec![Unchecked.remark("unseen", "the forum does not show its post to this reader")],
        };
        let (post, person) =
            (claim.post.map(|id| self.forum.url_of(id)), self.origin_of(claim).event.caption());
        let person = person.and_then(|caption| caption.for_whom).map(str::to_owned);
        let is_sound = remarks.is_empty();
        let place = |remark| Remark {
            event: Some(claim.event.seq),
            post: post.clone(),
            person: person.clone(),
            ..remark
        };
        self.remarks.extend(remarks.into_iter().map(place));
        is_sound
    }

    fn compare(&self, claim: &Claim, versions: &Versions) -> Vec<Remark> {
        let seed = claim.event.draw.as_ref().map(|draw| &draw.client_seed);
        let seeded =
            [&versions.first, &versions.now].into_iter().find(|post| Some(&post.client_seed()) == seed);
        let post = seeded.unwrap_or(&versions.first);
        let mut remarks = Vec::from_iter(self.check_person(claim, post));
        if seed.is_some() && seeded.is_none() {
            remarks.push(other_seed(claim, versions));
        }
        let Some(tag) = claim.tag else {
            let message = "its idempotency key is not that of a tag in this post, so it can be an extra roll";
            remarks.push(Finding.remark("not_from_a_tag", message));
            return remarks;
        };
        remarks.extend(
            match tag.checked_sub(1).and_then(|place| tags::wishes(&post.raw).into_iter().nth(place)) {
                Some(wish) => self.check_wish(claim, &wish),
                None => Some(Finding.remark("wrong_expression", format!("the post has no tag number {tag}"))),
            },
        );
        remarks
    }

    fn check_person(&self, claim: &Claim, post: &Post) -> Option<Remark> {
        let name = match claim.command() {
            // Only the bot knows who its game master is, and a macro names no account.
            Command::Reveal { .. } | Command::DefineMacro { .. } | Command::RemoveMacro { .. } => {
                return None;
            }
            _ => self.origin_of(claim).event.caption()?.for_whom.unwrap_or("nobody"),
        };
        let roll = &self.origin_of(claim).event;
        let is_theirs = match (
            self.claims.people.of(roll.seq, roll.actor, &roll.caption()?),
            self.forum.account_of(post),
        ) {
            (Person::Account(account), Some(author)) => account == author,
            _ => post.is_by(name),
        };
        match post.author() {
            _ if is_theirs => None,
            "" => Some(Unchecked.remark("unseen", "the account that wrote its post is gone")),
            author => {
                Some(Finding.remark("wrong_person", format!("it is for {name}, and the post is by {author}")))
            }
        }
    }

    fn check_wish(&self, claim: &Claim, wish: &Wish) -> Option<Remark> {
        let is_same = match (claim.command(), wish) {
            (
                Command::Roll { expr: typed, canonical, label: logged, rounding, .. }
                | Command::RollFor { expr: typed, canonical, label: logged, rounding, .. },
                Wish::Roll { expr, label },
            ) => {
                let reading = claim.reading.filter(|_| typed == expr).unwrap_or(Reading::Other);
                return check_dice(expr, canonical, reading)
                    .or_else(|| check_label(label, logged))
                    .or_else(|| check_rounding(canonical, *rounding));
            }
            (Command::RollSealed { .. } | Command::RollSealedFor { .. }, Wish::Secret { expr, label }) => {
                return self.check_secret(claim, expr, label);
            }
            (Command::Reveal { seq, .. }, Wish::Reveal { seq: asked }) => {
                asked.is_none_or(|asked| asked == *seq)
            }
            (Command::Amend { seq, add, .. }, Wish::Amend { seq: asked, add: wished, .. }) => {
                asked.is_none_or(|asked| asked == *seq) && add == wished
            }
            (Command::RemoveMacro { name, .. }, Wish::Macro { name: asked, expr: None }) => {
                name.eq_ignore_ascii_case(asked)
            }
            (
                Command::DefineMacro { name, expr, for_whom, .. },
                Wish::Macro { name: asked, expr: Some(wished) },
            ) => {
                // A macro is kept as it was typed if that is strict English, and otherwise in its canonical form.
                let reading = || {
                    self.claims.reading(self.session, claim.event.actor, for_whom.as_deref(), wished, expr)
                };
                match (name.eq_ignore_ascii_case(asked), expr == wished) {
                    (true, false) => return check_late(wished, expr, reading()),
                    (is_named, _) => is_named,
                }
            }
            _ => false,
        };
        (!is_same).then(|| Finding.remark("wrong_expression", "it is not what its tag asks for"))
    }

    fn check_secret(&self, claim: &Claim, expr: &str, label: &Option<String>) -> Option<Remark> {
        let reveal = self.claims.reveals.get(&claim.event.seq).and_then(|seq| self.claims.at(*seq));
        let Some(Command::Reveal { canonical, label: logged, .. }) = reveal.map(Claim::command) else {
            return Some(
                Note.remark("secret", "it is a secret roll that was never revealed, so its dice are unknown"),
            );
        };
        let person = claim.event.caption().and_then(|caption| caption.for_whom);
        let reading = self.claims.reading(self.session, claim.event.actor, person, expr, canonical);
        let secret =
            || Note.remark("secret", "it was a secret roll, whose seed the bot rightly drew at random");
        Some(
            check_late(expr, canonical, reading)
                .or_else(|| check_label(label, logged))
                .unwrap_or_else(secret),
        )
    }

    /// The roll that a claim reveals or amends, or else the claim itself.
    fn origin_of<'c>(&'c self, claim: &'c Claim) -> &'c Claim {
        match claim.event.sequel() {
            Some(Sequel::Reveals(seq) | Sequel::Amends(seq)) => {
                self.claims.at(seq).map_or(claim, |earlier| self.origin_of(earlier))
            }
            None => claim,
        }
    }

    /// Reports each post whose text is no longer the one that rolled.
    pub fn find_edits(&mut self) {
        let mut rolls = BTreeMap::<u64, Vec<&Claim>>::new();
        for claim in self.claims.list.iter().filter(|claim| claim.is_roll()) {
            claim.post.inspect(|&post| rolls.entry(post).or_default().push(claim));
        }
        for (id, rolls) in rolls {
            let Some(Versions { now, first, is_edited: true }) = self.posts.shown(id) else { continue };
            let has_seed = |post: &Post| {
                let seed = post.client_seed();
                rolls
                    .iter()
                    .any(|claim| claim.event.draw.as_ref().is_some_and(|draw| draw.client_seed == seed))
            };
            // A new title raises the version too. If neither text gives the seed, each roll has been reported.
            if first.raw != now.raw && has_seed(first) {
                let events = list(rolls.iter().map(|claim| claim.event.seq));
                let message = format!(
                    "the post was edited after it rolled; its first text is what rolled, as event {events}"
                );
                let event = Some(rolls[0].event.seq);
                self.remarks.push(Remark { event, ..self.about(now, Finding.remark("edited", message)) });
            }
        }
    }

    pub fn find_unrolled_tags(&mut self) -> Result<(), Failure> {
        let answered: BTreeSet<_> =
            self.claims.list.iter().filter_map(|claim| claim.post.zip(claim.tag)).collect();
        for versions in self.posts.by_id.keys().filter_map(|id| self.posts.shown(*id)) {
            // A tag that an edit took away counts, and so does one that an edit added.
            let [first, now] = [&versions.first, &versions.now].map(|post| tags::wishes(&post.raw));
            for (tag, wish) in (1..).zip(first.iter().chain(now.iter().skip(first.len()))) {
                if let Wish::Roll { expr, label } | Wish::Secret { expr, label } = wish
                    && !answered.contains(&(versions.now.id, tag))
                {
                    let remark = self.unrolled(versions, wish, expr, label.as_deref())?;
                    self.remarks.push(self.about(&versions.now, remark));
                }
            }
        }
        let unsearched = self.posts.unsearched_topics.iter();
        self.remarks.extend(unsearched.map(|topic| {
            Unchecked
                .remark("unseen", format!("topic {topic} could not be searched for tags that never rolled"))
        }));
        Ok(())
    }

    fn unrolled(
        &self,
        versions: &Versions,
        wish: &Wish,
        expr: &str,
        label: Option<&str>,
    ) -> Result<Remark, Failure> {
        let post = &versions.now;
        let reply = self.posts.replies.get(&(post.topic_id, post.post_number)).map_or("", String::as_str);
        let own_session = self.session.opening.origin.rsplit('/').next().unwrap_or_default();
        if !self.posts.topics.contains(&post.topic_id)
            && reply.contains("/sessions/")
            && !reply.contains(own_session)
        {
            return Ok(
                Note.remark("other_session", format!("the bot answered `{expr}` from another session"))
            );
        }
        let is_refused = reply.contains("**refused**");
        let refusal = self.claims.refusal(self.session, post.author(), expr, label);
        let around = post.category_id.map_or(Place::Topic(post.topic_id), Place::Category);
        Ok(match refusal {
            Some(refusal) if !uses_definitions(expr) => {
                Note.remark("refused", format!("`{expr}` cannot be rolled: {}", refusal.detail))
            }
            _ if versions.is_edited => Finding.remark(
                "never_rolled",
                format!("`{expr}` never rolled; the post was edited, and only a first version rolls"),
            ),
            // What these were refused for is not in the log as it now stands.
            _ if is_refused
                && (uses_definitions(expr)
                    || matches!(wish, Wish::Secret { .. })
                    || self.session.closed
                    || patiently(|| self.forum.is_restricted(around))?) =>
            {
                Note.remark("refused", format!("the bot refused `{expr}`; its reply says why"))
            }
            _ => Finding.remark("never_rolled", format!("`{expr}` never rolled, or has not yet")),
        })
    }

    fn about(&self, post: &Post, remark: Remark) -> Remark {
        Remark { post: Some(self.forum.url_of(post.id)), person: post.username.clone(), ..remark }
    }
}

fn other_seed(claim: &Claim, Versions { now, is_edited, .. }: &Versions) -> Remark {
    let random = |cause| {
        Note.remark("random_seed", format!("its seed is not the post's, and is rightly random after {cause}"))
    };
    match claim.excuse {
        Some(Excuse::Restore) => random("a restore"),
        Some(Excuse::Witnesses { time, post }) if post == Some(now.id) || now.created_ms() <= Some(time) => {
            random("a change of the required witnesses")
        }
        _ if *is_edited => Finding.remark(
            "edited",
            "the post was edited, and no text of it that the forum still shows gives this roll's seed",
        ),
        _ => Finding.remark(
            "wrong_seed",
            "its seed is not the one that the post gives, so whoever sent it chose the seed",
        ),
    }
}

fn check_dice(asked: &str, rolled: &str, reading: Reading) -> Option<Remark> {
    match reading {
        Reading::Same => None,
        Reading::SameIn(notation) => Some(Unchecked.remark(
            "notation",
            format!("`{asked}` was rolled as `{rolled}`, which is right only with --notation {notation}"),
        )),
        Reading::Other => Some(
            Finding.remark("wrong_expression", format!("it rolled `{rolled}`, and the tag says `{asked}`")),
        ),
    }
}

/// Like [`check_dice`], for a reading by the macros at the log's end, which may have changed since.
fn check_late(asked: &str, logged: &str, reading: Reading) -> Option<Remark> {
    match reading {
        Reading::Other if asked.contains('$') => {
            Some(Unchecked.remark(
                "macro",
                format!("`{asked}` was logged as `{logged}`, by macros that are not today's"),
            ))
        }
        reading => check_dice(asked, logged, reading),
    }
}

fn check_label(asked: &Option<String>, logged: &Option<String>) -> Option<Remark> {
    let [asked, logged] = [asked, logged].map(|label| label.as_deref().unwrap_or_default());
    (asked != logged).then(|| {
        Finding.remark("wrong_expression", format!("its label is \"{logged}\", and the tag's is \"{asked}\""))
    })
}

fn check_rounding(canonical: &str, rounding: Rounding) -> Option<Remark> {
    (rounding != Rounding::default() && canonical.contains('/')).then(|| {
        Note.remark(
            "rounding",
            format!("it was rounded by `{}`, which only the bot's settings say", rounding.name()),
        )
    })
}

/// Whether it may name a macro or a custom die.
fn uses_definitions(expr: &str) -> bool {
    expr.contains(['$', '{'])
}
