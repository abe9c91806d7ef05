//! Turns what a game threw into a message and a line.

use rquickjs::function::This;
use rquickjs::{Array, Coerced, Ctx, Function, Object, Value};

use super::sandbox::MODULE;

/// What was thrown, and the line of the game file that threw it.
pub fn explain(ctx: &Ctx, error: rquickjs::Error) -> (String, Option<u32>) {
    if !error.is_exception() {
        return (error.to_string(), None);
    }
    let thrown = ctx.catch();
    let text =
        thrown.get::<Coerced<String>>().map_or_else(|_| "something was thrown".to_owned(), |text| text.0);
    let text = text.strip_prefix("Error: ").unwrap_or(&text);
    let advice = advice_for(text).map(|advice| format!("; {advice}")).unwrap_or_default();
    let line = line_of(&thrown);
    // Reading it may have thrown something else.
    ctx.catch();
    (format!("{text}{advice}"), line)
}

/// `trace` leaves an error's frames in its `stack`.
fn line_of(thrown: &Value) -> Option<u32> {
    let frames: Array = thrown.as_object()?.get("stack").ok()?;
    frames.iter::<Object>().flatten().find_map(|frame| {
        let ask =
            |method| frame.get::<_, Function>(method).ok()?.call::<_, Value>((This(frame.clone()),)).ok();
        ask("getFileName")?.get::<String>().ok().filter(|file| file == MODULE)?;
        ask("getLineNumber")?.get().ok()
    })
}

fn advice_for(error: &str) -> Option<&'static str> {
    if error == "TypeError: eval is not supported" {
        return Some("write the code in the file");
    }
    Some(match error.strip_prefix("ReferenceError: ")?.strip_suffix(" is not defined")? {
        "performance" | "setTimeout" | "setInterval" => {
            "a game has no clock, so use `turnSeconds` and `onTimeout`"
        }
        "crypto" => "use `random`, which `setup` and every move are given",
        "fetch" | "XMLHttpRequest" | "WebSocket" | "process" | "require" | "window" | "document" => {
            "a game reaches nothing outside its file, so put what it needs there or in `options`"
        }
        "module" | "exports" => "write `export default { … }`",
        "Intl" => "a game has no locale, so format and compare text yourself",
        "WeakRef" | "FinalizationRegistry" => "use a plain reference",
        "structuredClone" => "use JSON.parse(JSON.stringify(value))",
        "ArrayBuffer" | "DataView" => "use a plain array",
        name if ["Uint", "Int", "Float"].iter().any(|kind| name.starts_with(kind))
            && name.ends_with("Array") =>
        {
            "use a plain array"
        }
        _ => return None,
    })
}
