//! Finds rolls by reading the log, which needs no index and so costs a command nothing.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::api::{Page, Problem};
use crate::dice::Roll;
use crate::kernel::audit::{roll_of, story};
use crate::kernel::game::{Actor, Caption, Sequel};
use crate::kernel::people::{People, Person};
use crate::kernel::{Event, Rendering};
use crate::server::http::embed;
use crate::server::service::{History, Showing, Stored};

const EVENTS_PER_READ: u64 = 128;
/// Of stored bytes. With every die spelled out, a page can be forty times that.
const BYTES_PER_PAGE: usize = 128 << 10;
const NEIGHBOURS_EACH_WAY: u32 = 3;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RollsQuery {
    /// Only those that the player with this number sent.
    pub player: Option<Actor>,
    /// Only those made for the last person to have had this name, in any letter case, whatever they were called at
    /// the time. Empty asks for those made for nobody else.
    #[serde(rename = "for")]
    pub for_whom: Option<String>,
    /// Only those made for the person with this account.
    pub account: Option<String>,
    /// Only those with this label.
    pub label: Option<String>,
    /// Also lists the `amend` events. Each goes with the person of its roll, and `label` does not apply to it.
    pub amendments: Option<bool>,
    /// Only this event, and what amends or reveals it.
    pub about: Option<u64>,
    pub order: Option<Order>,
    /// The first event to look at; by default the log's first, or its last when the newest come first.
    pub from: Option<u64>,
    /// 100 by default; above 1,000 counts as 1,000.
    pub limit: Option<NonZeroU32>,
}

/// Whose rolls are wanted, as in a [`RollsQuery`].
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Whose {
    /// Only those that the player with this number sent.
    pub player: Option<Actor>,
    /// Only those made for this person, as in the list of rolls.
    #[serde(rename = "for")]
    pub for_whom: Option<String>,
    /// Only those made for the person with this account.
    pub account: Option<String>,
}

impl Whose {
    /// `roll` is an open or a sealed one.
    pub fn includes(&self, people: &People, roll: &Event) -> bool {
        let (seq, sender, caption) = (roll.seq, roll.actor, roll.caption().unwrap_or_default());
        let has_name = |name: &String| match name.as_str() {
            "" => caption.for_whom.is_none(),
            name => people.is_for(name, seq, sender, &caption),
        };
        let has_account =
            |account: &String| people.of(seq, sender, &caption) == Person::Account(account.clone());
        self.player.is_none_or(|player| player == sender)
            && self.for_whom.as_ref().is_none_or(has_name)
            && self.account.as_ref().is_none_or(has_account)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Oldest,
    Newest,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RollPage {
    /// Rolls, sealed rolls and reveals, and amendments if they were asked for.
    #[schemars(with = "Vec<RollEvent<'static>>")]
    pub events: Vec<Box<RawValue>>,
    /// The name of each player who sent one of them, by the `actor` that an event has.
    pub senders: BTreeMap<String, String>,
    /// In a private session, the token that opens each of these events alone, by its `seq`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tokens: BTreeMap<String, String>,
    /// The `from` of the next page, or null at the end. One request searches a bounded part of the log, so
    /// even an empty page can have a next.
    pub next: Option<u64>,
}

/// An event, with its dice as its receipt shows them.
#[derive(Serialize, JsonSchema)]
pub struct RollEvent<'a> {
    #[serde(flatten)]
    pub event: Rendering<'a>,
    /// Absent if the roll is sealed, or failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll: Option<Roll>,
}

impl RollPage {
    pub fn find(people: &People, showing: &Showing, query: &RollsQuery) -> Result<Self, Problem> {
        let (history, names) = (&showing.history, showing.roster.names());
        let RollsQuery { player, for_whom, account, .. } = query.clone();
        let whose = Whose { player, for_whom, account };
        let (stored, next) = search(history, query, |roll| whose.includes(people, roll))?;
        let sender = |(event, _): &Stored| (event.actor.to_string(), story::player(event.actor, &names));
        let render = |(event, raw): &Stored| {
            embed(&RollEvent { event: Rendering::new(event, raw), roll: roll_of(event) })
        };
        let (events, senders) = (stored.iter().map(render).collect(), stored.iter().map(sender).collect());
        Ok(Self { events, senders, tokens: history.tokens_of(&stored), next })
    }
}

/// The same person's nearest rolls and the actor's adjacent ones, this one among them, oldest first.
pub fn neighbours(history: &History, event: &Event) -> Result<Vec<Event>, Problem> {
    if event.caption().is_none() {
        return Ok(Vec::new());
    }
    let origin = origin_of(history, event)?;
    let (caption, mut neighbours) = (origin.caption().unwrap_or_default(), Vec::new());
    // Anyone may set `for`, so the actor's very next rolls are shown whomever they were for.
    for (is_anyone, count) in [(false, NEIGHBOURS_EACH_WAY), (true, 1)] {
        for order in [Order::Newest, Order::Oldest] {
            let query = RollsQuery {
                player: Some(event.actor),
                order: Some(order),
                from: Some(event.seq),
                limit: NonZeroU32::new(count + 1),
                ..RollsQuery::default()
            };
            let is_wanted =
                |roll: &Event| is_anyone || seem_one_person(&caption, &roll.caption().unwrap_or_default());
            neighbours.extend(search(history, &query, is_wanted)?.0.into_iter().map(|(event, _)| event));
        }
    }
    neighbours.sort_by_key(|event| event.seq);
    neighbours.dedup_by_key(|event| event.seq);
    Ok(neighbours)
}

/// The latest amendment of each of `rolls` that has one, by the roll's number. It searches as far past `event` as
/// that event's page does for its own.
pub fn last_amendments(
    history: &History,
    event: &Event,
    rolls: &[Event],
) -> Result<BTreeMap<u64, Event>, Problem> {
    let end = history.size.min(event.seq + 1 + History::MAX_SEARCHED);
    let mut found = BTreeMap::new();
    for stored in history.events(rolls.first().map_or(end, |first| first.seq)..end) {
        let (later, _) = stored?;
        match later.sequel() {
            Some(Sequel::Amends(seq)) if rolls.iter().any(|roll| roll.seq == seq) => found.insert(seq, later),
            _ => continue,
        };
    }
    Ok(found)
}

/// The post that asked for a roll. The rules refuse any other address too, but a link must not rest on what a store
/// holds.
pub fn post_link<'a>(caption: &Caption<'a>) -> Option<&'a str> {
    caption.source.filter(|source| source.starts_with("https://") || source.starts_with("http://"))
}

/// As far as two rolls of one sender can tell by themselves.
pub fn seem_one_person(one: &Caption, other: &Caption) -> bool {
    match one.account.zip(other.account) {
        Some((one, other)) => one == other,
        None => one.for_whom.map(str::to_lowercase) == other.for_whom.map(str::to_lowercase),
    }
}

/// The roll that says whom an event is for: itself, or the one that it reveals or amends.
pub fn origin_of<'a>(history: &History, event: &'a Event) -> Result<Cow<'a, Event>, Problem> {
    let mut origin = Cow::Borrowed(event);
    while let Some(Sequel::Reveals(seq) | Sequel::Amends(seq)) = origin.sequel() {
        origin = Cow::Owned(history.event(seq)?.0);
    }
    Ok(origin)
}

/// A page of the rolls that match, and where the next page starts. `is_wanted` judges their person.
fn search(
    history: &History,
    query: &RollsQuery,
    is_wanted: impl Fn(&Event) -> bool,
) -> Result<(Vec<Stored>, Option<u64>), Problem> {
    let newest_first = query.order == Some(Order::Newest);
    let mut unread = if newest_first {
        0..query.from.map_or(history.size, |from| from.saturating_add(1).min(history.size))
    } else {
        query.from.unwrap_or(0).min(history.size)..history.size
    };
    let (limit, mut found, mut bytes) = (Page::length(query.limit), Vec::new(), 0);
    for _ in 0..History::MAX_SEARCHED / EVENTS_PER_READ {
        let length = EVENTS_PER_READ.min(unread.end - unread.start);
        let start = if newest_first { unread.end - length } else { unread.start };
        unread = if newest_first { 0..start } else { start + length..unread.end };

        let keep = |stored: Result<Stored, Problem>| -> Result<_, Problem> {
            let stored = stored?;
            let is_kept = matches(query, &stored.0) && is_wanted(&*origin_of(history, &stored.0)?);
            Ok(is_kept.then_some(stored))
        };
        let wanted = history.events(start..start + length).filter_map(|stored| keep(stored).transpose());
        for (event, raw) in first_page_of(wanted, newest_first)? {
            if found.len() == limit || bytes > BYTES_PER_PAGE {
                return Ok((found, Some(event.seq)));
            }
            bytes += raw.len();
            found.push((event, raw));
        }
        if unread.is_empty() {
            return Ok((found, None));
        }
    }
    Ok((found, Some(if newest_first { unread.end - 1 } else { unread.start })))
}

/// The events in the order wanted, up to and including the first that is sure not to fit on a page.
fn first_page_of(
    oldest_first: impl Iterator<Item = Result<Stored, Problem>>,
    newest_first: bool,
) -> Result<Vec<Stored>, Problem> {
    let mut kept = Vec::new();
    for stored in oldest_first {
        kept.insert(if newest_first { 0 } else { kept.len() }, stored?);
        let mut bytes = 0;
        let overflowing = kept.iter().position(|(_, raw): &Stored| {
            bytes += raw.len();
            bytes > BYTES_PER_PAGE
        });
        kept.truncate(overflowing.map_or(usize::MAX, |place| place + 2));
    }
    Ok(kept)
}

fn matches(query: &RollsQuery, event: &Event) -> bool {
    let is_wanted = match event.caption() {
        Some(caption) => query.label.as_ref().is_none_or(|label| label == caption.label.unwrap_or_default()),
        None => query.amendments == Some(true) && matches!(event.sequel(), Some(Sequel::Amends(_))),
    };
    let is_about = |seq| {
        event.seq == seq
            || matches!(event.sequel(), Some(Sequel::Amends(of) | Sequel::Reveals(of)) if of == seq)
    };
    is_wanted && query.about.is_none_or(is_about) && query.player.is_none_or(|player| player == event.actor)
}
