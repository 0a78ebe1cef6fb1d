//! `exec = false`: an entry may not have another program do its work.

use crate::fixtures::small_league;
use crate::support::{League, Ran, assert_has};

fn counting(settings: &str) -> League {
    let league = League::new();
    league.text("count", settings, "", "1\n2\n3\n");
    league
}

/// Entries that print 1 to 3 by way of another program.
const BORROWERS: [(&str, &str); 10] = [
    ("rb", "$><<`seq 3`"),
    ("rb", "exec'perl','-le','print for 1..3'"),
    ("rb", "File.write'a',IO.binread('/usr/bin/seq'),perm:0755;exec'./a','3'"),
    (
        "py",
        "import os;l=[w for w in open('/proc/self/maps').read().split()if'/ld-'in w][0];os.execv(l,[l,'/usr/bin/seq','3'])",
    ),
    ("js", "require('child_process').execFileSync('seq',['3'],{stdio:'inherit'})"),
    ("pl", "exec'seq',3"),
    ("lua", "os.execute'seq 3'"),
    ("awk", "BEGIN{system(\"seq 3\")}"),
    ("c", "main(){system(\"seq 3\");}"),
    ("sh", "seq 3|xargs perl -le'print for@ARGV'"),
];

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn no_route_leads_to_another_program() {
    let rows = |expected| BORROWERS.map(|(extension, code)| (extension, code, expected));
    counting("exec = true").expect("count", &rows("accepted"));
    let league = counting("");
    league.expect("count", &rows("rejected"));
    league.expect(
        "count",
        &[
            ("rb", "$><<`seq 3`", "rejected: tried to run another program"),
            ("sh", "awk 'BEGIN{print 1}'", "rejected: it may run only"),
            ("rb", "fork{p 1,2,3};Process.wait", "accepted"),
            ("py", "import ctypes,decimal;print(1,2,3,sep='\\n')", "accepted"),
            ("sh", "seq 3|sed s/x//", "accepted"),
            ("sh", "(($#))&&seq 3||$0 1", "accepted"),
            ("rs", "fn main(){print!(\"1\n2\n3\")}", "accepted"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_program_or_an_interpreter_among_the_libraries_cannot_be_loaded() {
    let league = counting("exec = true");
    let (tools, library) = (league.outside("tools"), "void f(){puts(\"1\\n2\\n3\");}");
    league
        .write("../tools/f.c", library)
        .write("judge.toml", "[languages.python]\nread = ['../tools']");
    std::fs::copy("/usr/bin/seq", tools.join("seq")).unwrap();
    for name in ["libperl.so.5", "libplain.so"] {
        let options = ["-w", "-fpermissive", "-shared", "-fpic", "f.c", "-o", name];
        Ran::of(league.command_of("gcc", &options).current_dir(&tools)).says(0, &[]);
    }
    let folder = tools.display();
    let rows = |expected| {
        [
            (format!("import ctypes;ctypes.CDLL('{folder}/libplain.so').f()"), "accepted"),
            (format!("import ctypes;ctypes.CDLL('{folder}/libperl.so.5').f()"), expected),
            (format!("import ctypes,shutil;shutil.copyfile('{folder}/libperl.so.5','a.so');ctypes.CDLL('./a.so').f()"), expected),
            (format!("import os;l=[w for w in open('/proc/self/maps').read().split()if'/ld-'in w][0];os.execv(l,[l,'{folder}/seq','3'])"), expected),
        ]
        .map(|(code, expected)| ("py", code, expected))
    };
    league.expect("count", &rows("accepted"));
    league.write("cases/count/challenge.toml", "exec = false");
    league.expect("count", &rows("rejected: another program"));
}

#[test]
fn a_challenge_overrides_the_league_and_a_change_is_not_hidden_by_the_cache() {
    let league = counting("");
    league.write("judge.toml", "exec = true");
    let verdict = || league.check("count", "a.rb", "$><<`seq 3`", &[])["verdict"].take();
    assert_eq!(verdict(), "accepted");
    league.write("judge.toml", "exec = false");
    assert_eq!(verdict(), "runtime-error");
    league.run(&["show", "count"]).says(0, &["may not run other programs"]);
    assert_has(
        &league.check("count", "a.rb", "$><<`seq 3`", &["--no-sandbox"])["notes"][0],
        "no sandbox",
    );
    league.write("cases/count/challenge.toml", "exec = true");
    assert_eq!(verdict(), "accepted");

    league.run(&["init", "club", "--empty"]).says(0, &[]);
    assert!(
        std::fs::read_to_string(league.root.join("club/judge.toml"))
            .unwrap()
            .contains("\nexec = false")
    );
}

#[test]
fn functions_and_tables_work_under_it() {
    let league = small_league();
    let table =
        "[languages.dash]\nextensions = ['dash']\nrun = ['sh', '{source}']\ntools = ['expr']";
    league.write("judge.toml", format!("exec = false\n{table}")).expect(
        "minus",
        &[
            ("js", "b=>a=>a-b", "accepted"),
            ("c", "f(b,a){a=a-b+0*a;return a;}", "accepted"),
            ("lua", "function(b,a)return a-b end", "accepted"),
            (
                "py",
                "import os\nlambda a,b:int(os.popen(f'expr {a} - {b}').read())",
                "rejected: another program",
            ),
            ("dash", "expr $1 - $2", "accepted"),
            ("dash", "seq $(($1-$2)) $(($1-$2))", "rejected: only expr"),
        ],
    );
}
