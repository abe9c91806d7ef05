//! The factory's routes.

use actix_web::HttpResponse;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::frames::{Frame, Frames};
use super::geometry::Direction;
use super::machine::Kind;
use super::map::Deposit;
use super::overview::{Overview, Update};
use super::view::View;
use super::{Factory, Rect};
use crate::api::{Live, Problem};
use crate::kernel::game::Actor;
use crate::server::Served;
use crate::server::http::{self, Access, Body, Json, Operation, Query, Reply, Site, event_stream};
use crate::server::service::{Caller, GameCopy, message};

/// A rectangle of the factory's map, by two opposite corners, inclusive. Give all four numbers, or none.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub x1: Option<i32>,
    pub y1: Option<i32>,
    pub x2: Option<i32>,
    pub y2: Option<i32>,
}

impl Area {
    pub fn rect(self) -> Result<Option<Rect>, Problem> {
        match (self.x1, self.y1, self.x2, self.y2) {
            (None, None, None, None) => Ok(None),
            (Some(x1), Some(y1), Some(x2), Some(y2)) => {
                Ok(Some(Rect { x1: x1.min(x2), y1: y1.min(y2), x2: x1.max(x2), y2: y1.max(y2) }))
            }
            _ => Err(Problem::invalid_request("a rectangle needs all of `x1`, `y1`, `x2` and `y2`")),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Deposits {
    pub deposits: Vec<Deposit>,
}

/// The tile that a player points at, and what they hold over it.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CursorMove {
    pub x: i32,
    pub y: i32,
    pub holds: Option<Held>,
}

/// What is in a player's hand.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "tool", rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "FactoryHeld")]
pub enum Held {
    Build { kind: Kind, facing: Direction },
    Paste {},
    Erase {},
    Select {},
}

/// Where another player points. It is passed on, never logged.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Cursor {
    pub player: Actor,
    pub x: i32,
    pub y: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds: Option<Held>,
}

impl Served for Factory {
    fn operations() -> Vec<Operation> {
        vec![
        Operation::get("/v1/sessions/{id}/factory", "get_factory", view)
            .about(
                "The live factory, or the machines in a rectangle of it\n\nIn real time it runs ahead of \
                 the log.",
            )
            .query::<Area>()
            .gives::<Live<View>>(),
        Operation::get("/v1/sessions/{id}/factory/deposits", "list_deposits", deposits)
            .about("The map's deposits, which never change")
            .query::<Area>()
            .gives::<Deposits>(),
        Operation::get("/v1/sessions/{id}/factory/frames", "watch_factory", frames)
            .about(
                "A live stream of one rectangle\n\nMessages named `frame` hold what changed, and those named \
                 `cursor` where a player points. A real-time factory runs while this is open.",
            )
            .query::<Area>()
            .streams::<(Frame, Cursor)>(),
        Operation::get("/v1/sessions/{id}/factory/overview", "watch_overview", overview)
            .about(
                "A live stream of the whole map, without items\n\nMessages named `overview` hold what changed, and \
                 those named `cursor` where a player points. A real-time factory runs while this is open.",
            )
            .streams::<(Update, Cursor)>(),
        Operation::post("/v1/sessions/{id}/factory/cursor", "move_cursor", cursor)
            .about("Show other players where the caller points\n\nNothing is logged.")
            .access(Access::Token)
            .takes::<CursorMove>()
            .status(204),
    ]
    }
}

async fn view(site: Site, caller: Caller, Query(area): Query<Area>) -> Reply {
    let rect = area.rect()?;
    let build = move |GameCopy::<Factory> { game, size, .. }| Ok(Live { size, view: game.view_of(rect) });
    http::view(site.service.public_view(&caller, &format!("view of {rect:?}"), build).await?)
}

async fn deposits(site: Site, caller: Caller, Query(area): Query<Area>) -> Reply {
    let rect = area.rect()?;
    let list = move |copy: GameCopy<Factory>| Ok(Json::of(&Deposits { deposits: copy.game.deposits(rect) }));
    site.service.read_game(&caller, list).await?.ok()
}

async fn frames(site: Site, caller: Caller, Query(area): Query<Area>) -> Reply {
    let rect = area
        .rect()?
        .ok_or_else(|| Problem::invalid_request("frames need a rectangle: `x1`, `y1`, `x2`, `y2`"))?;
    let mut frames = Frames::new(rect).map_err(|refusal| Problem::invalid_request(refusal.detail))?;
    let describe = move |copy: GameCopy<Factory>| Some(message("frame", &frames.next(&copy.game)?));
    event_stream(site.service.watch(caller, describe).await?)
}

async fn overview(site: Site, caller: Caller) -> Reply {
    let mut overview = Overview::default();
    let describe = move |copy: GameCopy<Factory>| Some(message("overview", &overview.next(&copy.game)?));
    event_stream(site.service.watch(caller, describe).await?)
}

async fn cursor(site: Site, caller: Caller, Body(CursorMove { x, y, holds }): Body<CursorMove>) -> Reply {
    site.service
        .tell_watchers::<Factory>(caller, move |player| message("cursor", &Cursor { player, x, y, holds }))
        .await?;
    Ok(HttpResponse::NoContent().finish())
}
