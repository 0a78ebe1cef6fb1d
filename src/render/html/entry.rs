//! One entry: a line that opens to show its source, how it was called, and any counterexample.

use maud::{Markup, html};

use super::parts::{folded, name, rank, time};
use super::{Page, address, source, values};
use crate::judging::Failure;
use crate::ranking::Row;
use crate::render::{language_label, verdict_label};
use crate::value::Verdict;

/// How many entries of a list are in sight.
const IN_SIGHT: usize = 20;

/// The kind of page that a list is on. A row names the golfer or the challenge, whichever the page is not about.
#[derive(Clone, Copy, PartialEq)]
pub enum PageKind {
    Challenge,
    Golfer,
}

pub fn list(page: Page, rows: &[&Row], place: PageKind) -> Markup {
    folded(
        rows,
        IN_SIGHT,
        "entry",
        |some| html! { ol.entries { @for row in some { (entry(page, row, place)) } } },
    )
}

fn entry(page: Page, row: &Row, place: PageKind) -> Markup {
    let anchor = match place {
        PageKind::Challenge => page.site.anchor(row).to_owned(),
        PageKind::Golfer => address::at_golfer(row, page.site.anchor(row)),
    };
    html! {
        li id=(anchor) {
            @if row.is_sealed() {
                div.line { (line(page, row, place)) }
            } @else {
                details {
                    summary.line { (line(page, row, place)) }
                    dl { @if let Some(it) = &row.report.failure { (failure(it)) } (about(page, row, &anchor)) }
                }
            }
        }
    }
}

fn line(page: Page, row: &Row, place: PageKind) -> Markup {
    let board = page.site.board;
    let challenge = || board.challenges.iter().find(|one| one.id == row.report.challenge);
    let size = board.by.of(&row.report);
    html! {
        @if let Some(place) = row.rank_in(page.language) { (rank(place)) }
        @if !row.report.is_accepted() { span.verdict { (verdict_label(&row.report)) } }
        span.who {
            strong {
                @match (place == PageKind::Golfer).then(challenge).flatten() {
                    Some(one) => a href=(page.to_challenge(one)) { (name(&one.title)) },
                    None => (page.golfer(&row.author)),
                }
            }
            " " span.quiet { (name(&language_label(&row.report))) }
        }
        @if size > 0 || row.report.verdict != Verdict::JudgeError {
            span.size { (size) " " span.quiet { (board.by.noun()) @if size != 1 { "s" } } }
        }
    }
}

pub fn failure(failure: &Failure) -> Markup {
    html! {
        @if let Some(case) = &failure.case { dt { "case" } dd { (name(case)) @if failure.shrunk { ", shrunk" } } }
        @if let Some(rule) = &failure.rule { dt { "breaks" } dd { strong { (name(rule)) } } }
        @if !failure.message.is_empty() { dt { "because" } dd { (values::prose(&failure.message)) } }
        (values::shown(&failure.shown))
    }
}

/// A name that is written from right to left must not turn its neighbours round.
fn path(path: &str) -> Markup {
    html! { span dir="ltr" { @for part in path.split_inclusive('/') {
        (name(part.trim_end_matches('/'))) @if part.ends_with('/') { "/" }
    } } }
}

fn about(page: Page, row: &Row, anchor: &str) -> Markup {
    html! {
        @if let Some(code) = &row.source { dt { "source" } dd { (source::block(page, row, code)) } }
        @if let Some(shape) = &row.report.shape {
            dt { "shape" }
            dd { code { (name(shape)) } @if let Some(called) = &row.report.called { ": " (name(called)) } }
        }
        dt { "file" } dd { (path(&row.report.path)) " · " a href={ "#" (anchor) } { "Link to this entry" } }
        @if let Some(submitted) = row.submitted { dt { "submitted" } dd { (time(submitted)) } }
        @if let Some(link) = &row.link {
            dt { "link" }
            dd { @match address::outward(link) {
                Some(address) => a href=(address) rel="nofollow noreferrer" { (name(link)) },
                None => (name(link)),
            } }
        }
    }
}
