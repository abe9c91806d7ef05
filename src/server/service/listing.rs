//! The list of public sessions. It is read from the store, and so wakes none of them.

use std::sync::Arc;

use super::Service;
use super::history::Log;
use crate::api::{ListedSession, Page, Problem, SessionPage, SessionsQuery};
use crate::kernel::{Command, Opening, SessionCommand, SessionId};
use crate::server::store::Listing;

/// No event follows this one.
const CLOSED: Command = Command::Session(SessionCommand::CloseSession {});

impl Service {
    pub async fn public_sessions(&self, query: SessionsQuery) -> Result<SessionPage, Problem> {
        self.check_quota(&self.0.listing)?;
        let store = Arc::clone(&self.0.store);
        let list = move || {
            let limit = Page::length(query.limit);
            let entries =
                store.sessions(query.from.unwrap_or(SessionId([0; 16])), limit + 1, Listing::Public)?;
            let mut sessions = Vec::new();
            for entry in entries.iter().take(limit) {
                let log = Log { store: &*store, id: entry.session };
                let Some((first, _)) = log.first()? else { continue };
                let last = log.events(entry.size.saturating_sub(1)..entry.size).next().transpose()?;
                let (Opening { name, host, .. }, opened_at) = (first.opening, first.opened_at);
                sessions.push(ListedSession {
                    session: entry.session,
                    name,
                    host,
                    opened_at,
                    size: entry.size,
                    closed: last.is_some_and(|(event, _)| event.command == CLOSED),
                });
            }
            Ok(SessionPage { sessions, next: entries.get(limit).map(|entry| entry.session) })
        };
        self.run_charged(Arc::clone(&self.0.listing), list).await
    }
}
