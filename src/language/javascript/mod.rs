//! JavaScript.

mod outline;

use itertools::Itertools;

use super::outline::Outline;
use super::{BuiltIn, Engine, Interpreter, Outliner, Shells, Signs};
use crate::shape::list::Options;
use crate::shape::{Kind, Shell};

/// The megabytes that node itself and its young objects take.
const BESIDE_HEAP: u64 = 56;

pub(super) const JAVASCRIPT: BuiltIn = BuiltIn {
    name: "javascript",
    title: "JavaScript",
    extensions: &["js", "cjs"],
    programs: &["node", "nodejs"],
    locate: &["-p", "process.execPath"],
    install: "install Node.js 18 or later (on Debian or Ubuntu: `apt install nodejs`)",
    flags: &[],
    numeric_bools: true,
    falsy: &["", "false", "0", "-0", "0n", "null", "undefined", "NaN"],
    signs: Signs {
        input: &["fs", "stdin", "readline", "prompt"],
        arguments: &["argv", "arguments"],
        chance: &["random", "Date", "pid", "crypto", "performance", "hrtime"],
    },
    engine: Engine::Interpreter(&Interpreter {
        extension: "js",
        outliner: Outliner::Linked(outline::outline),
        harness: (include_str!("../built_in/javascript/harness.js"), &[]),
        parent: (include_str!("../built_in/javascript/parent.js"), &["judge/parent.js"]),
        options: |megabytes, stack| {
            let heap = (megabytes * 7 / 8).min(megabytes.saturating_sub(BESIDE_HEAP)).max(16);
            vec![
                // V8 takes this on trust, and crashes if the stack ends sooner.
                format!(
                    "--stack-size={}",
                    ((megabytes / 4).clamp(1, 128) << 10).min(stack / 4 * 3)
                ),
                // Without bounds of its own, V8 lets garbage pile up past the memory limit.
                format!("--max-old-space-size={heap}"),
                format!("--max-semi-space-size={}", (megabytes / 32).clamp(1, 16)),
                "--require=./judge/preload.js".to_owned(),
            ]
        },
        environment: &[],
        unbuffered: &[],
        // `node -` would keep the source where the program can read it.
        from_stdin: &["judge/shell.js", "node", "-"],
        // The empty package keeps one in a folder above from turning on strict mode.
        files: &[
            ("package.json", "{}"),
            ("judge/preload.js", include_str!("../built_in/javascript/preload.js")),
            ("judge/shell.js", include_str!("../built_in/javascript/shell.js")),
        ],
        prying: &[
            "prototype",
            "__",
            "constructor",
            "async",
            "import",
            "module",
            "exports",
            "stack",
            "this",
            "callee",
        ],
        shapes: Options {
            big_ints: true,
            tuples: false,
            objects: true,
            mutable_strings: false,
            typed: false,
        },
        shells: Some(Shells { runner: "judge/shell.js", likely: shells }),
    }),
};

/// A function is loaded in one shell only. A shell takes nothing away from it.
fn shells(outline: &Outline, kind: Kind) -> Vec<Shell> {
    let is_program = kind == Kind::Program;
    let needs_v8 = outline.lacks(&["print", "write", "readline"])
        || is_program && outline.lacks(&["arguments"]);
    // Packed code hides its names, and V8's `console.log` prints lists and BigInts unlike node's.
    let may_be_foreign = !outline.mentions(&["process", "require"]);
    let is_packed = may_be_foreign && outline.mentions(&["eval", "Function"]);
    let likely = [
        (needs_v8, Shell::V8),
        (outline.lacks(&["prompt", "alert"]), Shell::Browser),
        (true, Shell::Node),
        (is_packed || may_be_foreign && outline.mentions(&["console"]), Shell::V8),
        (is_packed, Shell::Browser),
    ];
    let likely = likely.into_iter().filter_map(|(is_likely, shell)| is_likely.then_some(shell));
    likely.unique().take(if is_program { usize::MAX } else { 1 }).collect()
}
