//! The checks that a replay leaves out for a refereed game: its own review, and the signatures that it concealed.

use std::collections::VecDeque;

use super::{Fault, WitnessKey};
use crate::kernel::game::{Context, Doubt, Programs};
use crate::kernel::replay::Asked;
use crate::kernel::{Conditions, Event, GAMES, Named, Session, Violation};
use crate::proof::fair::Link;

pub(super) struct Reviews {
    programs: Programs,
    /// The signed events whose keys are not public yet.
    concealed: VecDeque<Concealed>,
    /// The first reason why the log cannot be called valid, though nothing in it is known to be false.
    pub unchecked: Option<String>,
    has_given_up: bool,
}

/// An event, and the true values of its preconditions.
struct Concealed {
    event: Event,
    anchor: Option<Link>,
    required: Vec<WitnessKey>,
}

impl Reviews {
    pub fn new(programs: Programs) -> Self {
        Self { programs, concealed: VecDeque::new(), unchecked: None, has_given_up: false }
    }

    /// `before` is the state before the event.
    pub fn note(&mut self, before: &Session, event: &Event) {
        if event.signed.is_some() && event.command.is_concealed() {
            let anchor = before.seeds.next_draw(event.actor).map(|next| next.chain.anchor);
            self.concealed.push_back(Concealed {
                event: event.clone(),
                anchor,
                required: before.required().to_vec(),
            });
        }
    }

    /// `after` is the state after the event. A fault may lie in an earlier one.
    pub fn check(&mut self, after: &Session, event: &Event) -> Result<(), Fault> {
        for &game in GAMES {
            let Some(game) = game.refereed().filter(|_| event.concerns(game)) else { continue };
            while let Some(first) = self.concealed.front()
                && let Some(key) = game.published_key(&after.games, &first.event.command)
            {
                let checked = first.event.disclosed(key).and_then(|disclosed| first.check(after, &disclosed));
                checked.map_err(|violation| Fault::at(first.event.seq, violation))?;
                self.concealed.pop_front();
            }
            if self.has_given_up {
                continue;
            }
            match game.review(&after.games, event.seq, &self.programs) {
                Ok(()) => {}
                Err(Doubt::False(seq, violation)) => return Err(Fault::at(seq, violation)),
                Err(Doubt::Unchecked(reason)) => _ = self.unchecked.get_or_insert(reason),
                Err(Doubt::Undecided(reason)) => (self.unchecked, self.has_given_up) = (Some(reason), true),
            }
        }
        Ok(())
    }
}

impl Concealed {
    fn check(&self, session: &Session, disclosed: &Event) -> Result<(), Violation> {
        let (context, asked) = (Context::of(disclosed), Asked::of_event(disclosed));
        let Some(submission) = session.check_signed(&context, asked)? else { return Ok(()) };
        let signed_for =
            submission.game.map(|game| game.resolve_logged(&session.games, &context, &submission));
        if signed_for.transpose()?.is_none_or(|signed_for| signed_for != disclosed.command) {
            return Err(Violation::new("its command is not the one that the player signed"));
        }
        let Conditions { nonce, anchor, expect_size, witness, required, .. } = submission.conditions;
        let size = disclosed.settlement.as_ref().map_or(disclosed.seq, |settlement| settlement.pledge.seq);
        let holds = nonce.is_none_or(|nonce| disclosed.draw.as_ref().is_some_and(|draw| draw.nonce == nonce))
            && anchor.is_none_or(|anchor| Some(anchor) == self.anchor)
            && expect_size.is_none_or(|expected| expected == size)
            && required.is_none_or(|required| required == self.required);
        if !holds {
            return Err(Violation::new("a precondition that the player signed did not hold"));
        }
        Named::are_as_asked(disclosed.named_witnesses(), disclosed.actor, witness)
            .then_some(())
            .ok_or_else(|| Violation::new("its witnesses are not those that the player signed for"))
    }
}
