//! The chat's one route.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Chat, Command, View};
use crate::api::{Live, Page, Problem};
use crate::kernel::Listed;
use crate::kernel::game::{Actor, Game, Names};
use crate::server::Served;
use crate::server::http::{Json, Operation, Query, Reply, Site};
use crate::server::service::{Caller, GameCopy, History};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ChatQuery {
    /// The latest event to look at; by default the log's last.
    from: Option<u64>,
    /// 100 by default; above 1,000 counts as 1,000.
    limit: Option<NonZeroU32>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ChatPage {
    /// Newest first.
    messages: Vec<ChatMessage>,
    /// The `from` of the page of earlier messages, or null if there is none.
    next: Option<u64>,
    #[serde(flatten)]
    view: View,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ChatMessage {
    seq: u64,
    /// Unix milliseconds.
    time: u64,
    player: Actor,
    /// Null if the host has hidden it.
    text: Option<String>,
}

impl Served for Chat {
    fn operations() -> Vec<Operation> {
        vec![
            Operation::get("/v1/sessions/{id}/chat", "list_messages", list)
                .about("A page of the chat's latest 10,000 messages, and who is silenced")
                .query::<ChatQuery>()
                .gives::<Live<ChatPage>>(),
        ]
    }
}

async fn list(site: Site, caller: Caller, Query(query): Query<ChatQuery>) -> Reply {
    let choose = move |GameCopy::<Chat> { game, size, viewer, .. }| {
        let end = game.listed.partition_point(|message| query.from.is_none_or(|from| message.seq <= from));
        let mut earlier = game.listed.range(..end).rev().map(|message| message.seq);
        let wanted: Vec<_> = earlier.by_ref().take(Page::length(query.limit)).collect();
        Ok((size, wanted, earlier.next(), game.view(&Names::new(), viewer)))
    };
    let (size, wanted, next, view) = site.service.read_game(&caller, choose).await?;
    let read = move |history: History| {
        let messages =
            wanted.into_iter().map(|seq| message(&history, seq, &view)).collect::<Result<_, _>>()?;
        Ok(Json::of(&Live { size, view: ChatPage { messages, next, view } }))
    };
    site.service.read_log(&caller, read).await?.ok()
}

fn message(history: &History, seq: u64, view: &View) -> Result<ChatMessage, Problem> {
    let (event, _) = history.event(seq)?;
    let text = match Chat::own_command(&event.command) {
        Some(Command::Say { text }) if view.hidden.binary_search(&seq).is_err() => Some(text.clone()),
        _ => None,
    };
    Ok(ChatMessage { seq, time: event.time, player: event.actor, text })
}
