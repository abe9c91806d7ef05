//! Which sessions are in memory, and how to reach each one's task.

use std::collections::HashMap;

use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use parking_lot::Mutex;
use tokio::task::JoinHandle;

use super::loaded::Loaded;
use super::shutting_down;
use super::task::Message;
use crate::api::Problem;
use crate::kernel::SessionId;

const MAX_WAITING_PER_SESSION: usize = 1024;
const MAX_LOADED_SESSIONS: usize = 50_000;

#[derive(Default)]
pub struct Registry(Mutex<Tasks>);

#[derive(Default)]
struct Tasks {
    /// Each mailbox and its task. Tokio's channel would take a kilobyte of every session at rest.
    by_session: HashMap<SessionId, (UnboundedSender<Message>, JoinHandle<()>)>,
    closed: bool,
}

impl Registry {
    /// Passes a message to the session's task, which `start` spawns if there is none.
    ///
    /// Sending and retiring both hold the lock, so no message can reach a task that is leaving.
    pub fn send(
        &self,
        session: SessionId,
        mut message: Message,
        start: impl FnOnce(UnboundedReceiver<Message>) -> JoinHandle<()>,
    ) -> Result<(), Problem> {
        let mut running = self.0.lock();
        if let Some((mailbox, _)) = running.by_session.get(&session) {
            if matches!(message, Message::Visit(_)) && mailbox.len() >= MAX_WAITING_PER_SESSION / 4 * 3 {
                // The last places are kept for commands.
                return Err(Problem::overloaded("this session has too many reads waiting"));
            }
            if mailbox.len() >= MAX_WAITING_PER_SESSION {
                return Err(Problem::overloaded("this session has too many requests waiting"));
            }
            message = match mailbox.unbounded_send(message) {
                Ok(()) => return Ok(()),
                // The task panicked. The next one starts again from the log.
                Err(closed) => closed.into_inner(),
            };
        }
        if running.closed {
            return Err(shutting_down());
        }
        if running.by_session.len() >= MAX_LOADED_SESSIONS {
            return Err(Problem::overloaded("too many sessions are in use"));
        }
        let (mailbox, inbox) = unbounded();
        mailbox.unbounded_send(message).map_err(|_| Problem::internal())?;
        running.by_session.insert(session, (mailbox, start(inbox)));
        Ok(())
    }

    /// Wakes the session's task, if it has one, to look at the store again.
    pub fn nudge(&self, session: SessionId) {
        // A full mailbox wakes it just as well.
        if let Some((mailbox, _)) = self.0.lock().by_session.get(&session)
            && mailbox.len() < MAX_WAITING_PER_SESSION
        {
            mailbox.unbounded_send(Message::Nudge).ok();
        }
    }

    /// Has the session's task, if it has one, drop its state and read the store again.
    pub async fn reload(&self, session: SessionId) {
        let (done, doubted) = tokio::sync::oneshot::channel::<()>();
        let doubt = move |loaded: Result<&mut Loaded, Problem>| {
            loaded.into_iter().for_each(|loaded| loaded.in_doubt = true);
            drop(done);
        };
        let visit = Message::Visit(Box::new(doubt));
        // It is exempt from the limit on waiting messages. If it is not sent, it is dropped here, which ends the wait.
        self.0.lock().by_session.get(&session).and_then(|(mailbox, _)| mailbox.unbounded_send(visit).ok());
        doubted.await.ok();
        self.nudge(session);
    }

    /// The sessions that have a task.
    pub fn sessions(&self) -> Vec<SessionId> {
        self.0.lock().by_session.keys().copied().collect()
    }

    /// Lets a task leave, unless a message has just arrived.
    pub fn retire(&self, session: SessionId) -> bool {
        let mut running = self.0.lock();
        // With no entry the server is stopping, and the task ends when its mailbox is empty.
        let is_idle = running.by_session.get(&session).is_some_and(|(mailbox, _)| mailbox.is_empty());
        if is_idle {
            running.by_session.remove(&session);
        }
        is_idle
    }

    /// Closes every mailbox, and waits for the tasks to empty them.
    pub async fn close(&self) {
        let running = std::mem::replace(&mut *self.0.lock(), Tasks { closed: true, ..Tasks::default() });
        let tasks: Vec<_> = running.by_session.into_values().map(|(_, task)| task).collect();
        futures_util::future::join_all(tasks).await;
    }
}
