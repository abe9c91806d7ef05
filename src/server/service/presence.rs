//! Who is at a session now. A visit lasts as long as its feed, and nothing of it is logged.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use futures_util::stream::{self, Stream, StreamExt};
use tokio::sync::watch;

use super::audience::{Chunk, message};
use super::loaded::Loaded;
use super::{Caller, Service};
use crate::api::{Present, PresentPlayer, Problem, Visit, Whereabouts};
use crate::kernel::game::Viewer;

/// A feed tells who is present no more often than this, however fast they come and go.
const INTERVAL: Duration = Duration::from_millis(500);
const MAX_PLACE_LETTERS: usize = 20;

#[derive(Default)]
pub struct Presence {
    /// Made when it is first used, which in a bot's session is never.
    room: LazyLock<watch::Sender<Room>>,
    /// The session's `access_changed_at` when the visitors' tokens were last checked.
    access: u64,
}

#[derive(Default)]
struct Room {
    /// By the number of their visit.
    visitors: BTreeMap<u32, Visitor>,
    /// How many times anyone has told their place.
    moves: u64,
    /// The message that describes it, made once for all feeds.
    told: OnceLock<Chunk>,
}

struct Visitor {
    token: Option<String>,
    viewer: Viewer,
    place: Option<String>,
    is_away: bool,
    /// [`Room::moves`] at their latest.
    moved: u64,
}

/// Ends its visit when the feed is dropped.
struct Stay {
    room: watch::Sender<Room>,
    visit: u32,
}

impl Drop for Stay {
    fn drop(&mut self) {
        change(&self.room, |room| room.visitors.remove(&self.visit));
    }
}

fn change<T>(room: &watch::Sender<Room>, edit: impl FnOnce(&mut Room) -> T) {
    room.send_modify(|room| {
        room.told.take();
        edit(room);
    });
}

impl Room {
    /// A player with several feeds is where they last were, in a page that they can see if there is one.
    fn present(&self) -> Present {
        let mut visitors: Vec<_> = self.visitors.values().collect();
        visitors.sort_by_key(|visitor| (!visitor.is_away, visitor.moved));
        let (mut players, mut spectators) = (BTreeMap::new(), 0);
        for Visitor { viewer, place, is_away, .. } in visitors {
            match *viewer {
                Viewer::Player(player) => {
                    players.insert(player, PresentPlayer { player, place: place.clone(), away: *is_away });
                }
                Viewer::Public => spectators += 1,
            }
        }
        Present { players: players.into_values().collect(), spectators }
    }

    /// None once that visit has ended.
    fn message_for(&self, visit: u32) -> Option<Chunk> {
        self.visitors.get(&visit)?;
        Some(Chunk::clone(self.told.get_or_init(|| message("presence", &self.present()))))
    }
}

impl Loaded {
    /// Ends each visit whose token no longer makes its bearer what they were.
    pub(super) fn review_visits(&mut self) {
        let access = self.session().access_changed_at;
        if std::mem::replace(&mut self.audience.presence.access, access) == access {
            return;
        }
        let is_valid = |Visitor { token, viewer, .. }: &Visitor| {
            self.admit_reader(token.as_deref()).is_ok() && self.viewer(token.as_deref()) == *viewer
        };
        if let Some(room) = LazyLock::get(&self.audience.presence.room) {
            change(room, |room| room.visitors.retain(|_, visitor| is_valid(visitor)));
        }
    }

    fn begin_visit(&self, token: Option<String>) -> Result<Stay, Problem> {
        self.admit_reader(token.as_deref())?;
        let viewer = self.viewer(token.as_deref());
        let room = self.audience.presence.room.clone();
        // By chance, so that a number from another node, or from before a restart, names no visit here.
        let mut numbers = std::iter::repeat_with(rand::random::<u32>);
        let visit = numbers.find(|visit| !room.borrow().visitors.contains_key(visit)).unwrap_or_default();
        let visitor = Visitor { token, viewer, place: None, is_away: false, moved: 0 };
        change(&room, |room| room.visitors.insert(visit, visitor));
        Ok(Stay { room, visit })
    }
}

impl Service {
    /// The caller's visit, then who is present: at once, and after each change. It ends when their token does.
    pub async fn visit(&self, caller: Caller) -> Result<impl Stream<Item = Chunk> + use<>, Problem> {
        let begin = move |loaded: &mut Loaded| loaded.begin_visit(caller.token);
        let stay = self.run_in_task(caller.session, begin).await?;
        let first = message("visit", &Visit { visit: stay.visit });
        let start = (stay.room.subscribe(), stay, None::<Chunk>);
        let lists = stream::unfold(start, |(mut room, stay, sent)| async move {
            loop {
                if sent.is_some() {
                    tokio::time::sleep(INTERVAL).await;
                    room.changed().await.ok()?;
                }
                let chunk = room.borrow_and_update().message_for(stay.visit)?;
                if sent.as_ref() != Some(&chunk) {
                    return Some((Chunk::clone(&chunk), (room, stay, Some(chunk))));
                }
            }
        });
        Ok(stream::iter([first]).chain(lists))
    }

    pub async fn present(&self, caller: Caller) -> Result<Present, Problem> {
        let list = move |loaded: &mut Loaded| {
            loaded.admit_reader(caller.token.as_deref())?;
            Ok(loaded.audience.presence.room.borrow().present())
        };
        self.run_in_task(caller.session, list).await
    }

    /// Says where the member is whose feed began that visit.
    pub async fn move_visitor(&self, caller: Caller, whereabouts: Whereabouts) -> Result<(), Problem> {
        let Whereabouts { visit, place, away } = whereabouts;
        let is_word = place.bytes().all(|letter| letter.is_ascii_lowercase());
        if !is_word || !(1..=MAX_PLACE_LETTERS).contains(&place.len()) {
            let rule = format!("in the body: `place` must be 1 to {MAX_PLACE_LETTERS} lower-case letters");
            return Err(Problem::new(400, "invalid_command", rule));
        }
        let update = move |loaded: &mut Loaded| {
            let viewer = Viewer::Player(loaded.admit_member(caller.token.as_deref())?);
            let room = &loaded.audience.presence.room;
            if room.borrow().visitors.get(&visit).is_none_or(|visitor| visitor.viewer != viewer) {
                let detail = "you have no such visit on this server; open a feed with `also=presence`";
                return Err(Problem::new(409, "no_visit", detail));
            }
            change(room, |room| {
                room.moves += 1;
                if let Some(visitor) = room.visitors.get_mut(&visit) {
                    (visitor.place, visitor.is_away) = (Some(place), away.unwrap_or(false));
                    visitor.moved = room.moves;
                }
            });
            Ok(())
        };
        self.run_in_task(caller.session, update).await
    }
}
