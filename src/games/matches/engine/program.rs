//! Compiles a game file's text, and refuses what the engine cannot run the same way twice.

use super::sandbox::{self, Bytecode, MODULE};
use crate::proof::encoding::hex::Digest;

/// A function's variables are on the stack, and compiling a file once more takes time. Up to this size neither counts.
const MAX_FUNCTION_BYTES: usize = 64 << 10;

pub struct Program {
    pub module: Bytecode,
    /// A module that exports a function, each call of which does what a run of `module` does. A runtime loads it once,
    /// whereas it must load `module` for each run, and never frees it. Files of an unusual form have none.
    pub function: Option<Bytecode>,
}

impl Program {
    /// The error has a message, and a line if one is known.
    pub fn compile(source: &str) -> Result<Self, (String, Option<u32>)> {
        let compile_as = |name| {
            sandbox::compile(name, source).map_err(|(message, line)| {
                if message.starts_with("could not load module") {
                    let advice = "a game file imports nothing; bundle it into one file first";
                    (advice.to_owned(), line_with(source, "import"))
                } else {
                    (message, line)
                }
            })
        };
        // A module may import its own name, which in a shared runtime leads to an earlier call's module. No import is
        // found under two names.
        compile_as("other.js")?;
        let module = compile_as(MODULE)?;
        // Each of these is harmless in a comment, a string or a name, and an error anywhere else.
        let refuse = |sign: &str, spoilt: &str, advice: &str| match source.contains(sign) {
            true => sandbox::compile(MODULE, &source.replace(sign, spoilt))
                .map(drop)
                .map_err(|(_, line)| (advice.to_owned(), line)),
            false => Ok(()),
        };
        // It is the C library's `pow`.
        refuse("**", "* *", "a game cannot use `**`, whose result differs between machines; use `Math.pow`")?;
        // Both look a module up by its name, which all games share.
        refuse(
            "import",
            r"\u0069mport",
            "a game cannot use `import.meta` or `import()`; put all it needs in its file",
        )?;
        Ok(Self { module, function: as_function(source) })
    }
}

/// Makes a sound module the body of a function, with every line where it was.
///
/// This needs no parser. A function can hold no `export`, so it compiles only if the words that were replaced were
/// the file's one export, and not part of a comment or a string.
fn as_function(source: &str) -> Option<Bytecode> {
    let (before, value) = source.rsplit_once("export default ")?;
    // A declaration would lose its name, and a comment could hide one.
    let may_declare =
        ["function", "async", "class", "/"].iter().any(|word| value.trim_start().starts_with(word));
    if may_declare || source.len() > MAX_FUNCTION_BYTES {
        return None;
    }
    // No file can hold its own hash, so none can name this variable.
    let name = format!("game{}", Digest::of(source));
    let function = format!("export default () => {{ {before}const {name} = {value}\n; return {name}; }};");
    sandbox::compile(MODULE, &function).ok().filter(|bytecode| !bytecode.holds_arrays)
}

pub fn line_with(source: &str, start: &str) -> Option<u32> {
    (1..).zip(source.lines()).find(|(_, line)| line.trim_start().starts_with(start)).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_means_the_same_in_a_function_is_put_in_one() {
        for (source, is_put) in [
            ("export default {}", true),
            (
                "/** @type {import('astragal').Game} */\nconst game = {};\nexport default game // The end.",
                true,
            ),
            ("// export default {}\nconst important = 1; export default { important };", true),
            ("export default {}; // export default {}", false),
            ("export default { text: 'export default {}' };", false),
            ("const game = {}; export { game as default };", false),
            ("export const size = 1; export default {};", false),
            ("export default function game() {}", false),
            ("export default /**/ class Game {}", false),
            ("export default { text: `${1}` };", true),
            ("export default { text: () => String.raw`x` };", false),
            ("await 1; export default {};", false),
        ] {
            assert_eq!(Program::compile(source).unwrap().function.is_some(), is_put, "{source}");
        }
    }

    #[test]
    fn import_is_refused_only_as_a_keyword() {
        let harmless =
            r"const imports = /\import/, exports = { import: 'import.meta' }; exports.import; // import()";
        assert!(Program::compile(&format!("{harmless}\nexport default {{}};")).is_ok());
        for keyword in ["import.meta", "import /**/ . meta", "import('game.js')"] {
            let (message, line) =
                Program::compile(&format!("\nexport default () => {keyword};")).err().unwrap();
            assert!(message.contains("cannot use `import.meta`") && line == Some(2), "{keyword}: {message}");
        }
    }

    #[test]
    fn every_shipped_game_is_put_in_a_function() {
        let shipped = crate::games::matches::offered::all();
        assert!(shipped.len() >= 3 && shipped.values().all(|file| as_function(&file.source).is_some()));
    }
}
