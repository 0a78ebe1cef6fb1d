//! The record falling over time, as a stepped line.

use jiff::Timestamp;
use maud::{Markup, html};

use super::Page;
use super::parts::name;
use crate::ranking::{ChallengeBoard, Row};
use crate::render::row_language;
use crate::value::text::one_line;

const LEFT: f64 = 48.0;
const RIGHT: f64 = 420.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 156.0;

/// The room on the left for an undated record.
const UNDATED: f64 = 96.0;

pub fn record(page: Page, board: &ChallengeBoard) -> Markup {
    let records = board.records(page.language);
    let size = |row: &Row| row.size(page.site.board.by);
    let undated = board
        .rows()
        .filter(|row| row.is_in(page.language) && row.is_accepted() && row.submitted.is_none());
    let when = |row: &Row| {
        row.submitted.map_or("no date".to_owned(), |time| time.strftime("%F").to_string())
    };
    html! {
        @if page.site.board.scope.author.is_some() {
            p.empty {
                "The record is " (page.size(board.shortest(page.language).unwrap_or_default()))
                ". Its history is left out, with the other golfers' entries."
            }
        } @else {
            (plot(page, &records))
            details.more {
                summary { "Each record" }
                ol { @for row in &records {
                    li {
                        (when(row)) ": " a href=(page.to_row(row)) { (page.size(size(row))) }
                        ", by " (page.golfer(&row.author)) " in " (name(&row_language(row)))
                    }
                } }
            }
            @if let Some(undated) = undated.map(size).min() {
                p.quiet { "An entry of " (page.size(undated)) " has no date. It may have come first, so entries above that size are not counted as records." }
            }
        }
    }
}

fn plot(page: Page, records: &[&Row]) -> Markup {
    let (Some(first), Some(last)) = (records.first(), records.last()) else { return html! {} };
    let size = |row: &Row| row.size(page.site.board.by);
    let (worst, best) = (size(first), size(last));
    let dates = records.iter().find_map(|row| row.submitted).zip(last.submitted);
    let span = dates.map_or(0.0, |(start, end)| end.duration_since(start).as_secs_f64());
    let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
    let left = LEFT + 12.0 + if first.submitted.is_none() { UNDATED } else { 0.0 };
    let x = |row: &Row| match row.submitted.zip(dates) {
        Some((time, (start, _))) => (left
            + (RIGHT - 24.0 - left) * share(time.duration_since(start).as_secs_f64(), span))
        .round(),
        None => LEFT + 12.0,
    };
    let bottom = if worst == best { TOP + 14.0 } else { BOTTOM };
    let y = |size: u64| {
        (TOP + (bottom - TOP - 14.0) * share((worst - size) as f64, (worst - best) as f64)).round()
    };
    let steps: String = records.iter().map(|row| format!("H{}V{}", x(row), y(size(row)))).collect();
    let day = |time: Timestamp| {
        time.strftime(if span < 86_400.0 { "%F %H:%M" } else { "%F" }).to_string()
    };
    let label = match worst == best {
        true => format!("The record is {}", page.size(best)),
        false => format!("The record went from {worst} to {}", page.size(best)),
    };
    html! {
        svg.plot viewBox={ "0 0 432 " (bottom + 28.0) } role="img" aria-label=(label) {
            @for level in [worst, best].iter().take(records.len()) {
                line x1=(LEFT) x2=(RIGHT) y1=(y(*level)) y2=(y(*level)) {}
                text x=(LEFT - 8.0) y=(y(*level)) dy="4" text-anchor="end" { (level) }
            }
            path d={ "M" (x(first)) " " (y(worst)) (steps) "H" (RIGHT) } {}
            @for row in records {
                circle cx=(x(row)) cy=(y(size(row))) r="4" {
                    title { (page.size(size(row))) ", " (one_line(&row.author)) ", " (row.submitted.map_or("no date".to_owned(), day)) }
                }
            }
            @if first.submitted.is_none() { text x=(LEFT) y=(bottom + 18.0) { "no date" } }
            @if let Some((start, end)) = dates {
                text x=(left - 12.0) y=(bottom + 18.0) { (day(start)) }
                @if start != end { text x=(RIGHT) y=(bottom + 18.0) text-anchor="end" { (day(end)) } }
            }
        }
    }
}
