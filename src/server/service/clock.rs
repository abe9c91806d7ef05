//! A session's time, and what it does by itself as that passes: real-time games tick, and timers run out.
//!
//! A log's time never falls, so a system clock that is set back, or was once too far ahead, leaves the log ahead of
//! it. The session then measures time by the server's uptime, from where its log stands. Ticks and timers go on at
//! their true speed, and every event still meets the rules. While neither runs, time stands still, so the system's
//! clock catches up.
//!
//! Timers are held while nothing can be drawn: a required witness is away, or a pledge is open. Each then runs out
//! that much later. It does not start again, or a player could stall a draw to gain a whole turn.

use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use crate::kernel::game::Timer;
use crate::kernel::{AnyGame, Author, Command, GAMES, MILLISECONDS_PER_TICK, Session, Witness};

/// How often a real-time game is run, and so how often its watchers hear of it.
const STEP_MS: u64 = 100;
/// After a stall a game makes up this many ticks, and owes no more.
const MAX_TICKS_PER_STEP: u64 = 20;
const TICKS_PER_MARK: u64 = 600;
pub const RUN_AFTER_COMMAND_MS: u64 = 30_000;
/// Long enough that a client which polls the view counts as watching.
pub const RUN_AFTER_VIEW_MS: u64 = 5_000;
/// A shorter hold moves no deadline, so a prompt witness changes no countdown.
const SHORTEST_HOLD_MS: u64 = 500;
/// Two clocks that differ by less are taken to agree.
const TOLERANCE: Duration = Duration::from_secs(2);

/// One reading of the machine's two clocks.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    /// The system's clock, which can be set to anything.
    pub unix: Duration,
    /// It only ever rises, at the true speed.
    pub uptime: Duration,
}

impl Moment {
    pub fn now() -> Self {
        // In this order, a pause between the two readings cannot put a session ahead of the system's clock.
        Self { unix: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), uptime: uptime() }
    }

    pub fn unix_ms(self) -> u64 {
        self.unix.as_millis() as u64
    }
}

pub fn uptime() -> Duration {
    static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
    STARTED.elapsed()
}

/// Times in milliseconds are the session's own: those that its events get.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    /// The session's time and the server's uptime at the last reading.
    time: Duration,
    uptime: Duration,
    /// How far the session's time was then ahead of the system's, if by more than the tolerance.
    lead_ms: u64,
    /// Nobody could play before this, so no timer started earlier.
    resumed_at: u64,
    wanted_until: u64,
    /// While a game ticks, the time that its ticks have reached.
    ticked_to: Option<u64>,
    held_since: Option<u64>,
    /// By each game's place in the list.
    delays: [Delay; GAMES.len()],
}

/// How long the timer that the log has due at `of` was held.
#[derive(Debug, Clone, Copy, Default)]
struct Delay {
    of: u64,
    ms: u64,
}

impl Clock {
    pub fn new(session: &Session, now: Moment) -> Self {
        let time = now.unix.max(Duration::from_millis(session.time));
        let resumed_at = time.as_millis() as u64;
        let (uptime, delays) = (now.uptime, Default::default());
        Self {
            time,
            uptime,
            lead_ms: 0,
            resumed_at,
            wanted_until: 0,
            ticked_to: None,
            held_since: None,
            delays,
        }
    }

    /// The session's time at the last reading.
    pub fn now(&self) -> u64 {
        self.time.as_millis() as u64
    }

    pub fn uptime(&self) -> Duration {
        self.uptime
    }

    /// Moves the session's time on to `now`. Says whether the system's clock was stepped.
    pub fn read(&mut self, session: &Session, now: Moment) -> bool {
        let expected = self.time + now.uptime.saturating_sub(self.uptime);
        let is_timing = self.ticked_to.is_some() || self.timers(session).next().is_some();
        let steady = if is_timing { expected } else { self.time };
        // Another node may have logged a later time.
        (self.time, self.uptime) =
            (steady.max(now.unix).max(Duration::from_millis(session.time)), now.uptime);

        let jump = self.time.saturating_sub(expected);
        if jump > TOLERANCE {
            tracing::warn!(
                seconds = jump.as_secs(),
                "the clock jumped ahead; this session's running timers start again, and no ticks are owed"
            );
            (self.resumed_at, self.delays) = (self.now(), Default::default());
            self.wanted_until += jump.as_millis() as u64;
            self.ticked_to = self.ticked_to.map(|ticked_to| ticked_to + jump.as_millis() as u64);
        }
        let lead = Some(self.time - now.unix).filter(|lead| *lead > TOLERANCE).unwrap_or_default();
        let fell_behind = lead > Duration::from_millis(self.lead_ms) + TOLERANCE;
        if fell_behind {
            tracing::warn!(
                seconds = lead.as_secs(),
                "the system's clock is behind a session's log: it was set back, or was too far ahead before. Play goes \
                 on at its usual speed, and that session's events are dated ahead until the clock catches up"
            );
        }
        self.lead_ms = lead.as_millis() as u64;
        jump > TOLERANCE || fell_behind
    }

    /// How long it is from this instant until the session's time `due`.
    pub fn wait_until(&self, due: u64) -> Duration {
        Duration::from_millis(due).saturating_sub(self.time + uptime().saturating_sub(self.uptime))
    }

    /// Runs the real-time game for at least this long, even if nobody watches.
    pub fn keep_ticking(&mut self, milliseconds: u64) {
        self.wanted_until = self.wanted_until.max(self.now() + milliseconds);
    }

    /// Holds the timers from the last reading on, or lets them run. Says whether a deadline may have changed.
    pub fn hold(&mut self, session: &Session, is_held: bool) -> bool {
        if is_held == self.held_since.is_some() {
            return false;
        }
        let (now, resumed_at) = (self.now(), self.resumed_at);
        if let Some(since) = std::mem::replace(&mut self.held_since, is_held.then_some(now)) {
            for (game, delay) in GAMES.iter().zip(&mut self.delays) {
                let Some(timer) = game.timer(&session.games) else { continue };
                let started = timer.due_at.saturating_sub(timer.length_ms).max(resumed_at);
                let held = now.saturating_sub(since.max(started));
                if held >= SHORTEST_HOLD_MS {
                    *delay = Delay { of: timer.due_at, ms: delay.ms_of(&timer) + held };
                }
            }
        }
        self.timers(session).next().is_some()
    }

    /// When a game's timer runs out, by the system's clock, which is the one that players have. There is no telling
    /// while a witness is away.
    pub fn shown_deadline(&self, session: &Session, game: &dyn AnyGame) -> Option<u64> {
        let is_known = self.held_since.is_none() || session.pledge().is_some();
        Some(self.timer(session, game).filter(|_| is_known)?.due_at.saturating_sub(self.lead_ms))
    }

    /// When [`Clock::run`] next has something to do.
    pub fn next_due(&self, session: &Session, is_watched: bool) -> Option<u64> {
        if session.pledge().is_some() {
            return None;
        }
        let ticks = match self.ticked_to {
            Some(ticked_to) => Some(ticked_to + STEP_MS),
            None => self.should_tick(session, is_watched).then(|| self.now()),
        };
        let timers = self.timers(session).filter(|_| self.held_since.is_none());
        ticks.into_iter().chain(timers.map(|timer| timer.due_at)).min()
    }

    /// No pledge may be open. A timer's command may leave one.
    pub fn run(&mut self, author: &mut Author, is_watched: bool, present: &[Witness]) {
        if self.should_tick(author.session(), is_watched) {
            self.tick(author);
        } else {
            self.stop_ticking(author);
        }
        for game in GAMES.iter().filter(|_| self.held_since.is_none()) {
            if let Some(timer) =
                self.timer(author.session(), *game).filter(|timer| timer.due_at <= self.now())
            {
                let decided = author.decide_as_server(timer.command, present, self.now());
                decided.expect("a game accepts its own timer's command");
                if author.write_pledge().is_some() {
                    return;
                }
            }
        }
    }

    /// Logs the ticks that players have seen, so that the game is found as they left it.
    pub fn stop_ticking(&mut self, author: &mut Author) {
        if author.ticks_ahead() > 0 {
            self.log_ticks(author);
        }
        author.stop_running_ahead();
        self.ticked_to = None;
    }

    fn timers(&self, session: &Session) -> impl Iterator<Item = Timer<Command>> {
        GAMES.iter().filter_map(|game| self.timer(session, *game))
    }

    fn timer(&self, session: &Session, game: &dyn AnyGame) -> Option<Timer<Command>> {
        let timer = game.timer(&session.games).filter(|_| !session.closed)?;
        let delay = self.delays[GAMES.iter().position(|listed| listed.name() == game.name())?].ms_of(&timer);
        Some(Timer { due_at: timer.due_at.max(self.resumed_at + timer.length_ms) + delay, ..timer })
    }

    fn should_tick(&self, session: &Session, is_watched: bool) -> bool {
        let is_wanted = is_watched || self.now() < self.wanted_until;
        is_wanted && session.real_time().is_some_and(|(_, real_time)| !real_time.is_idle)
    }

    fn tick(&mut self, author: &mut Author) {
        let now = self.now();
        let since = self.ticked_to.map_or(now, |ticked_to| ticked_to.min(now));
        let ticks = (now - since) / MILLISECONDS_PER_TICK;
        self.ticked_to = Some(since + ticks * MILLISECONDS_PER_TICK);
        let had_outcome = author.run_ahead(ticks.min(MAX_TICKS_PER_STEP), now);
        if had_outcome || author.ticks_ahead() >= TICKS_PER_MARK {
            self.log_ticks(author);
        }
    }

    fn log_ticks(&self, author: &mut Author) {
        let (_, real_time) = author.session().real_time().expect("only a real-time game runs ahead");
        author
            .submit_as_server(real_time.mark, self.now())
            .expect("a game accepts its mark, which draws nothing");
    }
}

impl Delay {
    fn ms_of(self, timer: &Timer<Command>) -> u64 {
        if self.of == timer.due_at { self.ms } else { 0 }
    }
}

#[cfg(test)]
mod tests;
