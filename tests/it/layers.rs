//! The source keeps to the table of modules in `docs/architecture.md`: its order, and its "Must never know" column.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::files_below;

/// The part of each game that is its face on the server, as the table names it.
const GAME_SERVERS: &str = "games/*/server";

struct Row {
    modules: Vec<&'static str>,
    never_knows: Vec<&'static str>,
}

fn rows() -> Vec<Row> {
    let (_, table) = include_str!("../../docs/architecture.md").split_once("| Must never know |").unwrap();
    let row = |line: &'static str| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let never_knows = cells[3].split(", ").filter(|subject| !subject.is_empty()).collect();
        Row { modules: cells[1].split('`').skip(1).step_by(2).collect(), never_knows }
    };
    table.lines().skip(2).take_while(|line| line.starts_with('|')).map(row).collect()
}

struct Source {
    /// From `src/`.
    path: String,
    module: String,
    text: String,
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |file: PathBuf| {
        let path = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let names: Vec<_> = path.split(['/', '.']).collect();
        let module = match names[..] {
            ["web" | "lib" | "main" | "internals" | "schemas" | "test_vectors", ..] => return None,
            _ if !matches!(names.last(), Some(&"rs" | &"html")) => return None,
            _ if names.iter().any(|name| ["tests", "testing", "simulation"].contains(name)) => return None,
            ["games", _, "server", ..] => GAME_SERVERS.to_owned(),
            _ => names[0].to_owned(),
        };
        let text = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        Some(Source {
            text: text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned(),
            module,
            path,
        })
    };
    files_below(&root).into_iter().filter_map(read).collect()
}

/// Each listed game's folder, with the words that would name it.
fn games() -> Vec<(String, Vec<String>)> {
    let listed = |line: &str| {
        let words = line
            .trim()
            .trim_start_matches("#[cfg(test)]")
            .split(|sign: char| !sign.is_alphanumeric() && sign != '_');
        let [variant, name, folder, ..] = words.filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let mut words = vec![
            format!("games::{folder}"),
            format!("Command::{variant}"),
            format!("Outcome::{variant}"),
            format!("games.{name}"),
        ];
        // The dice language has that name too, people paste from any kind of chat, and `matches` is a common verb.
        words.extend(
            [variant, name]
                .into_iter()
                .filter(|_| !["dice", "chat", "matches"].contains(&name))
                .map(str::to_owned),
        );
        (folder.to_owned(), words)
    };
    let lines = include_str!("../../src/games/mod.rs").lines();
    lines.filter(|line| line.contains("): ") && line.ends_with(';')).map(listed).collect()
}

/// What would show that the file at `path` knows of a subject in the column.
fn signs_of(subject: &str, path: &str) -> Vec<String> {
    let signs: &[&str] = match subject {
        "any game" | "another game" => {
            let is_own =
                |folder: &str| path == "games/mod.rs" || path.starts_with(&format!("games/{folder}/"));
            return games()
                .into_iter()
                .filter(|(folder, _)| !is_own(folder))
                .flat_map(|(_, words)| words)
                .collect();
        }
        "the disk" => &["std::fs", "fs::", "sled", "postgres", "crate::files"],
        "the network" => &["std::net", "actix", "ureq", "tokio"],
        "the clock" => &["SystemTime", "Instant", "jiff"],
        "sessions" => &["crate::kernel", "SessionId"],
        "the server" => &["crate::server"],
        "the store" => &["server::store", "dyn Store", "with_store"],
        _ => panic!("this test cannot tell whether a file knows {subject}"),
    };
    signs.iter().map(|sign| sign.to_string()).collect()
}

/// The top modules that follow `crate::`, alone or in a list.
fn modules_used(source: &str) -> Vec<String> {
    let code: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word =
        |text: &str| text.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let paths = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(rest)],
    };
    code.join("\n").split("crate::").skip(1).flat_map(paths).collect()
}

#[test]
fn a_module_uses_only_those_above_it() {
    let rows = rows();
    let row_of = |module: &str| rows.iter().position(|row| row.modules.contains(&module));
    for Source { path, module, text } in sources() {
        let row = row_of(&module).unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`"));
        for used in modules_used(&text) {
            // The list of games makes the kernel's stored enums, so those two use each other.
            let allowed = row_of(&used).is_none_or(|above| above <= row)
                || (path == "kernel/listed.rs" && used == "games");
            assert!(allowed, "{path} uses `{used}`, which is not above `{module}`");
        }
    }
}

#[test]
fn no_module_knows_what_it_must_not() {
    let (rows, mut breaches) = (rows(), Vec::new());
    assert!(
        games().len() >= 4
            && rows.iter().any(|row| row.modules == ["kernel"] && row.never_knows.contains(&"any game"))
    );
    for Source { path, module, text } in sources() {
        // An example in the documentation may use anything.
        let code: Vec<_> = text.split("```").step_by(2).collect();
        for subject in &rows.iter().find(|row| row.modules.contains(&&*module)).unwrap().never_knows {
            let found = signs_of(subject, &path)
                .into_iter()
                .filter(|sign| code.iter().any(|part| part.contains(sign)));
            breaches.extend(found.map(|sign| format!("{path} knows {subject}: it has `{sign}`")));
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

/// The shell may not so much as mention a game. A game may speak of another, but not use its files.
#[test]
fn in_the_browser_only_the_list_names_the_games() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web");
    let paths: Vec<_> = files_below(&root)
        .iter()
        .map(|file| file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"))
        .collect();
    let games: Vec<_> =
        paths.iter().filter_map(|path| path.strip_prefix("games/")?.strip_suffix("/game.js")).collect();
    assert!(games.len() >= 3, "{games:?}");
    let mut breaches = Vec::new();
    for path in &paths {
        let text = String::from_utf8_lossy(&fs::read(root.join(path)).unwrap()).to_lowercase();
        // A property of the browser's own.
        let text = text.replace(".matches", "");
        for game in &games {
            let is_breach = match path.split('/').collect::<Vec<_>>()[..] {
                ["games", "index.js"] => !text.contains(&format!("./{game}/game.js")),
                ["games", folder, ..] => folder != *game && text.contains(&format!("/{game}/")),
                // It checks what a roll's page shows, so it speaks of dice.
                ["proof", ..] => text.contains(&format!("games/{game}/")),
                _ => text.contains(game) || path.contains(game),
            };
            breaches.extend(is_breach.then(|| format!("{path}: {game}")));
        }
    }
    assert!(
        breaches.is_empty(),
        "a game is named outside its folder, or missing from the list: {breaches:#?}"
    );
}

#[test]
fn the_reader_finds_every_form_of_import() {
    let source = "use crate::{arena, factory::Rect};\n// crate::cli\nfn f() { crate::http::serve() }";
    assert_eq!(modules_used(source), ["arena", "factory", "http"]);
}
