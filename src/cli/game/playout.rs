//! One match of a game file, played at random from the controls on its screens.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::screen::{Controls, Press};
use crate::api::shortened;
use crate::games::matches::engine::{Act, Budget, Call, Fault, FaultKind, GameFile, Played, Stop};
use crate::proof::fair::RollSeed;

/// How often a control is tried with other values in its inputs, if every move is refused.
const ROUNDS: usize = 30;
/// One step in this many is a time-out, if the game handles those; and likewise a leaver.
const TIMEOUT_ODDS: u32 = 40;
const LEAVING_ODDS: u32 = 200;
const MAX_QUOTED_CHARS: usize = 200;

pub struct Terms<'a> {
    pub players: u32,
    pub seed: u64,
    pub max_moves: u32,
    /// The same for every match. Without them, `form` is filled in at random.
    pub options: Option<&'a Value>,
    pub form: &'a Controls,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Result,
    /// `setup` refused the options.
    Refused(String),
    /// It reached the limit on moves, or everyone left.
    Unfinished,
    /// The game refused all that was typed or picked at random. This is its last reason.
    Baffled(String),
    NoScreen,
}

pub struct Playout<'a> {
    file: &'a GameFile,
    players: u32,
    rng: StdRng,
    pub state: Arc<str>,
    waiting: Vec<u32>,
    seated: Vec<u32>,
    is_over: bool,
    /// Each step in words, up to one that failed.
    pub story: Vec<String>,
    /// The names of the moves that were accepted.
    pub made: BTreeSet<String>,
    /// Whether any of them changed the state.
    pub had_effect: bool,
    pub warnings: BTreeSet<String>,
}

impl<'a> Playout<'a> {
    pub fn play(file: &'a GameFile, terms: &Terms) -> (Self, Result<Ending, Fault>) {
        let mut playout = Self {
            file,
            players: terms.players,
            rng: StdRng::seed_from_u64(terms.seed),
            state: "".into(),
            waiting: Vec::new(),
            seated: (0..terms.players).collect(),
            is_over: false,
            story: Vec::new(),
            made: BTreeSet::new(),
            had_effect: false,
            warnings: BTreeSet::new(),
        };
        let ending = playout.run(terms);
        (playout, ending)
    }

    fn run(&mut self, terms: &Terms) -> Result<Ending, Fault> {
        let options = terms.options.cloned().unwrap_or_else(|| terms.form.fill_all(&mut self.rng));
        if let Some(reason) = self.take(Act::Setup { options: options.to_string() })? {
            return Ok(Ending::Refused(reason));
        }
        loop {
            let screens = self.look()?;
            let ending = match () {
                () if self.is_over => Some(Ending::Result),
                () if !self.file.about.has_screen => Some(Ending::NoScreen),
                () if self.story.len() > terms.max_moves as usize || self.seated.is_empty() => {
                    Some(Ending::Unfinished)
                }
                () => self.step(&screens)?,
            };
            if let Some(ending) = ending {
                return Ok(ending);
            }
        }
    }

    /// Every seat's controls, and last a spectator's.
    fn look(&mut self) -> Result<Vec<Controls>, Fault> {
        let viewers: Vec<_> = (0..self.players).map(Some).chain([None]).collect();
        let mut screens = Vec::new();
        for (seen, viewer) in self.file.show(self.players, &self.state, &viewers).into_iter().zip(viewers) {
            let whose =
                viewer.map_or("a spectator, whose `player` is null".into(), |seat| format!("player {seat}"));
            let for_viewer =
                |fault: Fault| Fault { message: format!("{} (for {whose})", fault.message), ..fault };
            let screen = seen.view.and(seen.screen).map_err(|stop| for_viewer(self.fault_of(stop)))?;
            let controls = serde_json::from_str(screen.as_deref().unwrap_or("null"))
                .map_err(|error| format!("the screen cannot be read: {error}"))
                .and_then(|screen| Controls::of_screen(&screen, &self.file.about.moves))
                .map_err(|mistake| for_viewer(fault_in(self.file, "screen", mistake)))?;
            self.proofread(&controls.texts);
            screens.push(controls);
        }
        Ok(screens)
    }

    /// Makes one move, or says why there is none.
    fn step(&mut self, screens: &[Controls]) -> Result<Option<Ending>, Fault> {
        let about = &self.file.about;
        let waiting = if about.has_waiting_for { self.waiting.clone() } else { self.seated.clone() };
        let can_time_out = about.has_on_timeout && !waiting.is_empty();
        if can_time_out && self.rng.random_ratio(1, TIMEOUT_ODDS) {
            return self.take(Act::Timeout { waiting }).map(|_| None);
        }
        if about.has_on_leave && self.rng.random_ratio(1, LEAVING_ODDS) {
            let seat = self.seated.remove(self.rng.random_range(0..self.seated.len()));
            return self.take(Act::Leave { seat }).map(|_| None);
        }

        let controls_of = |&seat: &u32| (0..screens[seat as usize].len()).map(move |control| (seat, control));
        let (mut controls, mut refusal): (Vec<_>, _) =
            (self.seated.iter().flat_map(controls_of).collect(), None);
        controls.shuffle(&mut self.rng);
        let before = Arc::clone(&self.state);
        for _ in 0..ROUNDS {
            for (seat, control) in std::mem::take(&mut controls) {
                let press = screens[seat as usize].press(control, &mut self.rng);
                self.try_out_of_turn(&press, screens);
                refusal = self.take(move_by(seat, &press))?;
                if refusal.is_none() {
                    self.made.insert(press.name);
                    self.had_effect |= self.state != before;
                    return Ok(None);
                }
                controls.extend(press.varies.then_some((seat, control)));
            }
        }
        match refusal {
            _ if can_time_out => self.take(Act::Timeout { waiting }).map(|_| None),
            Some(reason) if !controls.is_empty() => Ok(Some(Ending::Baffled(reason))),
            Some(reason) => Err(self.stuck(&format!("every button is refused, the last with \"{reason}\""))),
            None => Err(self.stuck("nobody has a button")),
        }
    }

    /// A player can send a move that their screen does not offer, so the move itself must check whose turn it is.
    fn try_out_of_turn(&mut self, press: &Press, screens: &[Controls]) {
        let Some(&seat) = self.seated.choose(&mut self.rng) else { return };
        let is_idle = !self.waiting.is_empty() && !self.waiting.contains(&seat);
        if is_idle && !screens[seat as usize].offers(&press.name) {
            let changes = self.call(move_by(seat, press)).is_ok_and(|played| played.state != self.state);
            let warning = "is accepted out of turn, from a player whose screen does not offer it";
            self.warnings.extend(changes.then(|| format!("the move `{}` {warning}", press.name)));
        }
    }

    /// Gives the reason if the game refuses.
    fn take(&mut self, act: Act) -> Result<Option<String>, Fault> {
        let told = shortened(&told(&act, self.players), MAX_QUOTED_CHARS).to_string();
        let may_refuse = matches!(act, Act::Setup { .. } | Act::Move { .. });
        let answer = match self.call(act) {
            Err(Stop::Refused(reason)) if may_refuse => return Ok(Some(reason)),
            answer => answer,
        };
        self.story.push(told);
        let Played { state, lines, waiting_for, result, .. } = answer.map_err(|stop| self.fault_of(stop))?;
        self.proofread(&lines);
        result.as_ref().map_or(Ok(()), |result| self.check_result(result.text()))?;
        (self.state, self.is_over) = (state, result.is_some());
        self.waiting = waiting_for.into_iter().filter(|seat| self.seated.contains(seat)).collect();
        Ok(None)
    }

    fn call(&mut self, act: Act) -> Result<Played, Stop> {
        let seed = Some(RollSeed(self.rng.random()));
        self.file
            .play(Call { players: self.players, state: Arc::clone(&self.state), act, seed }, Budget::LIVE)
    }

    /// Looks for what JavaScript writes where a value was missing.
    fn proofread(&mut self, texts: &[String]) {
        for slip in ["undefined", "NaN", "[object Object]", "{null}"] {
            let warning = format!("players are shown `{slip}`");
            if let Some(text) = texts.iter().find(|text| text.contains(slip))
                && !self.warnings.iter().any(|earlier| earlier.starts_with(&warning))
            {
                self.warnings.insert(format!("{warning}, as in \"{}\"", shortened(text, MAX_QUOTED_CHARS)));
            }
        }
    }

    /// `isOver && {…}` gives false where null was meant, and the browser announces only winners that are seats.
    fn check_result(&self, result: &str) -> Result<(), Fault> {
        let result: Value = serde_json::from_str(result).unwrap_or_default();
        if result == Value::Bool(false) {
            let mistake = "`result` gave false, which ends the match; give null to go on";
            return Err(fault_in(self.file, "result", mistake.into()));
        }
        let mut winners = result["winners"].as_array().into_iter().flatten().chain([&result["winner"]]);
        let is_seat = |winner: &Value| winner.as_u64().is_some_and(|seat| seat < self.players as u64);
        winners.find(|winner| !winner.is_null() && !is_seat(winner)).map_or(Ok(()), |winner| {
            let mistake = format!("the winner {winner} is not a seat; those are 0 to {}", self.players - 1);
            Err(fault_in(self.file, "result", mistake))
        })
    }

    fn stuck(&self, cause: &str) -> Fault {
        fault_in(self.file, "screen", format!("the match is stuck: it has no result, and {cause}"))
    }

    fn fault_of(&self, stop: Stop) -> Fault {
        match stop {
            Stop::Failed { fault, .. } => fault,
            stop => Fault { line: None, ..fault_in(self.file, "", stop.to_string()) },
        }
    }
}

/// A mistake in what a field of the game gives, placed at the line where that field seems to begin.
pub fn fault_in(file: &GameFile, field: &str, message: String) -> Fault {
    let begins = |line: &str| {
        line.trim_start().strip_prefix(field).is_some_and(|rest| rest.starts_with(['(', ':', ',']))
    };
    let line = (1..).zip(file.source.lines()).find(|(_, line)| begins(line)).map(|(number, _)| number);
    Fault { file: file.name().to_owned(), line, kind: FaultKind::Error, message }
}

fn move_by(seat: u32, press: &Press) -> Act {
    Act::Move { seat, name: press.name.clone(), args: press.args.to_string() }
}

fn told(act: &Act, players: u32) -> String {
    match act {
        Act::Setup { options } => format!("setup for {players}, with the options {options}"),
        Act::Move { seat, name, args } => format!("player {seat}: {name} {args}"),
        Act::Timeout { waiting } => format!("time runs out for {waiting:?}"),
        Act::Leave { seat } => format!("player {seat} leaves"),
    }
}
