//! Ruby.

use super::{BuiltIn, Engine, Interpreter};
use crate::shape::list::Options;

pub(super) const RUBY: BuiltIn = BuiltIn {
    name: "ruby",
    title: "Ruby",
    extensions: &["rb"],
    programs: &["ruby"],
    locate: &["-rrbconfig", "-e", "print RbConfig.ruby"],
    install: "install Ruby 3 (on Debian or Ubuntu: `apt install ruby`)",
    flags: &[
        "-n", "-p", "-l", "-a", "-0", "-00", "-0777", "-rprime", "-rmatrix", "-rset", "-rjson",
    ],
    numeric_bools: false,
    engine: Engine::Interpreter(Interpreter {
        extension: "rb",
        harness: include_str!("harness.rb"),
        parent: (include_str!("parent.rb"), &["-r./judge/parent.rb", "entry.rb"]),
        options: |_| Vec::new(),
        environment: &[("RUBY_THREAD_VM_STACK_SIZE", "67108864")],
        files: &[],
        input_signs: &["gets", "$<", "$*", "$_", "ARG", "STDIN", "stdin", "readline", "#!", "`"],
        shapes: Options { big_ints: false, tuples: false },
    }),
};
