//! A challenge's page.

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};

use super::{entry, name, plot, statement};
use crate::language::title;
use crate::league::Overview;
use crate::ranking::{ChallengeBoard, Measure};

pub fn page(board: &ChallengeBoard, overview: &Overview, by: Measure) -> Markup {
    html! {
        h1 { (name(&board.title)) }
        p.lead { code { (overview.signature.as_deref().unwrap_or("text in, text out")) } }
        div.columns {
            section {
                h2 { "Board" }
                (ranking(board, by))
                h2 { "The record over time" }
                (plot::record(board, by))
            }
            section {
                h2 { "The task" }
                div.statement { (statement::render(overview.prose())) }
                @for sentence in overview.leeway_in_words() { p { (sentence) } }
                h3 { "An answer is right when" }
                ol { @for rule in &overview.rules { li { (name(rule)) } } }
                @if !overview.requires.is_empty() {
                    h3 { "In every input" }
                    ul { @for requirement in &overview.requires { li { (name(requirement)) } } }
                }
                p.quiet { (overview.fixed) " fixed and " (overview.generated) " generated cases, with " (overview.limits_in_words()) "." }
            }
        }
        @if !overview.examples.is_empty() {
            h2 { "Examples" }
            div.examples {
                @for example in &overview.examples {
                    article { h3 { (name(&example.name)) } dl { (entry::shown(&example.shown)) } }
                }
            }
        }
        @if !board.rejected.is_empty() {
            h2 { "Rejected entries" }
            ul.entries { @for row in &board.rejected { li { (entry::rejected(row, by)) } } }
        }
    }
}

/// Radio buttons and a style sheet do the filtering, so it needs no script and works by keyboard.
fn ranking(board: &ChallengeBoard, by: Measure) -> Markup {
    let languages =
        board.ranking.iter().map(|row| &row.report.language).sorted().dedup().collect_vec();
    let filters = (0..languages.len()).map(|n| {
        format!(".board:has(#language-{n}:checked) li:not(.language-{n}){{display:none}}")
    });
    html! {
        @if board.ranking.is_empty() {
            p.empty { "No entry is accepted yet." }
        } @else {
            style { (PreEscaped(filters.collect::<String>())) }
            div.board {
                fieldset {
                    legend { "Language" }
                    input #language-all type="radio" name="language" checked;
                    label for="language-all" { "All" }
                    @for (n, language) in languages.iter().enumerate() {
                        input id={ "language-" (n) } type="radio" name="language";
                        label for={ "language-" (n) } { (name(title(language))) }
                    }
                }
                ol.entries {
                    @for row in &board.ranking {
                        @let n = languages.iter().position(|language| **language == row.report.language).unwrap_or_default();
                        li class={ "language-" (n) } { (entry::ranked(row, by)) }
                    }
                }
            }
        }
    }
}
