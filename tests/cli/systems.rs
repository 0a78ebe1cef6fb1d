//! The judge agrees with the kernels, interpreters and sites that it works with.

use pulldown_cmark::{Event, Options, Parser, TextMergeStream};

use crate::fixtures::small_league;

#[test]
fn markdown_turns_no_name_into_a_mention_or_a_mail_link() {
    let (league, author) = (small_league(), "@someone a@example.org #12");
    league
        .write("solutions/odd/a.js", "n=>n%2")
        .write("solutions/odd/a.js.toml", format!("author = '{author}'"));
    let markdown = league.run(&["board", "--format", "markdown"]).stdout;
    let texts = TextMergeStream::new(Parser::new_ext(&markdown, Options::ENABLE_TABLES));
    let text: String = texts
        .filter_map(
            |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None },
        )
        .collect();
    assert!(text.replace('\u{200b}', "").contains(author), "{text}");
    assert!(["@s", "@e", "#1"].iter().all(|start| !text.contains(start)), "{text}");
}
