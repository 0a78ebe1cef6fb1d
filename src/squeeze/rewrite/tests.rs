use std::process::{Command, Stdio};

use itertools::Itertools;
use proptest::prelude::*;

use super::idioms::IDIOMS_FILE;
use super::*;
use crate::runner::Seen;
use crate::value::tests::seeded;

const GRAMMARS: [(&str, Grammar); 5] = [
    ("c", Grammar::C),
    ("javascript", Grammar::JavaScript),
    ("python", Grammar::Python),
    ("ruby", Grammar::Ruby),
    ("rust", Grammar::Rust),
];

const ALL_ODDS: [Odds; 4] = [Odds::Sure, Odds::Known, Odds::Guess, Odds::Wild];

fn idioms(language: &str) -> Idioms {
    let root = env!("CARGO_MANIFEST_DIR");
    let file = std::fs::read(format!("{root}/src/language/built_in/{language}/{IDIOMS_FILE}"));
    toml::from_slice(&file.unwrap()).unwrap()
}

fn proposals(source: &str, grammar: Option<Grammar>) -> Vec<String> {
    let (draft, none) = (Draft::new(source, grammar), Idioms::default());
    let edits = ALL_ODDS.into_iter().flat_map(|odds| propose(&draft, &none, odds));
    edits.map(|edit| apply(source, &[&edit])).collect()
}

fn output(command: &[&str]) -> String {
    let done = Command::new(command[0]).args(&command[1..]).stdin(Stdio::null()).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

/// What each of `examples` prints and leaves in `r`, in the real language.
fn results(language: &str, given: &str, examples: &[String]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let all = examples.iter().map(|example| format!("{given}\n{example}"));
    let listed = serde_json::to_string(&all.clone().collect_vec()).unwrap();
    let printed = match language {
        "javascript" => output(&[
            "node",
            "-e",
            "for(e of JSON.parse(process.argv[1])){c={Buffer};require('vm').runInNewContext(e,c);console.log(require('util').inspect(c.r),'@@')}",
            &listed,
        ]),
        "python" => output(&[
            "python3",
            "-c",
            "import json,sys\nfor e in json.loads(sys.argv[1]):c={'__name__':'__main__'};exec(e,c);print(repr(c['r']),'@@')",
            &listed,
        ]),
        "ruby" => output(&[
            "ruby",
            "-W0",
            "-rjson",
            "-e",
            "def scope() binding end;JSON.parse(ARGV.pop).each{|e|c=scope;eval(e,c);puts c.eval('r').inspect+'@@'}",
            &listed,
        ]),
        "c" => {
            let blocks =
                all.map(|example| format!("{{{example}\nprintf(\"%d@@\\n\",r);}}")).join("\n");
            let source = format!("#include<stdio.h>\n#include<string.h>\nint main(){{{blocks}}}");
            std::fs::write(path("all.c"), source).unwrap();
            output(&["gcc", "-w", "-std=gnu17", &path("all.c"), "-o", &path("all")]);
            output(&[&path("all")])
        }
        _ => {
            let blocks =
                all.map(|example| format!("{{{example}\nprintln!(\"{{r:?}}@@\");}}")).join("\n");
            std::fs::write(path("all.rs"), format!("fn main(){{{blocks}}}")).unwrap();
            output(&["rustc", "--edition=2021", "-Awarnings", &path("all.rs"), "-o", &path("all")]);
            output(&[&path("all")])
        }
    };
    printed.split_terminator("@@\n").map(|it| it.trim().to_owned()).collect()
}

#[test]
fn each_idiom_turns_its_before_into_its_after() {
    let mut faults = GRAMMARS.into_iter().flat_map(|(language, grammar)| {
        let all = idioms(language).idioms.into_iter();
        all.filter_map(move |(name, it)| {
            Some(format!("{language}: {name} {}", it.check(Some(grammar)).err()?))
        })
    });
    assert_eq!(faults.join("\n"), "");
}

#[test]
fn each_idioms_before_and_after_do_the_same() {
    let mut faults = Vec::new();
    for (language, _) in GRAMMARS {
        let Idioms { given, idioms, .. } = idioms(language);
        let examples = idioms.values().flat_map(|idiom| {
            let calls = idiom.calls.clone().unwrap_or_default();
            let call = |(code, call): (&String, String)| match call.contains('@') {
                true => call.replace('@', code),
                false => format!("{code}\n{call}"),
            };
            [&idiom.before, &idiom.after].into_iter().zip(calls).map(call)
        });
        let results = results(language, &given, &examples.collect_vec());
        assert!(idioms.len() > 30 && results.len() == idioms.len() * 2, "{language}");
        for (name, (before, after)) in idioms.keys().zip(results.iter().tuples()) {
            faults.extend(
                (before != after).then(|| format!("{language}: {name}: {before}, {after}")),
            );
        }
    }
    assert_eq!(faults.join("\n"), "");
}

#[test]
fn what_each_packer_makes_does_what_the_source_did() {
    for (language, packers) in [("javascript", 1), ("python", 4), ("ruby", 1)] {
        let show = if language == "javascript" { "r=" } else { "print" };
        let sources = ["'`~\\\\' + \"${}\"", "6*7", "6*77"].map(|it| format!("{show}({it})"));
        for source in sources {
            let idioms = idioms(language);
            let packed = idioms.packed(&source).into_iter().map(|(_, code)| code);
            let results = results(language, "r=0", &packed.chain([source.clone()]).collect_vec());
            assert!(results.len() == packers + 1 && results.iter().all_equal(), "{results:?}");
        }
        assert!(idioms(language).packed("é").is_empty());
    }
}

#[test]
fn an_idiom_that_is_wrong_is_refused_by_name() {
    for (idiom, problem) in [
        ("from = '$A*2', to = '$A+$B', before = '', after = ''", "`x` uses `$B`"),
        ("from = '$A*2', to = '$A+$A', before = 'n*3', after = 'n+n'", "does not match"),
        ("from = '$A*2', to = '$A+$A', before = 'n*2', after = 'n'", "makes `n+n`"),
        ("from = '$G', to = '', before = '', after = ''", "there is no hole `$G`"),
    ] {
        let file = format!("[idioms]\nx = {{ {idiom} }}");
        let error = Idioms::default().add(file.as_bytes(), Some(Grammar::Python)).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn each_move_makes_what_it_is_for() {
    let (js, py, rb) = (Some(Grammar::JavaScript), Some(Grammar::Python), Some(Grammar::Ruby));
    for (grammar, source, wanted) in [
        (None, "say 1 + 2 ;", "say 1+2;"),
        (None, "say((1+2))", "say(1+2)"),
        (None, "total=1;say total", "t=1;say t"),
        (None, "₁ƛd;∑", "₁d;∑"),
        (py, "def f(x):\n    if x:\n        return [1,\n  2]", "def f(x):\n if x:\n  return[1,2]"),
        (py, "x=1 # one", "x=1 "),
        (py, "lambda a:sum(a[1:])", "lambda a:sum(a)"),
        (py, "lambda a,b:len(a)", "lambda a,b:b"),
        (py, "lambda a:len(a)", "lambda a:2"),
        (py, "lambda a:a<<1", "lambda a:a*1"),
        (py, "lambda a:a<1", "lambda a:1>a"),
        (py, "lambda a:max(a,1)", "lambda a:max(1,a)"),
        (py, "a=1;b=2", "b=2;a=1"),
        (py, "n//=2", "n=n//2"),
        (js, "n/=2", "n=n/2"),
        (rb, "n>>=1", "n=n>>1"),
        (py, "a=b+1;print(a*2)", "print((b+1)*2)"),
        (py, "print(len(s)*len(s))", "print((a:=len(s))*a)"),
        (py, "print(len(s)*len(s))", "a=len(s);print(a*a)"),
        (py, "lambda a:sorted(a)", "lambda a:min(a)"),
        (py, "lambda a:f(a[:12],a[:12])", "lambda a:f(a[:9],a[:9])"),
        (py, "lambda a:[f(a[::-1])]", "lambda a:[f(a)][::-1]"),
        (py, "sub('[1-9], 0',s)", "sub('., 0',s)"),
        (py, "a=1000", "a=1e3"),
        (py, "f(a=='#')", "f(a<'$')"),
        (js, "g=x=>x*x;f(g(n))", "f(n*n)"),
        (js, "eval('if(n){f(1)}')", "eval('f(1)')"),
        (js, "i=0;f(0)", "f(i=0)"),
        (js, "for(i=0;i<9;i++)f(i)", "for(i=0;i<9;)f(i++)"),
        (js, "i=0;f(n)", "f(n,i=0)"),
        (js, "a=1;b=2;f(b)", "a=1;a=2;f(a)"),
        (js, "f('a bc','a bc')", "f('abc','abc')"),
        (Some(Grammar::Rust), "fn f(mut a:&[u8],n:i64)->i64{n}", "|mut a,n|{n}"),
        (Some(Grammar::Rust), "|a|a.iter().sum::<i64>()", "|a|a.iter().sum()"),
        (Some(Grammar::Rust), "|a|{a.rev().collect::<Vec<_>>()}", "|a|{a.rev()}"),
        (rb, "f(x)", "f x"),
        (rb, "long=1;p long ? 1 : 2", "l=1;p l ? 1 : 2"),
    ] {
        assert!(proposals(source, grammar).contains(&wanted.to_owned()), "{source} to {wanted}");
    }
}

/// What a watch on the expression `watched` makes of a Python source, once it has seen `rows`.
fn after_watching(source: &str, watched: &str, rows: &[Vec<Seen>], is_deep: bool) -> Vec<String> {
    let draft = Draft::new(source, Some(Grammar::Python));
    let watch = watches(&draft).into_iter().find(|it| it.text == watched).unwrap();
    watch.edits(&draft, rows, is_deep).iter().map(|edit| apply(source, &[edit])).collect()
}

#[test]
fn the_values_of_an_expression_lead_to_a_shorter_one() {
    let rows = (0..40).map(|n| [n, (n % 3 == 2).into()].map(Seen::Integer).into()).collect_vec();
    let made = after_watching("lambda n:1if n%3==2else 0", "1if n%3==2else 0", &rows, false);
    assert!(made.contains(&"lambda n:n%3>1".to_owned()), "{made:?}");
}

#[test]
fn a_rare_row_counts_among_many_that_differ_in_a_variable_beside_the_expression() {
    let value = |i| [0, 3, 7][usize::from(i % 2 == 1) + usize::from(i == 333)];
    let row = |i| [value(i), i, (value(i) == 3).into()].map(Seen::Integer).into();
    let rows = (0..999).map(row).collect_vec();
    let made = after_watching("lambda i,c:int(c==3)", "int(c==3)", &rows, false);
    let has = |formula: &str| made.contains(&format!("lambda i,c:{formula}"));
    assert!(has("c==3") && !has("c%2") && !has("c>0"), "{made:?}");
}

#[test]
fn a_list_that_is_always_the_same_is_written_out() {
    let rows = [vec![Seen::Sequence(hex::encode("[1,2,3]").into())]];
    let made = after_watching("f(range(1,4))", "range(1,4)", &rows, false);
    for wanted in ["f([1,2,3])", "f(b'\x01\x02\x03')"] {
        assert!(made.contains(&wanted.to_owned()), "{made:?}");
    }
}

#[test]
fn formulas_that_are_only_zero_in_the_right_places_leave_room_for_exact_ones() {
    let rows = [[0, 0, 0], [0, 2, 3], [1, 0, 3], [1, 2, 0]].map(|it| it.map(Seen::Integer).into());
    let made = after_watching("lambda a,b:3*(a*2!=b)", "3*(a*2!=b)", &rows, true);
    let calls = made.iter().map(|it| {
        format!("try:r=[({it})(a,b)for a in(0,1)for b in(0,2)]\nexcept ArithmeticError:r=0")
    });
    assert!(results("python", "", &calls.collect_vec()).contains(&"[0, 3, 3, 0]".to_owned()));
}

#[test]
fn comments_are_dropped_in_a_language_with_no_grammar() {
    let made =
        proposals("n--; // it's one less than it was\nf(\"a//b\"); /* and\nso on, and on */", None);
    for wanted in [
        "n--; \nf(\"a//b\"); /* and\nso on, and on */",
        "n--; // it's one less than it was\nf(\"a//b\"); ",
    ] {
        assert!(made.contains(&wanted.to_owned()), "{wanted}");
    }
    let made = proposals("print(#s)# it's as long as it was before", None);
    assert!(made.contains(&"print(#s)".to_owned()));
}

#[test]
fn a_part_of_an_entry_takes_the_names_of_the_part_that_it_replaces() {
    let draft = Draft::new("lambda a,n:sorted(a)[::-1][0]+n", Some(Grammar::Python));
    let other = Draft::new("lambda x,y:y+abs(abs(abs(abs(max(x)))))", Some(Grammar::Python));
    let made = lend(&draft, &other, "").iter().map(|it| apply(draft.text, &[it])).collect_vec();
    assert!(made.contains(&"lambda a,n:max(a)+n".to_owned()), "{made:?}");

    let draft = Draft::new("lambda i,j:f(i%~9,j-(j>0))", Some(Grammar::Python));
    let made = lend(&draft, &draft, "").iter().map(|it| apply(draft.text, &[it])).collect_vec();
    assert!(made.contains(&"lambda i,j:f(i%~9,j%~9)".to_owned()), "{made:?}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_text_can_be_rewritten(source in "([a-c=>(){}\\[\\];,.'\"`$#+ \n1é😀]|for |if |def ){0,24}") {
        for (language, grammar) in GRAMMARS {
            let (draft, idioms) = (Draft::new(&source, Some(grammar)), idioms(language));
            for edit in ALL_ODDS.into_iter().flat_map(|odds| propose(&draft, &idioms, odds)) {
                let saved = source.len() as isize - apply(&source, &[&edit]).len() as isize;
                prop_assert_eq!(saved, edit.saving(&source, str::len));
            }
            watches(&draft);
        }
        proposals(&source, None);
    }
}

#[test]
fn a_variable_that_a_string_or_a_keyword_may_mean_keeps_its_letter() {
    for (grammar, source, free) in [
        (Grammar::Python, "def F(k,n,x):s='x+1\\n';return n or eval(s)+F(k=1)", "Fns"),
        (Grammar::Python, "lambda a,b:a or'%(b)s'%vars()", "a"),
        (Grammar::Python, "a=b=1;s='0\\nb+=1';exec(s)", "as"),
        (Grammar::JavaScript, "(a,b,c)=>a||({b}).b+Function('return c')()", "a"),
        (Grammar::Ruby, "->a,b{s='b+1';a||eval(s)}", "as"),
    ] {
        let (variables, _) = Draft::new(source, Some(grammar)).letters();
        let letters = variables.iter().map(|it| &source[it[0]..=it[0]]).sorted().join("");
        assert_eq!(letters, free, "{source}");
    }
}

#[test]
fn a_cautious_edit_neither_drops_a_condition_nor_regroups_one() {
    let script = ("javascript", Grammar::JavaScript);
    let (python, ruby) = (("python", Grammar::Python), ("ruby", Grammar::Ruby));
    for ((language, grammar), source, taken, left) in [
        (ruby, "->a,b{(a>1)&&(a<9||b)}", "->a,b{a>1&&(a<9||b)}", "->a,b{(a>1)&&a<9||b}"),
        (ruby, "f=->a,b{a>1&&b>2}", "->a,b{a>1&&b>2}", "f=->a,b{a>1}"),
        (ruby, "f=->a,b{a>1?b:a<0}", "->a,b{a>1?b:a<0}", "f=->a,b{a>1&&b}"),
        (ruby, "->a{return 0 if a;a.first}", "->a{return 0 if a;a[0]}", "->a{0 if a;a.first}"),
        (python, "lambda a:a%7**2", "lambda a:a%(7*7)", "lambda a:a%7*7"),
        (
            python,
            "def f(a):b=a[0];a=0;return b",
            "def f(a,b=a[0]):a=0;return b",
            "def f(a):a=0;return a[0]",
        ),
        (python, "if a:\n b=(1)\n c=2", "if a:\n b=1\n c=2", "if a:\n b=(1)\nc=2"),
        (script, "(a)=>{if(a)return a}", "a=>{if(a)return a}", "(a)=>{if(a)returna}"),
        (script, "a=>{let i=0;return (i)}", "a=>{let i=0;return i}", "a=>{i=0;return (i)}"),
        (python, "f=lambda a,b:a and b", "lambda a,b:a and b", "f=lambda a,b:a<b"),
        (python, "f=lambda a,b:a-b<9", "lambda a,b:a-b<9", "f=lambda a,b:b-a<9"),
        (python, "lambda a,b:a*b+1>a+1", "lambda a,b:a*b+1>-~a", "lambda a,b:a*-~b>a+1"),
        (
            python,
            "f=lambda a:max(q:=a*3,1,a)+q",
            "lambda a:max(q:=a*3,1,a)+q",
            "f=lambda a:max(1,a)+a*3",
        ),
    ] {
        let (draft, idioms) = (Draft::new(source, Some(grammar)), idioms(language));
        let (mut all, mut kept) = (Vec::new(), Vec::new());
        for odds in [Odds::Known, Odds::Guess, Odds::Wild] {
            let mut edits = propose(&draft, &idioms, odds);
            all.extend(edits.iter().map(|it| apply(source, &[it])));
            keep_cautious(&mut edits, &draft, &idioms, odds);
            kept.extend(edits.iter().map(|it| apply(source, &[it])));
        }
        assert!(kept.contains(&taken.to_owned()), "{taken}");
        assert!(all.contains(&left.to_owned()) && !kept.contains(&left.to_owned()), "{left}");
    }
}

#[test]
fn a_name_that_is_bound_in_brackets_leaves_its_value_there() {
    let (source, idioms) = ("lambda a:(q:=a*3)!=6>q", idioms("python"));
    let edits = propose(&Draft::new(source, Some(Grammar::Python)), &idioms, Odds::Known);
    let inlined = edits.iter().filter(|it| it.trick == "inline a name");
    let made = inlined.map(|it| apply(source, &[it])).collect_vec();
    assert!(made.contains(&"lambda a:(a*3)!=6>a*3".to_owned()), "{made:?}");
    assert!(!made.iter().any(|it| it.contains("()")), "{made:?}");
}

#[test]
fn floats_may_stay_where_they_are_and_reach_no_further() {
    for (grammar, old, allowed, refused) in [
        (Grammar::Python, "int(n)//6#1/2", "n//2//3 n**2", "n/6 n/=2 n//6. n*.5 n%1e9 n*6**-1"),
        (Grammar::Python, "n**0.5//2//3#int(", "n**.5", "n**.5/2//3"),
        (Grammar::Python, "n/2//3", "n/6", "n/2/3"),
        (Grammar::Python, "n%int(1e3)", "n%1000 n+n%int(1e3)", "n%1e3"),
        (Grammar::Python, "n*n+int(n**.5)", "int(n**.5)+n*n", "int(n**.5+n*n)"),
        (Grammar::Python, "math.isqrt(n)", "n.split('/')", "n**.5 math.sqrt(n)"),
        (Grammar::Ruby, "(1..n).sum/6", "[*0...n] n/2/3 9.times", "n*0.5 n%1e9 n.fdiv(6) n.to_f"),
        (Grammar::Ruby, "n*n+(n**0.5).to_i", "n*n+Math.sqrt(n).to_i", "(n*n+n**0.5).to_i"),
        (Grammar::Ruby, "Integer.sqrt(n)", "n", "n**0.5 Math.sqrt(n)"),
    ] {
        let spreads = |new| spreads_floats(&format!("n=1\n{old}"), &format!("n=1\n{new}"), grammar);
        allowed.split(' ').for_each(|new| assert!(!spreads(new), "{new}"));
        refused.split(' ').for_each(|new| assert!(spreads(new), "{new}"));
    }
}
