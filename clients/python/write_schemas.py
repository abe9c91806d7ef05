#!/usr/bin/env python3
"""Writes src/astragal/schemas.py from the server's OpenAPI document. With --check, fails if that is out of date."""

import json
import keyword
import sys
import textwrap
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SOURCE, TARGET = HERE.parents[1] / "schemas/openapi.json", HERE / "src/astragal/schemas.py"
LINE_LENGTH = 120
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
HEADER = '''"""The API's commands, events and views. Written by write_schemas.py, from schemas/openapi.json."""

from typing import Any, Literal, TypeAlias

from typing_extensions import NotRequired, TypedDict'''

Schema = dict[str, Any]


class Module:
    """Defines each type after those that it uses."""

    def __init__(self, schemas: dict[str, Schema]) -> None:
        self.schemas = schemas
        self.definitions: dict[str, str] = {}

    def define(self, name: str, schema: Schema) -> str:
        if name not in self.definitions:
            self.definitions[name] = self.record(name, schema) if "properties" in schema else self.alias(name, schema)
        return name

    def alias(self, name: str, schema: Schema) -> str:
        options = self.options(name, schema)
        lines = [f"{name}: TypeAlias = {' | '.join(options)}"]
        if len(lines[0]) > LINE_LENGTH:
            lines = [f"{name}: TypeAlias = (", *wrapped(" | ".join(options), "    "), ")"]
        return "\n".join(lines + docstring(schema, ""))

    def record(self, name: str, schema: Schema) -> str:
        fields = []
        for field, (value, is_required) in self.fields(schema).items():
            hint = " | ".join(self.options(name + field.title().replace("_", ""), value))
            fields.append((field, hint if is_required else f"NotRequired[{hint}]", value))
        if all(field.isidentifier() and not keyword.iskeyword(field) for field, _, _ in fields):
            about = docstring(schema, "    ")
            lines = [f"class {name}(TypedDict):", *about, *[""] * bool(about)]
            for field, hint, value in fields:
                lines += [*wrapped(f"{field}: {hint}", "    "), *docstring(value, "    ")]
            return "\n".join(lines)
        # A class cannot have a field such as `for`.
        lines = [f'{name} = TypedDict("{name}", {{']
        for field, hint, value in fields:
            lines += [*wrapped(value.get("description", ""), "    # "), *wrapped(f'"{field}": {hint},', "    ")]
        return "\n".join([*lines, "})", *docstring(schema, "")])

    def fields(self, schema: Schema) -> dict[str, tuple[Schema, bool]]:
        """Each field's schema, and whether it is required. Those of a record's variants are all optional."""
        # The schema `true` allows any JSON, as an empty one does.
        listed: dict[str, Schema | bool] = schema["properties"]
        properties = {field: value if isinstance(value, dict) else {} for field, value in listed.items()}
        fields = {field: (value, field in schema.get("required", [])) for field, value in properties.items()}
        if "$ref" in schema:
            fields |= self.fields(self.schemas[referent(schema)])
        for variant in schema.get("anyOf", []):
            for field, value in variant.get("properties", {}).items():
                if fields.setdefault(field, (value, False))[0] != value:
                    fields[field] = ({"anyOf": [fields[field][0], value]}, False)
        return fields

    def options(self, name: str, schema: Schema) -> list[str]:
        """The members of the schema's union. `name` is for a record that has none of its own."""
        if schema.keys() <= {"description", "default"}:
            return ["Any"]
        if "$ref" in schema:
            return [self.define(referent(schema), self.schemas[referent(schema)])]
        if values := constants(schema):
            return [f"Literal[{', '.join(json.dumps(value) for value in values)}]"]
        if variants := schema.get("oneOf") or schema.get("anyOf"):
            # A choice has its name already, so each of its records is named after a field.
            endings = [variant.get("required", [""])[0].title() if name in self.schemas else "" for variant in variants]
            options = map(self.options, (name + ending.replace("_", "") for ending in endings), variants)
            return list(dict.fromkeys(option for each in options for option in each))
        kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        return [SCALARS.get(kind) or self.container(name, kind, schema) for kind in kinds]

    def container(self, name: str, kind: str, schema: Schema) -> str:
        if kind == "array":
            # JSON gives a list where the schema has a tuple.
            items = schema.get("items") or {"anyOf": schema["prefixItems"]}
            return f"list[{' | '.join(self.options(name, items))}]"
        if "properties" in schema:
            return self.define(name, schema)
        values = next(iter(schema.get("patternProperties", {}).values()), schema.get("additionalProperties"))
        return f"dict[str, {' | '.join(self.options(name, values)) if isinstance(values, dict) else 'Any'}]"


def referent(schema: Schema) -> str:
    return str(schema["$ref"]).rpartition("/")[2]


def constants(schema: Schema) -> list[object]:
    """The only values that the schema allows, if it lists them."""
    if "oneOf" in schema:
        lists = [constants(variant) for variant in schema["oneOf"]]
        return [value for values in lists for value in values] if all(lists) else []
    return [schema["const"]] if "const" in schema else list(schema.get("enum", []))


def wrapped(text: str, indent: str) -> list[str]:
    # The closing quotes of a docstring must fit too.
    return textwrap.wrap(
        " ".join(text.split()), LINE_LENGTH - 3, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def docstring(schema: Schema, indent: str) -> list[str]:
    text = schema.get("description", "").replace("\\", "\\\\").replace('"', '\\"')
    return wrapped(f'"""{text}"""', indent) if text else []


def main() -> None:
    if sys.argv[1:] not in ([], ["--check"]):
        sys.exit(__doc__)
    module = Module(json.loads(SOURCE.read_bytes())["components"]["schemas"])
    for name, schema in module.schemas.items():
        module.define(name, schema)
    text = "\n\n\n".join([HEADER, *module.definitions.values()]) + "\n"
    if not sys.argv[1:]:
        TARGET.write_bytes(text.encode())
    elif TARGET.read_text(encoding="utf-8") != text:
        sys.exit(f"{TARGET.name} is out of date; run clients/python/write_schemas.py, and commit it")


if __name__ == "__main__":
    main()
