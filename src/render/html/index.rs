//! The front page: the standings, and each challenge's leader.

use maud::{Markup, html};

use super::{address, name, rank};
use crate::ranking::Board;
use crate::render::{language_label, left_out};
use crate::value::text::count;

pub fn page(board: &Board) -> Markup {
    html! {
        h1 { "Standings" }
        p.lead { "On each challenge, an author scores 1000 × the shortest size ÷ their own best size, in " (board.by.noun()) "s." }
        @if board.standings.is_empty() {
            p.empty { "No entry is accepted yet." }
        } @else {
            table.standings {
                thead { tr {
                    th scope="col" { "Rank" }
                    th scope="col" { "Author" }
                    th.number scope="col" { "Points" }
                    th.number.wide scope="col" { "Solved" }
                    th scope="col" { "Medals" }
                } }
                tbody {
                    @for row in &board.standings {
                        tr {
                            td { (rank(row.rank)) }
                            th scope="row" { (name(&row.author)) }
                            td.number { (format!("{:.1}", row.points)) }
                            td.number.wide { (row.solved) }
                            td {
                                @for (medal, won) in [("gold", row.gold), ("silver", row.silver), ("bronze", row.bronze)] {
                                    @if won > 0 { span class={ "medal " (medal) } { (won) " " (medal) } " " }
                                }
                            }
                        }
                    }
                }
            }
        }
        h2 { "Challenges" }
        @if let Some(note) = left_out(&board.broken) { p.quiet { (name(&note)) } }
        ul.cards {
            @for challenge in &board.challenges {
                li { a href={ "challenges/" (address(&challenge.id)) } {
                    strong { (name(&challenge.title)) }
                    @if let Some(leader) = challenge.ranking.first() {
                        span.record { (count(board.by.of(&leader.report) as usize, board.by.noun())) }
                        span { (name(&leader.author)) ", " (name(&language_label(&leader.report))) }
                    } @else {
                        span { "Nobody has solved it yet." }
                    }
                    span.quiet { (challenge.ranking.len()) " ranked, " (challenge.rejected.len()) " rejected" }
                } }
            }
        }
    }
}
