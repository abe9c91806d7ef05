use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::*;
use crate::games::arena::Arena;
use crate::kernel::game::HOST;
use crate::kernel::testing::{OPENED_AT, Play, opening};
use crate::kernel::{Listed, Rendering};

const HOUR: Duration = Duration::from_secs(3600);
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// A session on a machine whose clocks the test moves.
struct Timed {
    play: Play,
    clock: Clock,
    now: Moment,
}

impl Timed {
    fn new() -> Self {
        let play = Play::new(opening(), 1);
        let now = Moment { unix: Duration::from_millis(OPENED_AT), uptime: Duration::ZERO };
        Self { clock: Clock::new(play.author.session(), now), play, now }
    }

    /// Two miners, which end the first chapter in tick 2,080.
    fn with_miners(mut self) -> Self {
        for (side, facing) in [(-1, "east"), (1, "west")] {
            self.send(
                HOST,
                json!({"type": "place_machine", "kind": "miner", "x": 6 * side, "y": 0, "facing": facing}),
            );
            self.send(HOST, json!({"type": "lay_belt", "path": ([5, 4, 3, 2].map(|x| [x * side, 0]))}));
        }
        self
    }

    /// A duel with turns of 60 seconds.
    fn with_duel(mut self) -> Self {
        self.play.join("bo", None).unwrap();
        self.send(HOST, json!({"type": "start_fight"}));
        for player in [HOST, 2] {
            self.send(player, json!({"type": "join_fight"}));
        }
        self
    }

    fn read(&mut self) {
        self.clock.read(self.play.author.session(), self.now);
        self.play.now = self.clock.now();
    }

    /// Gives the event's tick.
    fn send(&mut self, actor: u32, command: Value) -> u64 {
        self.read();
        self.play.send(actor, command).unwrap().tick
    }

    fn pass(&mut self, time: Duration) {
        self.now = Moment { unix: self.now.unix + time, uptime: self.now.uptime + time };
        self.read();
    }

    fn restart(&mut self) {
        self.play.author.stop_running_ahead();
        self.now.uptime = Duration::ZERO;
        self.clock = Clock::new(self.play.author.session(), self.now);
    }

    /// Wakes the clock whenever it asks, and gives the tick and first outcome of each event that it logs. The log
    /// must still follow the rules.
    fn wait(&mut self, is_watched: bool, seconds: u64) -> Value {
        let end = self.now.uptime + Duration::from_secs(seconds);
        self.read();
        while let Some(due) = self.clock.next_due(self.play.author.session(), is_watched)
            && let wait = Duration::from_millis(due.saturating_sub(self.clock.now()))
            && self.now.uptime + wait <= end
        {
            self.pass(wait);
            self.clock.run(&mut self.play.author, is_watched, &[]);
        }
        self.pass(end - self.now.uptime);
        let events = self.play.author.take_events();
        let first_outcome = |event| json!(Rendering::new(event, &[]))["outcomes"][0]["type"].take();
        let logged = events.iter().map(|event| json!([event.tick, first_outcome(event)])).collect();
        self.play.events.extend(events);
        self.play.assert_replays();
        logged
    }

    #[track_caller]
    fn assert_times_out_after(&mut self, seconds: u64) {
        self.read();
        let shown = self.clock.shown_deadline(self.play.author.session(), Arena::any());
        assert_eq!(
            shown,
            Some(self.now.unix_ms() + 1000 * seconds),
            "players count down by the system's clock"
        );
        assert_eq!(self.wait(false, seconds - 1), json!([]));
        assert_eq!(self.wait(false, 1), json!([[0, "turn_ended"]]));
    }

    #[track_caller]
    fn assert_ticks_at_full_speed(&mut self) {
        let ticks = |timed: &Self| timed.play.author.session().tick + timed.play.author.ticks_ahead();
        let before = ticks(self);
        self.wait(true, 40);
        assert_eq!(ticks(self) - before, 800);
    }
}

/// What the server logs while `run` runs.
fn server_log(run: impl FnOnce()) -> String {
    struct Lines(Arc<Mutex<Vec<u8>>>);

    impl io::Write for Lines {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.lock().write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&lines);
    let subscriber = tracing_subscriber::fmt().with_writer(move || Lines(Arc::clone(&sink))).finish();
    tracing::subscriber::with_default(subscriber, run);
    String::from_utf8(lines.lock().clone()).unwrap()
}

#[test]
fn a_watched_factory_logs_every_600_ticks_and_at_a_chapters_end() {
    let mut timed = Timed::new().with_miners();
    let logged = json!([[600, "ticked"], [1200, "ticked"], [1800, "ticked"], [2080, "chapter_completed"]]);
    assert_eq!(timed.wait(true, 110), logged);
    assert_eq!(timed.wait(false, 3600), json!([[2200, "ticked"]]));
}

#[test]
fn an_unwatched_factory_runs_only_just_after_a_command() {
    let mut timed = Timed::new().with_miners();
    timed.clock.keep_ticking(RUN_AFTER_COMMAND_MS);
    assert_eq!(timed.wait(false, 3600), json!([[598, "ticked"]]));
    assert_eq!(timed.clock.next_due(timed.play.author.session(), false), None);
}

#[test]
fn time_that_was_stalled_or_paused_is_not_owed() {
    let mut timed = Timed::new().with_miners();
    timed.wait(true, 1);
    timed.pass(HOUR);
    timed.wait(true, 1);
    assert_eq!(timed.send(HOST, json!({"type": "pause"})), 20 + MAX_TICKS_PER_STEP + 20);
    assert_eq!(timed.wait(true, 3600), json!([]));
    timed.send(HOST, json!({"type": "resume"}));
    timed.wait(true, 1);
    assert_eq!(timed.play.author.ticks_ahead(), 20);
}

#[test]
fn a_factory_runs_on_when_the_clock_is_set_back_and_the_log_says_why() {
    let log = server_log(|| {
        let mut timed = Timed::new().with_miners();
        timed.wait(true, 10);
        timed.now.unix -= HOUR;
        timed.assert_ticks_at_full_speed();
        timed.assert_ticks_at_full_speed();
    });
    assert!(log.lines().count() == 1 && log.contains("it was set back") && log.contains("3600"), "{log}");
}

#[test]
fn a_turn_keeps_its_time_when_the_clock_is_set_back() {
    server_log(|| {
        let mut timed = Timed::new().with_duel();
        timed.wait(false, 20);
        timed.now.unix -= HOUR;
        timed.assert_times_out_after(40);
        timed.restart();
        timed.assert_times_out_after(60);
    });
}

#[test]
fn a_clock_that_was_a_year_ahead_costs_no_turn_and_turns_still_time_out() {
    let log = server_log(|| {
        let mut timed = Timed::new().with_duel();
        timed.wait(false, 20);
        timed.now.unix += YEAR;
        timed.send(HOST, json!({"type": "roll", "expr": "1d6"}));
        assert_eq!(timed.wait(false, 10), json!([]));
        timed.now.unix -= YEAR;
        timed.assert_times_out_after(50);
        timed.assert_times_out_after(60);
        timed.restart();
        timed.assert_times_out_after(60);
    });
    assert!(log.contains("jumped ahead") && log.contains("too far ahead before"), "{log}");
}

#[test]
fn a_factory_ticks_though_its_session_was_opened_a_year_ahead() {
    server_log(|| {
        let mut timed = Timed::new();
        timed.now.unix -= YEAR;
        let mut timed = timed.with_miners();
        timed.assert_ticks_at_full_speed();
        timed.restart();
        timed.assert_ticks_at_full_speed();
    });
}

#[test]
fn a_session_with_nothing_running_waits_for_the_clock_to_catch_up() {
    server_log(|| {
        let mut timed = Timed::new();
        timed.now.unix -= HOUR;
        timed.wait(false, 1800);
        assert_eq!(timed.clock.now(), OPENED_AT);
        timed.wait(false, 1805);
        assert_eq!(timed.clock.now(), timed.now.unix_ms());
    });
}

#[test]
fn a_held_timer_runs_out_as_much_later_as_it_was_held() {
    let mut timed = Timed::new().with_duel();
    timed.wait(false, 20);
    for seconds in [3, 600] {
        timed.clock.hold(timed.play.author.session(), true);
        assert_eq!(timed.clock.shown_deadline(timed.play.author.session(), Arena::any()), None);
        assert_eq!(timed.wait(false, seconds), json!([]));
        timed.clock.hold(timed.play.author.session(), false);
    }
    timed.assert_times_out_after(40);
    timed.assert_times_out_after(60);
}
