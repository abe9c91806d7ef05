//! The kinds of element in a game's screen and options, and the fields of each.

use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// What a field must hold.
#[derive(Clone, Copy)]
enum Holds {
    Text,
    TextOrNumber,
    Whole,
    Count,
    Flag,
    OneOf(&'static [&'static str]),
    List,
    Texts,
    Places,
    Faces,
    Choices,
    Fields,
    Anything,
}

use Holds::*;

type Field = (&'static str, Holds);

const FRAME: &[Field] = &[("label", Text), ("active", Flag)];
const PIECES: &[Field] = &[
    ("label", Text),
    ("marked", Places),
    ("name", Text),
    ("values", List),
    ("value", Anything),
    ("many", Flag),
    ("move", Text),
    ("args", Fields),
];
const BUTTON: &[Field] = &[
    ("args", Anything),
    ("inputs", Texts),
    ("label", Text),
    ("confirm", Text),
    ("primary", Flag),
    ("disabled", Flag),
];
const INPUTS: Holds = OneOf(&["number", "text", "lines", "checkbox", "choice"]);

/// The fields that each kind of element must have, of which the first names it, and those that it may have.
const KINDS: [(&[Field], &[&[Field]]); 10] = [
    (&[("text", TextOrNumber)], &[&[("tone", OneOf(&["quiet", "big", "good", "bad"]))]]),
    (&[("heading", Text)], &[]),
    (&[("list", Texts)], &[&[("numbered", Flag)]]),
    (&[("cards", Faces)], &[PIECES, &[("stacked", Flag)]]),
    (&[("dice", Faces)], &[PIECES, &[("sides", Count)]]),
    (&[("input", INPUTS), ("name", Text), ("label", Text)], &[&[("hint", Text)]]),
    (&[("button", TextOrNumber), ("move", Text)], &[BUTTON]),
    (&[("row", List)], &[FRAME]),
    (&[("column", List)], &[FRAME]),
    (&[("grid", List), ("columns", Count)], &[FRAME]),
];

/// The same, for what each kind of input adds.
fn fields_of_input(element: &Object) -> (&'static [Field], &'static [Field]) {
    match element.get("input").and_then(Value::as_str) {
        Some("number") => (&[("min", Whole), ("max", Whole)], &[("value", Whole)]),
        Some("choice") => (&[("choices", Choices)], &[("value", TextOrNumber)]),
        Some("checkbox") => (&[], &[("value", Flag)]),
        Some(_) => (&[], &[("value", Text)]),
        None => (&[], &[]),
    }
}

impl Holds {
    /// Says what was wanted, unless `value` is that.
    fn check(self, value: &Value) -> Result<(), String> {
        let is_shown = |value: &Value| value.is_string() || value.is_number();
        let all = |test: &dyn Fn(&Value) -> bool| value.as_array().is_some_and(|list| list.iter().all(test));
        let is_choice =
            |item: &Value| is_shown(item) || (is_shown(&item["value"]) && item["label"].is_string());
        let (fits, wanted) = match self {
            Text => (value.is_string(), "text"),
            TextOrNumber => (is_shown(value), "text or a number"),
            Whole => (value.is_i64(), "a whole number"),
            Count => (value.as_u64().is_some_and(|count| count > 0), "a whole number from 1 up"),
            Flag => (value.is_boolean() || value.is_null(), "true or false"),
            OneOf(words) if words.iter().any(|word| value == word) => return Ok(()),
            OneOf(words) => return Err(format!("one of {}", words.join(", "))),
            List => (value.is_array(), "a list"),
            Texts => (all(&is_shown), "a list of texts"),
            Places => (all(&Value::is_u64), "a list of places, counted from 0"),
            Faces => (all(&|face| is_shown(face) || face.is_null()), "a list of texts, numbers and nulls"),
            Choices => {
                (all(&is_choice) && !value[0].is_null(), "a list of texts, numbers or { value, label }")
            }
            Fields => (value.is_object(), "an object"),
            Anything => return Ok(()),
        };
        if fits { Ok(()) } else { Err(wanted.to_owned()) }
    }
}

/// Checks that an element has the fields of its kind and no others, and gives that kind.
pub fn check_fields(element: &Object) -> Result<&'static str, String> {
    let Some((needed, optional)) = KINDS.iter().find(|(needed, _)| element.contains_key(needed[0].0)) else {
        let kinds = KINDS.map(|(needed, _)| needed[0].0).join(", ");
        return Err(format!("it must have one of {kinds}, with a value that is not undefined"));
    };
    let (kind, (also_needed, also_optional)) = (needed[0].0, fields_of_input(element));
    let (needed, optional) = ([needed, also_needed].concat(), [&optional.concat(), also_optional].concat());
    for (field, value) in element {
        let Some((_, holds)) = needed.iter().chain(&optional).find(|(known, _)| known == field) else {
            let known: Vec<_> = needed.iter().chain(&optional).map(|(known, _)| *known).collect();
            return Err(format!("`{field}` does not go with `{kind}`; its fields are {}", known.join(", ")));
        };
        holds.check(value).map_err(|wanted| format!("`{field}` must be {wanted}"))?;
    }
    match needed.iter().find(|(field, _)| !element.contains_key(*field)) {
        Some((field, _)) => Err(format!("`{kind}` needs `{field}` too")),
        None => Ok(kind),
    }
}
