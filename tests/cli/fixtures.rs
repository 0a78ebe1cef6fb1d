//! Small challenges that are quick to judge.

use crate::support::League;

impl League {
    /// Adds a typed challenge. Each case is its inline `input` table and its answer.
    pub fn typed(&self, id: &str, signature: &str, cases: &[(&str, &str)]) -> &Self {
        let tables = cases
            .iter()
            .map(|(input, answer)| format!("[[case]]\ninput = {{ {input} }}\nanswer = {answer}\n"));
        self.write(format!("cases/{id}/challenge.toml"), format!("signature = \"{signature}\"\n"));
        self.write(format!("cases/{id}/examples.toml"), tables.collect::<String>())
    }

    /// Adds a challenge with pasted `cases`. `more` goes into its challenge.toml.
    pub fn pasted(&self, id: &str, signature: &str, more: &str, cases: &str) -> &Self {
        self.write(
            format!("cases/{id}/challenge.toml"),
            format!("signature = \"{signature}\"\n{more}"),
        );
        self.write(format!("cases/{id}/examples.cases"), cases)
    }

    /// Adds a typed challenge with only generated cases. `answer` is an expression of the
    /// parameters, and `drawn` gives each of them a value from `r`.
    pub fn generating(&self, id: &str, signature: &str, answer: &str, drawn: &str) -> &Self {
        let rules = format!(
            "export const solve = (input) => Function(...Object.keys(input), {:?})(...Object.values(input));
            export const generate = (r) => ({{ {drawn} }});\n",
            format!("return {answer}")
        );
        self.typed(id, signature, &[]).write(format!("cases/{id}/rules.js"), rules)
    }

    /// Adds a text challenge with one case.
    pub fn text(
        &self,
        id: &str,
        settings: &str,
        stdin: impl AsRef<[u8]>,
        answer: impl AsRef<[u8]>,
    ) -> &Self {
        self.write(format!("cases/{id}/challenge.toml"), settings);
        self.write(format!("cases/{id}/1.in"), stdin).write(format!("cases/{id}/1.out"), answer)
    }
}

pub fn small_league() -> League {
    let league = League::new();
    league
        .typed(
            "scale",
            "(xs: list<int>, n: int) -> list<int>",
            &[
                ("xs = [], n = 4", "[]"),
                ("xs = [1, 2, 3], n = 2", "[2, 4, 6]"),
                ("xs = [5, 0], n = 7", "[35, 0]"),
            ],
        )
        // The first cases cannot tell one order of arguments from the other.
        .typed(
            "minus",
            "(a: int, b: int) -> int",
            &[
                ("a = 2, b = 2", "0"),
                ("a = 5, b = 5", "0"),
                ("a = 9, b = 2", "7"),
                ("a = 1, b = 4", "-3"),
            ],
        )
        .typed(
            "width",
            "(grid: grid) -> int",
            &[("grid = ['#..', '.#.']", "3"), ("grid = ['.', '#', '#', '.']", "1")],
        )
        .typed(
            "power",
            "(n: int) -> bigint",
            &[("n = 2", "9"), ("n = 50", "'717897987691852588770249'")],
        )
        .typed(
            "diagonal",
            "(n: int) -> list<(int, int)>",
            &[("n = 0", "[]"), ("n = 1", "[[0, 0]]"), ("n = 3", "[[0, 0], [1, 1], [2, 2]]")],
        )
        .typed("odd", "(n: int) -> int", &[("n = 3", "1"), ("n = 8", "0")])
        .typed(
            "twice",
            "(s: string) -> string",
            &[("s = 'aé'", "'aéaé'"), ("s = '😁 '", "'😁 😁 '")],
        )
        .text("echo", "", "hello\n", "hello\n");
    league
}
