//! The command line: a file or folder for each subcommand, and what they share.

mod audit;
mod bot;
mod completions;
mod data;
mod expression;
mod game;
mod game_files;
mod input;
mod keygen;
mod logging;
mod network;
mod odds;
mod operator;
mod play;
mod replay;
mod roll;
mod seal;
mod seat;
mod send;
mod sending;
mod serve;
mod spellbook;
mod terminal;
mod terms;
mod token;
mod translate;
mod verdict;
mod verify;
mod watch;
mod witness;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::kernel::without_credentials;

/// A check ran and found its subject invalid. Success is 0.
const INVALID: u8 = 1;
/// The command could not do its work, so a check has no verdict.
const COULD_NOT_RUN: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  astragal serve                  Play at http://127.0.0.1:7070
  astragal roll 4d6kh3            Roll dice here, with no server
  astragal audit session.jsonl    Replay an export, checking every event

Checks exit with 0 for valid, 1 for invalid, and 2 when they could not check.";

/// A multiplayer game server that does not ask to be trusted
#[derive(Parser)]
#[command(name = "astragal", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Play(play::Play),
    Roll(roll::Roll),
    Odds(odds::Odds),
    Translate(translate::Translate),
    Send(send::SendCommand),
    Seal(seal::Seal),
    Reveal(seal::Reveal),
    Keygen(keygen::Keygen),
    Verify(verify::Verify),
    Audit(audit::Audit),
    Replay(replay::Replay),
    Watch(watch::Watch),
    Witness(witness::Witness),
    Spellbook(spellbook::Spellbooks),
    Game(game::Game),
    Bot(bot::Bot),
    #[command(flatten)]
    Operator(operator::Command),
    Token(token::Token),
    Completions(completions::Completions),
}

/// Runs the `astragal` command.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Serve(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Roll(command) => command.run(),
        Command::Odds(command) => command.run(),
        Command::Translate(command) => command.run(),
        Command::Send(command) => command.run(),
        Command::Seal(command) => command.run(),
        Command::Reveal(command) => command.run(),
        Command::Keygen(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Watch(command) => command.run(),
        Command::Witness(command) => command.run(),
        Command::Spellbook(command) => command.run(),
        Command::Game(command) => command.run(),
        Command::Bot(command) => command.run(),
        Command::Operator(command) => command.run(),
        Command::Token(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    result.unwrap_or_else(|error| {
        // A reader such as `head` has seen all it wants.
        if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        // It may quote a server or a file.
        let message = without_credentials(&format!("{error:#}"));
        let lines: Vec<_> = message.lines().map(terminal::printable).collect();
        writeln!(io::stderr(), "error: {}", lines.join("\n")).ok();
        ExitCode::from(COULD_NOT_RUN)
    })
}
