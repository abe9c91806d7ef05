//! Who waits for whom. Slow work is work that the test holds still, so nothing here is timed.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{StreamExt, TryStreamExt};
use parking_lot::RwLock;
use serde_json::{Value, json};
use tokio::task::JoinHandle;

use super::cache::{SNAPSHOT_KEY, encode_snapshot};
use super::readers::TURNS_PER_ASKER;
use super::testing::TestServer;
use super::{Caller, Encoded, GameCopy, History, quota};
use crate::api::{CreateSession, Problem};
use crate::games::arena::Arena;
use crate::games::factory::Factory;
use crate::games::table::Table;
use crate::kernel::game::Viewer;
use crate::kernel::{Listed, Snapshot, Visibility};
use crate::server::store::memory::CommitFailure;
use crate::server::store::{Store, Write};

/// The host of a new private session, and a guest with its read-only token.
fn open_private(server: &TestServer) -> [Caller; 2] {
    let options = CreateSession { visibility: Some(Visibility::Private), ..CreateSession::default() };
    let created = server.wait(server.service.create(options, None)).unwrap();
    [Some(created.token), created.read_token].map(|token| Caller { session: created.session, token })
}

fn roll() -> Value {
    json!({"type": "roll", "expr": "1d6"})
}

fn spectator(of: &Caller) -> Caller {
    Caller { token: None, ..of.clone() }
}

impl TestServer {
    fn start_read<T: Send + 'static>(
        &self,
        caller: &Caller,
        read: impl FnOnce(History) -> T + Send + 'static,
    ) -> JoinHandle<Result<T, Problem>> {
        let (service, caller) = (self.service.clone(), caller.clone());
        self.runtime.spawn(async move { service.read_log(&caller, |history| Ok(read(history))).await })
    }

    fn json(&self, view: Encoded) -> Value {
        let bytes = match view {
            Encoded::Small(bytes) => bytes,
            Encoded::Large(download) => self.wait(download.pieces().try_concat()).unwrap(),
        };
        serde_json::from_slice(&bytes).unwrap()
    }

    fn state(&self, caller: &Caller, at: Option<u64>) -> Value {
        self.json(self.wait(self.service.state(caller, at)).unwrap())
    }
}

#[test]
fn a_read_holds_up_no_command_and_keeps_the_state_that_it_began_with() {
    let server = TestServer::start();
    let (host, (began, has_begun), (go_on, may_go_on)) = (server.open(), mpsc::channel(), mpsc::channel());
    server.send(&host, json!({"type": "pause"}), None);
    let read = move |copy: GameCopy<Factory>| {
        began.send(json!(copy.game.view_of(None))).unwrap();
        may_go_on.recv().map(|()| json!(copy.game.view_of(None))).map_err(|_| Problem::internal())
    };
    let (service, reader) = (server.service.clone(), spectator(&host));
    let read = server.runtime.spawn(async move { service.read_game(&reader, read).await });
    let before = has_begun.recv().unwrap();

    server.send(&host, roll(), None);
    server.send(&host, json!({"type": "place_machine", "kind": "miner", "x": -6, "y": 0}), None);
    assert_ne!(server.state(&host, None)["factory"], before);
    go_on.send(()).unwrap();
    assert_eq!(server.wait(read).unwrap(), Ok(before));
}

#[test]
fn a_large_view_is_built_once_for_a_state() {
    let server = TestServer::start();
    let (host, builds) = (server.open(), Arc::new(AtomicUsize::new(0)));
    let reader = spectator(&host);
    for round in 1..=2 {
        let size = server.send(&host, roll(), None)["event"]["seq"].as_u64().unwrap() + 1;
        let views = (0..60).map(|_| {
            let builds = Arc::clone(&builds);
            server.service.public_view(&reader, "large", move |copy: GameCopy<Factory>| {
                builds.fetch_add(1, Ordering::Relaxed);
                Ok((copy.size, "x".repeat(70_000)))
            })
        });
        for view in server.wait(join_all(views)) {
            assert_eq!(server.json(view.unwrap())[0], size);
        }
        assert_eq!(builds.load(Ordering::Relaxed), round);
    }
}

#[test]
fn a_read_stops_when_its_caller_hangs_up() {
    let server = TestServer::start();
    let (host, (began, has_begun), (ended, has_ended)) = (server.open(), mpsc::channel(), mpsc::channel());
    let endless = || {
        let (began, ended) = (began.clone(), ended.clone());
        server.start_read(&host, move |history| {
            began.send(()).unwrap();
            let stop = std::iter::repeat_with(|| history.events(0..1).find_map(Result::err)).flatten().next();
            ended.send(stop.unwrap().code).unwrap();
        })
    };
    let running: Vec<_> = (0..TURNS_PER_ASKER).map(|_| (endless(), has_begun.recv().unwrap()).0).collect();
    let waiting = endless();
    drop((began, ended));

    waiting.abort();
    server.wait(waiting).unwrap_err();
    running.iter().for_each(JoinHandle::abort);
    assert_eq!(Vec::from_iter(has_ended.iter().take(TURNS_PER_ASKER)), ["caller_left"; TURNS_PER_ASKER]);
    assert_eq!(server.wait(server.start_read(&host, |history| history.size)).unwrap(), Ok(3));
}

#[test]
fn a_flood_of_reads_holds_up_neither_members_nor_other_sessions() {
    let server = TestServer::start();
    let (flooded, other, gate, (began, has_begun)) =
        (server.open(), server.open(), Arc::new(RwLock::new(())), mpsc::channel());
    let closed = gate.write();
    let slow = |_| {
        let (gate, began) = (Arc::clone(&gate), began.clone());
        server.start_read(&spectator(&flooded), move |_| (began.send(()).unwrap(), drop(gate.read())))
    };
    let flood: Vec<_> = (0..100).map(slow).collect();
    assert_eq!(has_begun.iter().take(TURNS_PER_ASKER).count(), TURNS_PER_ASKER);

    for caller in [&flooded, &other] {
        let first = server.send(caller, roll(), Some("once"));
        assert_eq!(server.send(caller, roll(), Some("once")), first);
        assert_eq!(
            server.wait(server.start_read(caller, |mut history| history.evidence(3).is_ok())).unwrap(),
            Ok(true)
        );
    }
    assert_eq!(has_begun.try_iter().count(), 0, "the spectators have only their own turns");
    drop(closed);
    assert!(server.wait(join_all(flood)).into_iter().all(|read| read.unwrap().is_ok()));
}

#[test]
fn reads_are_charged_to_whoever_asks() {
    let server = TestServer::start();
    let host = server.open();
    let account = server.wait(server.service.copy(&host)).unwrap().reads.account(Viewer::Public);
    let thread_of = |caller| {
        let read = server.start_read(caller, |_| std::thread::current().name().unwrap().to_owned());
        server.wait(read).unwrap()
    };
    let watching = spectator(&host);

    account.charge(Duration::ZERO, Duration::from_secs(1));
    assert_eq!([thread_of(&watching), thread_of(&host)].map(Result::unwrap), ["background", "reader"]);

    account.charge(quota::BURST * 10, Duration::ZERO);
    let refusal = thread_of(&watching).unwrap_err();
    assert!(refusal.status == 429 && refusal.retry_after().is_some());
    assert_eq!(server.wait(server.service.state(&watching, None)).err().unwrap().status, 429);
    assert_eq!(server.wait(server.service.export(&watching)).err().unwrap().status, 429);
    assert!(thread_of(&host).is_ok());
    server.send(&host, roll(), None);
}

#[test]
fn a_watcher_whose_token_has_ended_gets_no_message_though_its_frames_are_held_back() {
    let server = TestServer::start();
    let [host, guest] = open_private(&server);
    let account = server.wait(server.service.copy(&guest)).unwrap().reads.account(Viewer::Public);
    account.charge(quota::BURST * 100, Duration::ZERO);
    let mut stream = Box::pin(server.wait(server.service.watch(guest, |_: GameCopy<Factory>| None)).unwrap());
    let tell = |text: &'static [u8]| {
        server.wait(server.service.tell_watchers::<Factory>(host.clone(), move |_| text.into())).unwrap();
    };
    let mut next = || server.wait(stream.next()).map(|chunk| chunk.to_vec());

    tell(b"before");
    assert_eq!([next(), next()].map(Option::unwrap), [&b":\n\n"[..], b"before"]);
    server.send(&host, json!({"type": "replace_invite"}), None);
    tell(b"after");
    assert_eq!(next(), None);
}

#[test]
fn a_watcher_with_a_shortcut_sees_each_change_until_its_token_ends() {
    let server = TestServer::start();
    let [host, guest] = open_private(&server);
    let size = |copy: &GameCopy<Table>| Some(copy.size.to_string().into_bytes().into());
    let stream = server.service.watch_with_shortcut(guest, Some(size), |_| None);
    let mut stream = Box::pin(server.wait(stream).unwrap().skip(1));
    let mut next = || server.wait(stream.next()).map(|chunk| str::from_utf8(&chunk).unwrap().parse::<u64>());

    let first = next().unwrap().unwrap();
    for rolled in 1..=3 {
        server.send(&host, roll(), None);
        assert_eq!(next(), Some(Ok(first + rolled)));
    }
    server.send(&host, json!({"type": "replace_invite"}), None);
    assert_eq!(next(), None);
}

#[test]
fn a_session_of_costly_commands_runs_behind_the_others_until_it_stops() {
    let server = TestServer::start();
    let host = server.open();
    let is_costly =
        || server.wait(server.service.run_in_task(host.session, |loaded| Ok(loaded.is_costly()))).unwrap();
    assert!(!is_costly());
    let charge = |loaded: &mut super::loaded::Loaded| {
        loaded.pace.note(Duration::from_secs(60));
        Ok(())
    };
    server.wait(server.service.run_in_task(host.session, charge)).unwrap();
    server.send(&host, roll(), None);
    assert!(is_costly(), "one cheap command does not make up for a costly one");
    assert!((0..500).any(|_| (server.send(&host, roll(), None), !is_costly()).1));
}

#[test]
fn nothing_is_shown_while_it_is_on_its_way_to_the_disk() {
    let server = TestServer::start();
    let host = server.open();
    let before = server.state(&host, None);

    let held = server.store.hold_commits();
    let command = server.runtime.spawn(server.command(&host, roll(), None));
    while server.store.commits_waiting() == 0 {
        std::thread::yield_now();
    }
    let (service, reader) = (server.service.clone(), host.clone());
    let state = server.runtime.spawn(async move { service.state(&reader, None).await });
    let size = server.start_read(&host, |history| history.size);
    server.store.fail_next_commit(CommitFailure::Lost);
    drop(held);

    assert_eq!(server.wait(command).unwrap().unwrap_err().code, "store_unavailable");
    assert_eq!(server.json(server.wait(state).unwrap().unwrap()), before);
    assert_eq!(server.wait(size).unwrap().ok(), before["size"].as_u64());
}

#[test]
fn stepping_back_through_a_long_log_replays_only_a_short_stretch_each_time() {
    let server = TestServer::start();
    let host = server.open();
    for _ in 0..10 {
        server.wait(join_all((0..200).map(|_| server.command(&host, roll(), None))));
    }
    let (first, steps) = (server.state(&host, Some(2000)), 40);
    let before = server.store.events_read();
    for at in (1..=steps).map(|step| 2000 - step * 49) {
        assert_eq!(server.state(&host, Some(at as u64))["size"], at);
    }
    // One pass leaves the stops. Without them it would be 40,000.
    assert!(server.store.events_read() - before <= 2000 + steps * 256);
    assert_eq!(server.state(&host, Some(2000)), first);
}

#[test]
fn a_snapshot_outlives_a_release_that_changed_another_game() {
    let old = TestServer::start();
    let host = old.open();
    let receipt = old.send(&host, roll(), Some("once"));
    old.send(&host, json!({"type": "pause"}), None);
    let (mut session, head) = old
        .wait(
            old.service
                .run_in_task(host.session, |loaded| Ok((Arc::clone(loaded.session()), loaded.head.clone()))),
        )
        .unwrap();
    // A factory that the log would not give shows whether the saved one was used.
    let other = old.open();
    old.send(&other, json!({"type": "pause"}), None);
    old.send(&other, json!({"type": "place_machine", "kind": "miner", "x": -6, "y": 0}), None);
    let marked = old.wait(old.service.copy(&other)).unwrap().session;
    Arc::make_mut(&mut session).games.factory = Arc::clone(&marked.games.factory);

    let mut snapshot = Snapshot::of(&session);
    snapshot.outdate(Some(Arena::any()));
    let cache = vec![(SNAPSHOT_KEY.to_vec(), encode_snapshot(&snapshot, &head))];
    let write = Write::of_cache(host.session, session.size, cache);
    old.store.commit(&[write]).remove(0).unwrap();

    let new = TestServer::on(Arc::clone(&old.store));
    assert_eq!(new.state(&host, None), json!(session.state()));
    assert_eq!(new.send(&host, roll(), Some("once"))["event"], receipt["event"]);
}
