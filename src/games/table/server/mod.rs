//! The dice table's routes, and its part of an event's page.

mod counting;
mod dice;
mod page;
mod person;
mod rolls;
mod sheet;

use actix_web::{HttpRequest, HttpResponse};

use self::person::PersonQuery;
use self::rolls::{RollPage, RollsQuery, Whose};
pub(crate) use self::sheet::Sheet;
use super::{Table, View};
use crate::api::{Live, Problem};
use crate::kernel::Listed;
use crate::kernel::game::Game;
use crate::server::Served;
use crate::server::http::{self, Json, Operation, Query, Reply, Site};
use crate::server::pages::{EventPage, GameParts};
use crate::server::service::{Caller, GameCopy, History, Stored};

const CSV: &str = "text/csv; charset=utf-8";

impl Served for Table {
    fn operations() -> Vec<Operation> {
        vec![
            Operation::get("/v1/sessions/{id}/dice", "get_dice_table", view)
                .about("The dice table: its macros, custom dice and open seals")
                .gives::<Live<View>>(),
            Operation::get("/v1/sessions/{id}/rolls", "list_rolls", list)
                .about("A page of rolls, with their dice")
                .query::<RollsQuery>()
                .gives::<RollPage>(),
            Operation::get("/v1/sessions/{id}/rolls.csv", "export_rolls", csv)
                .about(
                    "Every die that was thrown, for a spreadsheet\n\nAs `astragal replay --csv` writes it.",
                )
                .query::<Whose>()
                .gives_text(CSV),
            Operation::get("/sessions/{id}/players/{player}", "person_page", person_page),
        ]
    }

    fn page_parts(page: &EventPage, history: Option<&History>) -> Result<GameParts, Problem> {
        page::parts(page, history)
    }
}

async fn view(site: Site, caller: Caller) -> Reply {
    let build = |GameCopy::<Table> { game, size, roster, viewer, .. }| {
        Ok(Live { size, view: game.view(&roster.names(), viewer) })
    };
    http::view(site.service.public_view(&caller, "view", build).await?)
}

async fn list(site: Site, caller: Caller, Query(query): Query<RollsQuery>) -> Reply {
    let find = move |table: &Table, showing| Ok(Json::of(&RollPage::find(&table.people, &showing, &query)?));
    site.service.read_log_of(&caller, find).await?.ok()
}

async fn csv(site: Site, caller: Caller, Query(whose): Query<Whose>) -> Reply {
    let copy = site.service.copy(&caller).await?;
    let (people, roster) = (Table::of(&copy.session.games).people.clone(), copy.session.roster.clone());
    let mut sheet = Sheet::default();
    let write = move |page: &[Stored]| {
        let (mut rows, names) = (Vec::new(), roster.names());
        for (event, _) in page {
            rows.extend(sheet.rows(event, &people, &names, |origin| whose.includes(&people, origin)));
        }
        rows
    };
    let rows = site.service.stream_log(copy, Box::new(write))?;
    http::download(CSV, &format!("astragal-{}.csv", caller.session), rows)
}

async fn person_page(
    site: Site,
    request: HttpRequest,
    caller: Result<Caller, Problem>,
    query: Result<Query<PersonQuery>, Problem>,
) -> HttpResponse {
    let player = request.match_info().query("player").parse().ok();
    let rendered = async {
        let (caller, Query(query)) = (caller?, query?);
        let token = http::read_token(&caller).map(str::to_owned);
        let render =
            move |table: &Table, showing| person::page(table, &showing, player, query, token.as_deref());
        site.service.read_log_of(&caller, render).await
    };
    http::page(rendered.await)
}
