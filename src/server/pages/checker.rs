//! The page at `/check`. It holds its own scripts, styles and module, so a saved copy works with no server.

use std::sync::{Arc, LazyLock};

use askama::Template;
use sha2::{Digest, Sha256};

use super::files::{GZIPPED_MODULE, file, fingerprint};
use crate::proof::encoding::b64;

const STYLES: [&str; 4] =
    ["styles/base.css", "styles/witnesses.css", "proof/page.css", "proof/checker/page.css"];

pub struct Checker {
    pub html: String,
    /// It allows the page's own script and style, and no connection at all.
    pub policy: String,
    pub fingerprint: String,
}

#[derive(Template)]
#[template(config = "src/askama.toml", path = "server/pages/checker.html")]
struct Page<'a> {
    policy: &'a str,
    icon: &'a str,
    style: &'a str,
    script: &'a str,
    worker: &'a str,
    module: &'a str,
}

impl Checker {
    /// A debug build makes it anew each time, since its files may have been edited.
    pub fn get() -> Arc<Self> {
        static MADE: LazyLock<Arc<Checker>> = LazyLock::new(|| Arc::new(Checker::new()));
        if cfg!(debug_assertions) { Arc::new(Self::new()) } else { Arc::clone(&MADE) }
    }

    fn new() -> Self {
        let (style, script) = (STYLES.map(text).concat(), joined("proof/checker/page.js"));
        let [style_hash, script_hash] = [&style, &script].map(|text| b64::encode(Sha256::digest(text)));
        let policy = format!(
            "default-src 'none'; script-src 'sha256-{script_hash}' 'wasm-unsafe-eval'; worker-src blob:; \
             style-src 'sha256-{style_hash}'; img-src data:; base-uri 'none'; form-action 'none'"
        );
        let page = Page {
            policy: &policy,
            icon: &b64::encode(text("art/knucklebone.svg")),
            style: &style,
            script: &script,
            worker: &joined("proof/checker/worker.js"),
            module: &b64::encode(&*GZIPPED_MODULE),
        };
        let html = page.to_string();
        Self { fingerprint: fingerprint(html.as_bytes()), html, policy }
    }
}

/// With line feeds alone, as a browser has it when it compares the hash.
fn text(path: &str) -> String {
    let file = file(path).unwrap_or_else(|| panic!("the checker needs {path}"));
    String::from_utf8_lossy(&file.data).replace("\r\n", "\n")
}

/// A module and all that it imports, as one classic script: a page from `file:` can start no other kind of worker.
///
/// Each import must be one line that renames nothing. In a strict block, a name declared twice is a syntax error.
fn joined(entry: &str) -> String {
    let mut script = String::new();
    append_module(entry, &mut Vec::new(), &mut script);
    format!("\"use strict\";\n{{\n{script}}}\n")
}

fn append_module(path: &str, seen: &mut Vec<String>, script: &mut String) {
    if seen.iter().any(|earlier| earlier == path) {
        return;
    }
    seen.push(path.to_owned());
    let mut own = String::new();
    for line in text(path).lines() {
        match line.strip_prefix("import ").and_then(|rest| rest.split('"').nth(1)) {
            Some(imported) => append_module(&resolve(path, imported), seen, script),
            None => own.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]),
        }
    }
    script.push_str(&own.replace("import.meta.url", "location.href"));
}

/// The path below `/assets/` of what `importer` calls `imported`.
fn resolve(importer: &str, imported: &str) -> String {
    if let Some(path) = imported.strip_prefix("/assets/") {
        return path.to_owned();
    }
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in imported.split('/').filter(|part| *part != ".") {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}
