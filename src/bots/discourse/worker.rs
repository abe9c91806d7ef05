//! Takes each post from the outbox to its reply, and polls for those that no webhook brought.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use ureq::http::StatusCode;

use super::outbox::Job;
use super::post::Post;
use super::routes::Place;
use super::waits::{Scope, Setback, Waits};
use super::{Bot, tags};
use crate::api::Markup;
use crate::bots::Table;
use crate::bots::answer::{Answer, Message, secrets_in};
use crate::bots::remote::Failure;
use crate::bots::wish::{Asker, Occasion};
use crate::client::Error;

/// Discourse's default `max_post_length`.
const LONGEST_POST: usize = 32_000;
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
const EDITED: &str =
    "it was edited before the bot read it, and only a first version rolls; post the roll again";
const RESTRICTED: &str = "this category is restricted, and people outside it can read the session's log; \
    whoever runs the bot can give it a private session";

pub struct Worker {
    bot: Arc<Bot>,
    tables: Vec<Table>,
    waits: Waits,
    poll_every: Option<Duration>,
    next_poll: Instant,
    /// What a poll has read so far, oldest first, kept so that a rate limit cannot keep it from ever finishing.
    polled: Vec<Post>,
}

impl Worker {
    pub fn new(bot: Arc<Bot>, tables: Vec<Table>, poll_every: Option<Duration>) -> Self {
        Self { bot, tables, waits: Waits::new(), poll_every, next_poll: Instant::now(), polled: Vec::new() }
    }

    pub fn run(mut self, woken: &Receiver<()>) {
        // A witness that is named from now on is news.
        self.tables.iter().for_each(Table::note_required);
        loop {
            let started = self.waits.begin_round();
            // Replies go first, or polling could use up all that a rate limit allows.
            let worked = self.work().and_then(|()| self.poll_if_due());
            worked.unwrap_or_else(|setback| self.waits.note(setback, None));
            let next_poll = self.poll_every.map(|_| self.next_poll).filter(|due| *due > started);
            let next = self.waits.next_end().into_iter().chain(next_poll).min();
            woken
                .recv_timeout(
                    next.map_or(LONGEST_SLEEP, |next| next.saturating_duration_since(Instant::now())),
                )
                .ok();
        }
    }

    fn poll_if_due(&mut self) -> Result<(), Setback> {
        let Some(every) = self.poll_every.filter(|_| self.next_poll <= Instant::now()) else { return Ok(()) };
        let (bot, cursor) = (&self.bot, self.bot.outbox.polled());
        self.waits.require_over(&[Scope::Forum, Scope::Polling])?;
        let is_since_first_start = |post: &Post| post.created() >= Some(bot.outbox.first_start);
        let is_ahead =
            |post: &Post| cursor.map_or_else(|| is_since_first_start(post), |cursor| post.id > cursor);
        while self.polled.first().is_none_or(is_ahead) {
            let page = bot.forum.page(self.polled.first().map(|oldest| oldest.id));
            let page = page.map_err(|failure| Setback::of_forum(failure, Scope::Polling, Scope::Polling))?;
            if page.is_empty() {
                break;
            }
            self.polled.splice(..0, page);
        }
        let newest = self.polled.last().map_or(0, |post| post.id);
        // A post can appear behind the cursor, if it took longer to save than the next one.
        bot.admit(
            self.polled.drain(..).filter(|post| is_ahead(post) || is_since_first_start(post)).collect(),
        )?;
        if Some(newest) > cursor {
            bot.outbox.set_polled(newest)?;
        }
        self.waits.clear(&[Scope::Polling]);
        self.next_poll = Instant::now() + every;
        self.work()
    }

    /// Takes every job as far as it can go.
    fn work(&mut self) -> Result<(), Setback> {
        self.waits.require_over(&[Scope::Disk])?;
        for id in self.bot.outbox.waiting()? {
            match self.advance(id) {
                Ok(()) => {}
                Err(Setback::Barred(cause)) => {
                    tracing::error!(post = id, "gave up: {cause}");
                    self.waits.clear(&[Scope::Post(id)]);
                    self.bot.outbox.finish(id)?;
                }
                Err(setback) => self.waits.note(setback, Some(id)),
            }
        }
        Ok(())
    }

    fn advance(&mut self, id: u64) -> Result<(), Setback> {
        self.waits.require_over(&[Scope::Post(id)])?;
        let stuck = |cause: String| Setback::Failed(Scope::Post(id), cause);
        let job = self.bot.outbox.load(id);
        let mut job =
            job.map_err(|error| stuck(format!("its file in the outbox cannot be read: {error}")))?;
        if job.reply.is_none() {
            let (place, index) =
                self.table_of(&job).ok_or_else(|| stuck("its session is no longer configured".into()))?;
            self.waits.require_over(&[Scope::Table(index)])?;
            self.answer(&mut job, place, index)?;
            self.waits.clear(&[Scope::Table(index)]);
        }
        let topic = Scope::Topic(job.post.topic_id);
        self.waits.require_over(&[Scope::Forum, topic])?;
        let delivered = if job.is_replied { Ok(()) } else { self.deliver(&mut job) };
        if matches!(delivered, Ok(()) | Err(Setback::Barred(_))) {
            self.tell_game_master(&mut job)?;
        }
        delivered?;
        self.waits.clear(&[topic, Scope::Post(id)]);
        tracing::info!(post = id, author = job.post.author(), "answered");
        Ok(self.bot.outbox.finish(id)?)
    }

    /// A job that has begun to roll stays in its session, wherever the routes now lead.
    fn table_of(&self, job: &Job) -> Option<(Place, usize)> {
        let routed = self.bot.routes.find(&job.post);
        let Some(session) = &job.session else { return routed };
        let is_its = |table: &Table| table.session.id().to_string() == *session;
        let routed = routed.filter(|(_, index)| is_its(&self.tables[*index]));
        routed.or_else(|| Some((Place::Elsewhere, self.tables.iter().position(is_its)?)))
    }

    /// Logs what the post asks for, and writes the reply.
    fn answer(&mut self, job: &mut Job, place: Place, index: usize) -> Result<(), Setback> {
        let objection = if job.session.is_some() { None } else { self.objection(job, place, index)? };
        let (Bot { forum, outbox, .. }, table) = (&*self.bot, &mut self.tables[index]);
        let (source, client_seed) = (forum.url_of(job.post.id), job.post.client_seed());
        let asker = Asker {
            name: job.post.author().to_owned(),
            account: forum.account_of(&job.post),
            is_game_master: table.game_master.as_ref().is_some_and(|name| job.post.is_by(name)),
        };
        if let Some(reason) = objection {
            job.answers = vec![Answer { request: "this post".into(), ..Answer::refusal(reason) }];
        } else {
            job.session = Some(table.session.id().to_string());
            for (position, wish) in tags::wishes(&job.post.raw).iter().enumerate().skip(job.answers.len()) {
                outbox.save(job)?;
                let occasion = Occasion {
                    asker: &asker,
                    key: forum.key_of(job.post.id, position + 1),
                    client_seed: &client_seed,
                    source: Some(&source),
                    notation: None,
                    received: job.received,
                };
                job.answers.push(table.grant(wish, &occasion).map_err(of_table(index))?);
            }
        }
        let message =
            table.message(self.bot.heading_of(&job.post), &job.answers, &asker).map_err(of_table(index))?;
        job.reply = Some(message.markdown(LONGEST_POST));
        // Whoever logged it may have replied too, and then lost the data folder.
        job.maybe_sent = job.answers.iter().any(|answer| answer.repeated);
        Ok(outbox.save(job)?)
    }

    /// Why the post must not roll, if it must not. It gets its first text back if only Discourse has edited it.
    fn objection(
        &mut self,
        job: &mut Job,
        place: Place,
        index: usize,
    ) -> Result<Option<&'static str>, Setback> {
        let visibility = self.tables[index].visibility().map_err(of_table(index))?;
        self.waits.require_over(&[Scope::Forum])?;
        let (forum, Post { id, topic_id, category_id, .. }) = (&self.bot.forum, job.post.clone());
        let failed = |failure| Setback::of_forum(failure, Scope::Table(index), Scope::Post(id));
        let around = category_id.map_or(Place::Topic(topic_id), Place::Category);
        let is_restricted = forum.is_restricted(around).map_err(failed)?;
        let is_barred = |place| forum.is_barred_from(place).map_err(failed);
        if is_restricted && is_barred(around)? && is_barred(Place::Topic(topic_id))? {
            return Err(Setback::Barred(format!(
                "{} may not read {around}, so nothing was rolled",
                forum.username
            )));
        }
        if !forum.is_unedited(&job.post).map_err(failed)? {
            return Ok(Some(EDITED));
        }
        job.post = forum.first_text(&job.post).map_err(failed)?;
        // The log must have no readers that the post has not.
        Ok((is_restricted && !place.keeps_secrets_in(visibility)).then_some(RESTRICTED))
    }

    fn deliver(&self, job: &mut Job) -> Result<(), Setback> {
        let (Bot { forum, outbox, .. }, post) = (&*self.bot, job.post.clone());
        let failed = |failure| Setback::of_forum(failure, Scope::Topic(post.topic_id), Scope::Post(post.id));
        if job.maybe_sent && forum.has_reply(&post).map_err(failed)? {
            return Ok(());
        }
        job.maybe_sent = true;
        outbox.save(job)?;
        let sent = forum.reply(&post, job.reply.as_deref().unwrap_or_default());
        // Looking first would cost a call each time, and a tight limit may allow only one.
        if matches!(sent, Err(Failure::Limited(_))) {
            job.maybe_sent = false;
            outbox.save(job)?;
        }
        let Err(Failure::Refused { status, .. }) = &sent else { return sent.map_err(failed) };
        // Discourse refuses a closed topic, which may open again, in the same words as one that the bot cannot see.
        let is_barred = match *status {
            StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => forum.takes_key(),
            _ => forum.is_barred_from(Place::Topic(post.topic_id)),
        };
        match (is_barred.map_err(failed)?, sent) {
            (true, Err(failure)) => Err(Setback::Barred(format!(
                "{} may not reply in topic {}, which is deleted or restricted ({failure}); its rolls stay in the log",
                forum.username, post.topic_id
            ))),
            (_, sent) => sent.map_err(failed),
        }
    }

    /// A message that is sent twice does no harm, so this does not look first.
    fn tell_game_master(&self, job: &mut Job) -> Result<(), Setback> {
        let secrets = secrets_in(&job.answers);
        let Some(first) = secrets.first().and_then(|secret| secret.event.as_ref()) else { return Ok(()) };
        job.is_replied = true;
        self.bot.outbox.save(job)?;
        let scope = Scope::Post(job.post.id);
        let game_master = self.table_of(job).and_then(|(_, index)| self.tables[index].game_master.as_ref());
        let game_master = game_master
            .ok_or_else(|| Setback::Failed(scope, "its game has no game master any more".into()))?;
        let title = format!("A secret roll for {}, event {}", job.post.author(), first.seq);
        let advice =
            format!("\n\nTo show it to everyone, post `[reveal]{}[/reveal]` in the game's topic.", first.seq);
        let raw = Message::plain(self.bot.heading_of(&job.post), &secrets)
            .markdown(LONGEST_POST - advice.len())
            + &advice;
        self.bot
            .forum
            .write_to(game_master, &title, &raw)
            .map_err(|failure| Setback::of_forum(failure, scope, scope))
    }
}

impl Bot {
    fn heading_of(&self, post: &Post) -> String {
        let link = Markup::Markdown.link(&format!("post {}", post.post_number), &self.forum.url_of(post.id));
        format!("**{}**, {link}:", Markup::Markdown.inert(post.author()))
    }
}

fn of_table(index: usize) -> impl Fn(Error) -> Setback {
    move |error| Setback::Failed(Scope::Table(index), format!("cannot roll: {error}"))
}
