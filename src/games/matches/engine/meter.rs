//! What a call does outside its runtime: its budget, its chance, its lines and its refusal.
//!
//! Whatever ends a call is noted on this side, so no `catch` can hide it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::{Ctx, Exception, Function, Object, Value};

use super::threads::Progress;
use super::{Budget, FaultKind, MAX_MESSAGE_CHARS, is_debugging};
use crate::dice::settings::{Definitions, Mode, Notation, Settings};
use crate::dice::{CustomDie, Limits, Rounding};
use crate::games::matches::limits::{MAX_LINE_CHARS, MAX_LINES};
use crate::proof::encoding::excerpt::shorten;
use crate::proof::fair::{RollSeed, Stream};

/// QuickJS asks whether to stop once in this many steps.
const STEPS_PER_POLL: u32 = 10_000;
/// Reading a dice expression counts as this many random numbers.
const NUMBERS_PER_ROLL: u32 = 20;

/// Why a call must not go on. The first reason counts.
pub enum Halt {
    Refused(String),
    WouldDraw,
    /// It met an error in a shared runtime, perhaps only because the built-in objects are frozen there.
    NeedsOwnRuntime,
    OutOfMemory,
    Failed(FaultKind, String),
}

impl Halt {
    /// Whether the runtime is unfit for another call.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::OutOfMemory | Self::Failed(..))
    }
}

#[derive(Default)]
pub struct Meter {
    halt: RefCell<Option<Halt>>,
    stream: RefCell<Option<Stream>>,
    progress: RefCell<Arc<Progress>>,
    steps_left: Cell<u32>,
    numbers_left: Cell<u32>,
    is_shared: Cell<bool>,
    pub drew: Cell<bool>,
    pub lines: RefCell<Vec<String>>,
}

/// The functions through which a game reaches out of its runtime.
pub fn natives<'js>(ctx: &Ctx<'js>, meter: &Rc<Meter>) -> rquickjs::Result<Object<'js>> {
    let natives = Object::new(ctx.clone())?;
    let [for_below, for_roll, for_refuse, for_say, for_trace] = [(); 5].map(|()| Rc::clone(meter));
    let below =
        move |ctx: Ctx<'js>, n: f64| for_below.below(n as u64).map(|n| n as f64).ok_or_else(|| halted(&ctx));
    natives.set("below", Function::new(ctx.clone(), below))?;
    natives.set("roll", Function::new(ctx.clone(), move |ctx, expr: String| for_roll.roll(ctx, &expr)))?;
    natives.set("refuse", Function::new(ctx.clone(), move |text: String| for_refuse.refuse(&text)))?;
    natives.set("say", Function::new(ctx.clone(), move |ctx: Ctx<'js>, line| for_say.say(&ctx, line)))?;
    let trace = move |error: Value<'js>, frames: Value<'js>| for_trace.notice(&error).then_some(frames);
    natives.set("trace", Function::new(ctx.clone(), trace))?;
    if is_debugging() {
        natives.set("print", Function::new(ctx.clone(), |line: String| eprintln!("{line}")))?;
    }
    Ok(natives)
}

fn halted(ctx: &Ctx) -> rquickjs::Error {
    Exception::throw_message(ctx, "the call has been stopped")
}

impl Meter {
    /// Starts a call. `is_shared` says that the runtime will serve others after it.
    pub fn start(&self, budget: Budget, seed: Option<RollSeed>, progress: Arc<Progress>, is_shared: bool) {
        self.halt.take();
        self.lines.take();
        self.stream.replace(seed.map(|seed| seed.stream()));
        self.progress.replace(progress);
        self.steps_left.set(budget.steps);
        self.numbers_left.set(budget.numbers);
        self.drew.set(false);
        self.is_shared.set(is_shared);
    }

    /// Ends a call, and says why it was halted, if it was.
    pub fn finish(&self) -> Option<Halt> {
        self.stream.take();
        self.progress.take();
        self.halt.take()
    }

    /// Counts the steps since QuickJS last asked, and says whether it must stop.
    pub fn poll(&self) -> bool {
        let progress = self.progress.borrow();
        progress.add(STEPS_PER_POLL);
        match self.steps_left.get().checked_sub(STEPS_PER_POLL).filter(|_| !progress.is_given_up()) {
            Some(left) => self.steps_left.set(left),
            None => self.run_out("steps; is there an endless loop?"),
        }
        self.halt.borrow().is_some()
    }

    fn stop(&self, halt: Halt) {
        self.halt.borrow_mut().get_or_insert(halt);
    }

    fn run_out(&self, of: &str) {
        self.stop(Halt::Failed(FaultKind::Budget, format!("the call ran out of {of}")));
    }

    fn spend(&self, numbers: u32) -> Option<()> {
        let left = self.numbers_left.get().checked_sub(numbers);
        left.map(|left| self.numbers_left.set(left)).or_else(|| {
            self.run_out("random numbers");
            None
        })
    }

    /// None once the call is halted.
    fn below(&self, n: u64) -> Option<u64> {
        self.spend(1).filter(|()| self.halt.borrow().is_none())?;
        let number = self.stream.borrow_mut().as_mut().map(|stream| stream.below(n));
        match number {
            Some(_) => self.drew.set(true),
            None => self.stop(Halt::WouldDraw),
        }
        number
    }

    fn roll<'js>(&self, ctx: Ctx<'js>, expr: &str) -> rquickjs::Result<Object<'js>> {
        self.spend(NUMBERS_PER_ROLL).ok_or_else(|| halted(&ctx))?;
        let failed = |cause: &str| Exception::throw_message(&ctx, &format!("random.roll: {cause}"));
        let settings = Settings {
            limits: &Limits::DEFAULT,
            rounding: Rounding::default(),
            mode: Mode::Strict,
            notation: Notation::DEFAULT,
            definitions: &Undefined,
        };
        let pool = settings.parse(expr).map_err(|error| failed(error.message()))?;
        let roll = pool.roll_with(&mut |sides| Some(self.below(sides.into())? as u32 + 1));
        let roll = roll.map_err(|stopped| failed(stopped.error.message()))?;
        let rolled = Object::new(ctx.clone())?;
        rolled.set("total", roll.total().ok_or_else(|| failed("its total is not a whole number"))? as f64)?;
        rolled.set("dice", roll.faces().to_vec())?;
        Ok(rolled)
    }

    fn refuse(&self, text: &str) {
        self.stop(if self.drew.get() {
            let message = format!("`refuse` came after a draw, which cannot be taken back: {text}");
            Halt::Failed(FaultKind::RefusedAfterDraw, message)
        } else {
            Halt::Refused(shorten(text, MAX_MESSAGE_CHARS))
        });
    }

    pub fn is_shared(&self) -> bool {
        self.is_shared.get()
    }

    fn say(&self, ctx: &Ctx, line: String) -> rquickjs::Result<()> {
        if self.lines.borrow().len() >= MAX_LINES || line.chars().count() > MAX_LINE_CHARS {
            let message =
                format!("`say` takes {MAX_LINES} lines in one call, of {MAX_LINE_CHARS} characters each");
            return Err(Exception::throw_range(ctx, &message));
        }
        self.lines.borrow_mut().push(line);
        Ok(())
    }

    /// Sees each error before any `catch` does, and says whether it may know its frames, which lead into `host.js`.
    /// With no memory left for an error, QuickJS throws null.
    fn notice(&self, error: &Value) -> bool {
        let text = |field| error.as_object()?.get::<_, String>(field).ok();
        // The compiler of regular expressions reports both as a `SyntaxError`, in its own words.
        let message = text("message").unwrap_or_default();
        if error.is_null()
            || message == "out of memory"
            || text("name").is_some_and(|name| name == "InternalError")
        {
            self.stop(Halt::OutOfMemory);
        } else if matches!(&*message, "Maximum call stack size exceeded" | "stack overflow") {
            self.run_out("stack; is there an endless recursion?");
        } else if self.is_shared.get() {
            self.stop(Halt::NeedsOwnRuntime);
        }
        !self.is_shared.get() || self.halt.borrow().as_ref().is_some_and(Halt::is_failure)
    }
}

/// A game's rolls know no macros and no custom dice.
struct Undefined;

impl Definitions for Undefined {
    fn macro_source(&self, _: &str) -> Option<(&str, Mode)> {
        None
    }

    fn die(&self, _: &str) -> Option<Arc<CustomDie>> {
        None
    }
}
