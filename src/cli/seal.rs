//! `astragal seal` and `astragal reveal`: a roll that only its roller can see, until they open it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::input::read_file;
use super::seat::SeatArgs;
use super::sending::{WitnessArgs, played, print_notices};
use super::terminal::{print, print_notes, printable};
use crate::careful::{Entropy, SealedRoll, Secret};
use crate::dice::Rounding;
use crate::files;
use crate::kernel::audit::story;
use crate::kernel::game::Names;

/// Roll in secret. The server logs that you rolled, and learns neither what nor the result
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  astragal seal 1d20+3 --session URL --label 'the guard listens' --secret guard.seal"
)]
pub struct Seal {
    /// The roll, such as 1d20+3
    #[arg(allow_hyphen_values = true)]
    expr: String,
    /// The session's URL (…/v1/sessions/ID)
    #[arg(long, value_name = "URL")]
    session: String,
    /// What the roll is for. It is sealed too, so it cannot be chosen once the result is known
    #[arg(long, default_value = "", hide_default_value = true)]
    label: String,
    /// roll20, foundry, avrae, rolisteam, or a locale such as de
    #[arg(long, default_value = "en", value_name = "NAME")]
    notation: String,
    /// How divisions are rounded
    #[arg(long, default_value_t)]
    rounding: Rounding,
    /// Where to keep the secret that opens the roll. Given again, it repeats that roll, and makes no new one
    /// [default: a new file in this folder]
    #[arg(long, value_name = "FILE")]
    secret: Option<PathBuf>,
    #[command(flatten)]
    seat: SeatArgs,
    #[command(flatten)]
    witnesses: WitnessArgs,
}

/// Open a sealed roll, so that everyone can check it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  astragal reveal guard.seal")]
pub struct Reveal {
    /// The file that `astragal seal` wrote
    secret: PathBuf,
    /// The session's URL, if it has moved since
    #[arg(long, value_name = "URL")]
    session: Option<String>,
    #[command(flatten)]
    seat: SeatArgs,
}

impl Seal {
    pub fn run(self) -> Result<ExitCode> {
        played(self.seal())
    }

    fn seal(&self) -> Result<()> {
        let mut player = self.seat.attach(&self.session)?;
        let Self { expr, label, notation, .. } = self;
        let roll = SealedRoll { expr, label, notation, rounding: self.rounding };
        let view = player.session().view("/dice", &[])?;
        let pool = roll.read(&view, player.number())?;
        print_notes(pool.notices());
        let secret =
            roll.secret(&pool, player.session().url().to_owned(), player.number(), Entropy(rand::random()));
        let (path, mut secret) = self.keep_secret(secret)?;
        let sent = self.witnesses.send(&mut player, &secret.seal_command(Entropy(rand::random())));
        let sent = sent.with_context(|| {
            format!("the roll is not finished; repeat it with --secret {}", path.display())
        })?;
        print_notices(&sent);
        secret.seq = Some(sent.verified.seq());
        files::replace(&path, &format!("{}\n", json!(secret)))?;

        let drawn = sent.verified.entry.event.link().zip(sent.verified.nonce());
        let (link, nonce) = drawn.context("the server spent no link on the roll")?;
        print(&printable(&match secret.roll(&view, &link, nonce) {
            Ok(roll) => roll.text(),
            Err(error) => format!("{}: the roll fails: {error}", pool.canonical()),
        }));
        eprintln!(
            "Sealed as event {}. To show it to everyone: astragal reveal {}",
            sent.verified.seq(),
            path.display()
        );
        Ok(())
    }

    /// Saves a new secret, or gives the one that was saved for the same roll.
    fn keep_secret(&self, secret: Secret) -> Result<(PathBuf, Secret)> {
        let path = self
            .secret
            .clone()
            .unwrap_or_else(|| format!("{}.seal", const_hex::encode(&secret.seal().0[..4])).into());
        if !path.exists() {
            return files::create_secret(&path, &json!(secret).to_string()).map(|()| (path, secret));
        }
        let kept = read_secret(&path)?;
        let same = (&kept.session, kept.player) == (&secret.session, secret.player)
            && kept.seal() == Secret { seed: kept.seed.clone(), ..secret }.seal();
        ensure!(same, "{} holds the secret of another roll or player; name another file", path.display());
        Ok((path, kept))
    }
}

impl Reveal {
    pub fn run(self) -> Result<ExitCode> {
        played(self.reveal())
    }

    fn reveal(&self) -> Result<()> {
        let secret = read_secret(&self.secret)?;
        let command = secret.reveal_command(Entropy(rand::random()))?;
        let mut player = self.seat.attach(self.session.as_ref().unwrap_or(&secret.session))?;
        let sent = WitnessArgs::default().send(&mut player, &command)?;
        print_notices(&sent);
        story::tell(&sent.verified.entry.event, &Names::new())
            .iter()
            .for_each(|line| print(&printable(line)));
        print(&printable(sent.receipt.url()));
        Ok(())
    }
}

fn read_secret(path: &Path) -> Result<Secret> {
    serde_json::from_str(&read_file(path)?)
        .with_context(|| format!("{} is not from `astragal seal`", path.display()))
}
