//! Each event's page.

use actix_web::{HttpRequest, HttpResponse};

use crate::api::Problem;
use crate::kernel::Visibility;
use crate::kernel::game::Sequel;
use crate::server::games;
use crate::server::http::caller::{Seq, Site, read_token};
use crate::server::http::operation::Operation;
use crate::server::http::reply::page;
use crate::server::pages::{self, EventPage, GameParts, Scope};
use crate::server::service::{Caller, Showing};

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/sessions/{id}/events/{seq}", "event_page", event_page),
        Operation::get("/shared/{token}/sessions/{id}/events/{seq}", "shared_event_page", event_page),
    ]
}

async fn event_page(
    site: Site,
    request: HttpRequest,
    caller: Result<Caller, Problem>,
    seq: Result<Seq, Problem>,
) -> HttpResponse {
    let rendered = async { render_event(&site, site.base_url(&request), caller?, seq?.0).await };
    page(rendered.await)
}

async fn render_event(site: &Site, base_url: String, caller: Caller, seq: u64) -> Result<String, Problem> {
    let (token, read_token) = (caller.token.clone(), read_token(&caller).map(str::to_owned));
    let render =
        site.service.read_event(&caller, seq, move |Showing { history, past, opening, roster, shared }| {
            let scope = match shared.zip(token.as_deref()) {
                Some((shared, token)) => Scope::Event { shared, token },
                None => {
                    // Any text passes for a token where none is needed, and it must not get into the page's links.
                    let read_token =
                        read_token.as_deref().filter(|_| opening.visibility == Visibility::Private);
                    Scope::Session { name: &opening.name, size: history.size, read_token }
                }
            };
            let (event, _) = history.event(seq)?;
            let (sequels, searched_to) =
                if event.caption().is_some() { history.sequels(seq)? } else { Default::default() };
            let seal = match event.sequel() {
                Some(Sequel::Reveals(seal)) => Some(history.event(seal)?.0),
                _ => None,
            };
            let own_token = history.event_tokens.of(&event);
            let after = games::names_need_state(&event).then(|| past.after(&history, seq)).flatten();
            let mut page = EventPage {
                session: history.id,
                scope,
                names: &roster.names(),
                key: &opening.key,
                url: &(base_url + &pages::event_path(history.id, seq, own_token.as_deref())),
                event: &event,
                seal: seal.as_ref(),
                after: after.as_ref(),
                sequels: &sequels,
                searched_to,
                parts: GameParts::default(),
            };
            page.parts = games::page_parts(&page, shared.is_none().then_some(&history))?;
            Ok(page.to_string())
        });
    render.await
}
