//! The QuickJS runtime that a call runs in.
//!
//! Making a runtime costs several times what a move does. So each thread shares one between calls, in which every
//! built-in object is frozen and each call runs the game's module anew. A call that meets any error there starts again
//! in an ordinary runtime of its own. That depends on the call alone, so it goes the same way in an audit.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use rquickjs::allocator::RustAllocator;
use rquickjs::context::intrinsic;
use rquickjs::{
    Context, Ctx, Exception, FromJs, Function, Module, Object, Persistent, Runtime, Value, WriteOptions,
};

use super::errors::explain;
use super::meter::{Halt, Meter, natives};
use super::program::Program;
use super::threads::Progress;
use super::{Budget, Fault, FaultKind, MAX_MESSAGE_CHARS, Stop};
use crate::proof::encoding::excerpt::shorten;
use crate::proof::fair::RollSeed;

/// What every game's module is called inside the engine, so that a file's own name changes nothing.
pub const MODULE: &str = "game.js";
/// A runtime keeps every module, and garbage with cycles, so a shared one is replaced once it weighs this much.
const MAX_SHARED_BYTES: i64 = 3 << 20;
const BYTECODE_PER_WEIGHING: usize = 256 << 10;

/// There is no `eval`, clock, weak reference or typed array. A module cannot run without promises.
type Intrinsics =
    (intrinsic::RegExp, intrinsic::Json, intrinsic::Proxy, intrinsic::MapSet, intrinsic::Promise);

/// A module as this process's own QuickJS compiled it. Only [`compile`] makes one.
#[derive(Clone)]
pub struct Bytecode {
    bytes: Arc<[u8]>,
    /// Those of tagged templates. They are made when it is loaded, and not each time that it runs.
    pub holds_arrays: bool,
}

static HOST: LazyLock<Bytecode> = LazyLock::new(|| own_module("host.js", include_str!("host.js")));
static FREEZE: LazyLock<Bytecode> = LazyLock::new(|| own_module("freeze.js", include_str!("freeze.js")));
static DESCRIBE: LazyLock<Bytecode> =
    LazyLock::new(|| own_module("describe.js", include_str!("describe.js")));

thread_local! {
    static SHARED: Cell<Option<Realm>> = const { Cell::new(None) };
}

fn own_module(name: &str, source: &str) -> Bytecode {
    compile(name, source).expect("the engine's own modules are sound")
}

/// The error has a message, and a line if QuickJS names one.
pub fn compile(name: &str, source: &str) -> Result<Bytecode, (String, Option<u32>)> {
    let failed = |error: rquickjs::Error| (error.to_string(), None);
    let runtime = Runtime::new_with_alloc(RustAllocator).map_err(failed)?;
    limit(&runtime, Budget::LIVE);
    let context = Context::full(&runtime).map_err(failed)?;
    let arrays = runtime.memory_usage().array_count;
    let bytes = context.with(|ctx| {
        let options = WriteOptions { strip_source: true, ..WriteOptions::default() };
        let written = Module::declare(ctx.clone(), name, source).and_then(|module| module.write(options));
        written.map_err(|error| {
            let Some(thrown) = ctx.catch().into_exception() else { return failed(error) };
            let stack = thrown.stack().unwrap_or_default();
            let line = stack.split(':').nth(1).and_then(|line| line.trim().parse().ok());
            (thrown.message().unwrap_or_default(), line)
        })
    })?;
    Ok(Bytecode { bytes: bytes.into(), holds_arrays: runtime.memory_usage().array_count > arrays })
}

fn limit(runtime: &Runtime, budget: Budget) {
    runtime.set_memory_limit(budget.memory_bytes);
    runtime.set_max_stack_size(budget.stack_bytes);
}

/// A game's module, ready to be called.
pub struct Sandbox<'a, 'js> {
    pub ctx: Ctx<'js>,
    /// What `host.js` gives.
    pub host: Object<'js>,
    pub game: Value<'js>,
    pub meter: &'a Meter,
    program: &'a Program,
    realm: &'a Realm,
}

impl<'js> Sandbox<'_, 'js> {
    /// The game from a further run of its module. That needs a shared runtime, since in another the first run may
    /// have left something in a global.
    pub fn game_anew(&self) -> rquickjs::Result<Value<'js>> {
        if !self.meter.is_shared() {
            return Err(Exception::throw_message(&self.ctx, "each viewer needs a call of their own"));
        }
        self.realm.game(&self.ctx, self.program)
    }

    /// What the file says of itself, as JSON.
    pub fn describe(&self) -> rquickjs::Result<String> {
        Function::from_js(&self.ctx, evaluate(&self.ctx, &DESCRIBE)?)?.call((self.game.clone(),))
    }
}

pub struct Terms<'a> {
    pub file: &'a str,
    pub program: &'a Program,
    pub budget: Budget,
    pub seed: Option<RollSeed>,
    pub progress: Arc<Progress>,
}

/// Runs the module, and then `call`.
pub fn run<T>(terms: &Terms, call: impl Fn(&Sandbox) -> rquickjs::Result<T>) -> Result<T, Stop> {
    let mut realm = SHARED.take().map_or_else(|| Realm::new(true), Ok)?;
    loop {
        let (answer, halt) = realm.run(terms, &call);
        let (is_shared, was_new, drew) = (realm.is_shared, realm.calls == 1, realm.meter.drew.get());
        if is_shared && !halt.as_ref().is_some_and(Halt::is_failure) && realm.is_reusable(terms.program) {
            SHARED.set(Some(realm));
        } else {
            drop(realm);
        }
        let failed = |kind, message: &str, line| {
            let message = shorten(message, MAX_MESSAGE_CHARS);
            Err(Stop::Failed { fault: Fault { file: terms.file.to_owned(), line, kind, message }, drew })
        };
        let line = answer.as_ref().err().and_then(|(_, line)| *line);
        realm = match (halt, answer) {
            (None, Ok(answer)) => return Ok(answer),
            (Some(Halt::Refused(text)), _) => return Err(Stop::Refused(text)),
            (Some(Halt::WouldDraw), _) => return Err(Stop::WouldDraw),
            (Some(Halt::Failed(kind, message)), _) => return failed(kind, &message, line),
            // What earlier calls left behind must not count against this one.
            (Some(Halt::OutOfMemory), _) if !was_new => Realm::new(true)?,
            (Some(Halt::OutOfMemory), _) => {
                return failed(FaultKind::Budget, "the call ran out of memory", line);
            }
            (None, Err((message, _))) if !is_shared => return failed(FaultKind::Error, &message, line),
            (None | Some(Halt::NeedsOwnRuntime), _) => Realm::new(false)?,
        };
    }
}

/// A runtime with `host.js` in it. Its fields are dropped in this order.
struct Realm {
    host: Persistent<Object<'static>>,
    /// By the address of its bytecode, each [`Program::function`] that has been loaded.
    functions: RefCell<BTreeMap<usize, Persistent<Function<'static>>>>,
    context: Context,
    /// By address, all the bytecode that it has loaded, which a runtime may read in place.
    modules: RefCell<BTreeMap<usize, Bytecode>>,
    calls: u64,
    /// How many modules it has run since it was last weighed.
    unweighed_runs: Cell<usize>,
    meter: Rc<Meter>,
    is_shared: bool,
}

/// What a call gave or threw, and why it was halted, if it was.
type Ended<T> = (Result<T, (String, Option<u32>)>, Option<Halt>);

impl Realm {
    fn new(is_shared: bool) -> Result<Self, Stop> {
        let make = || {
            let (runtime, meter) = (Runtime::new_with_alloc(RustAllocator)?, Rc::<Meter>::default());
            // Replacing a shared one frees its modules too, so it need not look for garbage before then.
            runtime.set_gc_threshold(2 * MAX_SHARED_BYTES as usize);
            let context = Context::custom::<Intrinsics>(&runtime)?;
            let host = context.with(|ctx| {
                let start = Function::from_js(&ctx, evaluate(&ctx, &HOST)?)?;
                let host: Object = start.call((natives(&ctx, &meter)?,))?;
                if is_shared {
                    evaluate(&ctx, &FREEZE)?;
                }
                rquickjs::Result::Ok(Persistent::save(&ctx, host))
            })?;
            let polled = Rc::clone(&meter);
            runtime.set_interrupt_handler(Some(Box::new(move || polled.poll())));
            let (functions, modules, unweighed_runs) = Default::default();
            Ok(Self { host, functions, context, modules, calls: 0, unweighed_runs, meter, is_shared })
        };
        make().map_err(|_: rquickjs::Error| Stop::Busy)
    }

    fn run<T>(&mut self, terms: &Terms, call: impl Fn(&Sandbox) -> rquickjs::Result<T>) -> Ended<T> {
        limit(self.context.runtime(), terms.budget);
        self.calls += 1;
        self.meter.start(terms.budget, terms.seed, Arc::clone(&terms.progress), self.is_shared);
        let answer = self.context.with(|ctx| {
            let answer = self.game(&ctx, terms.program).and_then(|game| {
                call(&Sandbox {
                    ctx: ctx.clone(),
                    host: self.host.clone().restore(&ctx)?,
                    game,
                    meter: &self.meter,
                    program: terms.program,
                    realm: self,
                })
            });
            answer.map_err(|error| explain(&ctx, error))
        });
        (answer, self.meter.finish())
    }

    /// Runs a game's module anew, and gives its default export.
    fn game<'js>(&self, ctx: &Ctx<'js>, program: &Program) -> rquickjs::Result<Value<'js>> {
        self.unweighed_runs.update(|runs| runs + 1);
        let function = program.function.as_ref().filter(|_| self.is_shared);
        let bytecode = function.unwrap_or(&program.module);
        let address = bytecode.bytes.as_ptr().addr();
        self.modules.borrow_mut().entry(address).or_insert_with(|| bytecode.clone());
        if function.is_none() {
            return evaluate(ctx, bytecode);
        }
        let loaded = match self.functions.borrow_mut().entry(address) {
            Entry::Occupied(loaded) => loaded.get().clone(),
            Entry::Vacant(place) => {
                place.insert(Persistent::save(ctx, Function::from_js(ctx, evaluate(ctx, bytecode)?)?)).clone()
            }
        };
        loaded.restore(ctx)?.call(())
    }

    fn is_reusable(&self, latest: &Program) -> bool {
        let runtime = self.context.runtime();
        let is_weighed =
            self.unweighed_runs.get() >= (BYTECODE_PER_WEIGHING / latest.module.bytes.len()).clamp(1, 192);
        self.unweighed_runs.update(|runs| if is_weighed { 0 } else { runs });
        !runtime.is_job_pending() && (!is_weighed || runtime.memory_usage().malloc_size < MAX_SHARED_BYTES)
    }
}

/// Gives the module's default export. `bytecode` must outlive the runtime.
fn evaluate<'js>(ctx: &Ctx<'js>, bytecode: &Bytecode) -> rquickjs::Result<Value<'js>> {
    // SAFETY: QuickJS trusts bytecode. A `Bytecode` holds only what it wrote itself, in this process, and is never
    // stored or changed. Each one that comes here is static, or is held by the realm.
    #[expect(unsafe_code, reason = "parsing the source for every call would take several times as long")]
    let module = unsafe { Module::load(ctx.clone(), &bytecode.bytes) }?;
    let (module, done) = module.eval()?;
    done.result::<()>()
        .unwrap_or_else(|| Err(Exception::throw_message(ctx, "a game file cannot `await`")))?;
    module.get("default")
}
