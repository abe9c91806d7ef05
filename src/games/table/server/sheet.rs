//! A log's dice as CSV, one row for each throw.

use std::collections::BTreeMap;

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::counting::{dice_of, draws_left_out, last_to_merge};
use super::dice::faces_of;
use crate::dice::Roll;
use crate::games::table::{Outcome, Table};
use crate::kernel::audit::{roll_of, story};
use crate::kernel::game::{Names, Sequel};
use crate::kernel::people::{People, Person};
use crate::kernel::{Event, Listed};
use crate::server::pages::time_of;

/// Without the byte-order mark, Excel reads UTF-8 as a legacy encoding.
const HEADER: &str =
    "\u{feff}event,time,person,sender,label,expression,sides,face,counted,total,witnesses,post\r\n";
/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(Default)]
pub(crate) struct Sheet {
    /// The sealed rolls that are not yet revealed, by seq. A reveal does not repeat what its seal says.
    seals: BTreeMap<u64, Event>,
    /// The first spelling of each name that has no account, by its lower case.
    spellings: BTreeMap<String, String>,
}

struct Throw {
    sides: Option<u32>,
    face: String,
    counted: bool,
    /// Of the die's statement, or of the one that merged it.
    total: String,
}

impl Sheet {
    /// Takes every event of a log, in order, and gives its part of the file. `people` are those of the whole log.
    /// `is_wanted` is asked about the event that drew the dice, which for a reveal is its seal.
    pub fn rows(
        &mut self,
        event: &Event,
        people: &People,
        names: &Names,
        is_wanted: impl FnOnce(&Event) -> bool,
    ) -> Vec<u8> {
        let Some(caption) = event.caption() else {
            return if event.seq == 0 { HEADER.into() } else { Vec::new() };
        };
        let Some(canonical) = caption.canonical else {
            self.seals.insert(event.seq, event.clone());
            return Vec::new();
        };
        let seal =
            if let Some(Sequel::Reveals(seq)) = event.sequel() { self.seals.remove(&seq) } else { None };
        let drawn = seal.as_ref().unwrap_or(event);
        if !is_wanted(drawn) {
            return Vec::new();
        }
        let sender = story::player(event.actor, names);
        let person = self.person(drawn, people).unwrap_or_else(|| sender.clone());
        let post = drawn.caption().and_then(|caption| caption.source).unwrap_or_default();
        let place = [event.seq.to_string(), time_of(event).replace(" UTC", "")];
        let about = [&person, &sender, caption.label.unwrap_or_default(), canonical].map(inert);
        let proof = [&witnesses_of(drawn, names), post].map(inert);

        let mut builder = WriterBuilder::new();
        builder.quote_style(QuoteStyle::Necessary).terminator(Terminator::CRLF).buffer_capacity(256);
        let mut rows = builder.from_writer(Vec::new());
        for Throw { sides, face, counted, total } in throws(event) {
            let die =
                [sides.map(|sides| sides.to_string()).unwrap_or_default(), face, counted.to_string(), total];
            rows.write_record(place.iter().chain(&about).chain(&die).chain(&proof))
                .expect("it writes to memory");
        }
        rows.into_inner().expect("it writes to memory")
    }

    /// One text for one person, so that a spreadsheet can group by it.
    fn person(&mut self, roll: &Event, people: &People) -> Option<String> {
        let caption = roll.caption()?;
        let name = caption.for_whom?.to_owned();
        Some(match people.of(roll.seq, roll.actor, &caption) {
            Person::Account(account) => people.title_of(roll.actor, &account).unwrap_or(name),
            _ => self.spellings.entry(name.to_lowercase()).or_insert(name).clone(),
        })
    }
}

/// Empty if nobody witnessed the draw, and nobody missed it.
fn witnesses_of(drawn: &Event, names: &Names) -> String {
    let words = story::witnesses(drawn, names).unwrap_or_default();
    match words.strip_prefix("witnessed by ") {
        Some("nobody") => String::new(),
        witnesses => witnesses.unwrap_or(&words).to_owned(),
    }
}

fn throws(event: &Event) -> Vec<Throw> {
    match event.outcomes.first().and_then(Table::own_outcome) {
        Some(Outcome::RollFailed { faces, .. }) => {
            let throw = |face: &u32| Throw {
                sides: None,
                face: face.to_string(),
                counted: false,
                total: String::new(),
            };
            faces.iter().map(throw).collect()
        }
        _ => roll_of(event).as_ref().map(throws_of).unwrap_or_default(),
    }
}

fn throws_of(roll: &Roll) -> Vec<Throw> {
    let (record, mut throws) = (roll.record(), Vec::new());
    let left_out = draws_left_out(&record);
    for node in &record.nodes {
        let output = &record.outputs[last_to_merge(&record, node.statement) - 1];
        let total = output.integer().map_or_else(|| inert(&output.to_string()), |total| total.to_string());
        for die in dice_of(&record, node).iter().filter(|die| die.draw.is_some() && !die.taken_again) {
            let faces = faces_of(die, inert);
            let (sides, counted) = (die.sides, die.draw.is_some_and(|draw| !left_out.contains(&draw)));
            throws.extend(faces.into_iter().map(|face| Throw { sides, face, counted, total: total.clone() }));
        }
    }
    throws
}

/// A user's text, with an apostrophe before whatever could begin a formula. Where a comma is the decimal sign, a
/// spreadsheet splits cells at each semicolon instead, so one of those can begin a cell too.
fn inert(text: &str) -> String {
    let guarded = text.split(';').enumerate().map(|(place, part)| {
        let start = part.trim_start_matches(|sign: char| sign == '"' || place == 0 && sign.is_whitespace());
        if start.starts_with(FORMULA_SIGNS) { format!("'{part}") } else { part.to_owned() }
    });
    guarded.collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_die_counts_unless_its_set_its_group_or_a_merge_drops_it() {
        for (expr, faces, expected) in [
            ("3d6kh2", &[1, 5, 3][..], "(1)=8 5=8 3=8"),
            ("1d6ro1", &[1, 4], "(1)=4 4=4"),
            ("{1d20, 2d6+1, 1d4}kh1s", &[19, 2, 1, 1], "19=19 (2)=19 (1)=19 (1)=19"),
            ("1d4+{{1d4, 1d6}kl1, 1d8}kl1", &[4, 2, 5, 4], "4=6 2=6 (5)=6 (4)=6"),
            ("1d6, 1d8, m[1,2]kh1", &[2, 3], "(2)=3 3=3"),
            ("1d6, 1d8, b[1,2]kh1", &[2, 3], "2=2 3=3"),
        ] {
            let roll = crate::dice::Roller::new().parse(expr).unwrap().roll_faces(faces).unwrap();
            let shown =
                throws_of(&roll).into_iter().map(|Throw { face, counted, total, .. }| match counted {
                    true => format!("{face}={total}"),
                    false => format!("({face})={total}"),
                });
            assert_eq!(shown.collect::<Vec<_>>().join(" "), expected, "{expr}");
        }
    }

    #[test]
    fn no_text_begins_a_formula() {
        for (text, expected) in [
            ("=1+1", "'=1+1"),
            ("  @SUM(A1)", "'  @SUM(A1)"),
            ("-1d4", "'-1d4"),
            ("a;=1+1;\"+2", "a;'=1+1;'\"+2"),
            ("1d20+5; -1d4", "1d20+5; -1d4"),
            ("Épée, \"two\" = 2", "Épée, \"two\" = 2"),
        ] {
            assert_eq!(inert(text), expected);
        }
    }
}
