//! The bot's memory on disk: which posts it has met, and those that it has yet to answer.
//!
//! | File | Holds |
//! |---|---|
//! | `met` | The forum's host and the time of the first start, then each post's id on a line |
//! | `outbox/ID.json` | One [`Job`], from before its webhook is acknowledged until its reply is on the forum |
//! | `polled` | The id up to which polling has read |
//! | `sessions/ID/` | What a [`Table`](crate::bots::Table) keeps |

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::post::Post;
use crate::bots::answer::Answer;
use crate::bots::numbered_files;
use crate::files::{create_secret, replace};

/// A post on its way to a reply. It is saved after each step, and each step is safe to take twice.
#[derive(Default, Serialize, Deserialize)]
pub struct Job {
    pub post: Post,
    /// Fixed before the first roll, so that a new config file cannot make the post roll in a second session.
    pub session: Option<String>,
    /// One for each wish so far.
    pub answers: Vec<Answer>,
    pub reply: Option<String>,
    /// The forum may have the reply already, so look before sending.
    pub maybe_sent: bool,
    /// When the bot met the post, in Unix milliseconds.
    #[serde(default)]
    pub received: i64,
    /// The reply is on the forum, and only the game master is still to be told of its secret rolls.
    #[serde(default)]
    pub is_replied: bool,
}

pub struct Outbox {
    folder: PathBuf,
    /// Polling leaves older posts alone.
    pub(super) first_start: Timestamp,
    met: Mutex<Met>,
}

struct Met {
    ids: HashSet<u64>,
    /// Its lock keeps a second bot out of the folder.
    file: File,
}

impl Met {
    /// Each record begins a line and ends in a full stop, so one that a crash cut short spoils no other.
    fn add(&mut self, ids: &[u64]) -> Result<()> {
        let new: String =
            ids.iter().filter(|id| !self.ids.contains(id)).map(|id| format!("\n{id}.")).collect();
        if !new.is_empty() {
            self.file.write_all(new.as_bytes())?;
            self.file.sync_data()?;
            self.ids.extend(ids);
        }
        Ok(())
    }
}

impl Outbox {
    pub(super) fn open(folder: &Path, host: &str) -> Result<Self> {
        let path = folder.join("met");
        fs::create_dir_all(folder.join("outbox"))?;
        if !path.exists() {
            create_secret(&path, &format!("{host} {}", Timestamp::now()))?;
        }
        let file = File::options().read(true).append(true).open(&path)?;
        file.try_lock().map_err(|_| anyhow!("another bot is using it"))?;
        let text = io::read_to_string(&file)?;
        let first_start = first_start(&text, host)?;
        let ids = text.lines().filter_map(|line| line.strip_suffix('.')?.parse().ok()).collect();
        let outbox = Self { folder: folder.to_owned(), first_start, met: Mutex::new(Met { ids, file }) };
        outbox.met.lock().add(&waiting_in(folder)?)?;
        Ok(outbox)
    }

    /// Notes posts as met, and makes a job of each new one that is `wanted`. So a post is judged once, by the
    /// first text seen.
    pub(super) fn meet(&self, posts: Vec<Post>, wanted: impl Fn(&Post) -> bool) -> Result<()> {
        let mut met = self.met.lock();
        let ids: Vec<u64> = posts.iter().map(|post| post.id).collect();
        for post in posts.into_iter().filter(|post| !met.ids.contains(&post.id) && wanted(post)) {
            if !self.path_of(post.id).exists() {
                self.save(&Job { post, received: Timestamp::now().as_millisecond(), ..Job::default() })?;
            }
        }
        met.add(&ids)
    }

    /// The posts that have a job, oldest first.
    pub(super) fn waiting(&self) -> Result<Vec<u64>> {
        // A catching-up poll adds its jobs in order, and no later one may be seen before an earlier.
        let _met = self.met.lock();
        waiting_in(&self.folder)
    }

    pub(super) fn load(&self, id: u64) -> Result<Job> {
        Ok(serde_json::from_slice(&fs::read(self.path_of(id))?)?)
    }

    pub(super) fn save(&self, job: &Job) -> Result<()> {
        replace(&self.path_of(job.post.id), &serde_json::to_string_pretty(job)?)
    }

    pub(super) fn finish(&self, id: u64) -> Result<()> {
        self.met.lock().add(&[id])?;
        Ok(fs::remove_file(self.path_of(id))?)
    }

    pub(super) fn polled(&self) -> Option<u64> {
        fs::read_to_string(self.folder.join("polled")).ok()?.trim().parse().ok()
    }

    pub(super) fn set_polled(&self, id: u64) -> Result<()> {
        replace(&self.folder.join("polled"), &id.to_string())
    }

    fn path_of(&self, id: u64) -> PathBuf {
        self.folder.join(format!("outbox/{id}.json"))
    }
}

/// Reads the heading of `met`, which must be this forum's.
fn first_start(met: &str, host: &str) -> Result<Timestamp> {
    let heading = met.lines().next().and_then(|line| line.split_once(' '));
    let (owner, time) = heading.context("its file `met` is damaged")?;
    ensure!(owner == host, "it belongs to the forum at {owner}; give each forum its own --data");
    Ok(time.parse()?)
}

/// Tries a folder, and gives the posts that wait in it. Nothing is changed, since a bot may be running.
pub fn inspect(folder: &Path, host: &str) -> Result<Vec<u64>> {
    tempfile::tempfile_in(folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new(".")))?;
    if !folder.join("met").exists() {
        return Ok(Vec::new());
    }
    first_start(&fs::read_to_string(folder.join("met"))?, host)?;
    waiting_in(folder)
}

fn waiting_in(folder: &Path) -> Result<Vec<u64>> {
    numbered_files(&folder.join("outbox"))
}
