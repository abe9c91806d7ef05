//! `astragal roll`: rolls here, or in a session.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::expression::{ExpressionArgs, pointing};
use super::seat::SeatArgs;
use super::sending::{WitnessArgs, may_be_logged, played, print_notices};
use super::terminal::{print, print_notes, printable};
use crate::api::{DiceExpression, RolledDice};
use crate::client::{self, Command, Sent};
use crate::dice::{Error, Notice};
use crate::proof::fair::RollSeed;

const EXAMPLES: &str = "\
Examples:
  astragal roll '1d20+5 adv'
  astragal roll 4d6kh3 --faces 3,6,1,5
  astragal roll 2d6+3 --label damage --session http://127.0.0.1:7070/v1/sessions/ID";

/// Roll dice here, or in a session, where the roll can be proven
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Roll {
    #[command(flatten)]
    expression: ExpressionArgs,
    /// Roll again from a replay id, which is 64 hex digits
    #[arg(long, value_name = "HEX", group = "chance")]
    seed: Option<RollSeed>,
    /// Use dice that already fell, in the order rolled
    #[arg(long, value_name = "3,6,1", value_delimiter = ',', group = "chance")]
    faces: Option<Vec<u32>>,
    /// Roll in the session at this URL (…/v1/sessions/ID), and verify the receipt
    #[arg(long, value_name = "URL", group = "chance")]
    session: Option<String>,
    /// What a roll in a session is for
    #[arg(long, value_name = "TEXT", requires = "session", conflicts_with_all = ["seed", "faces"])]
    label: Option<String>,
    /// Print the record of every die, with the replay id or the receipt
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "In a session")]
    seat: SeatArgs,
    #[command(flatten)]
    witnesses: WitnessArgs,
}

impl Roll {
    pub fn run(self) -> Result<ExitCode> {
        played(match &self.session {
            Some(url) => self.in_session(url),
            None => self.here(),
        })
    }

    fn here(&self) -> Result<()> {
        let pool = self.expression.parse()?;
        let seed = self.seed.unwrap_or_else(|| RollSeed(rand::random()));
        let (roll, seed) = match &self.faces {
            Some(faces) => (pool.roll_faces(faces), None),
            None => (pool.roll_seed(&seed), Some(seed)),
        };
        let roll = roll.map_err(|error| pointing(&error, pool.canonical()))?;
        if self.json {
            print(&serde_json::to_string(&RolledDice::new(&roll, seed))?);
        } else {
            print_notes(&roll.notices());
            print(&printable(&roll.text()));
        }
        Ok(())
    }

    fn in_session(&self, url: &str) -> Result<()> {
        let DiceExpression { expr, notation, rounding, strict, .. } = self.expression.request();
        let command = Command::new(json!({
            "type": "roll", "expr": expr, "notation": notation, "rounding": rounding, "strict": strict,
            "label": self.label,
        }));
        let sent = self.witnesses.send(&mut self.seat.attach(url)?, &command);
        let sent = sent.map_err(|error| refused(error, &expr, url))?;
        print_notices(&sent);
        let roll = sent.verified.roll().ok_or_else(|| failed(&sent))?;
        if self.json {
            let mut reply = serde_json::to_value(RolledDice::new(roll, None))?;
            let notices: Vec<Notice> = [sent.receipt.notices(), &roll.notices(), &sent.warnings].concat();
            (reply["notices"], reply["receipt"]) = (json!(notices), json!(sent.receipt));
            print(&reply.to_string());
        } else {
            print_notes(&roll.notices());
            print(&format!("{}\n{}", printable(&roll.text()), printable(sent.receipt.url())));
        }
        Ok(())
    }
}

fn refused(error: client::Error, expr: &str, url: &str) -> anyhow::Error {
    match &error {
        client::Error::Refused(problem) if problem.facts.contains_key("position") => {
            pointing_at(&problem.facts["position"], &problem.detail, expr)
        }
        client::Error::Unavailable { .. } if may_be_logged(&error) => {
            anyhow::Error::new(error).context(format!("the roll may have been logged; look in {url}/rolls"))
        }
        _ => error.into(),
    }
}

/// A roll that fails after its first draw is logged all the same.
fn failed(sent: &Sent) -> anyhow::Error {
    let event = sent.receipt.event();
    let (outcome, canonical) = (&event["outcomes"][0], event["command"]["canonical"].as_str());
    let cause = outcome["code"].as_str().unwrap_or_default().replace('_', " ");
    let error = pointing_at(
        &outcome["position"],
        &format!("the roll failed: {cause}"),
        canonical.unwrap_or_default(),
    );
    anyhow!("{error}\nIt is logged at {}", printable(sent.receipt.url()))
}

fn pointing_at(position: &Value, message: &str, text: &str) -> anyhow::Error {
    pointing(&Error::invalid(position.as_u64().unwrap_or(0) as usize, message), text)
}
