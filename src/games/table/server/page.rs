//! What the page of a roll or an amendment shows.

use std::borrow::Cow;
use std::collections::BTreeMap;

use askama::Template;

use super::dice::{Set, amended_total, results_of};
use super::rolls::{last_amendments, neighbours, origin_of, post_link, seem_one_person};
use crate::api::{Problem, one_line, shortened};
use crate::dice::Rounding;
use crate::games::table::{Command, Outcome, Table};
use crate::kernel::audit::{roll_of, story};
use crate::kernel::game::Caption;
use crate::kernel::{Event, Listed};
use crate::server::pages::{EventPage, GameParts, MAX_SUMMARY_CHARS, Scope};
use crate::server::service::History;

#[derive(Template)]
#[template(config = "src/askama.toml", path = "games/table/server/page.html", blocks = ["headline", "facts", "panels"])]
struct RollPage<'a> {
    page: &'a EventPage<'a>,
    command: &'a Command,
    caption: Caption<'a>,
    neighbours: Vec<Event>,
    /// The latest amendment of each neighbour, by the neighbour's number.
    amendments: BTreeMap<u64, Event>,
    /// The roll that says whom each neighbour is for, by the neighbour's number.
    origins: BTreeMap<u64, Event>,
    /// The roll that says whom this event is for.
    origin: Cow<'a, Event>,
}

pub fn parts(page: &EventPage, history: Option<&History>) -> Result<GameParts, Problem> {
    let is_shown =
        |command: &&Command| command.caption().is_some() || matches!(command, Command::Amend { .. });
    let Some(command) = Table::own_command(&page.event.command).filter(is_shown) else {
        return Ok(GameParts::default());
    };
    let mut roll = RollPage {
        page,
        command,
        caption: command.caption().unwrap_or_default(),
        neighbours: Vec::new(),
        amendments: BTreeMap::new(),
        origins: BTreeMap::new(),
        origin: Cow::Borrowed(page.event),
    };
    if let Some(history) = history {
        roll.look_around(history)?;
    }
    Ok(GameParts {
        title: roll.title(),
        headline: Some(roll.as_headline().to_string()),
        facts: roll.as_facts().to_string(),
        panels: roll.as_panels().to_string(),
        ..GameParts::default()
    })
}

impl RollPage<'_> {
    /// Adds what other events of the log say.
    fn look_around(&mut self, history: &History) -> Result<(), Problem> {
        let event = self.page.event;
        self.origin = origin_of(history, event)?;
        self.neighbours = neighbours(history, event)?;
        self.amendments = last_amendments(history, event, &self.neighbours)?;
        for neighbour in &self.neighbours {
            self.origins.insert(neighbour.seq, origin_of(history, neighbour)?.into_owned());
        }
        Ok(())
    }

    /// Whom the roll belongs to.
    fn person(&self) -> String {
        self.whose().for_whom.map_or_else(|| self.page.actor(), one_line)
    }

    fn whose(&self) -> Caption<'_> {
        self.origin.caption().unwrap_or_default()
    }

    fn person_link(&self) -> String {
        let Caption { for_whom, account, .. } = self.whose();
        let mut query =
            form_urlencoded::Serializer::new(self.page.query().trim_start_matches('?').to_owned());
        query
            .extend_pairs(account.map(|account| ("account", account)).or(for_whom.map(|name| ("for", name))));
        format!("/sessions/{}/players/{}?{}", self.page.session, self.page.event.actor, query.finish())
    }

    fn title(&self) -> Option<String> {
        let ending = match (results_of(self.page.event).as_slice(), amended_total(self.page.sequels)) {
            ([], _) => ", which failed".to_owned(),
            (results, None) => format!(" and got {}", story::list(results)),
            (results, Some(total)) => format!(" and got {}, amended to {total}", story::list(results)),
        };
        Some(format!("{} rolled {}{ending}", self.person(), self.caption.canonical?))
    }

    fn outcome(&self) -> Option<&Outcome> {
        Table::own_outcome(self.page.event.outcomes.first()?)
    }

    fn sets(&self) -> Vec<Set> {
        roll_of(self.page.event).as_ref().map(Set::all_of).unwrap_or_default()
    }

    /// What was typed, if it is not the canonical form.
    fn typed(&self) -> Option<&str> {
        match self.command {
            Command::Roll { expr, canonical, .. }
            | Command::RollFor { expr, canonical, .. }
            | Command::Reveal { expr, canonical, .. } => (expr != canonical).then_some(expr),
            _ => None,
        }
    }

    /// The rounding, if it is not the usual one.
    fn rounding(&self) -> Option<String> {
        match self.command {
            Command::Roll { rounding, .. }
            | Command::RollFor { rounding, .. }
            | Command::Reveal { rounding, .. } => {
                (*rounding != Rounding::Floor).then(|| story::word(rounding))
            }
            _ => None,
        }
    }

    fn source(&self) -> Option<&str> {
        post_link(&self.caption)
    }

    /// Whom a neighbouring roll was for, if not the same person.
    fn other_person(&self, event: &Event) -> Option<String> {
        let other = self.origins.get(&event.seq)?.caption().unwrap_or_default();
        let is_other = !seem_one_person(&self.whose(), &other);
        is_other.then(|| other.for_whom.map_or_else(|| self.page.actor(), one_line))
    }

    /// A neighbouring roll's label, and its result in one line.
    fn summary(&self, event: &Event) -> (Option<String>, String) {
        let caption = event.caption().unwrap_or_default();
        let result = match (caption.canonical, results_of(event).as_slice()) {
            (None, _) => "sealed".to_owned(),
            (Some(canonical), []) => format!("{canonical} failed"),
            (Some(canonical), outputs) => format!("{canonical} = {}", story::list(outputs)),
        };
        (caption.label.map(one_line), shortened(&one_line(&result), MAX_SUMMARY_CHARS / 2))
    }

    /// What a neighbouring roll was amended to, if it was.
    fn amendment(&self, event: &Event) -> Option<String> {
        let total = amended_total(std::slice::from_ref(self.amendments.get(&event.seq)?));
        Some(total.map_or_else(|| "amended".to_owned(), |total| format!("amended to {total}")))
    }

    /// An amendment's own token does not open the roll that it amends.
    fn opens_amended_roll(&self) -> bool {
        !matches!(self.page.scope, Scope::Event { shared, .. } if shared == self.page.event.seq)
    }
}
