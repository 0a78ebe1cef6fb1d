//! A failure is shown in the shape that its author meant.

use crate::support::League;

fn islands() -> League {
    let league = League::new();
    let cases = r#####"["##.", "#..", "..#"] -> 3
["#.", ".#"] -> 1
["####", "#..#", "####"] -> 10
[".#", "##"] -> 0"#####;
    league.pasted("fill", "(g: grid) -> int", "", cases);
    league
}

/// It counts the cells that are joined to the first, and one more.
const FILL: &str = "def f(g):
 s=set()
 def v(y,x):
  if 0<=y<len(g)and 0<=x<len(g[y])and g[y][x]=='#'and(y,x)not in s:s.add((y,x));v(y+1,x);v(y-1,x);v(y,x+1);v(y,x-1)
 v(0,0);return len(s)+1";

#[test]
fn how_a_parameter_is_used_and_annotated_tells_its_form() {
    islands().expect(
        "fill",
        &[
            ("py", FILL, "wrong-answer: \"shape\":\"function grid=rows\""),
            ("py", "def f(g:list[str]):return len(g)+9", "wrong-answer: grid=rows"),
            ("py", "def f(g:str):return len(g)+9", "wrong-answer: \"shape\":\"function\""),
        ],
    );
}

#[test]
fn an_input_of_ones_own_is_run_in_that_shape_too() {
    let league = islands();
    let report = league.check("fill", "a.py", FILL, &["-i", "#.\n#."]);
    assert_eq!(report["shape"], "function grid=rows");
    let shown = if report["failure"].is_null() { &report["tried"] } else { &report["failure"] };
    assert_eq!(shown["answer"], 3);
}

#[test]
fn shapes_that_cannot_be_told_apart_are_each_shown() {
    let league = islands();
    league
        .write("a.js", "g=>g.length*1e6")
        .run(&["check", "a.js", "-c", "fill"])
        .says(1, &["as `function grid=rows` it answers 3000000", "choose yours with --shape"]);
}
