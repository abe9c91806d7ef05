//! Keeps `schemas/` equal to what the types generate. `ASTRAGAL_WRITE_SCHEMAS=1 cargo test schemas` rewrites it.

use std::fmt::Write;
use std::path::Path;

use postcard_schema::Schema;
use postcard_schema::schema::{
    DataModelType as Type, DataModelVariant as Variant, NamedType, NamedValue, NamedVariant,
};
use schemars::JsonSchema;

use crate::games::{arena, chat, factory, matches, table};
use crate::kernel::audit::Receipt;
use crate::kernel::audit::export::{Footer, Header};
use crate::kernel::witnesses::{Intent, Settlement};
use crate::kernel::{Command, Envelope, GAMES, Outcome, Rendering};

/// One line of an export: first the header, then each event, last the checkpoint.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is wanted")]
enum ExportLine {
    Header(Header),
    Event(Box<Rendering<'static>>),
    Footer(Footer),
}

const LAYOUT_HEADING: &str = "\
# The postcard layout of an event, generated from the types.
#
# An event's `raw` is one Envelope. Its `command` holds the bytes of one Command, and its `outcomes` those of
# a list of Outcome. Fields follow in order, with no names or padding. A u8 or a bool is one byte, a wider
# integer a LEB128 varint, zigzagged if signed. A list or a string starts with its length as a varint, an
# option with the byte 0 or 1, and an enum with its variant's number as a varint. [T; n] has no length.
#
# In format 2, one Settlement follows the Envelope. The `intent` of a Pledged holds the bytes of one Intent.
";

fn check(name: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas").join(name);
    if std::env::var_os("ASTRAGAL_WRITE_SCHEMAS").is_some() {
        std::fs::write(&path, generated).unwrap();
    }
    let published = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        published == generated,
        "schemas/{name} is stale; run `ASTRAGAL_WRITE_SCHEMAS=1 cargo test schemas`"
    );
}

fn pretty(value: impl serde::Serialize) -> String {
    serde_json::to_string_pretty(&value).unwrap() + "\n"
}

#[test]
fn the_json_schemas_are_current() {
    check("openapi.json", &pretty(crate::server::http::document()));
    check("receipt.schema.json", &pretty(schemars::schema_for!(Receipt)));
    check("export.schema.json", &pretty(schemars::schema_for!(ExportLine)));
}

#[test]
fn the_postcard_layout_is_current() {
    let mut layout = Layout::default();
    for root in [Envelope::SCHEMA, Command::SCHEMA, Outcome::SCHEMA, Settlement::SCHEMA, Intent::SCHEMA] {
        layout.name_of(root);
    }
    let mut text = LAYOUT_HEADING.to_owned();
    let mut written = 0;
    // Writing one type can find more.
    while let Some((name, named)) = layout.found.get(written).cloned() {
        write!(text, "\n{}\n", layout.define(&name, named)).unwrap();
        written += 1;
    }
    check("postcard.txt", &text);
}

/// The named types met so far.
#[derive(Default)]
struct Layout {
    found: Vec<(String, &'static NamedType)>,
}

/// Games share some names, so these types are listed under their game's.
const NAMESAKES: &[(&str, &NamedType)] = &[
    ("Chat", chat::Command::SCHEMA),
    ("Chat", chat::Outcome::SCHEMA),
    ("Dice", table::Command::SCHEMA),
    ("Dice", table::Outcome::SCHEMA),
    ("Factory", factory::Command::SCHEMA),
    ("Factory", factory::Outcome::SCHEMA),
    ("Factory", factory::Options::SCHEMA),
    ("Arena", arena::Command::SCHEMA),
    ("Arena", arena::Outcome::SCHEMA),
    ("Arena", arena::Options::SCHEMA),
    ("Match", matches::Command::SCHEMA),
    ("Match", matches::Outcome::SCHEMA),
];

impl Layout {
    fn name_of(&mut self, named: &'static NamedType) -> String {
        match named.ty {
            Type::Struct(_) | Type::Enum(_) => self.register(named),
            Type::NewtypeStruct(inner) => self.name_of(inner),
            Type::Option(inner) => format!("option<{}>", self.name_of(inner)),
            Type::Seq(inner) => format!("list<{}>", self.name_of(inner)),
            Type::Map { key, val } => format!("list<({}, {})>", self.name_of(key), self.name_of(val)),
            Type::Tuple(items @ [first, ..]) if items.iter().all(|item| item == first) => {
                format!("[{}; {}]", self.name_of(first), items.len())
            }
            Type::Tuple(items) | Type::TupleStruct(items) => self.tuple(items),
            primitive => format!("{primitive:?}").to_lowercase(),
        }
    }

    fn register(&mut self, named: &'static NamedType) -> String {
        if let Some((name, _)) = self.found.iter().find(|(_, found)| *found == named) {
            return name.clone();
        }
        let game = NAMESAKES.iter().find(|(_, namesake)| *namesake == named).map_or("", |(game, _)| game);
        let name = format!("{game}{}", named.name);
        assert!(self.found.iter().all(|(found, _)| *found != name), "add {name} to NAMESAKES");
        self.found.push((name.clone(), named));
        name
    }

    fn define(&mut self, name: &str, named: &NamedType) -> String {
        let Type::Enum(variants) = named.ty else {
            let Type::Struct(fields) = named.ty else {
                unreachable!("only structs and enums are registered")
            };
            return format!("struct {name}\n  {}", self.fields(fields).join("\n  "));
        };
        let is_published = |variant: &&&NamedVariant| {
            GAMES.iter().all(|game| game.is_published() || !variant.name.eq_ignore_ascii_case(game.name()))
        };
        let lines = variants.iter().filter(is_published).enumerate().map(|(number, variant)| {
            let payload = match variant.ty {
                Variant::UnitVariant | Variant::StructVariant([]) => String::new(),
                Variant::NewtypeVariant(inner) => self.tuple(&[inner]),
                Variant::TupleVariant(items) => self.tuple(items),
                Variant::StructVariant(fields) => format!(" {{ {} }}", self.fields(fields).join(", ")),
            };
            format!("\n  {number} {}{payload}", variant.name)
        });
        format!("enum {name}{}", lines.collect::<String>())
    }

    fn fields(&mut self, fields: &[&'static NamedValue]) -> Vec<String> {
        fields.iter().map(|field| format!("{}: {}", field.name, self.name_of(field.ty))).collect()
    }

    fn tuple(&mut self, items: &[&'static NamedType]) -> String {
        format!("({})", items.iter().map(|item| self.name_of(item)).collect::<Vec<_>>().join(", "))
    }
}
