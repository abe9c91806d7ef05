//! Whether a logged roll is what its text says, and if not, whether another release explains that.
//!
//! Typing aids and other tools' notations are corrected between releases, so two honest ones may read a text
//! differently. A strict or signed roll, and a plain sum of dice, mean the same in all.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Error;
use crate::dice::settings::Notation;
use crate::games::table::{Command, Request, Table};
use crate::kernel::audit::Fault;
use crate::kernel::game::{Context, Game, Notice};
use crate::kernel::{self, Event, Submission, Violation};
use crate::proof::encoding::tagged::Sparse;

/// How the server's reading of a command compares with this release's.
#[derive(Debug)]
pub enum Reading {
    /// The same, or it depends on the session's macros or dice, which only an audit knows.
    Agreed,
    /// This release would refuse the text.
    Unread(Notice),
    Other(Dispute),
}

/// A roll that differs from this release's reading only in its canonical form.
#[derive(Debug, Serialize, Deserialize)]
pub struct Dispute {
    seq: u64,
    /// Asks `/v1/dice/parse` about the same text.
    question: Value,
    expected: String,
    logged: String,
}

impl Reading {
    /// A violation is a difference that no release explains.
    pub fn compare(submission: &Submission, event: &Event) -> Result<Self, Violation> {
        match (&event.command, submission.request()) {
            (
                kernel::Command::Dice(logged @ (Command::Roll { .. } | Command::RollFor { .. })),
                Ok(request),
            ) => Self::of_roll(&Context::of(event), &request, logged),
            _ => Ok(Self::Agreed),
        }
    }

    fn of_roll(context: &Context, request: &Request, logged: &Command) -> Result<Self, Violation> {
        let (
            Request::Roll { expr, notation, rounding, strict, .. },
            Command::Roll { canonical, .. } | Command::RollFor { canonical, .. },
        ) = (request, logged)
        else {
            return Ok(Self::Agreed);
        };
        let mut asked = match Table::default().resolve_logged(context, request.clone()) {
            Ok(asked) if asked == *logged => return Ok(Self::Agreed),
            Ok(asked) => asked,
            Err(_) if expr.contains(['$', '{']) => return Ok(Self::Agreed),
            Err(_) => {
                let message =
                    format!("this release cannot read that text, so check that you meant `{canonical}`");
                return Ok(Self::Unread(Notice::new("reading-unchecked", message)));
            }
        };
        let violation = another_roll(json!(Sparse(&asked)), json!(Sparse(logged)));
        let (Command::Roll { canonical: ours, .. } | Command::RollFor { canonical: ours, .. }) = &mut asked
        else {
            return Err(violation);
        };
        let expected = std::mem::replace(ours, canonical.clone());

        // `strict` says nothing about another tool's notation, or one that this release does not know.
        let is_ours = Notation::chosen(notation.as_deref(), &[]).is_ok_and(Notation::is_ours);
        let is_plain = expr.chars().all(|sign| sign.is_ascii_digit() || "dD+-*() ".contains(sign));
        let is_strict = *strict == Some(true) && is_ours;
        if asked != *logged || context.signed || is_plain || is_strict {
            return Err(violation);
        }
        let question = json!({"expr": expr, "notation": notation, "rounding": rounding, "strict": strict});
        Ok(Self::Other(Dispute { seq: context.seq, question, expected, logged: canonical.clone() }))
    }
}

impl Dispute {
    /// Another release reads the text the same way for everyone, so `ask` has the server read it outside the
    /// session. A liar could do that too, so the roll is not accepted either way.
    pub fn settle(self, ask: impl FnOnce(&Value) -> Result<Value, Error>) -> Error {
        let Self { seq, question, expected, logged } = self;
        match ask(&question) {
            Ok(answer) if answer["canonical"] == logged => Error::ReadDifferently { seq, expected, logged },
            Ok(_) | Err(Error::Refused(_)) => Fault::at(seq, another_roll(expected, logged)).into(),
            Err(error) => error,
        }
    }
}

fn another_roll(expected: impl std::fmt::Display, logged: impl std::fmt::Display) -> Violation {
    Violation::differs("the server logged another roll than the one sent", expected, logged)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proof::encoding::tagged::from_json;

    /// What a client makes of a roll that is logged with these fields, by a server that publicly reads it as `read`.
    fn verdict(mut request: Value, signed: bool, mut logged: Value, read: &str) -> &'static str {
        request["type"] = json!("roll");
        for (field, value) in
            [("type", json!("roll")), ("expr", request["expr"].clone()), ("rounding", json!("floor"))]
        {
            logged[field] = value;
        }
        let context = Context { seq: 4, time: 0, actor: 1, signed };
        let reading = Reading::of_roll(&context, &from_json(request).unwrap(), &from_json(logged).unwrap());
        match reading {
            Ok(Reading::Agreed) => "agreed",
            Ok(Reading::Unread(_)) => "warned",
            Ok(Reading::Other(dispute)) => match dispute.settle(|_| Ok(json!({"canonical": read}))) {
                Error::ReadDifferently { .. } => "another release",
                Error::Dishonest(_) => "a lie",
                error => panic!("{error}"),
            },
            Err(_) => "a lie",
        }
    }

    #[test]
    fn another_release_is_told_from_a_lie() {
        let (hard, marked) =
            (json!({"expr": "1d100<=60/2"}), json!({"expr": "3d6c[.6]", "notation": "rolisteam"}));
        for (request, signed, canonical, read, expected) in [
            (&hard, false, "1d100<=30", "", "agreed"),
            (&hard, false, "1d100<=60/2", "1d100<=60/2", "another release"),
            (&hard, false, "1d100<=99", "1d100<=30", "a lie"),
            (&hard, true, "1d100<=30", "1d100<=30", "a lie"),
            (&marked, false, "3d6c[any:6]", "3d6c[any:6]", "another release"),
            (&marked, true, "3d6c[any:6]", "", "agreed"),
            (&json!({"expr": "3d6r1", "strict": true}), false, "3d6ro1", "3d6ro1", "a lie"),
            (
                &json!({"expr": "3d6r1", "strict": true, "notation": "newbot"}),
                false,
                "3d6ro1",
                "3d6ro1",
                "another release",
            ),
            (&json!({"expr": "1d20 + 5"}), false, "1d20+15", "1d20+15", "a lie"),
            (&json!({"expr": "4d6 p"}), false, "4d6", "", "warned"),
        ] {
            let logged = json!({"canonical": canonical});
            assert_eq!(verdict(request.clone(), signed, logged, read), expected, "{request} as {canonical}");
        }
        let relabelled = json!({"canonical": "1d100<=60/2", "label": "another"});
        assert_eq!(verdict(hard, false, relabelled, "1d100<=60/2"), "a lie");
    }
}
