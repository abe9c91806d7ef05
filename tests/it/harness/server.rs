//! `astragal serve`, running beside a test.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ExitStatus, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Table, astragal, astragal_under, copy_folder, eventually, get, must, post, signal};

pub struct Server {
    pub url: String,
    /// Holds the data folder and the log. Tests may keep their own files here.
    pub folder: TempDir,
    /// `ASTRAGAL_LOG`, from the next start on.
    pub log_filter: Option<&'static str>,
    /// A program to run the server under, with its arguments, from the next start on.
    pub wrapper: Vec<String>,
    flags: Vec<String>,
    child: Option<Child>,
}

impl Server {
    /// A server with no rate limit.
    pub fn start() -> Self {
        Self::with_flags(&["--rate-limit", "0"])
    }

    pub fn with_flags(flags: &[&str]) -> Self {
        let mut server = Self::unstarted(flags);
        server.restart();
        server
    }

    /// For a test that fills the data folder first, and then calls [`Server::restart`].
    pub fn unstarted(flags: &[&str]) -> Self {
        let flags = flags.iter().map(|flag| flag.to_string()).collect();
        Self {
            url: "http://127.0.0.1:0".into(),
            folder: TempDir::new().unwrap(),
            log_filter: None,
            wrapper: Vec::new(),
            flags,
            child: None,
        }
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// All that the server has written to standard error.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Kills the server if it runs, and starts it at the same address.
    #[track_caller]
    pub fn restart(&mut self) {
        assert!(self.try_restart(), "{}", self.log());
    }

    /// Says whether it started.
    pub fn try_restart(&mut self) -> bool {
        self.kill();
        // Another test's connection can hold the port for a moment.
        eventually("the port is free", || {
            let log = File::options().create(true).append(true).open(self.folder.path().join("log")).unwrap();
            let mut serve = astragal_under(&self.wrapper);
            serve.args(["serve", "--listen", &self.url["http://".len()..], "--data"]).arg(self.data());
            serve.envs(self.log_filter.map(|filter| ("ASTRAGAL_LOG", filter)));
            let mut child = serve.args(&self.flags).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
            let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next();
            self.child = Some(child);
            let Some(line) = first_line else {
                self.kill();
                return (!self.log().lines().last().unwrap_or_default().contains("cannot listen"))
                    .then_some(false);
            };
            self.url = line.unwrap().rsplit(' ').next().unwrap().to_owned();
            Some(true)
        })
    }

    /// Stops the server and copies its folder. The function that it gives stops the server again and takes the
    /// folder back to that state, in a way that cannot be seen from inside, as a disk image does.
    pub fn take_image(&mut self) -> impl Fn(&mut Self) + use<> {
        self.terminate();
        let kept = TempDir::new_in(self.folder.path()).unwrap().keep();
        let (image, identity) = (kept.join("image"), kept.join("identity"));
        copy_folder(&self.data(), &image);
        fs::hard_link(self.data().join("identity"), &identity).unwrap();
        self.restart();
        move |server| {
            server.kill();
            ["sled", "archive"].iter().for_each(|name| fs::remove_dir_all(server.data().join(name)).unwrap());
            fs::remove_file(server.data().join("identity")).unwrap();
            copy_folder(&image, &server.data());
            fs::remove_file(server.data().join("identity")).unwrap();
            fs::hard_link(&identity, server.data().join("identity")).unwrap();
            server.restart();
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.as_ref().unwrap().id()
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }

    /// Sends SIGTERM, and waits.
    pub fn terminate(&mut self) -> ExitStatus {
        self.signal("TERM");
        self.child.take().unwrap().wait().unwrap()
    }

    pub fn signal(&self, name: &str) {
        assert!(signal(name, &self.pid().to_string()));
    }

    /// The flags that lead an operator's command to this server's key and store.
    pub fn location(&self) -> Vec<String> {
        let store = self.flags.iter().skip_while(|flag| *flag != "--store").take(2).cloned();
        store.chain(["--data".into(), self.data().to_str().unwrap().into()]).collect()
    }

    pub fn share_key_of(&self, other: &Self) {
        fs::create_dir_all(self.data()).unwrap();
        fs::copy(other.data().join("key"), self.data().join("key")).unwrap();
    }

    /// What `astragal token` prints for `create` or `metrics`.
    pub fn token(&self, duty: &str) -> String {
        must(astragal().args(["token", duty, "--data"]).arg(self.data())).trim().to_owned()
    }

    /// The host's seat in a new session whose factory has a manual clock.
    pub fn table(&self) -> Table {
        self.table_with(json!({"host": "ana", "factory": {"clock": "manual"}}))
    }

    pub fn table_with(&self, options: Value) -> Table {
        let reply = post(&format!("{}/v1/sessions", self.url), &options);
        assert_eq!(reply.status, 201, "{}", reply.text);
        Table::of_host(&self.url, reply.json)
    }

    /// One series of `/metrics`, labels included; 0 if it has none yet.
    pub fn metric(&self, series: &str) -> f64 {
        let text = get(&format!("{}/metrics", self.url)).text;
        text.lines()
            .find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
            .unwrap_or(0.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}
