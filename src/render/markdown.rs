//! Markdown: a board as tables, and an entry as a post for Code Golf Stack Exchange.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{
    contest_in_words, left_out, reason, row_language, row_reason, row_verdict, to_come,
    unranked_label, verdict_label,
};
use crate::judging::Report;
use crate::ranking::{Board, ChallengeBoard, Measure};
use crate::value::text::{count, fence, from_bytes, is_invisible, one_line, pattern, visible};

/// Anybody's text, as text: no markup, link, mention or new cell can come of it.
fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        // GitHub finds mentions, mail addresses and issue numbers once the escapes are gone.
        '@' | '#' => format!("\\{c}&#8203;"),
        _ if "\\`*_[]|~!$:".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    one_line(text)
        .chars()
        .map(escaped)
        .join("")
        .replace("www.", "www\\.")
        .replace("GH-", "GH-&#8203;")
}

/// Anybody's code, as a span of code.
fn span(code: &str) -> String {
    let (code, longest) =
        (one_line(code), code.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    let (ticks, blank) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{ticks}{blank}{code}{blank}{ticks}")
}

/// A shape in words, with its call, its type and the entry's own values as code.
fn sentence(called: &str) -> String {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        let call = r"(?:function |one list, )(?<call>[^\s(]+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))+)";
        let others = r#"`(?<value>.*?)`(?: for |$)|(?<string>"(?:[^"\\]|\\.)*")|returning (?<type>\S*[^\s,])"#;
        pattern(&format!("{call}|{others}"))
    });
    let (mut text, mut end) = (String::new(), 0);
    for code in CODE.captures_iter(called).filter_map(|found| found.iter().skip(1).flatten().next())
    {
        text += &(escape(called[end..code.start()].trim_matches('`')) + &span(code.as_str()));
        end = code.end();
    }
    text + &escape(called[end..].trim_start_matches('`'))
}

/// A heading that starts with `>` is of a column of numbers.
fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.join(" | "));
    let rule =
        headings.map(|heading| if heading.starts_with('>') { "--:" } else { "---" }.to_owned());
    let body = rows.map(|row| line(row.map(|cell| escape(&cell)))).join("");
    format!(
        "{}{}{body}",
        line(headings.map(|heading| heading.trim_start_matches('>').to_owned())),
        line(rule)
    )
}

pub fn board(board: &Board) -> String {
    let rows = board.standings.iter().map(|row| {
        let [rank, solved, gold, silver, bronze] =
            [row.rank, row.solved, row.gold, row.silver, row.bronze].map(|n| n.to_string());
        [rank, row.author.clone(), format!("{:.1}", row.points), solved, gold, silver, bronze]
    });
    let standings =
        table([">Rank", "Author", ">Points", ">Solved", ">Gold", ">Silver", ">Bronze"], rows);
    let challenges = board.challenges.iter().map(|one| challenge(one, board.by));
    [format!("## Standings\n\n{standings}")]
        .into_iter()
        .chain(challenges)
        .chain(left_out(&board.broken).map(|note| escape(&note) + "\n"))
        .chain(to_come(board).map(|note| note + "\n"))
        .join("\n")
}

fn challenge(challenge: &ChallengeBoard, by: Measure) -> String {
    let ranked = challenge.ranking.iter().map(|row| {
        let [rank, language_rank] =
            [row.rank, row.language_rank].map(|rank| rank.unwrap_or_default().to_string());
        [rank, row.author.clone(), row.size(by).to_string(), row_language(row), language_rank]
    });
    let size = if by == Measure::Bytes { ">Bytes" } else { ">Chars" };
    let mut parts = vec![format!("## {}\n", escape(&challenge.title))];
    parts.extend(challenge.contest.map(|contest| contest_in_words(contest) + "\n"));
    parts.push(match challenge.ranking.is_empty() {
        true => "No accepted entry.\n".to_owned(),
        false => table([">Rank", "Author", size, "Language", ">In language"], ranked),
    });
    for (heading, rows) in [("Rejected", &challenge.rejected), ("Late", &challenge.late)] {
        let cells = rows.iter().map(|row| [unranked_label(row), row_verdict(row), row_reason(row)]);
        parts.extend((!rows.is_empty()).then(|| table([heading, "Verdict", "Reason"], cells)));
    }
    parts.join("\n")
}

/// An accepted entry, with the author's `earlier` sizes struck through. A rejected one gets only its reason.
pub fn post(
    report: &Report,
    code: &[u8],
    earlier: &[u64],
    (language, link): (&str, Option<&str>),
) -> String {
    if !report.is_accepted() {
        return format!(
            "**{}**, {}: {}\n",
            verdict_label(report.verdict, report.refused),
            escape(&report.path),
            escape(&reason(report))
        );
    }
    let struck = earlier.iter().map(|size| format!("<s>{size}</s> ")).join("");
    let flags = if report.flags.is_empty() {
        String::new()
    } else {
        format!(" {}", span(&report.flags.join(" ")))
    };
    let heading =
        format!("# {}{flags}, {struck}{}", escape(language), count(report.bytes as usize, "byte"));
    let text = from_bytes(code);
    let is_exact = text.as_bytes() == code && !text.contains(|c| c != '\t' && is_invisible(c));
    let text = text.split('\t').map(visible).join("\t");
    let fence = fence(&text);
    let tag: String = report.language.chars().filter(char::is_ascii_alphanumeric).collect();
    let mut post = format!("{heading}\n\n{fence}{tag}\n{text}\n{fence}\n");
    if !is_exact {
        let dump = code.chunks(32).map(hex::encode).join("\n");
        post += &format!(
            "\nBytes that cannot be shown are escaped above. In hexadecimal, for `xxd -r -p`:\n\n```\n{dump}\n```\n"
        );
    }
    if let Some(called) = &report.called {
        post += &format!("\nIt is {}.\n", sentence(called));
    }
    post.extend(link.map(|link| format!("\n[Attempt This Online!]({link})\n")));
    post
}
