//! The slash commands, as Discord is told of them.

use serde_json::{Value, json};

const STRING: u8 = 3;
const INTEGER: u8 = 4;
const BOOLEAN: u8 = 5;
/// The application is added to a server. Anyone could add it to their own account.
pub const GUILD_INSTALL: u8 = 0;
const IN_GUILD: u8 = 0;
const IN_BOTS_DIRECT_MESSAGES: u8 = 1;
/// What a caller can choose: the name that they see, and the notation.
const NOTATIONS: [(&str, &str); 5] = [
    ("Astragal", "en"),
    ("Roll20", "roll20"),
    ("Foundry", "foundry"),
    ("Avrae", "avrae"),
    ("Rolisteam", "rolisteam"),
];

fn option(name: &str, kind: u8, required: bool, description: &str) -> Value {
    json!({"name": name, "type": kind, "required": required, "description": description})
}

pub fn declarations() -> [Value; 6] {
    let expr = |required| option("expr", STRING, required, "The dice, such as 1d20+5 or $attack");
    let label = option("label", STRING, false, "What the roll is for");
    let name = option("name", STRING, false, "The macro's name, such as attack");
    let remove = option("remove", BOOLEAN, false, "Forget the macro");
    let secret = option("secret", BOOLEAN, false, "Only the game master sees the result");
    let add = option("add", INTEGER, true, "The bonus, or a penalty below 0");
    let reason = option("reason", STRING, true, "Why, such as: forgot Bless");
    let event = option("event", INTEGER, false, "The roll's event number, if it is not the latest");
    let mut notation = option("notation", STRING, false, "Whose way of writing dice the expr follows");
    notation["choices"] =
        NOTATIONS.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    [
        ("roll", "Roll dice that anyone can check", vec![expr(true), label, notation.clone(), secret]),
        ("amend", "Add a forgotten bonus to a roll of yours", vec![add, reason, event.clone()]),
        ("secrets", "For the game master: see the latest secret rolls", vec![]),
        ("reveal", "For the game master: show a secret roll to everyone", vec![event]),
        ("odds", "Chart the exact odds of a roll", vec![expr(true), notation.clone()]),
        ("macro", "Define, list or remove your macros", vec![name, expr(false), notation, remove]),
    ]
    .map(|(name, description, options)| {
        json!({
            "name": name, "type": 1, "description": description, "options": options,
            "integration_types": [GUILD_INSTALL], "contexts": [IN_GUILD, IN_BOTS_DIRECT_MESSAGES],
        })
    })
}
