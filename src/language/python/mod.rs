//! Python.

use super::{BuiltIn, Engine, Interpreter, Outliner, Signs};
use crate::shape::list::Options;

pub(super) const PYTHON: BuiltIn = BuiltIn {
    name: "python",
    title: "Python",
    extensions: &["py"],
    programs: &["python3", "python"],
    locate: &["-I", "-S", "-c", "import sys; print(sys.executable)"],
    install: "install Python 3.9 or later (on Debian or Ubuntu: `apt install python3`)",
    flags: &[],
    numeric_bools: true,
    falsy: &["", "False", "0", "0.0", "-0.0", "0j", "None", "[]", "()", "{}", "set()", "''", "b''"],
    signs: Signs {
        input: &["input", "open", "stdin", "read"],
        arguments: &["argv", "orig_argv"],
        chance: &["random", "urandom", "secrets", "id", "hash", "time", "datetime", "getpid"],
    },
    engine: Engine::Interpreter(&Interpreter {
        extension: "py",
        outliner: Outliner::Script(include_str!("../built_in/python/outline.py"), &["-I", "-S"]),
        harness: (include_str!("../built_in/python/harness.py"), &["-S"]),
        parent: (include_str!("../built_in/python/parent.py"), &["-Xjudge_warm", "entry.py"]),
        options: |_, _| Vec::new(),
        environment: &[
            ("PYTHONPATH", "judge"),
            // A fixed seed gives sets the same order, and so entries the same verdict, each time.
            ("PYTHONHASHSEED", "0"),
            ("PYTHONINTMAXSTRDIGITS", "0"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
        ],
        unbuffered: &[("PYTHONUNBUFFERED", "1")],
        from_stdin: &["-"],
        files: &[("judge/sitecustomize.py", include_str!("../built_in/python/sitecustomize.py"))],
        prying: &[],
        shapes: Options {
            big_ints: false,
            tuples: true,
            objects: false,
            mutable_strings: false,
            typed: false,
        },
        shells: None,
    }),
};
