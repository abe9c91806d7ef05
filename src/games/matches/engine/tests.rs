use std::sync::Arc;

use serde_json::{Value, json};

use super::*;

const SEED: RollSeed = RollSeed([7; 32]);

/// A game whose one move has `body`, on line 4.
fn game(body: &str) -> Arc<GameFile> {
    let source = format!(
        "let calls = 0;\nexport default {{ name: 'test', players: {{ min: 1, max: 4 }}, setup: () => ({{}}),\n\
         moves: {{ go({{ state, random, refuse, say }}, args) {{\n{body}\n}} }} }};"
    );
    GameFile::load("test.js", &source).unwrap()
}

fn play(file: &GameFile, seed: Option<RollSeed>, budget: Budget) -> Result<Played, Stop> {
    let act = Act::Move { seat: 0, name: "go".into(), args: "{}".into() };
    file.play(Call { players: 2, state: "{}".into(), act, seed }, budget)
}

fn state_after(body: &str) -> Value {
    serde_json::from_str(&play(&game(body), Some(SEED), Budget::LIVE).unwrap().state).unwrap()
}

#[track_caller]
fn fault_of(body: &str) -> Fault {
    match play(&game(body), Some(SEED), Budget::LIVE) {
        Err(Stop::Failed { fault, .. }) => fault,
        other => panic!("{body}: {other:?}"),
    }
}

#[test]
fn draws_are_the_seeds_own_numbers() {
    let state = state_after(
        "state.below = random.below(1000); state.roll = random.roll('2d6+1'); state.pick = random.pick(['a', 'b']);
         state.list = [1, 2, 3]; state.shuffled = random.shuffle(state.list);",
    );
    let mut stream = SEED.stream();
    let (below, dice) = (stream.below(1000), [stream.below(6) + 1, stream.below(6) + 1]);
    let (pick, mut shuffled) = (["a", "b"][stream.below(2) as usize], [1, 2, 3]);
    for last in [2, 1] {
        shuffled.swap(last, stream.below(last as u64 + 1) as usize);
    }
    let roll = json!({"total": dice[0] + dice[1] + 1, "dice": dice});
    assert_eq!(
        state,
        json!({"below": below, "roll": roll, "pick": pick, "list": [1, 2, 3], "shuffled": shuffled})
    );
}

#[test]
fn nothing_but_the_state_survives_a_call() {
    let file = game(
        "globalThis.seen = (globalThis.seen ?? 0) + 1; Array.prototype.n = ([].n ?? 0) + 1;
                     state.counts = [++calls, seen, [].n];",
    );
    for _ in 0..3 {
        assert_eq!(&*play(&file, None, Budget::LIVE).unwrap().state, r#"{"counts":[1,1,1]}"#);
    }
}

#[test]
fn no_form_of_export_lets_a_value_survive_a_call_or_shows_in_one() {
    let game = "{ name: 'test', players: { min: 1, max: 4 }, setup: () => ({}), moves: { go({ state }) {
                  state.length = kept.length++; state.column = game.setup.columnNumber; } } }";
    for kept in ["[0]", "((strings) => strings)`x`"] {
        for export in ["export default game;", "export { game as default };"] {
            let source = format!("const kept = {kept}, game = {game}; {export}");
            let file = GameFile::load("test.js", &source).unwrap();
            for _ in 0..3 {
                assert_eq!(&*play(&file, None, Budget::LIVE).unwrap().state, r#"{"length":1}"#, "{source}");
            }
        }
    }
}

#[test]
fn no_variable_carries_one_seats_view_to_the_next() {
    for kept in ["cache", "(globalThis.kept ??= [])"] {
        let source = format!(
            "const cache = []; export default {{ name: 'test', players: {{ min: 1, max: 4 }}, setup: () => ({{}}),
               moves: {{ go() {{}} }}, view: ({{ player }}) => ({kept}.push(player), {kept}) }};"
        );
        let seen =
            GameFile::load("test.js", &source).unwrap().show(2, &"{}".into(), &[Some(0), Some(1), None]);
        assert_eq!(
            Vec::from_iter(seen.into_iter().map(|seen| seen.view.unwrap().to_string())),
            ["[0]", "[1]", "[null]"]
        );
    }
}

/// Most calls share a runtime, and this is what keeps them apart.
#[test]
fn every_object_that_two_calls_share_is_frozen() {
    let state = state_after(
        "const made = [
           [].values(), [].entries(), ''[Symbol.iterator](), new Map().keys(), new Set().keys(), 'a'.matchAll(/a/g),
           [].values().map(String), [].values().chunks(1), Iterator.from({ next() {} }), Iterator.concat(), /a/,
           (function* () {})(), (async function* () {})(), function* () {}, async function* () {}, async () => {},
           function () { return arguments; }(), class {}, new Promise(() => {}), new DisposableStack(), 1n, Symbol(),
           new WeakMap(), new Proxy({}, {}), String.bind(), random, random.below, say, refuse, random.roll('1d6'),
         ];
         // What a made object only inherits, or has through a getter, is not its own.
         const shared = new Set([globalThis, Object.getOwnPropertyDescriptor(made[16], 'callee').get]);
         for (const value of made) {
           const parent = Object.getPrototypeOf(value);
           shared.add(/Generator]/.test({}.toString.call(value)) ? Object.getPrototypeOf(parent) : parent);
         }
         for (const object of shared) {
           const fields = Reflect.ownKeys(object).map((key) => Object.getOwnPropertyDescriptor(object, key));
           for (const next of [Object.getPrototypeOf(object), ...fields.flatMap(Object.values)]) {
             if (Object(next) === next) shared.add(next);
           }
         }
         state.count = shared.size;
         state.open = [...shared].filter((object) => !Object.isFrozen(object)).map((object) => Reflect.ownKeys(object).map(String));",
    );
    assert!(state["count"].as_u64() > Some(400) && state["open"] == json!([]), "{state}");
}

#[test]
fn frozen_objects_show_in_no_ordinary_game() {
    let state = state_after(
        "state.counts = {}; state.counts.constructor = 1; state.counts.toString = 2; state.drawn = random.below(1000);
         try { JSON.parse('{') } catch (error) { state.caught = error.name }
",
    );
    let counts = json!({"constructor": 1, "toString": 2});
    assert_eq!(state, json!({"counts": counts, "drawn": SEED.stream().below(1000), "caught": "SyntaxError"}));
}

#[test]
fn what_earlier_calls_kept_is_not_held_against_a_later_one() {
    let file = game("calls = new Array(1_000_000).fill(0);");
    assert!((0..12).all(|_| play(&file, None, Budget::LIVE).is_ok()));
}

#[test]
fn no_catch_hides_a_refusal_or_a_draw() {
    let stop = |body, seed| play(&game(body), seed, Budget::LIVE).unwrap_err();
    assert_eq!(
        stop("try { refuse('No.') } catch {} random.below(2)", Some(SEED)),
        Stop::Refused("No.".into())
    );
    assert_eq!(stop("try { random.below(2) } catch {} refuse('No.')", None), Stop::WouldDraw);
    assert_eq!(stop("try { random.roll('1d6') } catch {}", None), Stop::WouldDraw);
    let fault = fault_of("random.below(2); refuse('No.')");
    assert_eq!((fault.kind, fault.line), (FaultKind::RefusedAfterDraw, Some(4)));
}

#[test]
fn a_budget_that_runs_out_fails_the_call_even_if_that_is_caught() {
    for (body, of) in [
        ("for (;;);", "steps"),
        ("/(a+)+$/.test('a'.repeat(60) + 'b');", "steps"),
        ("for (;;) random.below(2);", "random numbers"),
        ("const kept = []; for (;;) kept.push(new Array(100000).fill(0));", "memory"),
        ("let kept = null; for (;;) kept = { kept };", "memory"),
        ("'x'.repeat(100_000_000);", "memory"),
        ("const down = () => down() + 1; down();", "stack"),
        ("JSON.parse('['.repeat(500000));", "stack"),
        ("new RegExp('(?:'.repeat(100000) + ')'.repeat(100000));", "stack"),
        ("Error.prepareStackTrace = () => ''; const down = () => [1].map(down); down();", "stack"),
    ] {
        let fault = fault_of(&format!("try {{ {body} }} catch {{}}"));
        assert!(fault.kind == FaultKind::Budget && fault.message.contains(of), "{body}: {fault}");
    }
    assert_eq!(
        fault_of("Math.abs(0); for (;;) Math.abs(1);").to_string(),
        "test.js:4: the call ran out of steps; is there an endless loop?"
    );
}

#[test]
fn the_budgets_leave_slack_on_both_sides() {
    let file = game("const down = (depth) => (depth ? down(depth - 1) + 1 : 0); down(400);");
    let fits = |budget| play(&file, None, budget).is_ok();
    assert_eq!([Budget::SCANT, Budget::LIVE, Budget::AMPLE].map(fits), [false, true, true]);
    assert!(
        play(&game("state.deck = random.shuffle([1, 2]).map(String);"), Some(SEED), Budget::SCANT).is_ok()
    );
    assert!(play(&game("const down = () => down() + 1; down();"), None, Budget::AMPLE).is_err());
}

#[test]
fn what_could_differ_between_two_runs_says_what_to_use() {
    for (body, advice) in [
        ("Math.random()", "random.below"),
        ("Math.sin(1)", "whole numbers"),
        ("Math.pow(2, 0.5)", "whole exponents"),
        ("Date.now()", "onTimeout"),
        ("new Date()", "onTimeout"),
        ("performance.now()", "onTimeout"),
        ("setTimeout(() => {})", "onTimeout"),
        ("'a'.localeCompare('b')", "no locale"),
        ("(1000).toLocaleString()", "no locale"),
        ("new Intl.Collator()", "no locale"),
        ("new WeakRef({})", "plain reference"),
        ("new Float64Array(1)", "plain array"),
        ("crypto.getRandomValues([])", "`random`"),
        ("fetch('x')", "nothing outside"),
        ("require('x')", "nothing outside"),
        ("eval('2')", "in the file"),
        ("(() => {}).constructor('return 2')", "in the file"),
        ("random.below(0)", "from 1 up"),
        ("random.below(1, 6)", "one number"),
        ("module.exports = {}", "export default"),
        ("random.pick([])", "no items"),
        ("random.roll('2d')", "random.roll"),
        ("for (;;) say('x')", "100 lines"),
    ] {
        let fault = fault_of(body);
        assert!(fault.line == Some(4) && fault.message.contains(advice), "{body}: {fault}");
    }
    assert_eq!(
        state_after("state.n = [Math.pow(2, 10), Math.pow(2, -1), Math.pow(0, 0)]")["n"],
        json!([1024, 0.5, 1])
    );
}

#[test]
fn the_globals_are_only_the_languages_own() {
    let names = state_after("state.names = Object.getOwnPropertyNames(globalThis).sort().join(' ')");
    let expected = "AggregateError Array AsyncDisposableStack BigInt Boolean Date DisposableStack Error EvalError \
        Function Infinity InternalError Iterator JSON Map Math NaN Number Object Promise Proxy RangeError \
        ReferenceError Reflect RegExp Set String SuppressedError Symbol SyntaxError TypeError URIError WeakMap WeakSet \
        console decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN \
        parseFloat parseInt queueMicrotask undefined unescape";
    assert_eq!(names["names"], expected);
}

#[test]
fn a_state_that_json_cannot_keep_is_named() {
    for (body, message) in [
        ("state.seen = new Set()", "the state has a Set at `seen`"),
        ("state.score = 0 / 0", "the state has NaN at `score`"),
        ("state.next = () => 1", "the state has a function at `next`"),
        ("state.list = [1, 2.5, [1 / 0]]", "the state has Infinity at `0`"),
        ("state.big = 1n", "BigInt"),
        ("state.own = state", "circular"),
        ("state.text = 'x'.repeat(1 << 20)", "the limit is 1 MiB"),
        ("return Promise.resolve()", "`go` cannot be async"),
    ] {
        assert!(fault_of(body).message.contains(message), "{body}: {}", fault_of(body));
    }
}

#[test]
fn a_faulty_file_is_named_with_its_line() {
    let sound = "name: 'a', players: { min: 1, max: 2 }, setup: () => ({}), moves: {}";
    for (source, expected) in [
        ("\nconst = 1;".to_owned(), "a.js:2: "),
        ("\n\nnull.x;".to_owned(), "a.js:3: TypeError"),
        ("\nimport x from 'y';".to_owned(), "a.js:2: a game file imports nothing"),
        ("\nimport x from 'game.js'; export default 1;".to_owned(), "a.js:2: a game file imports nothing"),
        ("\nimport x from 'other.js'; export default 1;".to_owned(), "a.js:2: a game file imports nothing"),
        ("/** A `**`. */\nconst n = 2 ** 3;".to_owned(), "a.js:2: a game cannot use `**`"),
        ("for (;;);".to_owned(), "the call ran out of steps"),
        ("await new Promise(() => {});".to_owned(), "a.js: a game file cannot `await`"),
        (String::new(), "a.js: the file must have `export default"),
        (
            format!("\nexport default {{ {sound}, waitingfor() {{}} }}"),
            "a.js:2: a game has no field `waitingfor`",
        ),
        (format!("export default {{ {sound}, name: 'A b' }}"), "a.js:1: `name`"),
        (format!("export default {{ {sound}, players: {{ min: 3, max: 2 }} }}"), "a.js:1: `players`"),
        (format!("export default {{ {sound}, moves: {{ go: 1 }} }}"), "the move `go` must be a function"),
        (format!("export default {{ {sound} }} // {}", "x".repeat(512 << 10)), "512 KiB at most"),
    ] {
        let error = GameFile::load("a.js", &source).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let plain = GameFile::load("a.js", &format!("/** '**' */\nexport default {{ {sound} }}\n")).unwrap();
    let saved = format!("\u{feff}/** '**' */\r\nexport default {{ {sound} }}\r\n\r\n");
    assert_eq!(GameFile::load("b.js", &saved).unwrap().hash, plain.hash);
}

#[test]
fn views_that_are_made_with_a_move_are_the_same_and_cannot_fail_it() {
    let source = "let calls = 0; export default { name: 'a', players: { min: 1, max: 3 }, setup: () => ({ calls: ++calls }),
        moves: {}, view: ({ state, player }) => (player === 1 ? null.x : [state, calls]) }";
    let file = GameFile::load("a.js", source).unwrap();
    let call = Call { players: 2, state: "".into(), act: Act::Setup { options: "{}".into() }, seed: None };
    let views = |seat| {
        let played = file.play_and_show(call.clone(), Budget::LIVE, vec![Some(seat)]).unwrap();
        played.seen.into_iter().map(|seen| seen.view.unwrap().to_string()).collect::<String>()
    };
    assert_eq!([0, 1].map(views), [r#"[{"calls":1},0]"#, ""]);
}

#[test]
fn one_viewers_failure_leaves_the_others_their_views() {
    let source = "export default { name: 'a', players: { min: 1, max: 3 }, setup: () => ({}), moves: {},
        view: ({ state, player }) => (player === 1 ? null.x : state.hands.pop()),
        screen: ({ view, player }) => (player === 2 ? null.y : [view, player]) }";
    let file = GameFile::load("a.js", source).unwrap();
    let seen = file.show(3, &r#"{"hands":[4,5]}"#.into(), &[None, Some(0), Some(1), Some(2)]);
    let shown = |seen: &Seen| (seen.view.clone().ok(), seen.screen.clone().ok().flatten());
    let text = |text: &str| Some(Arc::<str>::from(text));
    assert_eq!(
        seen.iter().map(shown).collect::<Vec<_>>(),
        [(text("5"), text("[5,null]")), (text("5"), text("[5,0]")), (None, None), (text("5"), None)]
    );
}
