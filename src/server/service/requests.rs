//! The requests that write to a session, and the way to its task.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::batch::{Answer, Grants, Job};
use super::loaded::Loaded;
use super::task::{self, Message};
use super::{Caller, Service};
use crate::api::{CommandReply, Logged, Markup, Problem};
use crate::kernel::audit::{Evidence, NewReceipt};
use crate::kernel::{Key, Roster, SessionId, SessionRefusal, Submission};

impl Service {
    /// For the operator: erases a session, and ends its feeds.
    pub async fn delete(&self, session: SessionId) -> Result<(), Problem> {
        let service = self.clone();
        // As a task of its own, it does both steps even if the caller hangs up between them.
        let delete = self.0.runtime.spawn(async move {
            service
                .with_store(move |store| match store.size(session)? {
                    0 => Err(Problem::no_session()),
                    _ => Ok(store.delete(session)?),
                })
                .await?;
            service.0.registry.reload(session).await;
            Ok(())
        });
        delete.await.map_err(|_| Problem::internal())?
    }

    /// Logs a command, and gives its reply as `encode` writes it. That runs on a reader thread if it may be slow.
    ///
    /// `url_of` gives the page of an event, with its token if it has one. With a `markup`, the reply holds a post too.
    pub async fn command<T: Send + 'static>(
        &self,
        caller: Caller,
        submission: Submission,
        markup: Option<Markup>,
        url_of: impl FnOnce(u64, Option<String>) -> String + Send + 'static,
        encode: fn(CommandReply<NewReceipt>) -> T,
    ) -> Result<T, Problem> {
        // Read beforehand, so that nothing can fail between logging a command and answering it.
        let roster = if markup.is_some() {
            self.copy(&caller).await?.session.roster.clone()
        } else {
            Roster::default()
        };
        let request = submission.key.as_ref().map(|key| key.request);
        let refereed = submission.game.and_then(|game| game.refereed());
        let keys =
            refereed.map(|_| (Arc::clone(&self.0.key), caller.session.origin(self.key().verifier().name())));
        let reply = move |evidence: Evidence, Grants { issued, event_tokens, .. }: Grants, repeated: bool| {
            let move_key = keys.and_then(|(key, origin)| evidence.event.command.own_key(&key, &origin));
            let digest = |key: Key| move_key.into_iter().fold(key, Key::masked).request;
            if repeated && evidence.event.key.clone().map(digest) != request {
                return Err(SessionRefusal::KeyReused { seq: evidence.event.seq }.into());
            }
            let url = url_of(evidence.event.seq, event_tokens.of(&evidence.event));
            let post =
                markup.map(|markup| markup.post(&evidence.event, &roster.names(), &evidence.notices, &url));
            Ok(encode(CommandReply::Logged(Logged {
                receipt: NewReceipt { evidence, url },
                issued,
                move_key,
                post,
                repeated,
            })))
        };
        match self.write(caller.session, Job::Command { token: caller.token, submission }).await? {
            Answer::Logged { evidence, grants, costly: None } => reply(evidence, grants, false),
            Answer::Logged { evidence, grants, costly: Some(account) } => {
                Box::pin(self.run_charged(account, move || reply(evidence, grants, false))).await
            }
            Answer::Repeated { seq, grants, mut history, account } => {
                let read = move || reply(history.evidence(seq)?, grants, true);
                Box::pin(self.run_charged(account, read)).await
            }
            Answer::DryRun(dry_run) => Ok(encode(CommandReply::DryRun(dry_run))),
            Answer::Joined(_) => unreachable!("a command seats nobody"),
        }
    }

    /// Runs `visit` in the session's task, between two writes. It authorises nobody and is charged to nobody, so it
    /// is only for work that takes microseconds.
    pub(super) async fn run_in_task<T: Send + 'static>(
        &self,
        session: SessionId,
        visit: impl FnOnce(&mut Loaded) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let (reply, answer) = oneshot::channel();
        self.send(session, Message::Visit(Box::new(|loaded| _ = reply.send(loaded.and_then(visit)))))?;
        answer.await.map_err(|_| Problem::internal())?
    }

    pub(super) async fn write(&self, session: SessionId, job: Job) -> Result<Answer, Problem> {
        let (reply, answer) = oneshot::channel();
        self.send(session, Message::Write(job, reply))?;
        answer.await.map_err(|_| Problem::internal())?
    }

    pub(super) fn send(&self, session: SessionId, message: Message) -> Result<(), Problem> {
        let start = |inbox| self.0.runtime.spawn(task::run(session, Arc::clone(&self.0), inbox));
        self.0.registry.send(session, message, start)
    }
}
