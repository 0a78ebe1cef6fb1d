//! A workspace in a temporary folder, and ways to run the judge in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

/// The debug build, unless the variable `TESTED_JUDGE` names another.
pub const JUDGE: &str = match option_env!("TESTED_JUDGE") {
    Some(path) => path,
    None => env!("CARGO_BIN_EXE_judge"),
};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The path, with the real Python first. A version manager's stand-in would slow every command.
static PATH: LazyLock<String> = LazyLock::new(|| {
    let ask = "import os,sys;print(end=os.path.dirname(sys.executable))";
    let folder = Ran::of(Command::new("python3").args(["-c", ask])).stdout;
    let path = std::env::var("PATH").unwrap();
    if path.split(':').any(|it| it == folder) { path } else { format!("{folder}:{path}") }
});

pub struct League {
    folder: TempDir,
    pub root: PathBuf,
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl League {
    pub fn new() -> Self {
        Self::at("league")
    }

    /// A workspace at `path` within a new temporary folder.
    pub fn at(path: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let league = League { root: folder.path().canonicalize().unwrap().join(path), folder };
        fs::create_dir(league.outside("tmp")).unwrap();
        league.write("judge.toml", "");
        league
    }

    /// A copy of the repository's own folders, such as `cases/haystack`.
    pub fn bundled(folders: &[&str]) -> Self {
        let league = Self::new();
        folders.iter().for_each(|folder| league.copy(folder, folder));
        league
    }

    /// A copy of a whole workspace in the repository.
    pub fn copy_of(folder: &str) -> Self {
        let league = Self::new();
        league.copy(folder, "");
        league
    }

    fn copy(&self, from: &str, to: &str) {
        let from = repository().join(from);
        for path in WalkDir::new(&from).into_iter().map(|file| file.unwrap().into_path()) {
            if path.is_file() {
                self.write(
                    Path::new(to).join(path.strip_prefix(&from).unwrap()),
                    fs::read(&path).unwrap(),
                );
            }
        }
    }

    /// A path beside the workspace.
    pub fn outside(&self, path: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_of(JUDGE, arguments)
    }

    /// Runs the judge from a shell that has first done `setup`, such as `ulimit -s 8192`.
    pub fn run_after(&self, setup: &str, arguments: &[&str]) -> Ran {
        let script = format!("{setup} && exec \"$0\" \"$@\"");
        Ran::of(self.command_of("bash", &["-c", &script, JUDGE]).args(arguments))
    }

    pub fn command_of(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.root).stdin(Stdio::null());
        command.env("TMPDIR", self.outside("tmp")).env("XDG_STATE_HOME", self.outside("state"));
        command.env("PATH", &*PATH);
        command.env_remove("JUDGE_SEED").env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--format", "json"]].concat()).json()
    }

    /// The report on `code`, saved as `file`.
    pub fn check(
        &self,
        challenge: &str,
        file: &str,
        code: impl AsRef<[u8]>,
        more: &[&str],
    ) -> Value {
        self.write(file, code);
        self.json(&[&["check", file, "-c", challenge], more].concat())["reports"][0].take()
    }

    /// Judges a table of extension, code and expectation in one run. An expectation is a verdict or `rejected`,
    /// and after `: ` some text that the report must hold.
    pub fn expect(&self, challenge: &str, table: &[(&str, impl AsRef<str>, impl AsRef<str>)]) {
        self.expect_with(challenge, &[], table);
    }

    /// Each row's code is accepted, with the text in its report. Its twin, with the one piece of code
    /// replaced by the other, is not.
    pub fn expect_twins(&self, challenge: &str, rows: &[(&str, &str, &str, (&str, &str))]) {
        let both = rows.iter().flat_map(|&(extension, code, text, (right, wrong))| {
            assert!(code.contains(right), "{code}");
            [
                (extension, code.to_owned(), format!("accepted: {text}")),
                (extension, code.replacen(right, wrong, 1), "rejected".to_owned()),
            ]
        });
        self.expect(challenge, &both.collect::<Vec<_>>());
    }

    /// Like [`Self::expect`], with `more` on the command line.
    pub fn expect_with(
        &self,
        challenge: &str,
        more: &[&str],
        table: &[(&str, impl AsRef<str>, impl AsRef<str>)],
    ) {
        let folder = format!("table-{challenge}");
        let _ = fs::remove_dir_all(self.root.join(&folder));
        for (index, (extension, code, _)) in table.iter().enumerate() {
            self.write(format!("{folder}/{index:03}.{extension}"), code.as_ref());
        }
        let reports =
            self.json(&[&["check", &folder, "-c", challenge], more].concat())["reports"].take();
        assert_eq!(reports.as_array().unwrap().len(), table.len());
        let mut wrong = Vec::new();
        for ((_, code, expected), report) in table.iter().zip(reports.as_array().unwrap()) {
            let (verdict, text) =
                expected.as_ref().split_once(": ").unwrap_or((expected.as_ref(), ""));
            let is_rejected = report["verdict"] != "accepted" && report["verdict"] != "judge-error";
            let is_meant = report["verdict"] == verdict || verdict == "rejected" && is_rejected;
            if !is_meant || !report.to_string().contains(text) {
                wrong.push(format!(
                    "{}\n  expected {}\n  got {report:.1500}",
                    code.as_ref(),
                    expected.as_ref()
                ));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let (stdout, stderr) =
            (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert!(!stderr.contains("panicked at src/"), "{stderr}");
        Ran { status: status.code().unwrap(), stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|e| panic!("{e}\n{}\n{}", self.stdout, self.stderr))
    }

    /// Asserts the exit status, and that stdout or stderr holds each of `texts`.
    #[track_caller]
    pub fn says(&self, status: i32, texts: &[&str]) -> &Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{all}");
        for text in texts {
            assert!(all.contains(text), "no {text:?} in:\n{all}");
        }
        self
    }
}

/// The reports of a check, less the times, which differ from run to run.
pub fn untimed(mut checked: Value) -> Value {
    for report in checked["reports"].as_array_mut().unwrap() {
        report.as_object_mut().unwrap().shift_remove("slowest");
    }
    checked["reports"].take()
}

#[track_caller]
pub fn assert_has(value: &Value, text: &str) {
    assert!(value.as_str().is_some_and(|found| found.contains(text)), "no {text:?} in {value}");
}

/// Waits for something that another process brings about. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !happened() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
