//! The board as a static site. It has no script and makes no request, so it works from `file://`.

mod challenge;
mod entry;
mod index;
mod plot;
mod statement;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::league::Overview;
use crate::ranking::Board;
use crate::value::text::one_line;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'";

/// The site's first page, and the folder of all its others.
pub const FRONT: &str = "index.html";
pub const PAGES: &str = "challenges";

const TITLE_END: &str = " · Code golf";

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Each page's path and text, made as it is asked for. `overviews` are in the order of the board's challenges.
pub fn site<'a>(
    board: &'a Board,
    overviews: &'a [Overview],
) -> impl Iterator<Item = (String, String)> {
    let pages = board.challenges.iter().zip(overviews).map(move |(one, overview)| {
        (
            format!("{PAGES}/{}.html", one.id),
            page(&one.title, Some(&one.id), board, challenge::page(one, overview, board.by)),
        )
    });
    [(FRONT.to_owned(), page("Standings", None, board, index::page(board)))]
        .into_iter()
        .chain(pages)
}

/// Whether `text` is the page that some release of the judge wrote for the challenge `id`.
pub fn is_page_of(id: &str, text: &str) -> bool {
    text.contains(&format!("{TITLE_END}</title>"))
        && text.contains(&format!(r#"<a href="./{}" aria-current="page">"#, address(id)))
}

/// The file of a challenge's page, as an address.
fn address(id: &str) -> String {
    format!("{}.html", utf8_percent_encode(id, IN_PATH))
}

/// A page, which is the standings unless it is that of the `current` challenge.
fn page(title: &str, current: Option<&str>, board: &Board, content: Markup) -> String {
    let (home, challenges) =
        if current.is_some() { ("../index.html", "./") } else { ("index.html", "challenges/") };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (one_line(title)) (TITLE_END) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                a.skip href="#content" { "Skip to the content" }
                nav aria-label="Pages" {
                    a href=(home) aria-current=[current.is_none().then_some("page")] { "Standings" }
                    @for one in &board.challenges {
                        a href={ (challenges) (address(&one.id)) } aria-current=[(current == Some(&one.id)).then_some("page")] {
                            (name(&one.title))
                        }
                    }
                }
                main #content { (content) }
            }
        }
    };
    page.into_string() + "\n"
}

/// Anybody's name, kept from changing the direction of the text around it.
fn name(text: &str) -> Markup {
    html! { bdi { (one_line(text)) } }
}

fn rank(rank: usize) -> Markup {
    let medal = ["gold", "silver", "bronze"].get(rank.wrapping_sub(1));
    html! { span class={ "rank " (medal.unwrap_or(&"")) } { (rank) } }
}

/// `address`, if following it can only lead to a web page or a mail.
fn safe_address(address: &str) -> Option<&str> {
    let scheme = address.split_once(':').map(|(scheme, _)| scheme.to_lowercase());
    let is_relative = !address.split(['/', '?', '#']).next().unwrap_or_default().contains(':');
    (is_relative || matches!(scheme.as_deref(), Some("http" | "https" | "mailto")))
        .then_some(address)
}
