//! Formulas in a statement, as MathML, which a browser shows with no script.

use std::ops::Range;
use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{Event, Tag};
use regex::Regex;

use crate::league::statement::parse;
use crate::value::text::pattern;

/// Starts the code span that stands for a formula, and is followed by its number.
const MARK: char = '\u{f8f0}';

/// A longer one is left as text. The converter recurses as deep as a formula nests.
const MAX_FORMULA: usize = 2000;

/// Between `\$`, `\(` and `\)`, or `$$` for one on a line of its own.
static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
    let inner = r"((?:[^\n]|\n[^\n])+?)";
    pattern(&format!(r"\\\${inner}\\\$|\\\({inner}\\\)|\$\${inner}\$\$"))
});

/// The formulas of a statement, in order.
pub struct Formulas(Vec<String>);

impl Formulas {
    /// Takes them out of `markdown`, whose reader would eat their backslashes and stars. Code is left alone.
    pub fn take(markdown: &str) -> (String, Self) {
        let is_verbatim = |event: &Event| {
            matches!(
                event,
                Event::Code(_)
                    | Event::InlineHtml(_)
                    | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)
            )
        };
        let verbatim =
            parse(markdown).into_offset_iter().filter(|it| is_verbatim(&it.0)).map(|it| it.1);
        let (mut rest, mut all, mut start) = (String::new(), Vec::new(), 0);
        for Range { start: from, end } in
            verbatim.chain(std::iter::once(markdown.len()..markdown.len()))
        {
            let prose = &markdown[start..from.max(start)];
            rest += &replaced(prose, str::to_owned, |mathml| {
                all.push(mathml);
                format!("<wbr>`{MARK}{}`<wbr>", all.len() - 1)
            });
            rest += &markdown[from.max(start)..end.max(start)];
            start = end.max(start);
        }
        (rest, Formulas(all))
    }

    /// The formula that this `code` span stands for, if it stands for one.
    pub fn get(&self, code: &str) -> Option<&str> {
        self.0.get(code.strip_prefix(MARK)?.parse::<usize>().ok()?).map(String::as_str)
    }
}

/// A block of `html` with its formulas as MathML. Code is left alone.
pub fn within_html(html: &str) -> String {
    static PIECE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?is)<pre\b.*?</pre>|<code\b.*?</code>|<[^>]*>|([^<]+)"));
    let unescaped =
        |latex: &str| latex.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    let done = PIECE.replace_all(html, |piece: &regex::Captures| match piece.get(1) {
        Some(text) => replaced(text.as_str(), unescaped, |mathml| mathml),
        None => piece[0].to_owned(),
    });
    done.into_owned()
}

/// `text`, with what `put` makes of the MathML of each formula. `read` gives one's LaTeX.
fn replaced(text: &str, read: fn(&str) -> String, mut put: impl FnMut(String) -> String) -> String {
    let done = FORMULA.replace_all(text, |found: &regex::Captures| {
        let ((whole, [latex]), rest) = (found.extract(), &text[found.get_match().end()..]);
        // Two prices are no formula.
        let is_price = latex.starts_with(char::is_numeric) && rest.starts_with(char::is_numeric);
        let mathml = converted(&read(latex), whole.starts_with("$$")).filter(|_| !is_price);
        mathml.map_or(whole.to_owned(), &mut put)
    });
    done.into_owned()
}

fn converted(latex: &str, is_block: bool) -> Option<String> {
    let converter = LatexToMathML::new(MathCoreConfig::default())
        .ok()
        .filter(|_| latex.len() <= MAX_FORMULA)?;
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    Some(converter.convert_with_local_state(latex, display).ok()?.mathml)
}
