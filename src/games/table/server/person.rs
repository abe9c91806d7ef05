//! One person's page: their rolls in order, what became of each, and how their dice fell.

use std::collections::BTreeMap;

use askama::Template;
use serde::Deserialize;

use super::rolls::{Whose, post_link};
use crate::api::{Problem, one_line, shortened};
use crate::games::table::{Command, Outcome, Table};
use crate::kernel::audit::story::{self, count};
use crate::kernel::audit::{DieReport, Faces, Fit, roll_of};
use crate::kernel::game::{Actor, Names, Sequel};
use crate::kernel::people::Person;
use crate::kernel::{Event, Listed, SessionId, Visibility};
use crate::server::pages::faces::{self, Chart};
use crate::server::pages::{MAX_SUMMARY_CHARS, event_path, time_of};
use crate::server::service::{History, Showing};

/// Of the stored bytes of rolls, and again of what reveals and amends them. It is about 4,000 of a bot's rolls.
const BYTES_PER_PAGE: usize = 1 << 20;

/// With neither a name nor an account, the page is of the player's own rolls.
#[derive(Deserialize)]
pub struct PersonQuery {
    #[serde(rename = "for")]
    for_whom: Option<String>,
    account: Option<String>,
    /// The first event to look at.
    from: Option<u64>,
}

#[derive(Template)]
#[template(config = "src/askama.toml", path = "games/table/server/person.html")]
struct PersonPage<'a> {
    session: SessionId,
    session_name: &'a str,
    read_token: Option<&'a str>,
    player: Actor,
    whose: Whose,
    name: String,
    /// None if the rolls are the player's own.
    sender: Option<String>,
    account: Option<String>,
    former_names: Vec<String>,
    from: u64,
    found: Found,
    dice: Vec<DieReport>,
    fit: Option<Fit>,
}

#[derive(Default)]
struct Found {
    rows: Vec<Row>,
    faces: Faces,
    /// The first event of the next page.
    next: Option<u64>,
    /// The last event that was searched for reveals and amendments, if the log goes on after it.
    searched_to: Option<u64>,
}

/// An open or a sealed roll.
struct Row {
    seq: u64,
    time: String,
    label: Option<String>,
    /// None while it is sealed.
    dice: Option<String>,
    is_unrevealed: bool,
    post: Option<String>,
    /// None if it drew nothing.
    witnesses: Option<String>,
    is_missed: bool,
    /// Its reveal and its amendments, each with its event.
    sequels: Vec<(u64, String)>,
}

pub fn page(
    table: &Table,
    Showing { history, opening, roster, .. }: &Showing,
    player: Option<Actor>,
    PersonQuery { for_whom, account, from }: PersonQuery,
    read_token: Option<&str>,
) -> Result<String, Problem> {
    let seated = player.and_then(|player| Some((player, roster.seat(player)?.name.clone())));
    let (player, seat) =
        seated.ok_or_else(|| Problem::new(404, "no_player", "this game has no such player"))?;
    let for_whom = account.is_none().then(|| for_whom.unwrap_or_default());
    let whose = Whose { player: Some(player), for_whom, account };
    let asked = whose.account.as_deref().or(whose.for_whom.as_deref()).filter(|asked| !asked.is_empty());
    let account = whose.account.clone().or_else(|| match table.people.named_at(u64::MAX, player, asked?) {
        Person::Account(account) => Some(account),
        _ => None,
    });
    let mut names: Vec<_> =
        account.iter().flat_map(|account| table.people.names_of(player, account)).map(one_line).collect();
    let name = names.pop().unwrap_or_else(|| one_line(asked.unwrap_or(&seat)));
    names.retain(|former| former.to_lowercase() != name.to_lowercase());
    names.dedup();

    let from = from.unwrap_or(0).min(history.size);
    let found = Found::search(table, history, &roster.names(), &whose, from)?;
    // Otherwise anyone could make this server show any words as a heading.
    if found.rows.is_empty() && asked.is_some() && found.next.is_none() && from == 0 {
        return Err(Problem::new(404, "no_person", "this player has sent no roll for that person"));
    }
    let (dice, fit) = found.faces.report();
    let page = PersonPage {
        session: history.id,
        session_name: &opening.name,
        // Any text passes for a token where none is needed, and it must not get into the page's links.
        read_token: read_token.filter(|_| opening.visibility == Visibility::Private),
        player,
        name,
        sender: asked.is_some().then_some(seat),
        account,
        former_names: names,
        whose,
        from,
        found,
        dice,
        fit,
    };
    Ok(page.to_string())
}

impl Found {
    fn search(
        table: &Table,
        history: &History,
        names: &Names,
        whose: &Whose,
        from: u64,
    ) -> Result<Self, Problem> {
        let (mut found, end) = (Self::default(), history.size.min(from + History::MAX_SEARCHED));
        // The row of each roll and each reveal, by seq.
        let mut rows = BTreeMap::new();
        let (mut bytes, mut searched) = (0, from);
        for stored in history.events(from..end) {
            let (event, raw) = stored?;
            if bytes > 2 * BYTES_PER_PAGE {
                break;
            }
            searched += 1;
            let row = match event.sequel() {
                Some(Sequel::Reveals(seq) | Sequel::Amends(seq)) => match rows.get(&seq) {
                    Some(&row) => row,
                    None => continue,
                },
                None if event.caption().is_none() || !whose.includes(&table.people, &event) => continue,
                None if bytes > BYTES_PER_PAGE => {
                    found.next.get_or_insert(event.seq);
                    continue;
                }
                None => {
                    found.rows.push(Row::new(&event, names, table.seals.contains_key(&event.seq)));
                    found.rows.len() - 1
                }
            };
            found.rows[row].take(&event, &mut found.faces);
            rows.insert(event.seq, row);
            bytes += raw.len();
        }
        let unsearched = Some(searched).filter(|searched| *searched < history.size);
        Ok(Self { next: found.next.or(unsearched), searched_to: unsearched.map(|next| next - 1), ..found })
    }
}

impl Row {
    fn new(event: &Event, names: &Names, is_unrevealed: bool) -> Self {
        let post = event.caption().as_ref().and_then(post_link).map(str::to_owned);
        let (seq, time) = (event.seq, time_of(event));
        let witnesses = story::witnesses(event, names).map(|words| one_line(&words));
        let is_missed = event.witnessed().is_some_and(|witnessed| !witnessed.missed.is_empty());
        Self {
            seq,
            time,
            label: None,
            dice: None,
            is_unrevealed,
            post,
            witnesses,
            is_missed,
            sequels: Vec::new(),
        }
    }

    /// Adds what the roll itself says, or its reveal, or an amendment.
    fn take(&mut self, event: &Event, faces: &mut Faces) {
        let outcome = event.outcomes.first().and_then(Table::own_outcome);
        match (Table::own_command(&event.command), outcome) {
            (Some(Command::Amend { add, note, .. }), Some(Outcome::Amended { total, .. })) => {
                let total = total.map(|total| format!(", to {total}")).unwrap_or_default();
                self.sequels.push((event.seq, format!("Amended by {add:+}{total}: “{}”", one_line(note))));
            }
            (Some(Command::Reveal { .. }), _) => {
                self.sequels.push((event.seq, "Sealed, and revealed".into()))
            }
            _ => {}
        }
        let caption = event.caption().unwrap_or_default();
        let Some(canonical) = caption.canonical else { return };
        let roll = roll_of(event);
        let dice = roll.as_ref().map_or_else(|| format!("{canonical} failed"), |roll| roll.text());
        self.dice = Some(shortened(&one_line(&dice), MAX_SUMMARY_CHARS));
        self.label = caption.label.map(one_line);
        // As in an audit, sealed rolls are left out, since their roller chooses which to show.
        if let Some(roll) = roll.filter(|_| event.sequel().is_none()) {
            for (&sides, &face) in roll.record().sides.iter().zip(roll.faces()) {
                faces.note(sides.into(), u64::from(face) - 1);
            }
        }
    }
}

impl PersonPage<'_> {
    fn link(&self, seq: &u64) -> String {
        let query = self.read_token.map(|token| format!("?token={token}")).unwrap_or_default();
        event_path(self.session, seq, None) + &query
    }

    fn csv_link(&self) -> String {
        format!("/v1/sessions/{}/rolls.csv?{}", self.session, self.query("player", self.player.into()))
    }

    fn link_from(&self, from: &u64) -> String {
        format!("/sessions/{}/players/{}?{}", self.session, self.player, self.query("from", *from))
    }

    /// The same person for the same reader, and one more parameter.
    fn query(&self, name: &str, value: u64) -> String {
        let (mut query, value) = (form_urlencoded::Serializer::new(String::new()), value.to_string());
        let Whose { for_whom, account, .. } = &self.whose;
        let pairs = [
            (name, Some(&*value)),
            ("for", for_whom.as_deref()),
            ("account", account.as_deref()),
            ("token", self.read_token),
        ];
        query.extend_pairs(pairs.into_iter().filter_map(|(name, value)| Some((name, value?)))).finish()
    }

    fn summary(&self) -> String {
        let unrevealed = self.found.rows.iter().filter(|row| row.is_unrevealed).count();
        let seals = if unrevealed > 0 {
            format!(", {unrevealed} of them sealed and never revealed")
        } else {
            String::new()
        };
        let part = if self.from > 0 || self.found.next.is_some() { " on this page" } else { "" };
        format!("{}{part}{seals}", count(self.found.rows.len(), "roll"))
    }
}
