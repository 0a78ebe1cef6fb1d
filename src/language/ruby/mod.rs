//! Ruby.

use super::{BuiltIn, Engine, Interpreter, Outliner, Signs};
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
    falsy: &["", "false", "nil"],
    signs: Signs {
        input: &["gets", "readline", "readlines", "$<", "$_", "ARGF", "STDIN", "$stdin"],
        arguments: &["ARGV", "$*"],
        chance: &["rand", "Random", "sample", "shuffle", "shuffle!", "hash", "Time", "$$", "pid"],
    },
    engine: Engine::Interpreter(&Interpreter {
        extension: "rb",
        outliner: Outliner::Script(
            include_str!("../built_in/ruby/outline.rb"),
            &["--disable-gems"],
        ),
        harness: (include_str!("../built_in/ruby/harness.rb"), &[]),
        parent: (include_str!("../built_in/ruby/parent.rb"), &["-r./judge/parent.rb", "entry.rb"]),
        options: |_, _| Vec::new(),
        environment: &[("RUBY_THREAD_VM_STACK_SIZE", "67108864")],
        unbuffered: &[("RUBYOPT", "-r./judge/unbuffered.rb")],
        from_stdin: &["-"],
        files: &[("judge/unbuffered.rb", "$stdout.sync = true")],
        prying: &[],
        shapes: Options {
            big_ints: false,
            tuples: false,
            objects: false,
            mutable_strings: true,
            typed: false,
        },
        shells: None,
    }),
};
