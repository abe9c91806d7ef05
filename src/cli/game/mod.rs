//! `astragal game`: the tools of a game's author.

mod check;
mod elements;
mod new;
mod playout;
mod screen;
mod trial;

use std::process::ExitCode;

use clap::{Args, Subcommand};

const EXAMPLES: &str = "\
Examples:
  astragal game new my-game         Write my-game.js, a small game to start from
  astragal game try my-game.js      Play every seat in one page, as you edit it
  astragal game check my-game.js    Play random matches, to find its mistakes";

/// Write, try and check a game of your own
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Game {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(Subcommand)]
enum Tool {
    New(new::New),
    Try(trial::Try),
    Check(check::Check),
}

impl Game {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.tool {
            Tool::New(tool) => tool.run(),
            Tool::Try(tool) => tool.run(),
            Tool::Check(tool) => tool.run(),
        }
    }
}
