//! The arena's routes, and its part of an event's page.

use super::preview::{Preview, PreviewQuery};
use super::{Arena, Command, Outcome, Spellbook, View};
use crate::api::{Live, Problem};
use crate::kernel::Listed;
use crate::kernel::game::Game;
use crate::server::Served;
use crate::server::http::{self, Json, Operation, Query, Reply, Site};
use crate::server::pages::{EventPage, GameParts};
use crate::server::service::{Caller, GameCopy, History};

impl Served for Arena {
    const NAMES_NEED_STATE: bool = true;

    fn operations() -> Vec<Operation> {
        vec![
            Operation::get("/v1/sessions/{id}/arena", "get_arena", view)
                .about("The lobby or the fight, and the standings")
                .gives::<Live<View>>(),
            Operation::get("/v1/sessions/{id}/arena/spellbook", "get_spellbook", spellbook)
                .about("The session's spellbook, as JSON that `load_spellbook` takes")
                .gives::<Spellbook>(),
            Operation::get("/v1/sessions/{id}/arena/preview", "preview_turn", preview)
                .about("What the active fighter can reach, aim at and do\n\nNothing is drawn or logged.")
                .query::<PreviewQuery>()
                .gives::<Live<Preview>>(),
        ]
    }

    fn page_parts(page: &EventPage, _: Option<&History>) -> Result<GameParts, Problem> {
        let first_outcome = page.event.outcomes.first().and_then(Self::own_outcome);
        let (Some(Command::CastSpell { .. }), Some(Outcome::Cast { draws: [power, luck], .. })) =
            (Self::own_command(&page.event.command), first_outcome)
        else {
            return Ok(GameParts::default());
        };
        let illustration = format!(
            r#"
        <ol class="plain dice" aria-label="The spell's draws">
          <li><span class="face" data-shows="spell's draw">{power}</span> <small>power draw</small></li>
          <li><span class="face" data-shows="spell's draw">{luck}</span> <small>critical draw</small></li>
        </ol>"#
        );
        Ok(GameParts { illustration, ..GameParts::default() })
    }
}

async fn view(site: Site, caller: Caller) -> Reply {
    let build = |GameCopy::<Arena> { game, size, roster, viewer, deadline }| {
        let mut view = game.view(&roster.names(), viewer);
        view.show_deadline(deadline);
        Ok(Live { size, view })
    };
    http::view(site.service.public_view(&caller, "view", build).await?)
}

async fn spellbook(site: Site, caller: Caller) -> Reply {
    let build = |copy: GameCopy<Arena>| Ok(copy.game.spellbook());
    http::view(site.service.public_view(&caller, "spellbook", build).await?)
}

async fn preview(site: Site, caller: Caller, Query(query): Query<PreviewQuery>) -> Reply {
    let preview =
        move |GameCopy::<Arena> { game, size, .. }| Ok(Json::of(&Live { size, view: game.preview(&query)? }));
    site.service.read_game(&caller, preview).await?.ok()
}
