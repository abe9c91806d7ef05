//! A roll that only its roller can see, until they open it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Command, Entropy, Error};
use crate::dice::{self, Pool, Roll, Roller, Rounding};
use crate::games::table::{self, Table};
use crate::kernel::game::{Actor, Context, Game, HOST, Refusal};
use crate::proof::encoding::hex::Digest;
use crate::proof::encoding::tagged;
use crate::proof::fair::Link;

/// A roll to seal, as the player typed it.
pub struct SealedRoll<'a> {
    pub expr: &'a str,
    pub label: &'a str,
    pub notation: &'a str,
    pub rounding: Rounding,
}

impl SealedRoll<'_> {
    /// Reads the roll with the player's macros and the dice in `view`, the reply of `/dice`. It refuses whatever
    /// the server would not let be revealed.
    pub fn read(&self, view: &Value, player: Actor) -> Result<Pool, Refusal> {
        check_label(self.label)?;
        let roller = with_dice(&view["dice"])?.with_rounding(self.rounding);
        let macros = || view["macros"].as_array().into_iter().flatten().filter(|it| it["for"].is_null());
        let own = macros().filter(|it| it["shared"] == false && it["player"] == player);
        let roller =
            macros().filter(|it| it["shared"] == true).chain(own).try_fold(roller, |roller, it| {
                roller.with_macro(
                    it["name"].as_str().unwrap_or_default(),
                    it["expr"].as_str().unwrap_or_default(),
                )
            })?;
        let pool = roller.clone().with_notation(self.notation).parse(self.expr)?;
        roller.with_strict(true).parse(pool.canonical()).map_err(|error| {
            dice::Error::definition(format!("with its macros spelled out, it could not be revealed: {error}"))
        })?;
        Ok(pool)
    }

    pub fn secret(&self, pool: &Pool, session: String, player: Actor, seed: Entropy) -> Secret {
        let (canonical, label) = (pool.canonical().to_owned(), self.label.to_owned());
        Secret {
            session,
            player,
            canonical,
            rounding: self.rounding,
            label,
            seed: seed.to_string(),
            seq: None,
        }
    }
}

/// All that opens a sealed roll. It must be saved before the server hears of the roll.
#[derive(Serialize, Deserialize)]
pub struct Secret {
    /// The session's URL.
    pub session: String,
    pub player: Actor,
    pub canonical: String,
    pub rounding: Rounding,
    pub label: String,
    pub seed: String,
    /// The sealed event, once the server has answered.
    pub seq: Option<u64>,
}

impl Secret {
    pub fn seal(&self) -> Digest {
        table::seal(&self.seed, self.rounding, &self.canonical, &self.label)
    }

    pub fn seal_command(&self, entropy: Entropy) -> Command {
        self.command("seal", json!({"type": "roll_sealed", "seal": self.seal()}), entropy)
    }

    pub fn reveal_command(&self, entropy: Entropy) -> Result<Command, Error> {
        let Self { canonical, rounding, label, seed, seq, .. } = self;
        let unconfirmed = "the server never confirmed this roll; seal it again with the same secret";
        let seq = seq.ok_or_else(|| Error::Usage(unconfirmed.into()))?;
        let body = json!({
            "type": "reveal", "seq": seq, "seed": seed, "expr": canonical, "rounding": rounding, "label": label,
        });
        Ok(self.command("reveal", body, entropy))
    }

    /// The dice, given the link that the sealed event spent, and the session's `view`, for its custom dice.
    pub fn roll(&self, view: &Value, link: &Link, nonce: u64) -> Result<Roll, dice::Error> {
        let roller = with_dice(&view["dice"])?.with_rounding(self.rounding).with_strict(true);
        roller.parse(&self.canonical)?.roll_seed(&link.roll_seed(nonce, &self.seed))
    }

    /// The key and the client seed come from the seal, so that sealing the same secret again is a retry.
    fn command(&self, name: &str, body: Value, entropy: Entropy) -> Command {
        let [key, seed] = [0..16, 16..32].map(|half| const_hex::encode(&self.seal().0[half]));
        Command::with_entropy(body, format!("{name}-{key}"), entropy).with_client_seed(seed)
    }
}

fn with_dice(dice: &Value) -> Result<Roller, dice::Error> {
    dice.as_array().into_iter().flatten().try_fold(Roller::new(), |roller, die| {
        let die = serde_json::from_value(die.clone())
            .map_err(|error| dice::Error::definition(format!("a custom die cannot be read: {error}")))?;
        roller.with_die(die)
    })
}

/// Asks the table's own rules, by way of an open roll with that label.
fn check_label(label: &str) -> Result<(), Refusal> {
    let (table, context) = (Table::default(), Context { seq: 1, time: 0, actor: HOST, signed: false });
    let fields = [("expr", "1d6"), ("label", label)].map(|(name, value)| (name.to_owned(), value.into()));
    let request = tagged::from_fields("roll", fields.into_iter().collect())
        .map_err(|fault| Refusal::invalid_command(fault.to_string()))?;
    table.decide(&context, &table.resolve(&context, request)?.command).map(drop)
}
