//! One witness's stream, and the requests that go with it: the hello that proves its key, and its answers.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use futures_util::stream::{self, BoxStream, Stream, StreamExt};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{oneshot, watch};

use super::Checked;
use super::news::Briefing;
use super::presence::Listing;
use crate::api::{Challenged, Problem, Witnesses};
use crate::kernel::game::{Actor, Viewer};
use crate::kernel::{Answer, Challenge, Cursor, Hello, SessionId};
use crate::proof::WitnessKey;
use crate::server::service::audience::{Chunk, message};
use crate::server::service::loaded::Loaded;
use crate::server::service::metrics::Counted;
use crate::server::service::streams::merge;
use crate::server::service::task::Message;
use crate::server::service::{Caller, Service};

/// Checking more shares than this is work for another thread.
const MAX_SHARES_CHECKED_IN_PLACE: usize = 2;
/// Checking a full pledge's shares takes tens of milliseconds.
const MAX_CHECKS_PER_PLEDGE: u32 = 4;

/// The members' open streams, by their challenges. An answer finds its pledge here, without the session's task.
#[derive(Default)]
pub struct Connections(Mutex<HashMap<[u8; 16], Arc<Connection>>>);

pub struct Connection {
    session: SessionId,
    pub player: Actor,
    pub token: String,
    /// The key, and where its memory stood, once the hello has come.
    hello: OnceLock<(WitnessKey, Cursor)>,
    /// The stream holds its one receiver.
    briefing: watch::Sender<Option<Briefing>>,
    /// Its first answer to a pledge passes the limits on requests.
    owes_answer: AtomicBool,
    checks_left: AtomicU32,
}

impl Connection {
    /// It is open for as long as the receiver lives.
    pub fn new(
        session: SessionId,
        player: Actor,
        token: String,
    ) -> (Arc<Self>, watch::Receiver<Option<Briefing>>) {
        let ((briefing, briefings), (hello, owes_answer, checks_left)) =
            (watch::channel(None), Default::default());
        (Arc::new(Self { session, player, token, hello, briefing, owes_answer, checks_left }), briefings)
    }

    pub fn is_open(&self) -> bool {
        !self.briefing.is_closed()
    }

    pub fn bind(&self, hello: &Hello) -> Result<(), Problem> {
        self.hello.set((hello.key, hello.cursor)).map_err(|_| no_challenge())
    }

    pub fn brief(&self, briefing: Briefing) {
        self.owes_answer.store(briefing.pledge.is_some(), Ordering::Relaxed);
        self.checks_left.store(MAX_CHECKS_PER_PLEDGE, Ordering::Relaxed);
        self.briefing.send_replace(Some(briefing));
    }
}

/// The part of a member's stream that brings news.
struct Relay {
    service: Service,
    challenge: Challenge,
    connection: Arc<Connection>,
    /// None only while this is dropped.
    briefings: Option<watch::Receiver<Option<Briefing>>>,
    /// Where the last news left the witness.
    sent: Option<Cursor>,
    counted: Option<Counted>,
}

impl Relay {
    async fn next(&mut self) -> Option<Chunk> {
        let briefings = self.briefings.as_mut()?;
        let mut briefing = loop {
            briefings.changed().await.ok()?;
            let briefing = briefings.borrow_and_update().clone()?;
            // News that was read from the store may have been later than this.
            if self.sent.is_none_or(|sent| sent.size < briefing.standing.size) {
                break briefing;
            }
        };
        let (key, first) = *self.connection.hello.get()?;
        self.counted.get_or_insert_with(|| Counted::new(&self.service.metrics().witnesses_connected));
        let from = self.sent.unwrap_or(first);
        briefing.standing.restore.take_if(|restore| self.sent.is_some_and(|sent| *restore < sent.size));
        let (news, standing) = match briefing.news(from) {
            Some(news) => (news, briefing.standing),
            None => {
                let Connection { session, token, .. } = &*self.connection;
                let caller = Caller { session: *session, token: Some(token.clone()) };
                self.service.read_news(&caller, key, from, false).await.ok()?
            }
        };
        self.sent = Some(standing.cursor());
        Some(message("news", &news))
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.briefings = None;
        self.service.0.connections.0.lock().remove(&self.challenge.0);
        if self.connection.hello.get().is_some() {
            self.service.0.registry.nudge(self.connection.session);
        }
    }
}

impl Service {
    pub async fn witnesses(&self, caller: &Caller) -> Result<Witnesses, Problem> {
        let token = caller.token.clone();
        let describe =
            move |loaded: &mut Loaded| loaded.admit_reader(token.as_deref()).map(|()| loaded.witnesses());
        self.run_in_task(caller.session, describe).await
    }

    /// [`Service::witness_messages`] as a stream of their own.
    pub async fn witness_stream(&self, caller: Caller) -> Result<impl Stream<Item = Chunk> + use<>, Problem> {
        Ok(self.live(self.witness_messages(caller).await?))
    }

    /// Who is present, whenever that changes. A member also gets a challenge, and news once it has answered that.
    pub async fn witness_messages(&self, caller: Caller) -> Result<BoxStream<'static, Chunk>, Problem> {
        let token = caller.token.clone();
        let follow = move |loaded: &mut Loaded| {
            loaded.admit_reader(token.as_deref())?;
            let viewer = loaded.viewer(token.as_deref());
            Ok((loaded.follow_witnesses(viewer)?, viewer, loaded.session().access_changed_at))
        };
        let (listings, viewer, access) = self.run_in_task(caller.session, follow).await?;
        let mut parts = vec![self.listings(caller.clone(), viewer, access, listings).boxed()];
        if let (Viewer::Player(player), Some(token)) = (viewer, caller.token) {
            let (connection, briefings) = Connection::new(caller.session, player, token);
            let (challenge, service, briefings) = (Challenge(rand::random()), self.clone(), Some(briefings));
            self.0.connections.0.lock().insert(challenge.0, Arc::clone(&connection));
            let relay = Relay { service, challenge, connection, briefings, sent: None, counted: None };
            let news = stream::unfold(relay, |mut relay| async { Some((relay.next().await?, relay)) });
            parts.push(
                stream::iter([message("challenge", &Challenged { challenge, player })]).chain(news).boxed(),
            );
        }
        Ok(merge(parts).boxed())
    }

    /// Ends when the caller is no longer the viewer that they were at `access`.
    fn listings(
        &self,
        caller: Caller,
        viewer: Viewer,
        access: u64,
        mut listings: watch::Receiver<Listing>,
    ) -> impl Stream<Item = Chunk> + use<> {
        listings.mark_changed();
        let start = (self.clone(), caller, access, listings);
        stream::unfold(start, move |(service, caller, admitted_at, mut listings)| async move {
            listings.changed().await.ok()?;
            let Listing { chunk, access, .. } = listings.borrow_and_update().clone();
            if access != admitted_at && service.copy(&caller).await.ok()?.viewer != viewer {
                return None;
            }
            Some((chunk, (service, caller, access, listings)))
        })
    }

    /// Makes a key present, for as long as the stream that brought its challenge is open.
    pub async fn greet_witness(&self, caller: &Caller, hello: Hello) -> Result<Witnesses, Problem> {
        let (token, connection) = (caller.token.clone(), self.connection(caller.session, hello.challenge));
        let admit = move |loaded: &mut Loaded| {
            let player = loaded.admit_member(token.as_deref())?;
            let connection = connection.filter(|connection| connection.player == player);
            loaded.admit_witness(connection.ok_or_else(no_challenge)?, &hello)
        };
        let (service, caller) = (self.clone(), caller.clone());
        // The second visit starts the batch that makes it present, so it is made even if the caller hangs up.
        let greet = self.0.runtime.spawn(async move {
            service.run_in_task(caller.session, admit).await?;
            service.witnesses(&caller).await
        });
        greet.await.map_err(|_| Problem::internal())?
    }

    /// Checks a witness's answer, and passes it to the session's task.
    pub async fn take_answer(
        &self,
        caller: &Caller,
        challenge: Challenge,
        answer: Answer,
    ) -> Result<(), Problem> {
        let connection = self.connection(caller.session, challenge);
        let Some(connection) = connection.filter(|connection| connection.hello.get().is_some()) else {
            // To a stranger, a private session does not exist.
            return self.copy(caller).await.and(Err(no_challenge()));
        };
        let pledge = connection.briefing.borrow().as_ref().and_then(|briefing| briefing.pledge.clone());
        let pledge = pledge.filter(|pledge| pledge.seq == answer.pledge).ok_or_else(|| {
            Problem::new(
                409,
                "no_pledge",
                "that pledge is not open for this witness; it may be settled already",
            )
        })?;
        let spend = |left: u32| left.checked_sub(1);
        if connection.checks_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_err() {
            return Err(Problem::rate_limited("this stream has answered that pledge often enough", 1));
        }
        let is_quick = pledge.commands.len() <= MAX_SHARES_CHECKED_IN_PLACE;
        let check = move || pledge.check(&answer).map(|answer| Checked { pledge, answer });
        let checked = if is_quick { check() } else { on_all_cores(check).await? };
        let checked = checked.map_err(|violation| Problem::new(403, "bad_answer", violation.to_string()))?;
        self.send(caller.session, Message::Answer(checked))
    }

    /// Says, once, that this stream owes an answer. Otherwise the commands that wait for it could crowd it out.
    pub fn claim_answer(&self, challenge: Challenge) -> bool {
        let connections = self.0.connections.0.lock();
        connections.get(&challenge.0).is_some_and(|open| open.owes_answer.swap(false, Ordering::Relaxed))
    }

    fn connection(&self, session: SessionId, challenge: Challenge) -> Option<Arc<Connection>> {
        self.0.connections.0.lock().get(&challenge.0).filter(|open| open.session == session).cloned()
    }
}

/// A whole table waits for this work, so it has threads of its own: those that rayon shares out are of low priority.
async fn on_all_cores<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
    static THREADS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        ThreadPoolBuilder::new().thread_name(|_| "shares".into()).panic_handler(drop).build().ok()
    });
    let Some(threads) = &*THREADS else { return Ok(work()) };
    let (done, result) = oneshot::channel();
    threads.spawn(move || _ = done.send(work()));
    result.await.map_err(|_| Problem::internal())
}

fn no_challenge() -> Problem {
    let detail =
        "this node has no open stream of yours with that challenge, or it is used up; open a new stream";
    Problem::new(409, "no_challenge", detail)
}
