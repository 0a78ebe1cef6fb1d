//! JavaScript, Ruby and Python: a source is run as it is, or loaded by a harness and called.

use std::ffi::OsString;

use anyhow::Result;
use bstr::ByteSlice;

use super::contestant::{Functions, Ready, Setup};
use super::shapes::{self, Listed, Options};
use super::warm::Parent;
use super::{BuiltIn, Calling, Fault, command};
use crate::sandbox::{Job, JobFile};

pub const JAVASCRIPT: BuiltIn = BuiltIn {
    name: "javascript",
    title: "JavaScript",
    extensions: &["js", "cjs"],
    programs: &["node", "nodejs"],
    locate: &["-p", "process.execPath"],
    install: "install Node.js 18 or later (on Debian or Ubuntu: `apt install nodejs`)",
    flags: &[],
    numeric_bools: true,
    prepare: |setup| {
        let megabytes = setup.limits.memory >> 20;
        Interpreter {
            extension: "js",
            harness: include_str!("harness/harness.js"),
            parent: (include_str!("harness/parent.js"), &["judge/parent.js"]),
            options: vec![
                format!("--stack-size={}", (megabytes / 4).clamp(1, 128) << 10),
                // Without a bound of its own, V8 lets garbage pile up past the memory limit.
                format!("--max-old-space-size={}", (megabytes * 7 / 8).max(16)),
                "--require=./judge/preload.js".to_owned(),
            ],
            environment: &[],
            // The empty package keeps one in a folder above from turning on strict mode.
            files: &[
                ("package.json", "{}"),
                ("judge/preload.js", include_str!("harness/preload.js")),
            ],
            input_signs: &["stdin", "argv", "readFileSync", "readSync", "readline"],
            shapes: Options { big_ints: true, tuples: false },
        }
        .prepare(setup)
    },
};

pub const RUBY: BuiltIn = BuiltIn {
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
    prepare: |setup| {
        Interpreter {
            extension: "rb",
            harness: include_str!("harness/harness.rb"),
            parent: (include_str!("harness/parent.rb"), &["-r./judge/parent.rb", "entry.rb"]),
            options: Vec::new(),
            environment: &[("RUBY_THREAD_VM_STACK_SIZE", "67108864")],
            files: &[],
            input_signs: &[
                "gets", "$<", "$*", "$_", "ARG", "STDIN", "stdin", "readline", "#!", "`",
            ],
            shapes: Options::default(),
        }
        .prepare(setup)
    },
};

pub const PYTHON: BuiltIn = BuiltIn {
    name: "python",
    title: "Python",
    extensions: &["py"],
    programs: &["python3", "python"],
    locate: &["-I", "-S", "-c", "import sys; print(sys.executable)"],
    install: "install Python 3.9 or later (on Debian or Ubuntu: `apt install python3`)",
    flags: &[],
    numeric_bools: true,
    prepare: |setup| {
        Interpreter {
            extension: "py",
            harness: include_str!("harness/harness.py"),
            parent: (include_str!("harness/parent.py"), &["-Xjudge_warm", "entry.py"]),
            options: Vec::new(),
            environment: &[
                ("PYTHONPATH", "judge"),
                // A fixed seed gives sets the same order, and so entries the same verdict, each time.
                ("PYTHONHASHSEED", "0"),
                ("PYTHONINTMAXSTRDIGITS", "0"),
                ("PYTHONDONTWRITEBYTECODE", "1"),
            ],
            files: &[("judge/sitecustomize.py", include_str!("harness/sitecustomize.py"))],
            input_signs: &["input", "open(0", "stdin", "argv", "read("],
            shapes: Options { big_ints: false, tuples: true },
        }
        .prepare(setup)
    },
};

struct Interpreter {
    extension: &'static str,
    harness: &'static str,
    /// The source of a program's warm parent, and the arguments that start it.
    parent: (&'static str, &'static [&'static str]),
    options: Vec<String>,
    environment: &'static [(&'static str, &'static str)],
    /// Files that every run needs besides the entry.
    files: &'static [(&'static str, &'static str)],
    /// Text by which a source shows that it may read stdin or its command line.
    input_signs: &'static [&'static str],
    shapes: Options,
}

impl Interpreter {
    fn prepare(self, setup: &Setup) -> Result<Result<Ready, Fault>> {
        let (entry, harness) =
            (format!("entry.{}", self.extension), format!("judge/harness.{}", self.extension));
        let job = |arguments: &[&str]| {
            let configured = setup.toolchain.run.iter().filter(|word| !word.starts_with('{'));
            let words = configured.chain(&self.options).chain(setup.flags).map(OsString::from);
            let mut files = vec![JobFile::new("judge/", ""), JobFile::new(&entry, setup.code)];
            files.extend(self.files.iter().map(|&(name, text)| JobFile::new(name, text)));
            let environment =
                self.environment.iter().map(|&(key, value)| (key.to_owned(), value.to_owned()));
            Job {
                environment: environment.collect(),
                ..command::job(
                    setup,
                    words.chain(arguments.iter().map(Into::into)).collect(),
                    files,
                )
            }
        };
        let mut parent = job(self.parent.1);
        parent.files.push(JobFile::new(&format!("judge/parent.{}", self.extension), self.parent.0));
        let mut serving = job(&[&harness]);
        serving.files.push(JobFile::new(&harness, self.harness));
        // Any flag but one that loads a library would wrap or feed the harness, not the entry.
        let callable = setup.flags.iter().all(|flag| flag.starts_with("-r"));
        let functions = Harness { job: serving, shapes: self.shapes, listed: false };
        Ok(Ok(Ready {
            program: Some(job(&[&entry])),
            parent: Some(Parent { job: parent, takes_args: true }),
            functions: callable.then(|| Box::new(functions) as _),
            reads_input: self.input_signs.iter().any(|sign| setup.code.contains_str(sign)),
        }))
    }
}

struct Harness {
    job: Job,
    shapes: Options,
    listed: bool,
}

impl Functions for Harness {
    fn more(&mut self, setup: &Setup) -> Result<Listed> {
        Ok(match std::mem::replace(&mut self.listed, true) {
            false => setup.pinned_or(|| shapes::functions(setup.signature, self.shapes)),
            true => Listed { callings: Vec::new(), complete: true },
        })
    }

    fn start_over(&mut self) {
        self.listed = false;
    }

    fn job(&self, _: &Calling) -> Job {
        self.job.clone()
    }
}
