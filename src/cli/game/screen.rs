//! The controls on a game's screen or in its options, and using them at random.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde_json::{Value, json};

use super::elements::{Object, check_fields};
use crate::api::shortened;

/// As deep as the browser draws.
const MAX_DEPTH: usize = 16;
const MAX_QUOTED_CHARS: usize = 100;
const WORDS: [&str; 8] = ["ace", "Bo", "cat", "dune", "Émile", "42", "two words", "<b>{0}"];

/// What a player can do on one screen.
#[derive(Default)]
pub struct Controls {
    /// Buttons, and pieces that send a move, each with its path.
    senders: Vec<(String, Object)>,
    /// Inputs, and pieces that can be picked.
    inputs: Vec<Object>,
    /// Every text that is shown.
    pub texts: Vec<String>,
}

/// A move, as a control sends it.
pub struct Press {
    pub name: String,
    pub args: Value,
    /// It holds what a player typed or picked, so another try may fare better.
    pub varies: bool,
}

impl Controls {
    /// The error says where in the screen the mistake is.
    pub fn of_screen(screen: &Value, moves: &[String]) -> Result<Self, String> {
        let mut controls = Self::default();
        controls.visit(screen, "screen", 0)?;
        for (path, sender) in &controls.senders {
            let at = |mistake| located(path, &Value::Object(sender.clone()), mistake);
            if !moves.iter().any(|name| sender["move"] == **name) {
                return Err(at(format!(
                    "the game has no move {}; it has {}",
                    sender["move"],
                    moves.join(", ")
                )));
            }
            if let Some(name) = list(sender, "inputs").iter().find(|name| controls.named(name).is_empty()) {
                return Err(at(format!("this screen has no input named {name}")));
            }
        }
        controls.senders.retain(|(_, sender)| match sender.get("button") {
            Some(_) => !is_set(sender, "disabled"),
            None => !values_of(sender).is_empty(),
        });
        Ok(controls)
    }

    pub fn of_options(form: &Value) -> Result<Self, String> {
        let mut controls = Self::default();
        for (place, input) in form.as_array().ok_or("`options` must be a list of inputs")?.iter().enumerate()
        {
            let path = format!("options[{place}]");
            if input.get("input").is_none() {
                return Err(located(&path, input, "an option must be an `input`".into()));
            }
            controls.visit(input, &path, 0)?;
        }
        Ok(controls)
    }

    fn visit(&mut self, part: &Value, path: &str, depth: usize) -> Result<(), String> {
        let at = |mistake| located(path, part, mistake);
        let (parts, below) = match part {
            _ if depth > MAX_DEPTH => return Err(at(format!("a screen may be {MAX_DEPTH} deep at most"))),
            Value::Bool(true) => return Err(at("it cannot be drawn; false and null draw nothing".into())),
            Value::Array(parts) => (&parts[..], path.to_owned()),
            Value::Object(element) => {
                let kind = self.take(element, path).map_err(at)?;
                let is_box = matches!(kind, "row" | "column" | "grid");
                (if is_box { list(element, kind) } else { &[] }, format!("{path}.{kind}"))
            }
            other => {
                self.texts.extend(other.as_str().map(str::to_owned));
                return Ok(());
            }
        };
        (0..)
            .zip(parts)
            .try_for_each(|(place, part)| self.visit(part, &format!("{below}[{place}]"), depth + 1))
    }

    /// Checks one element, and gives its kind.
    fn take(&mut self, element: &Object, path: &str) -> Result<&'static str, String> {
        let kind = check_fields(element)?;
        let (is_pieces, has) = (matches!(kind, "cards" | "dice"), |field| element.contains_key(field));
        if is_pieces && has("move") && !has("name") {
            return Err(
                "pieces with a `move` need a `name`, for the argument that says which was tapped".into()
            );
        }
        if has("values") && list(element, "values").len() != list(element, kind).len() {
            return Err(format!("`values` must be as long as `{kind}`"));
        }
        if has("inputs") && element.get("args").is_some_and(|args| !args.is_object()) {
            return Err("`args` must be an object, so that the `inputs` can be added to it".into());
        }
        if element.get("min").and_then(Value::as_i64) > element.get("max").and_then(Value::as_i64) {
            return Err("`min` is above `max`".into());
        }
        let shown =
            ["text", "heading", "button", "label"].iter().filter_map(|field| element.get(*field)?.as_str());
        self.texts.extend(shown.map(str::to_owned));
        if has("move") {
            self.senders.push((path.to_owned(), element.clone()));
        } else if has("name") {
            let is_alike = |other: &&Object| is_pieces && !other.contains_key("input");
            if !self.named(&element["name"]).iter().all(is_alike) {
                return Err(format!("another input is named {} too", element["name"]));
            }
            self.inputs.push(element.clone());
        }
        Ok(kind)
    }

    fn named(&self, name: &Value) -> Vec<&Object> {
        self.inputs.iter().filter(|input| input["name"] == *name).collect()
    }

    /// How many controls send a move.
    pub fn len(&self) -> usize {
        self.senders.len()
    }

    pub fn offers(&self, name: &str) -> bool {
        self.senders.iter().any(|(_, sender)| sender["move"] == name)
    }

    /// Uses one of them, with its inputs filled in at random.
    pub fn press(&self, control: usize, rng: &mut impl Rng) -> Press {
        let (_, sender) = &self.senders[control];
        let mut args = sender.get("args").cloned().unwrap_or_else(|| json!({}));
        let mut filled: Object =
            list(sender, "inputs").iter().map(|name| (text(name), self.fill(name, rng))).collect();
        filled.extend(sender.get("name").map(text).zip(values_of(sender).choose(rng).cloned()));
        let varies = !filled.is_empty();
        args.as_object_mut().into_iter().for_each(|args| args.append(&mut filled));
        Press { name: text(&sender["move"]), args, varies }
    }

    /// A value for every input.
    pub fn fill_all(&self, rng: &mut impl Rng) -> Value {
        self.inputs.iter().map(|input| (text(&input["name"]), self.fill(&input["name"], rng))).collect()
    }

    fn fill(&self, name: &Value, rng: &mut impl Rng) -> Value {
        let inputs = self.named(name);
        let input = inputs[0];
        if let Some(value) = input.get("value").filter(|_| rng.random_ratio(1, 3)) {
            return value.clone();
        }
        match input.get("input").and_then(Value::as_str) {
            Some("number") => {
                let [min, max] = ["min", "max"].map(|bound| input[bound].as_i64().unwrap_or_default());
                // Players choose low numbers most often, and a game lasts longer for it.
                let max = if rng.random_ratio(3, 4) { max.min(min.saturating_add(2)) } else { max };
                json!(rng.random_range(min..=max))
            }
            Some("choice") => {
                json!(list(input, "choices").choose(rng).map(|choice| choice.get("value").unwrap_or(choice)))
            }
            Some("checkbox") => json!(rng.random::<bool>()),
            Some("lines") => json!(WORDS[rng.random_range(0..WORDS.len())..].join("\n")),
            Some(_) => json!(WORDS.choose(rng)),
            None => {
                let values: Vec<_> = inputs.into_iter().flat_map(values_of).collect();
                if !is_set(input, "many") {
                    // A player can press the button with nothing picked.
                    return json!(
                        values.choose(rng).filter(|_| input.contains_key("value") || rng.random_ratio(9, 10))
                    );
                }
                let most = if rng.random() { values.len().min(2) } else { values.len() };
                let count = rng.random_range(0..=most);
                json!(values.sample(rng, count).collect::<Vec<_>>())
            }
        }
    }
}

/// What the cards or dice of an element give when picked.
fn values_of(element: &Object) -> Vec<Value> {
    match element.get("values") {
        _ if is_set(element, "stacked") => Vec::new(),
        Some(_) => list(element, "values").iter().filter(|value| !value.is_null()).cloned().collect(),
        None => (0..list(element, "cards").len() + list(element, "dice").len()).map(Value::from).collect(),
    }
}

fn list<'a>(element: &'a Object, field: &str) -> &'a [Value] {
    element.get(field).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn is_set(element: &Object, field: &str) -> bool {
    element.get(field).is_some_and(|value| value == true)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn located(path: &str, part: &Value, mistake: String) -> String {
    format!("{path} is {}: {mistake}", shortened(&part.to_string(), MAX_QUOTED_CHARS))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    fn controls(screen: &Value) -> Result<Controls, String> {
        Controls::of_screen(screen, &["bid".to_owned()])
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        let number = json!({"input": "number", "name": "n", "label": "N", "min": 1, "max": 2});
        let deep = (0..20).fold(json!("x"), |part, _| json!([part]));
        for (screen, expected) in [
            (
                json!(["a", {"row": [{"buton": "x"}]}]),
                r#"screen[1].row[0] is {"buton":"x"}: it must have one of text,"#,
            ),
            (json!({"text": "a", "tone": "loud"}), "`tone` must be one of quiet, big, good, bad"),
            (
                json!({"text": "a", "lable": "b"}),
                "`lable` does not go with `text`; its fields are text, tone",
            ),
            (json!({"button": "a"}), "`button` needs `move` too"),
            (json!({"button": "a", "move": "bd"}), r#"the game has no move "bd"; it has bid"#),
            (json!({"button": "a", "move": "bid", "inputs": ["n"]}), r#"no input named "n""#),
            (
                json!([number, {"button": "a", "move": "bid", "inputs": ["n"], "args": 3}]),
                "`args` must be an object",
            ),
            (json!([number, number]), r#"another input is named "n" too"#),
            (
                json!({"input": "number", "name": "n", "label": "N", "min": 3, "max": 2}),
                "`min` is above `max`",
            ),
            (
                json!({"input": "choice", "name": "n", "label": "N", "choices": []}),
                "`choices` must be a list of",
            ),
            (json!({"cards": [{"rank": 1}]}), "`cards` must be a list of texts, numbers and nulls"),
            (json!({"cards": ["AS"], "move": "bid"}), "need a `name`"),
            (json!({"dice": [1], "name": "n", "values": []}), "`values` must be as long as `dice`"),
            (json!({"grid": [], "columns": 0}), "`columns` must be a whole number from 1 up"),
            (json!([true]), "screen[0] is true"),
            (deep, "16 deep at most"),
        ] {
            let mistake = controls(&screen).err().unwrap_or_else(|| panic!("{screen} was accepted"));
            assert!(mistake.contains(expected), "{mistake}");
        }
    }

    #[test]
    fn a_press_sends_what_the_browser_would() {
        let screen = json!([
            {"input": "number", "name": "count", "label": "How many", "min": 4, "max": 4},
            {"dice": [5, 6], "name": "face", "values": [null, 6], "value": 6},
            {"button": "Off", "move": "bid", "disabled": true},
            {"button": "Bid", "move": "bid", "args": {"loud": true}, "inputs": ["count", "face"]},
            {"cards": ["AS"], "name": "card", "move": "bid"},
            {"button": "Cell", "move": "bid", "args": [3]},
        ]);
        let (controls, mut rng) = (controls(&screen).unwrap(), StdRng::seed_from_u64(0));
        let sent: Vec<_> =
            (0..controls.len()).map(|control| controls.press(control, &mut rng).args).collect();
        assert_eq!(sent, [json!({"loud": true, "count": 4, "face": 6}), json!({"card": 0}), json!([3])]);
    }
}
