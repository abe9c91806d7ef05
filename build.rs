//! Tags each part of a snapshot with a hash of the source that shapes it: one tag for the kernel, and one for each
//! folder in `src/games`. A build reads only the parts with its own tags. So nobody has to remember a version
//! number when a state changes shape, and a release that leaves a game alone keeps that game's snapshots.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

const KERNEL: [&str; 3] = ["src/kernel", "src/proof", "src/server/service/cache.rs"];
/// What a game's rules can import, and the source behind it. `tests/it/layers.rs` allows them nothing else.
const IMPORTS: [(&str, &[&str]); 4] = [
    ("crate::dice", &["src/dice", "src/proof"]),
    ("crate::proof", &["src/proof"]),
    ("crate::kernel", &["src/kernel/game.rs"]),
    ("crate::kernel::people", &["src/kernel/people.rs"]),
];
/// Files and folders that hold no state.
const SKIPPED: [&str; 5] = ["audit", "server", "story", "testing", "tests"];
/// They write every snapshot, whether or not its source names them.
const ENCODERS: [&str; 2] = ["postcard", "serde"];

fn main() -> io::Result<()> {
    for source in KERNEL.iter().chain(&["src/dice", "src/games", "Cargo.lock"]) {
        println!("cargo::rerun-if-changed={source}");
    }
    // A release embeds the browser client and its package, and must notice a file that was added to either.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=src/web");
        println!("cargo::rerun-if-changed=clients/js/src");
    }
    for (part, tag) in tags(Path::new("."))? {
        println!("cargo::rustc-env=ASTRAGAL_SNAPSHOT_TAG_{part}={part}-{tag:016x}");
    }
    Ok(())
}

/// By `kernel`, or a game's folder.
pub(crate) fn tags(root: &Path) -> io::Result<BTreeMap<String, u64>> {
    let lock = fs::read_to_string(root.join("Cargo.lock"))?;
    let code_in =
        |paths: &[&str]| paths.iter().map(|path| code(&root.join(path))).collect::<io::Result<String>>();
    let mut tags = BTreeMap::from([("kernel".to_owned(), tag(&code_in(&KERNEL)?, &lock))]);
    for entry in fs::read_dir(root.join("src/games"))? {
        let entry = entry?;
        if entry.path().is_dir() {
            let own = code(&entry.path())?;
            let imported = IMPORTS.iter().filter(|(import, _)| own.contains(import));
            let imported = imported.map(|(_, paths)| code_in(paths)).collect::<io::Result<String>>()?;
            tags.insert(entry.file_name().to_string_lossy().into_owned(), tag(&(own + &imported), &lock));
        }
    }
    Ok(tags)
}

/// Hashes `code`, and the locked version of each crate that it names.
fn tag(code: &str, lock: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(code.as_bytes());
    let words = code.split(|sign: char| !sign.is_alphanumeric() && !matches!(sign, '_' | ':'));
    let named: Vec<_> = words.filter_map(|path| Some(path.split_once("::")?.0)).chain(ENCODERS).collect();
    for package in lock.split("[[package]]").skip(1) {
        // The first two quoted values of a package.
        let mut values = package.split('"').skip(1).step_by(2);
        if let (Some(name), Some(version)) = (values.next(), values.next())
            && named.contains(&name.replace('-', "_").as_str())
        {
            hasher.write(format!("{name} {version}\n").as_bytes());
        }
    }
    hasher.finish()
}

/// The lines of a file or a folder, without comments.
fn code(path: &Path) -> io::Result<String> {
    if path.is_file() {
        let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
        return Ok(lines.flat_map(|line| [line, "\n"]).collect());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.retain(|child| {
        !SKIPPED.iter().any(|skipped| child.file_stem().is_some_and(|stem| stem == *skipped))
    });
    children.sort();
    children.iter().map(|child| code(child)).collect()
}
