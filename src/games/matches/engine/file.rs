//! A game file: checked and compiled once, then called as often as needed.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rquickjs::convert::List;
use rquickjs::{Exception, Function};

use super::program::{Program, line_with};
use super::sandbox::{self, Sandbox, Terms};
use super::threads::Progress;
use super::{About, Act, Budget, Call, Fault, FaultKind, Played, Seen, Stop, threads};
use crate::games::matches::limits::{MAX_RESULT_BYTES, MAX_SOURCE_BYTES, check_turn_seconds};
use crate::games::matches::{Description, Json};
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::RollSeed;

/// For a state, a view and a screen alike.
const MAX_STATE_BYTES: usize = 1 << 20;
const MAX_FORM_BYTES: usize = 64 << 10;
const MAX_DESCRIPTION_CHARS: usize = 500;

/// Every file that is in use, so that all the sessions that play one share it.
static LOADED: Mutex<BTreeMap<Digest, Weak<GameFile>>> = Mutex::new(BTreeMap::new());

pub struct GameFile {
    pub source: Arc<str>,
    pub hash: Digest,
    pub about: About,
    code: Arc<Code>,
}

/// What a call's thread needs of a file.
struct Code {
    /// The file's name, for errors.
    name: String,
    hash: Digest,
    program: Program,
}

impl GameFile {
    /// A text as it is hashed and logged, which is the same however an editor or a shell saved it.
    pub fn normalise(text: &str) -> String {
        text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").trim_end().to_owned()
            + "\n"
    }

    /// `name` is the file's, for errors.
    pub fn load(name: &str, text: &str) -> Result<Arc<Self>, Fault> {
        let source = Self::normalise(text);
        Self::load_exactly(name, &source, Budget::LIVE).map_err(|stop| match stop {
            // A mistake in what the file exports belongs to no line of its own.
            Stop::Failed { fault, .. } => {
                Fault { line: fault.line.or(line_with(&source, "export")), ..fault }
            }
            stop => mistake(name, None, stop.to_string()),
        })
    }

    /// The file with a source from a log.
    pub fn of_logged(name: &str, source: &str) -> Result<Arc<Self>, Stop> {
        let loaded = LOADED.lock().get(&Digest::of(source)).and_then(Weak::upgrade);
        loaded.map_or_else(|| Self::load_exactly(name, source, Budget::AMPLE), Ok)
    }

    fn load_exactly(name: &str, source: &str, budget: Budget) -> Result<Arc<Self>, Stop> {
        let failed = |line, message| Stop::Failed { fault: mistake(name, line, message), drew: false };
        if source.len() > MAX_SOURCE_BYTES {
            return Err(failed(None, format!("a game file may have {} KiB at most", MAX_SOURCE_BYTES >> 10)));
        }
        let (hash, source) = (Digest::of(source), Arc::<str>::from(source));
        let text = Arc::clone(&source);
        let program = threads::run(hash, move |_| Ok(Program::compile(&text)))?;
        let program = program.map_err(|(message, line)| failed(line, message))?;
        let code = Arc::new(Code { name: name.to_owned(), hash, program });
        let described = code.run(budget, |sandbox| sandbox.describe())?;
        let about = serde_json::from_str(&described)
            .map_err(|error| failed(None, format!("the game's fields are not plain data: {error}")))?;
        let file = Arc::new(Self { source, hash, about, code });
        file.check().map_err(|rule| failed(None, rule))?;

        let mut loaded = LOADED.lock();
        loaded.retain(|_, file| file.strong_count() > 0);
        loaded.insert(hash, Arc::downgrade(&file));
        Ok(file)
    }

    fn check(&self) -> Result<(), String> {
        let About { description, options, turn_seconds, .. } = &self.about;
        self.description().check()?;
        check_turn_seconds(*turn_seconds)?;
        if description.as_ref().is_some_and(|text| text.chars().count() > MAX_DESCRIPTION_CHARS) {
            return Err(format!("`description` may have {MAX_DESCRIPTION_CHARS} characters at most"));
        }
        if options.as_ref().is_some_and(|form| form.to_string().len() > MAX_FORM_BYTES) {
            return Err(format!("`options` may take {} KiB at most", MAX_FORM_BYTES >> 10));
        }
        Ok(())
    }

    /// The file's own name.
    pub fn name(&self) -> &str {
        &self.code.name
    }

    /// What the log says of it.
    pub fn description(&self) -> Description {
        let about = &self.about;
        Description {
            name: about.name.clone(),
            title: about.title.clone(),
            hash: self.hash,
            min_players: about.players.min,
            max_players: about.players.max,
            moves: about.moves.clone(),
            hidden: about.hidden,
            has_waiting_for: about.has_waiting_for,
            has_on_timeout: about.has_on_timeout,
            has_on_leave: about.has_on_leave,
        }
    }

    /// Calls one handler, then `result` and `waitingFor`.
    pub fn play(&self, call: Call, budget: Budget) -> Result<Played, Stop> {
        self.play_and_show(call, budget, Vec::new())
    }

    /// Also tries what [`GameFile::show`] does for the new state, which spares it a change of threads.
    pub fn play_and_show(
        &self,
        call: Call,
        budget: Budget,
        viewers: Vec<Option<u32>>,
    ) -> Result<Played, Stop> {
        let Call { players, state, act, seed } = call;
        let (handler, seat, name, input) = match act {
            Act::Setup { options } => ("setup", None, String::new(), options),
            Act::Move { seat, name, args } => ("move", Some(seat), name, args),
            Act::Timeout { waiting } => {
                ("onTimeout", waiting.first().copied(), String::new(), serde_json::json!(waiting).to_string())
            }
            Act::Leave { seat } => ("onLeave", Some(seat), String::new(), String::new()),
        };
        let play = move |sandbox: &Sandbox| {
            let arguments = (sandbox.game.clone(), handler, players, &*state, seat, &*name, &*input);
            let List((state, result, mut waiting_for)): List<(String, Option<String>, Vec<u32>)> =
                sandbox.host.get::<_, Function>("play")?.call(arguments)?;
            waiting_for.retain(|seat| *seat < players);
            waiting_for.sort_unstable();
            waiting_for.dedup();
            let result = result.map(|text| Json::parse("the result", &text, MAX_RESULT_BYTES)).transpose();
            Ok(Played {
                state: bounded(sandbox, "the state", state)?,
                lines: sandbox.meter.lines.take(),
                waiting_for,
                result: result.map_err(|rule| Exception::throw_range(&sandbox.ctx, &rule))?,
                drew: sandbox.meter.drew.get(),
                seen: Vec::new(),
            })
        };
        let (code, is_hidden, with_screen) =
            (Arc::clone(&self.code), self.about.hidden, self.about.has_screen);
        let run = if seed.is_some() { threads::run_urgently } else { threads::run };
        run(self.hash, move |progress: Arc<Progress>| {
            let played: Played = code.run_here(budget, seed, &progress, play)?;
            let look = Look { players, state: Arc::clone(&played.state), viewers, is_hidden, with_screen };
            let seen = look
                .without_running()
                .or_else(|| code.run_here(Budget::LIVE, None, &progress, |sandbox| look.run(sandbox)).ok());
            Ok(Played { seen: seen.unwrap_or_default(), ..played })
        })
    }

    /// What each viewer sees of a state. None is a spectator. One call serves them all, unless it fails.
    pub fn show(&self, players: u32, state: &Arc<str>, viewers: &[Option<u32>]) -> Vec<Seen> {
        let stop = match self.look(players, state, viewers, self.about.has_screen) {
            Ok(seen) => return seen,
            Err(stop) => stop,
        };
        match (viewers, &stop) {
            (_, Stop::Stuck | Stop::Busy) => {
                vec![Seen { view: Err(stop.clone()), screen: Err(stop) }; viewers.len()]
            }
            ([_], _) => {
                let alone =
                    self.about.has_screen.then(|| self.look(players, state, viewers, false).ok()?.pop());
                let view = alone.flatten().map_or_else(|| Err(stop.clone()), |seen| seen.view);
                vec![Seen { view, screen: Err(stop) }]
            }
            _ => viewers.iter().flat_map(|viewer| self.show(players, state, &[*viewer])).collect(),
        }
    }

    fn look(
        &self,
        players: u32,
        state: &Arc<str>,
        viewers: &[Option<u32>],
        with_screen: bool,
    ) -> Result<Vec<Seen>, Stop> {
        let (is_hidden, state, viewers) = (self.about.hidden, Arc::clone(state), viewers.to_vec());
        let look = Look { players, state, viewers, is_hidden, with_screen };
        match look.without_running() {
            Some(seen) => Ok(seen),
            None => self.code.run(Budget::LIVE, move |sandbox| look.run(sandbox)),
        }
    }
}

/// One call for the views of a state.
struct Look {
    players: u32,
    state: Arc<str>,
    viewers: Vec<Option<u32>>,
    is_hidden: bool,
    with_screen: bool,
}

impl Look {
    fn without_running(&self) -> Option<Vec<Seen>> {
        let whole = |_| Seen { view: Ok(Arc::clone(&self.state)), screen: Ok(None) };
        let runs = !self.viewers.is_empty() && (self.is_hidden || self.with_screen);
        (!runs).then(|| (0..self.viewers.len()).map(whole).collect())
    }

    fn run(&self, sandbox: &Sandbox) -> rquickjs::Result<Vec<Seen>> {
        let see = |(index, viewer): (usize, Option<u32>)| {
            // A module's variable must not carry one seat's view to the next.
            let game = if index == 0 { sandbox.game.clone() } else { sandbox.game_anew()? };
            let call = |function: &str, input: &str| {
                let arguments = (game.clone(), self.players, viewer, input);
                bounded(sandbox, function, sandbox.host.get::<_, Function>(function)?.call(arguments)?)
            };
            let view = if self.is_hidden { call("view", &self.state)? } else { Arc::clone(&self.state) };
            let screen = self.with_screen.then(|| call("screen", &view)).transpose()?;
            Ok(Seen { view: Ok(view), screen: Ok(screen) })
        };
        self.viewers.iter().copied().enumerate().map(see).collect()
    }
}

impl Code {
    /// Makes a call that cannot draw, on one of the engine's threads.
    fn run<T: Send + 'static>(
        self: &Arc<Self>,
        budget: Budget,
        call: impl Fn(&Sandbox) -> rquickjs::Result<T> + Send + 'static,
    ) -> Result<T, Stop> {
        let code = Arc::clone(self);
        threads::run(self.hash, move |progress| code.run_here(budget, None, &progress, call))
    }

    fn run_here<T>(
        &self,
        budget: Budget,
        seed: Option<RollSeed>,
        progress: &Arc<Progress>,
        call: impl Fn(&Sandbox) -> rquickjs::Result<T>,
    ) -> Result<T, Stop> {
        let progress = Arc::clone(progress);
        sandbox::run(&Terms { file: &self.name, program: &self.program, budget, seed, progress }, call)
    }
}

fn bounded(sandbox: &Sandbox, what: &str, json: String) -> rquickjs::Result<Arc<str>> {
    if json.len() > MAX_STATE_BYTES {
        let message = format!("{what} takes {} bytes as JSON, and the limit is 1 MiB", json.len());
        return Err(Exception::throw_range(&sandbox.ctx, &message));
    }
    Ok(json.into())
}

fn mistake(file: &str, line: Option<u32>, message: String) -> Fault {
    Fault { file: file.to_owned(), line, kind: FaultKind::Error, message }
}
