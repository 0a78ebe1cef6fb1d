//! `judge new` and `judge lint`.

use crate::support::{League, repository};

#[test]
fn a_new_challenge_has_nothing_that_contradicts_pasted_cases() {
    let league = League::new();
    league
        .run(&["new", "total", "--signature", "(n: int) -> int"])
        .says(0, &["cases/total/examples.cases"]);
    league.run(&["new", "words", "--text"]).says(0, &[]);
    league.run(&["lint", "total"]).says(1, &["no cases"]);
    league.write("cases/total/more.cases", "1 -> 2\n");
    league.write("cases/words/a.in", "3 5\n").write("cases/words/a.out", "15\n");
    league.run(&["lint"]).says(0, &["0 errors"]);
    league.expect("total", &[("js", "n=>n*2", "accepted"), ("js", "n=>n*3", "wrong-answer")]);
    league.expect("words", &[("rb", "p eval gets.sub' ',?*", "accepted")]);

    league.run(&["new", "Total"]).says(2, &["already"]);
    league.run(&["new", "../out"]).says(2, &["cannot name a challenge"]);
    league
        .run(&["new", "x", "--signature", "(a: str) -> int"])
        .says(2, &["did you mean `string`?"]);
}

#[test]
fn lint_finds_each_weakness() {
    let sound = "export const solve = ({ n }) => n * 2;\nexport const generate = (random) => ({ n: random.int(1, 999) });\n";
    let rules = |table: &str| format!("{sound}export const rules = {{ {table} }};");
    for (file, content, status, finding) in [
        ("rules.js", sound.to_owned(), 0, "0 errors, 0 warnings"),
        (
            "rules.js",
            format!("{sound}export const requires = {{ 'n is odd': ({{ n }}) => n % 2 == 1 }};"),
            1,
            "examples.toml:1",
        ),
        ("rules.js", sound.replace("* 2", "* 3"), 1, "the answer of `solve`, 6, breaks"),
        ("rules.js", rules("big: (_, a) => a > 4"), 1, "the stored answer, 4, breaks \"big\""),
        (
            "rules.js",
            format!("let calls = 0;\n{}", sound.replace("random.int(1, 999)", "++calls")),
            1,
            "not deterministic",
        ),
        ("rules.js", sound.replace("1, 999", "1, 3"), 0, "not varied"),
        ("rules.js", sound.replace("random.int(1, 999)", "'1'"), 1, "a bad `n`"),
        ("rules.js", String::new(), 0, "a lookup table would pass"),
        ("rules.js", rules("lax: () => true"), 0, "let everything through"),
        (
            "rules.js",
            rules("twice: ({ n }, a) => a == n * 2, even: (_, a) => a % 2 == 0"),
            0,
            "\"even\" never fires",
        ),
        ("more.txt", "1 -> 2\n3 => 6\n".to_owned(), 0, "more.txt looks like cases"),
        ("notes.txt", "Doubling is easy.\n".to_owned(), 0, "0 errors, 0 warnings"),
        (
            "more.CASES",
            "\u{feff}1 -> 2\r\n\r\n3 → 7\r\n".to_owned(),
            1,
            "more.CASES:3: case `more#2`",
        ),
        ("wrong/right.js", "n=>n+n".to_owned(), 1, "wrong/right.js is accepted"),
        ("challenge.toml", "signatur = ''".to_owned(), 1, "did you mean `signature`?"),
    ] {
        let league = League::new();
        league
            .typed("t", "(n: int) -> int", &[("n = 2", "4")])
            .write("cases/t/README.md", "Double it.")
            .write("cases/t/rules.js", sound);
        league.write(format!("cases/t/{file}"), content).run(&["lint"]).says(status, &[finding]);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_bundled_challenges_are_sound() {
    League::bundled(&["cases"]).run(&["lint"]).says(0, &["0 errors, 0 warnings"]);
}

/// Each fenced block of the guide that starts with a comment naming a file is that file.
#[test]
fn the_guide_leads_to_a_sound_challenge() {
    let league = League::new();
    league
        .run(&["new", "two-sum", "--signature", "(xs: list<int>, total: int) -> (int, int)"])
        .says(0, &[]);
    let guide = std::fs::read_to_string(repository().join("docs/challenges.md")).unwrap();
    for block in guide.split("```").skip(1).step_by(2) {
        let content = block.split_once('\n').unwrap().1;
        if let Some((_, file)) = content.lines().next().unwrap().split_once(" cases/two-sum/") {
            league.write(format!("cases/two-sum/{file}"), content);
        }
    }
    league
        .run(&["lint"])
        .says(0, &["1 wrong entry, all rejected", "break a rule", "0 errors, 0 warnings"]);
}

#[test]
fn the_judge_module_does_what_the_guide_says() {
    let league = League::new();
    league.typed("t", "() -> string", &[]).write("cases/t/examples.toml", "[[case]]").write(
        "cases/t/rules.js",
        "import * as j from 'judge';
        const line = [[0, 0], [1, 1], [2, 2], [9, 9]];
        export const solve = () => [
          j.sum([]), j.sum([1n, 2n]), j.range(2, 4), j.same([1, ['a']], [1, ['a']]), j.same(1, '1'), j.same(0, -0),
          j.sameItems([1, 2, 1], [2, 1, 1]), j.sameItems([1, 2, 2], [2, 1, 1]), j.difference([1, 2, 1], [1]),
          j.intersection([[1], [2]], [[2]]), j.duplicates([3, 3, 3, 4]), j.components(line).length,
          j.components(line, { diagonal: true }), j.cutCells(line, { diagonal: true }), j.cells(['.#', '#.'], '#'),
          j.drawPoints({ o: [[0, 0], [1e9, 0]], x: [[1, 1]] }),
        ].map(j.show).join(' ');",
    );
    assert_eq!(
        league.json(&["show", "t"])["examples"][0]["answer"],
        "0 3 [2, 3] true false true true false [2, 1] [[2]] [3] 4 [[[0, 0], [1, 1], [2, 2]], [[9, 9]]] [[1, 1]] [[0, 1], [1, 0]] \
         \"o.~o\\n.x~.\\nx 0 to 1000000000 across, y 0 to 1 down; ~ skips an empty stretch\""
    );
}
