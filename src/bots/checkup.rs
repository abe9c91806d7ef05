//! What `--check` finds. Checking logs nothing and posts nothing.

use std::fmt::{self, Display};

use super::Table;
use crate::client::{Error, RequiredWitness, is_local};
use crate::kernel::Visibility;
use crate::kernel::game::HOST;

#[derive(Default)]
pub struct Checkup {
    lines: Vec<String>,
    faults: usize,
    /// The bot has never run, so some steps cannot have been taken.
    is_new: bool,
}

impl Checkup {
    pub fn of_new_bot() -> Self {
        Self { is_new: true, ..Self::default() }
    }

    /// Something that can be done only while the bot runs.
    pub fn miss(&mut self, finding: impl Display) {
        if self.is_new { self.lines.push(format!("to do    {finding}")) } else { self.fail(finding) }
    }

    pub fn is_sound(&self) -> bool {
        self.faults == 0
    }

    pub fn pass(&mut self, finding: impl Display) {
        self.lines.push(format!("ok       {finding}"));
    }

    /// The bot will work, but perhaps not as was meant.
    pub fn warn(&mut self, finding: impl Display) {
        self.lines.push(format!("warning  {finding}"));
    }

    pub fn fail(&mut self, finding: impl Display) {
        self.lines.push(format!("WRONG    {finding}"));
        self.faults += 1;
    }

    /// Tries the bot's seat, and gives the session's visibility if the bot can roll there.
    pub(super) fn table(&mut self, table: &mut Table) -> Option<Visibility> {
        let url = table.session.url().to_owned();
        let tried = self.try_table(table).inspect_err(|error| {
            let advice = match error {
                Error::Refused(problem) if problem.status == 401 => "; check ASTRAGAL_TOKEN",
                _ => "",
            };
            self.fail(format!("the bot cannot roll in the session at {url}: {error}{advice}"));
        });
        tried.ok()
    }

    fn try_table(&mut self, table: &mut Table) -> Result<Visibility, Error> {
        table.resolve("1d6", "check", None)?;
        let (info, number) = (table.info()?, table.player()?.number());
        let seat = info.players.iter().find(|seat| seat.player == number).map_or("", |seat| &seat.name);
        self.pass(format!("the bot can roll in the session {:?}, as {seat:?}", info.name));
        if number == HOST {
            self.warn("the bot has the host's token, which can close the session; give it a seat of its own");
        }
        for RequiredWitness { key, present, .. } in table.session.witnesses()?.required {
            match present {
                true => self.pass(format!("the required witness {key} is present")),
                false => self.warn(format!("the required witness {key} is away, so rolls will wait for it")),
            }
        }
        let (receipt, _) = table.session.receipt(0)?;
        if is_local(receipt.url()) {
            let page = receipt.url();
            self.warn(format!("links such as {page} work only on this machine; serve with --public-url"));
        }
        Ok(info.visibility)
    }
}

impl Display for Checkup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines
            .iter()
            .try_for_each(|line| writeln!(formatter, "{}", line.replace(char::is_control, " ")))?;
        match self.faults {
            0 if self.is_new => formatter.write_str("The bot can be started."),
            0 => formatter.write_str("The bot is ready."),
            _ => formatter.write_str("The bot is not ready."),
        }
    }
}
