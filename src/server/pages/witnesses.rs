//! What an event's page says of the witnesses of its draw.

use askama::Template;

use super::EventPage;
use crate::kernel::Witness;
use crate::kernel::audit::story;

#[derive(Template)]
#[template(config = "src/askama.toml", path = "server/pages/witnesses.html", blocks = ["mark", "facts"])]
pub struct Witnesses<'a> {
    page: &'a EventPage<'a>,
    /// Without the sender's own, which protects nobody else.
    by: Vec<Witness>,
    missed: Vec<Witness>,
}

impl<'a> Witnesses<'a> {
    /// None if the page shows no draw.
    pub fn on(page: &'a EventPage<'a>) -> Option<Self> {
        let drawn = page.seal.unwrap_or(page.event);
        drawn.draw.as_ref()?;
        let (mut by, missed) = drawn.witnessed().map(|it| (it.by, it.missed)).unwrap_or_default();
        by.retain(|witness| witness.player != drawn.actor);
        Some(Self { page, by, missed })
    }

    fn name(&self, witness: &Witness) -> String {
        story::player(witness.player, self.page.names)
    }

    fn names(&self, witnesses: &[Witness]) -> String {
        story::list(witnesses.iter().map(|witness| self.name(witness)))
    }
}
