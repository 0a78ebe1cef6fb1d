//! JavaScript.

mod outline;

use super::{BuiltIn, Engine, Interpreter, Outliner, Signs};
use crate::shape::list::Options;

pub(super) const JAVASCRIPT: BuiltIn = BuiltIn {
    name: "javascript",
    title: "JavaScript",
    extensions: &["js", "cjs"],
    programs: &["node", "nodejs"],
    locate: &["-p", "process.execPath"],
    install: "install Node.js 18 or later (on Debian or Ubuntu: `apt install nodejs`)",
    flags: &[],
    numeric_bools: true,
    signs: Signs {
        arguments: &["argv"],
        chance: &["random", "Date", "pid", "crypto", "performance", "hrtime"],
    },
    engine: Engine::Interpreter(Interpreter {
        extension: "js",
        outliner: Outliner::Linked(outline::outline),
        harness: (include_str!("harness.js"), &[]),
        parent: (include_str!("parent.js"), &["judge/parent.js"]),
        options: |megabytes, stack| {
            vec![
                // V8 takes this on trust, and crashes if the stack ends sooner.
                format!(
                    "--stack-size={}",
                    ((megabytes / 4).clamp(1, 128) << 10).min(stack / 4 * 3)
                ),
                // Without bounds of its own, V8 lets garbage pile up past the memory limit.
                format!("--max-old-space-size={}", (megabytes * 7 / 8).max(16)),
                format!("--max-semi-space-size={}", (megabytes / 32).clamp(1, 16)),
                "--require=./judge/preload.js".to_owned(),
            ]
        },
        environment: &[],
        // The empty package keeps one in a folder above from turning on strict mode.
        files: &[("package.json", "{}"), ("judge/preload.js", include_str!("preload.js"))],
        prying: &[
            "prototype",
            "__",
            "constructor",
            "async",
            "import",
            "module",
            "exports",
            "arguments",
            "stack",
            "this",
            "callee",
        ],
        shapes: Options { big_ints: true, tuples: false, objects: true, typed: false },
    }),
};
