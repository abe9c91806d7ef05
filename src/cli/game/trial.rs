//! `astragal game try`: a server for one file, which keeps nothing. Its page is `web/games/matches/try`.

use std::io::{self, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::Result;
use serde_json::json;

use crate::cli::{game_files, network};
use crate::games::matches::engine::{self, GameFile};
use crate::games::matches::offered;
use crate::proof::SigningKey;
use crate::server::http;
use crate::server::service::{self, Service};
use crate::server::store::{self, Location};

const POLL: Duration = Duration::from_millis(150);
const IDLE_AFTER: Duration = Duration::from_secs(60);

/// Play every seat of a game in one page, and start again each time that its file is saved
#[derive(clap::Args)]
pub struct Try {
    /// The game file
    file: PathBuf,
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7073", value_parser = network::parse_address)]
    listen: SocketAddr,
}

impl Try {
    pub fn run(self) -> Result<ExitCode> {
        engine::start_debugging();
        let saved = fs::read(&self.file).ok();
        let file = game_files::read(&self.file)?;
        offered::offer(vec![Arc::clone(&file)]);
        let listener = network::listen(self.listen)?;

        let (folder, key) = (tempfile::tempdir()?, SigningKey::new("localhost", rand::random())?);
        let store = store::open(&Location::Folder(folder.path().into()), &key.verifier().to_string())?;
        let runtime = tokio::runtime::Runtime::new()?;
        let settings = service::Settings { idle_after: IDLE_AFTER, quotas: false };
        let service = Service::start(Arc::clone(&store), Arc::new(key), settings, runtime.handle().clone());
        runtime.block_on(async {
            let (stop_requested, address) = (network::stop_requested()?, listener.local_addr()?);
            let server = serve(listener, &service)?;
            let page = format!("http://{address}/assets/games/matches/try/index.html#{}", file.about.name);
            writeln!(io::stdout(), "Open {page}")?;
            thread::spawn(move || reload_on_save(&self.file, file, saved));
            let handle = server.handle();
            tokio::spawn(server);
            stop_requested.await;
            service.drain();
            handle.stop(false).await;
            service.stop().await;
            Ok(ExitCode::SUCCESS)
        })
    }
}

fn serve(listener: TcpListener, service: &Service) -> io::Result<actix_web::dev::Server> {
    let listens_on = listener.local_addr()?.ip();
    let settings = http::Settings {
        public_url: None,
        rate_limit: 0,
        trusted_proxies: Vec::new(),
        open_creation: !listens_on.is_loopback(),
        listens_on,
    };
    http::serve(listener, service.clone(), settings)
}

/// `good` is the last version that loaded, and `seen` the bytes that were last acted on.
fn reload_on_save(path: &Path, mut good: Arc<GameFile>, mut seen: Option<Vec<u8>>) {
    check_briefly(path);
    let mut earlier = seen.clone();
    loop {
        thread::sleep(POLL);
        let bytes = fs::read(path).ok();
        // An editor may empty or remove the file before it writes it, so a change counts once it has held still.
        if bytes != seen && bytes == earlier {
            seen.clone_from(&bytes);
            match game_files::read(path) {
                Ok(file) => {
                    offered::offer(vec![Arc::clone(&file)]);
                    good = file;
                    check_briefly(path);
                }
                Err(error) => {
                    let mistake = format!("{error:#}");
                    offered::offer(stand_in(&good, &mistake).into_iter().collect());
                    writeln!(io::stdout(), "{mistake}").ok();
                }
            }
        }
        earlier = bytes;
    }
}

/// In a process of its own, so that what the game gives to `console` in random matches is not printed.
fn check_briefly(path: &Path) {
    let check = |program| {
        let flags = ["game", "check", "--matches", "5", "--moves", "100", "--"];
        Command::new(program).args(flags).arg(path).stderr(Stdio::null()).status()
    };
    if let Err(error) = env::current_exe().and_then(check) {
        writeln!(io::stderr(), "cannot run `astragal game check`: {error}").ok();
    }
}

/// Takes the place of a file that does not load. It refuses to begin, and so shows the mistake in the page.
fn stand_in(good: &GameFile, mistake: &str) -> Option<Arc<GameFile>> {
    let about = &good.about;
    let fields =
        json!({"name": about.name, "title": about.title, "players": about.players, "options": about.options});
    let source = format!(
        "export default {{ ...{fields}, moves: {{ none() {{}} }}, setup: (tools) => tools.refuse({}) }};",
        json!(mistake)
    );
    GameFile::load(good.name(), &source).ok()
}
