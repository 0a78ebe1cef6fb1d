//! A statement in LaTeX as Markdown, as far as the usual commands of a problem go.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::value::text::pattern;

/// What is kept as it is, and then each command with what takes its place.
const KEPT: &str = r"(?s)\\begin\{(?:verbatim|lstlisting)\}\n?(?<code>.*?)\\end\{\w+\}|\\verb\|(?<span>[^|]*)\||\\\$|\$\$(?<block>.*?)\$\$|\\\[(?<also>.*?)\\\]|\$(?<formula>[^$]*)\$";
const COMMANDS: [(&str, &str); 17] = [
    (r"(?m)^[ \t]+", ""),
    (
        r"\\problemname(\{[^}]*\})?|\\(noindent|nextsample|remainingsamples|centering|medskip|bigskip)\b",
        "",
    ),
    (
        r"\\illustration(\{[^{}]*(\{[^{}]*\}[^{}]*)*\}){3}|\\(includegraphics|label|vspace)\*?(\[[^\]]*\])?\{[^}]*\}",
        "",
    ),
    (r"\\begin\{(Input|Output)\}", "\n## $1\n"),
    (r"\\(sub)*section\*?\{([^}]*)\}", "\n## $2\n"),
    (r"\\(begin|end)\{[^}]*\}(\[[^\]]*\])?", ""),
    (r"\\item\s*", "- "),
    (r"\\texttt\{([^{}]*)\}|\{\\tt ([^{}]*)\}", "\u{1}$1$2\u{1}"),
    (r"\\(emph|textit|caption)\{([^{}]*)\}|\{\\(em|it) ([^{}]*)\}", "*$2$4*"),
    (r"\\textbf\{([^{}]*)\}|\{\\bf ([^{}]*)\}", "**$1$2**"),
    (r"``|''", "\""),
    (r"\\l?dots\b(\{\})?", "…"),
    (r"~|\\[ ,]|\\\\", " "),
    (r"---", "—"),
    (r"\\([_%&#])", "$1"),
    (r"\x01", "`"),
    (r"\n{3,}", "\n\n"),
];

pub fn title(latex: &str) -> Option<String> {
    let found = pattern(r"plainproblemname:\s*(.+)|\\problemname\{(.+)\}").captures(latex)?;
    Some(found.get(1).or(found.get(2))?.as_str().trim().to_owned())
}

/// Markdown that has its formulas between `$`, with them between `\$`.
pub fn with_marked_formulas(markdown: &str) -> String {
    let mark = |found: &Captures| {
        found.get(1).map_or_else(|| found[0].to_owned(), |it| format!("\\${}\\$", it.as_str()))
    };
    pattern(r"(?s)```.*?```|`[^`\n]*`|\\\$|\$\$.*?\$\$|\$([^$\n]+)\$")
        .replace_all(markdown, mark)
        .into_owned()
}

pub fn markdown(latex: &str) -> String {
    static PATTERNS: LazyLock<Vec<(Regex, &str)>> =
        LazyLock::new(|| COMMANDS.iter().map(|&(from, to)| (pattern(from), to)).collect());
    let latex = pattern(r"(?m)^%.*\n|([^\\])%.*").replace_all(latex, "$1");
    // Code and formulas wait aside, each behind a NUL, while the commands are replaced.
    let mut kept = Vec::new();
    let aside = |found: &Captures| {
        let part = |name: &str| found.name(name).map(|it| it.as_str());
        kept.push(
            match (part("code"), part("span"), part("block").or(part("also")), part("formula")) {
                (Some(code), ..) => format!("\n```\n{code}```\n"),
                (_, Some(span), ..) => format!("`{span}`"),
                (_, _, Some(formula), _) => format!("$${formula}$$"),
                (.., Some(formula)) => format!("\\${}\\$", formula.replace('\n', " ")),
                _ => "$".to_owned(),
            },
        );
        "\0"
    };
    let text = pattern(KEPT).replace_all(&latex.replace('\0', ""), aside).into_owned();
    let text =
        PATTERNS.iter().fold(text, |text, (from, to)| from.replace_all(&text, *to).into_owned());
    let whole: String =
        itertools::interleave(text.split('\0'), kept.iter().map(String::as_str)).collect();
    whole.trim().to_owned() + "\n"
}
