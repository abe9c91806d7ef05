//! The log itself: events, receipts, proofs and the export.

use std::collections::BTreeSet;

use actix_web::{Either, HttpRequest};
use futures_util::stream::BoxStream;

use super::accept::{varying, wants_stream};
use crate::api::{
    CheckpointFound, Consistency, ConsistencyQuery, EventPage, Markup, Page, Problem, ReceiptFormat,
    ReceiptQuery, ShownCheckpoint,
};
use crate::kernel::Rendering;
use crate::kernel::audit::{NewReceipt, Receipt};
use crate::server::http::body::Body;
use crate::server::http::caller::{Query, Seq, Site, header};
use crate::server::http::operation::{Access, Operation};
use crate::server::http::reply::{EVENT_STREAM, Json, Reply, TEXT, download, embed, event_stream, text};
use crate::server::pages::event_path;
use crate::server::service::{Caller, Chunk};

const JSON_LINES: &str = "application/x-ndjson";

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/sessions/{id}/events", "list_events", events)
            .about(
                "A page of events, or a live feed\n\nWith `Accept: text/event-stream` each message's data is one \
                 event and its id is the event's `seq`. The feed starts at `from` and does not end. In a private \
                 session each message also has the field `token`, which opens that event alone.",
            )
            .query::<Page>()
            .header("Last-Event-ID", "Resumes a feed after this event.")
            .gives::<EventPage>()
            .gives_text(EVENT_STREAM),
        Operation::get("/v1/sessions/{id}/events/{seq}", "get_receipt", receipt)
            .about(
                "An event's receipt, under the latest checkpoint, or a post about it for a forum\n\nIn a private \
                 session this route also takes the event token in a receipt's `url`. That opens its own event, \
                 with its amendments and its reveal, under the checkpoint that ends with the event.",
            )
            .query::<ReceiptQuery>()
            .gives::<Receipt>()
            .gives_text(TEXT),
        Operation::get("/v1/sessions/{id}/checkpoint", "get_checkpoint", checkpoint)
            .about("The signed head of the log")
            .gives_text(TEXT),
        Operation::post("/v1/sessions/{id}/checkpoint", "show_checkpoint", show_checkpoint)
            .about(
                "Show the server a checkpoint that it signed\n\nIf its log no longer holds that history, and no restore \
                 explains that, the store has gone back in time: every session then logs `restored` and replaces its \
                 seed chains. The checkpoint is the only credential needed.",
            )
            .access(Access::Anyone)
            .takes::<ShownCheckpoint>()
            .gives::<CheckpointFound>(),
        Operation::get("/v1/sessions/{id}/consistency", "get_consistency", consistency)
            .about("Proof that the log only grew between two sizes")
            .query::<ConsistencyQuery>()
            .gives::<Consistency>(),
        Operation::get("/v1/sessions/{id}/export", "export_session", export)
            .about("The whole log, for an audit\n\nJSON Lines: a header, each event, then a checkpoint.")
            // Some generated clients drop a response whose only media type they do not know.
            .gives_text(JSON_LINES)
            .gives_text(TEXT),
    ]
}

async fn events(site: Site, request: HttpRequest, caller: Caller, Query(page): Query<Page>) -> Reply {
    let from = page.from.unwrap_or(0);
    let response = if wants_stream(&request)? {
        let from = resumed_at(&request)?.unwrap_or(from);
        let mut others = Vec::new();
        for name in BTreeSet::from_iter(page.also.iter().flat_map(|names| names.split_terminator(','))) {
            others.push(other_messages(&site, caller.clone(), name).await?);
        }
        event_stream(site.service.events(caller, from, others).await?)?
    } else {
        let read = site.service.read_log(&caller, move |history| {
            let stored = history.page(from, Page::length(page.limit) as u64)?;
            let next = Some(from + stored.len() as u64).filter(|next| *next < history.size);
            let events = stored.iter().map(|(event, raw)| embed(&Rendering::new(event, raw))).collect();
            Ok(Json::of(&EventPage { events, tokens: history.tokens_of(&stored), next }))
        });
        read.await?.ok()?
    };
    Ok(varying(response))
}

/// What one name in `also` adds to a feed. A browser has few connections, so all that a page follows shares one.
async fn other_messages(
    site: &Site,
    caller: Caller,
    name: &str,
) -> Result<BoxStream<'static, Chunk>, Problem> {
    match name {
        "presence" => Ok(Box::pin(site.service.visit(caller).await?)),
        "witnesses" => site.service.witness_messages(caller).await,
        _ => Err(Problem::invalid_request(format!(
            "in the query: `also` has no `{name}`; /docs lists its names"
        ))),
    }
}

fn resumed_at(request: &HttpRequest) -> Result<Option<u64>, Problem> {
    let last =
        header(request, "last-event-id")?.filter(|last| !last.is_empty()).map(str::parse::<u64>).transpose();
    let last = last.map_err(|_| Problem::invalid_request("`Last-Event-ID` must be an event's number"))?;
    Ok(last.map(|last| last.saturating_add(1)))
}

async fn receipt(
    site: Site,
    request: HttpRequest,
    caller: Caller,
    Seq(seq): Seq,
    Query(query): Query<ReceiptQuery>,
) -> Reply {
    let base_url = site.base_url(&request);
    let read = site.service.read_event(&caller, seq, move |mut showing| {
        let evidence = showing.evidence(seq)?;
        let token = showing.history.event_tokens.of(&evidence.event);
        let url = base_url + &event_path(showing.history.id, seq, token.as_deref());
        let markup = match query.format.unwrap_or(ReceiptFormat::Json) {
            ReceiptFormat::Json => return Ok(Either::Left(Json::of(&NewReceipt { evidence, url }))),
            ReceiptFormat::TlogProof => return Ok(Either::Right(evidence.tlog_proof())),
            ReceiptFormat::Markdown => Markup::Markdown,
            ReceiptFormat::Bbcode => Markup::Bbcode,
            ReceiptFormat::Html => Markup::Html,
            ReceiptFormat::Text => Markup::Text,
        };
        Ok(Either::Right(markup.post(&evidence.event, &showing.roster.names(), &[], &url)))
    });
    match read.await? {
        Either::Left(receipt) => receipt.ok(),
        Either::Right(words) => text(words),
    }
}

async fn checkpoint(site: Site, caller: Caller) -> Reply {
    text(&*site.service.copy(&caller).await?.history.checkpoint)
}

async fn show_checkpoint(site: Site, caller: Caller, Body(shown): Body<ShownCheckpoint>) -> Reply {
    Json::of(&CheckpointFound {
        in_log: site.service.show_checkpoint(caller.session, &shown.checkpoint).await?,
    })
    .ok()
}

async fn consistency(site: Site, caller: Caller, Query(query): Query<ConsistencyQuery>) -> Reply {
    let prove = site.service.read_log(&caller, move |mut history| {
        let (from, to) = (query.from, query.to.unwrap_or(history.size));
        Ok(Consistency { from, to, proof: history.consistency(from, to)? })
    });
    Json::of(&prove.await?).ok()
}

async fn export(site: Site, request: HttpRequest, caller: Caller) -> Reply {
    let is_plain = header(&request, "accept")? == Some("text/plain");
    let lines = site.service.export(&caller).await?;
    download(if is_plain { TEXT } else { JSON_LINES }, &format!("astragal-{}.jsonl", caller.session), lines)
}
