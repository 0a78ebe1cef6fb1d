//! A challenge's page, for all languages or for one.

use itertools::Itertools;
use maud::{Markup, html};

use super::entry::{self, PageKind};
use super::parts::{self, folded, heading, name};
use super::{Page, Sheet, address, languages_of, plot, statement, values};
use crate::league::{Example, Overview};
use crate::ranking::{ChallengeBoard, Row};
use crate::value::text::count;

/// How many examples are in sight.
const EXAMPLES: usize = 6;

pub fn page(page: Page, board: &ChallengeBoard, overview: &Overview) -> Sheet {
    let is_any = |rows: &[Row]| rows.iter().any(|row| row.is_in(page.language));
    let sections = [
        ("board", "Board", true),
        ("task", "Task", true),
        ("examples", "Examples", !overview.examples.is_empty()),
        ("rejected", "Rejected", is_any(&board.rejected)),
        ("late", "Late", is_any(&board.late)),
    ];
    let content = html! {
        (title(overview))
        nav.sections aria-label="On this page" {
            @for (id, text, _) in sections.iter().filter(|it| it.2) { a href={ "#" (id) } { (text) } }
        }
        @if let Some(contest) = board.contest { (parts::contest(contest)) }
        (filter(page, board))
        div.columns {
            section { (heading("board", "Board")) (ranking(page, board)) (record(page, board)) }
            section { (heading("task", "The task")) (task(page, overview)) }
        }
        @if !overview.examples.is_empty() { (heading("examples", "Examples")) (examples(overview)) }
        (unranked(page, board))
        (neighbours(page, board))
    };
    page.sheet(&board.title, content)
}

pub fn title(overview: &Overview) -> Markup {
    html! {
        h1 { (name(&overview.title)) }
        p.lead { code { (overview.signature.as_deref().unwrap_or("text in, text out")) } }
    }
}

pub fn filter(page: Page, board: &ChallengeBoard) -> Markup {
    page.filter(languages_of(board), |language| address::challenge(&board.id, language))
}

fn shown<'a>(page: Page, rows: &'a [Row]) -> Vec<&'a Row> {
    rows.iter().filter(|row| row.is_in(page.language)).collect()
}

pub fn ranking(page: Page, board: &ChallengeBoard) -> Markup {
    let ranked = shown(page, &board.ranking);
    html! {
        @if ranked.is_empty() {
            p.empty { "No entry" (page.narrowing()) " is ranked." }
        } @else {
            div.ranking { (entry::list(page, &ranked, PageKind::Challenge)) }
        }
    }
}

pub fn record(page: Page, board: &ChallengeBoard) -> Markup {
    html! {
        @if !shown(page, &board.ranking).is_empty() {
            (heading("record", "The record over time"))
            (plot::record(page, board))
        }
    }
}

pub fn unranked(page: Page, board: &ChallengeBoard) -> Markup {
    let (rejected, late) = (shown(page, &board.rejected), shown(page, &board.late));
    html! {
        @if !rejected.is_empty() {
            (heading("rejected", "Rejected entries"))
            (entry::list(page, &rejected, PageKind::Challenge))
        }
        @if !late.is_empty() {
            (heading("late", "Late entries"))
            p.lead { "These are dated after the close, so they have no rank." }
            (entry::list(page, &late, PageKind::Challenge))
        }
    }
}

pub fn task(page: Page, overview: &Overview) -> Markup {
    html! {
        div.statement { (statement::render(page, overview)) }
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

pub fn examples(overview: &Overview) -> Markup {
    let mut all = overview.some_examples(EXAMPLES).collect_vec();
    let others =
        overview.examples.iter().filter(|&it| all.iter().all(|&other| !std::ptr::eq(it, other)));
    all.extend(others.collect_vec());
    let list = |some: &[&Example]| {
        html! {
            div.examples {
                @for example in some { article { h3 { (name(&example.name)) } dl { (values::shown(&example.shown)) } } }
            }
        }
    };
    html! {
        (folded(&all, EXAMPLES, "example", list))
        @if overview.example_count > all.len() {
            p.quiet {
                "This page leaves out " (count(overview.example_count - all.len(), "example")) ". "
                code { "judge show " (name(&overview.id)) " --format json" } " lists them all."
            }
        }
    }
}

pub fn neighbours(page: Page, board: &ChallengeBoard) -> Markup {
    let all = &page.site.board.challenges;
    let at = all.iter().position(|one| one.id == board.id).unwrap_or_default();
    html! {
        nav.neighbours aria-label="Other challenges" {
            @if let Some(one) = all[..at].last() { a rel="prev" href=(page.to_challenge(one)) { "← " (name(&one.title)) } }
            @if let Some(one) = all.get(at + 1) { a rel="next" href=(page.to_challenge(one)) { (name(&one.title)) " →" } }
        }
    }
}
