//! What a witness needs: a stream down, and two requests up.

use actix_web::{HttpRequest, HttpResponse};

use super::accept::{varying, wants_stream};
use crate::api::{AnswerQuery, Challenged, NewsQuery, Witnesses};
use crate::kernel::{Answer, Cursor, Hello, News};
use crate::server::http::body::Body;
use crate::server::http::caller::{Query, Site};
use crate::server::http::operation::{Access, Operation};
use crate::server::http::reply::{Json, Reply, event_stream};
use crate::server::service::Caller;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/sessions/{id}/witnesses/answers", "answer_pledge", answer)
            .about(
                "A witness's answer to a pledge\n\nThe challenge and the signature are its credentials, so it needs \
                 no token. Sending it again does no harm.",
            )
            .access(Access::Anyone)
            .query::<AnswerQuery>()
            .takes::<Answer>()
            .status(204),
        Operation::get("/v1/sessions/{id}/witnesses", "list_witnesses", list)
            .about(
                "The witnesses who are required and present, or a live stream\n\nWith `Accept: text/event-stream` \
                 the list comes as the message `witnesses`, at once and whenever it changes. A member also gets \
                 one `challenge`, and after answering that, `news` of each pledge that names the key. An event \
                 feed with `also=witnesses` carries the same messages.",
            )
            .gives::<Witnesses>()
            .streams::<(Witnesses, Challenged, News)>(),
        Operation::post("/v1/sessions/{id}/witnesses", "become_witness", hello)
            .about("Prove a witness's key\n\nIt is present until the stream that brought the challenge closes.")
            .access(Access::Token)
            .takes::<Hello>()
            .gives::<Witnesses>(),
        Operation::get("/v1/sessions/{id}/witnesses/news", "get_witness_news", news)
            .about("News for a witness whose memory does not stand where its stream's news starts")
            .access(Access::Token)
            .query::<NewsQuery>()
            .gives::<News>(),
    ]
}

/// Whether a request is the answer that a witness has been asked for. No limit may turn that into a miss.
pub fn is_awaited_answer(site: &Site, request: &HttpRequest) -> bool {
    request.path().ends_with("/witnesses/answers")
        && serde_urlencoded::from_str(request.query_string())
            .is_ok_and(|AnswerQuery { challenge }| site.service.claim_answer(challenge))
}

async fn list(site: Site, request: HttpRequest, caller: Caller) -> Reply {
    let response = if wants_stream(&request)? {
        event_stream(site.service.witness_stream(caller).await?)?
    } else {
        Json::of(&site.service.witnesses(&caller).await?).ok()?
    };
    Ok(varying(response))
}

async fn hello(site: Site, caller: Caller, Body(hello): Body<Hello>) -> Reply {
    Json::of(&site.service.greet_witness(&caller, hello).await?).ok()
}

async fn news(site: Site, caller: Caller, Query(NewsQuery { key, size, open }): Query<NewsQuery>) -> Reply {
    Json::of(&site.service.news(&caller, key, Cursor { size, open }).await?).ok()
}

async fn answer(
    site: Site,
    caller: Caller,
    Query(query): Query<AnswerQuery>,
    Body(answer): Body<Answer>,
) -> Reply {
    site.service.take_answer(&caller, query.challenge, answer).await?;
    Ok(HttpResponse::NoContent().finish())
}
