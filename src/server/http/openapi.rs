//! The OpenAPI document, generated from the routes and their types.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::operation::{Access, Operation};
use super::reply::{Document, PROBLEM};
use super::routes;

const DESCRIPTION: &str = "Every accepted command is one event in a signed log, and every roll can be verified. \
    Bodies are JSON, whatever their Content-Type says. Replies may gain fields, and lists of types and codes may \
    gain entries, so ignore what you do not know.";
const PROBLEMS: &str = "400 malformed, 401 no valid token, 403 not allowed, 404 not found, 408 too slow, 409 \
    refused by the rules, 413 too large, 422 a bad expression, file or key. 429 and 503 come with Retry-After.";

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
        .with_transform(RecursiveTransform(suit_generators));
    let mut generator = settings.into_generator();
    let mut paths = json!({});
    for operation in routes::all().into_iter().filter(|operation| !operation.about.is_empty()) {
        paths[operation.path][operation.method.as_str().to_lowercase()] =
            describe(&operation, &mut generator);
        // OpenAPI 3.1 has no place for the messages of a stream, but client authors need their shapes.
        if let Some(add_schemas) = operation.messages {
            add_schemas(&mut generator);
        }
    }
    let problem = json!({"description": PROBLEMS, "content": {PROBLEM: {"schema": generator.subschema_for::<Document>()}}});
    let mut schemas = generator.take_definitions(true);
    name_variants(&mut schemas);
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Astragal",
            "version": "1",
            "description": DESCRIPTION,
            "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")},
        },
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": {"Problem": problem},
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "read_token": {"type": "apiKey", "in": "query", "name": "token"},
            },
        },
    })
}

/// Avoids the spellings that common code generators misread. openapi-fetch turns a tuple into a list, which then fits
/// none of the named types, and openapi-typescript takes a field with a default for a required one.
/// openapi-python-client cannot read a field whose schema is `true`.
fn suit_generators(schema: &mut Schema) {
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        fields.values_mut().filter(|field| **field == true).for_each(|field| *field = json!({}));
    }
    if let Some(Value::Array(members)) = schema.remove("prefixItems") {
        let mut kinds = members.clone();
        kinds.dedup();
        schema.insert(
            "items".into(),
            if let [only] = &kinds[..] { only.clone() } else { json!({"anyOf": kinds}) },
        );
        schema.insert("x-prefixItems".into(), members.into());
    }
    if let Some(default) = schema.remove("default").filter(|default| !default.is_null()) {
        let about = schema.get("description").and_then(Value::as_str).unwrap_or_default();
        schema.insert("description".into(), format!("{about} By default {default}.").trim_start().into());
    }
}

/// Gives each variant of a tagged choice a schema of its own, such as `RollRequest`. Generators would number
/// them otherwise, and a new variant would rename their users' types.
fn name_variants(schemas: &mut Map<String, Value>) {
    let mut named = Vec::new();
    for (choice, schema) in schemas.iter_mut() {
        let suffixes = [("CommandBody", "Request"), ("Command", "Command"), ("Outcome", "Outcome")];
        let Some((_, suffix)) = suffixes.iter().find(|(ending, _)| choice.ends_with(ending)) else {
            continue;
        };
        let Some(Value::Array(variants)) = schema.get_mut("oneOf") else { continue };
        let mut mapping = Map::new();
        for variant in variants {
            let tag = variant["properties"]["type"]["const"]
                .as_str()
                .expect("each variant has its type")
                .to_owned();
            let words = tag.split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
            let name = words.collect::<String>() + suffix;
            let reference = format!("#/components/schemas/{name}");
            named.push((name, std::mem::replace(variant, json!({"$ref": reference}))));
            mapping.insert(tag, reference.into());
        }
        schema["discriminator"] = json!({"propertyName": "type", "mapping": mapping});
    }
    for (name, schema) in named {
        assert!(schemas.insert(name.clone(), schema).is_none(), "two schemas are named {name}");
    }
}

fn describe(operation: &Operation, generator: &mut SchemaGenerator) -> Value {
    let (summary, details) = operation.about.split_once("\n\n").unwrap_or((operation.about, ""));
    let mut content = Map::new();
    for (media_type, schema) in &operation.replies {
        let schema = schema.map_or(json!({"type": "string"}), |schema| json!(schema(generator)));
        content
            .insert(media_type.split(';').next().unwrap_or_default().to_owned(), json!({"schema": schema}));
    }
    let problem = json!({"$ref": "#/components/responses/Problem"});
    let mut described = json!({
        "operationId": operation.id,
        "summary": summary,
        "description": details,
        "parameters": parameters(operation, generator),
        "security": match operation.access {
            Access::Anyone => json!([]),
            Access::Depends if operation.path.contains("{id}") => json!([{}, {"token": []}, {"read_token": []}]),
            Access::Depends => json!([{}, {"token": []}]),
            Access::Token => json!([{"token": []}]),
        },
        "responses": {operation.status.to_string(): {"description": "Done.", "content": content}, "4XX": problem, "5XX": problem},
    });
    if let Some(schema) = operation.body {
        described["requestBody"] =
            json!({"required": true, "content": {"application/json": {"schema": schema(generator)}}});
    }
    described
}

fn parameters(operation: &Operation, generator: &mut SchemaGenerator) -> Vec<Value> {
    let mut parameters = Vec::new();
    for (name, schema) in [
        ("id", json!(generator.subschema_for::<crate::kernel::SessionId>())),
        ("seq", json!(generator.subschema_for::<u64>())),
    ] {
        if operation.path.contains(&format!("{{{name}}}")) {
            parameters.push(json!({"name": name, "in": "path", "required": true, "schema": schema}));
        }
    }
    let query = operation.query.map(|schema| schema(generator).to_value()).unwrap_or_default();
    for (name, schema) in query["properties"].as_object().into_iter().flatten() {
        let required = query["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        let about = schema["description"].as_str().unwrap_or_default();
        let schema = without_null(schema.clone());
        parameters.push(json!({"name": name, "in": "query", "required": required, "description": about, "schema": schema}));
    }
    for (name, about) in &operation.headers {
        parameters
            .push(json!({"name": name, "in": "header", "description": about, "schema": {"type": "string"}}));
    }
    parameters
}

/// An optional parameter is left out, never null.
fn without_null(mut schema: Value) -> Value {
    if let Some(first) = schema["anyOf"].get(0) {
        return first.clone();
    }
    if let Some(first) = schema["type"].get(0).cloned() {
        schema["type"] = first;
    }
    schema
}
