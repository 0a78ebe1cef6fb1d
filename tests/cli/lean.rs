//! A lean start of Ruby or Python, which no entry can tell from an ordinary one.

use crate::support::{League, Ran};

/// Each prints something that a lean start would change, if it were not given up.
const PRYING: [(&str, &str); 21] = [
    ("rb", "p NameError.included_modules.size"),
    ("py", "import sys;print('{0.flags.no_site}'.format(sys))"),
    ("rb", "p defined?(Gem),defined?(RbConfig),defined?(Monitor)"),
    ("rb", "p eval('defined?(G'+'em)')"),
    ("rb", "p Object.constants.size>0,Object.const_defined?('Ge'+'m')"),
    ("rb", "p $\".size>30"),
    ("rb", "(1.tims rescue puts$!.message.lines.size)"),
    ("rb", "require'prime';p 7.prime?"),
    ("rb", "pp [1]"),
    ("rb", "p $0,__FILE__,DATA.read\n__END__\nx"),
    ("rb", "p((1..600).sum{eval'1'})"),
    ("py", "print(type(help),type(exit),type(license))"),
    ("py", "print(eval('type(he'+'lp)'))"),
    ("py", "import sys;print(sys.flags.no_site,'os'in sys.modules)"),
    ("py", "from sys import*;print(flags.no_site)"),
    ("py", "print(__name__,[*globals()],__file__[-8:])"),
    ("py", "import sys;print(sys.argv);exit()"),
    ("py", "import site;print(site.ENABLE_USER_SITE)"),
    ("py", "def f(n):\n try:return f(n+1)\n except:return n\nprint(f(0))"),
    ("py", "f=open(1,'w');f.write('kept')"),
    ("py", "any=len=type=0;exec('print(1)')"),
];

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_lean_start_prints_what_an_ordinary_one_does() {
    let league = League::new();
    // With a command of its own, a folder has no lean start.
    let run = "run = ['{program}', '{options}', '{flags}', '{source}']";
    for (name, like) in [("rb", "ruby"), ("py", "python")] {
        let folder = format!("like = '{like}'\n{run}");
        league.write(format!("languages/plain{name}/language.toml"), folder);
    }
    league.text("any", "", "", "?");
    for (extension, code) in PRYING {
        let answer = |language: &str| {
            let arguments = ["check", "entry", "-c", "any", "--lang", language, "--cold", "-i", ""];
            league.write("entry", code).json(&arguments)["reports"][0]["failure"]["answer"].take()
        };
        let ordinary = answer(&format!("plain{extension}"));
        // A lean start that went wrong would be caught by an ordinary one, so it is run by itself.
        let built_in = crate::support::repository().join("src/language/built_in");
        let (program, options, files) = match extension {
            "rb" => ("ruby", ["--disable-gems", "-r./judge/lean.rb"], &["ruby/lean.rb"][..]),
            _ => (
                "python3",
                ["-S", "judge/lean.py"],
                &["python/lean.py", "python/sitecustomize.py"][..],
            ),
        };
        for file in files {
            let name = file.split_once('/').unwrap().1;
            league.write(format!("judge/{name}"), std::fs::read(built_in.join(file)).unwrap());
        }
        let file = format!("entry.{extension}");
        let mut lean =
            league.write(&file, code).command_of(program, &[options[0], options[1], &file]);
        let lean = Ran::of(lean.env("PYTHONPATH", "judge"));
        assert!(ordinary.is_string(), "{code}: {ordinary}");
        assert!(
            lean.status == 213 || ordinary == lean.stdout,
            "{code}: {ordinary} {}",
            lean.stdout
        );
        assert_eq!(answer(extension), ordinary, "{code}");
    }
}

#[test]
fn a_program_that_needs_an_ordinary_start_is_filed_all_the_same() {
    let league = League::new();
    league.pasted("prime", "(n: int) -> bool", "", "7 -> true\n8 -> false\n9 -> false\n11 -> true");
    for (file, code) in [
        ("a.rb", "n=gets.to_i;n>8&&require('prime');p n>8?n.prime?: n==7"),
        ("a.py", "n=int(input());n>8and exec('help');print(n in(7,11))"),
    ] {
        league
            .write(file, code)
            .run(&["submit", file, "-c", "prime", "--author", "a"])
            .says(0, &[]);
    }
}
