//! The pages that a server would draw. Here they are drawn from what its API gives.

use std::collections::BTreeMap;

use actix_web::http::StatusCode;
use actix_web::http::header::{CONTENT_SECURITY_POLICY, ContentType};
use actix_web::web::{self, Data, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse, ResponseError};
use askama::Template;
use serde_json::json;
use serde_json::value::RawValue;

use super::Remote;
use super::forward::unreachable;
use crate::api::{self, Problem, SessionInfo};
use crate::client::{Error, Transport};
use crate::kernel::audit::{Entry, Receipt};
use crate::kernel::game::Sequel;
use crate::kernel::{Event, EventTokens, Visibility};
use crate::server::http::Seq;
use crate::server::page_parts;
use crate::server::pages::{self, EventPage, GameParts, ProblemPage, Scope};
use crate::server::service::Caller;

pub fn configure(config: &mut ServiceConfig) {
    config
        .route("/assets/lib/server.js", web::get().to(server_address))
        .route("/sessions/{id}/events/{seq}", web::get().to(event_page))
        .route("/shared/{token}/sessions/{id}/events/{seq}", web::get().to(event_page))
        .default_service(web::to(elsewhere));
}

/// Takes the place of `web/lib/server.js`.
async fn server_address(remote: Data<Remote>) -> HttpResponse {
    let script = format!("export const SERVER = {};\n", json!(remote.transport.base));
    HttpResponse::Ok().content_type("text/javascript").body(script)
}

/// Stands for a page that only the server can draw.
#[derive(Template)]
#[template(config = "src/askama.toml", path = "cli/play/elsewhere.html")]
struct Elsewhere {
    url: String,
}

async fn elsewhere(remote: Data<Remote>, request: HttpRequest) -> HttpResponse {
    let path = request.uri().path_and_query().map(|path| path.as_str()).filter(|path| path.starts_with('/'));
    let url = format!("{}{}", remote.transport.base, path.unwrap_or("/"));
    html(StatusCode::NOT_FOUND, Elsewhere { url }.to_string())
}

async fn event_page(
    remote: Data<Remote>,
    caller: Result<Caller, Problem>,
    seq: Result<Seq, Problem>,
) -> HttpResponse {
    let render = move || render_event(remote.transport.clone(), &caller?, seq?.0);
    match web::block(render).await.unwrap_or_else(|_| Err(Problem::internal())) {
        Ok(page) => html(StatusCode::OK, page),
        Err(problem) => {
            let status = Some(problem.status_code()).filter(StatusCode::is_client_error);
            html(status.unwrap_or(StatusCode::BAD_GATEWAY), ProblemPage(&problem).to_string())
        }
    }
}

/// Nothing is verified here: the page's script does that, with the key that the browser has pinned.
fn render_event(mut api: Transport, caller: &Caller, seq: u64) -> Result<String, Problem> {
    let (server, token) = (api.base.clone(), caller.token.as_deref());
    api.base += &format!("/v1/sessions/{}", caller.session);
    (api.token, api.retries) = (caller.token.clone(), 0);
    let receipt_of = |seq| api.get_json::<Receipt>(&format!("/events/{seq}"), &[]).map_err(as_problem);
    let receipt = receipt_of(seq)?;
    let event = decode(&receipt.event)?;
    let seal = match event.sequel() {
        Some(Sequel::Reveals(seal)) => Some(decode(&receipt_of(seal)?.event)?),
        _ => None,
    };

    let shared = token.and_then(EventTokens::event_named_by).zip(token);
    let info: Option<SessionInfo> =
        shared.is_none().then(|| api.get_json("", &[])).transpose().map_err(as_problem)?;
    let scope = match (&info, shared) {
        (Some(SessionInfo { name, size, visibility, .. }), _) => Scope::Session {
            name,
            size: *size,
            read_token: token.filter(|_| *visibility == Visibility::Private),
        },
        (None, shared) => {
            shared.map(|(shared, token)| Scope::Event { shared, token }).ok_or_else(Problem::internal)?
        }
    };
    let players = info.iter().flat_map(|info| &info.players);
    let names: BTreeMap<_, _> = players.map(|player| (player.player, player.name.as_str())).collect();
    let (sequels, searched_to) = match (event.caption(), &info) {
        (None, _) => Default::default(),
        (Some(_), None) => (Vec::new(), Some(seq)),
        (Some(_), Some(_)) => sequels(&api, seq)?,
    };
    let mut page = EventPage {
        session: caller.session,
        scope,
        names: &names,
        key: receipt.key.as_deref().unwrap_or_default(),
        url: &(server + &pages::event_path(caller.session, seq, shared.map(|(_, token)| token))),
        event: &event,
        seal: seal.as_ref(),
        after: None,
        sequels: &sequels,
        searched_to,
        parts: GameParts::default(),
    };
    page.parts = page_parts(&page, None)?;
    Ok(page.to_string())
}

/// What amends or reveals a roll among the next page of rolls, and where that page ends if more follow.
fn sequels(api: &Transport, roll: u64) -> Result<(Vec<Event>, Option<u64>), Problem> {
    let query = [("amendments", "true"), ("from", &*roll.to_string()), ("limit", "1000")];
    let api::EventPage { events, next, .. } = api.get_json("/rolls", &query).map_err(as_problem)?;
    let mut events = events.iter().map(|event| decode(event)).collect::<Result<Vec<_>, _>>()?;
    events.retain(
        |event| matches!(event.sequel(), Some(Sequel::Amends(seq) | Sequel::Reveals(seq)) if seq == roll),
    );
    Ok((events, next.map(|next| next.saturating_sub(1))))
}

fn decode(event: &RawValue) -> Result<Event, Problem> {
    let entry = Entry::from_json(event.get().as_bytes());
    let unreadable = |cause| format!("an event that this release cannot read: {cause}");
    Ok(entry.map_err(|violation| Problem::new(502, "unreadable", unreadable(violation)))?.event)
}

fn as_problem(error: Error) -> Problem {
    match error {
        Error::Refused(problem) => problem,
        other => unreachable(other),
    }
}

fn html(status: StatusCode, page: String) -> HttpResponse {
    let policy = (CONTENT_SECURITY_POLICY, pages::CONTENT_SECURITY_POLICY);
    HttpResponse::build(status).insert_header(policy).content_type(ContentType::html()).body(page)
}
