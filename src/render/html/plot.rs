//! The record falling over time, as a stepped line.

use jiff::Timestamp;
use maud::{Markup, html};

use super::name;
use crate::ranking::{ChallengeBoard, Measure, Row};
use crate::render::language_label;
use crate::value::text::one_line;

const LEFT: f64 = 48.0;
const RIGHT: f64 = 420.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 156.0;

pub fn record(board: &ChallengeBoard, by: Measure) -> Markup {
    let records = board.records(by);
    let (Some(&(start, first)), Some(&(end, last))) = (records.first(), records.last()) else {
        return html! { p.empty { "No accepted entry has a date. Entries get one from " code { "judge submit" } "." } };
    };
    let size = |row: &Row| by.of(&row.report);
    let (worst, best) = (size(first), size(last));
    let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.5 };
    let since = |time: Timestamp| time.duration_since(start).as_secs_f64();
    let x = |time| {
        format!("{:.1}", LEFT + 12.0 + (RIGHT - LEFT - 36.0) * share(since(time), since(end)))
    };
    let y = |size: u64| {
        format!(
            "{:.1}",
            TOP + (BOTTOM - TOP - 14.0) * share((worst - size) as f64, (worst - best) as f64)
        )
    };
    let steps: String =
        records.iter().map(|&(time, row)| format!("H{}V{}", x(time), y(size(row)))).collect();
    let day = |time: Timestamp| {
        time.strftime(if since(end) < 86_400.0 { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d" }).to_string()
    };
    let noun = by.noun();
    html! {
        svg.plot viewBox="0 0 432 184" role="img" aria-label={ "The record went from " (worst) " to " (best) " " (noun) "s" } {
            @for level in [worst, best].iter().take(records.len()) {
                line x1=(LEFT) x2=(RIGHT) y1=(y(*level)) y2=(y(*level)) {}
                text x=(LEFT - 8.0) y=(y(*level)) dy="4" text-anchor="end" { (level) }
            }
            path d={ "M" (x(start)) " " (y(worst)) (steps) "H" (RIGHT) } {}
            @for &(time, row) in &records {
                circle cx=(x(time)) cy=(y(size(row))) r="4" { title { (size(row)) " " (noun) "s, " (one_line(&row.author)) ", " (day(time)) } }
            }
            text x=(LEFT) y=(BOTTOM + 18.0) { (day(start)) }
            @if start != end { text x=(RIGHT) y=(BOTTOM + 18.0) text-anchor="end" { (day(end)) } }
        }
        details.history {
            summary { "Each record" }
            ol { @for &(time, row) in &records {
                li { (day(time)) ": " (size(row)) " " (noun) "s, by " (name(&row.author)) " in " (name(&language_label(&row.report))) }
            } }
        }
    }
}
