//! A golfer's page: where they stand on each challenge, and their entries that have no rank.

use std::collections::HashSet;

use itertools::Itertools;
use maud::{Markup, html};

use super::entry::{self, PageKind};
use super::parts::{folded, heading, medals, name, rank};
use super::{Page, Sheet, address};
use crate::language::title;
use crate::ranking::{ChallengeBoard, Row, Standing, points};
use crate::render::row_language;
use crate::value::text::count;

/// How many results, and how many unsolved challenges, are in sight.
const IN_SIGHT: usize = 30;

/// `rows` are all the author's, by challenge, and the best first.
pub fn page(page: Page, author: &str, rows: &[(&ChallengeBoard, &Row)]) -> Sheet {
    let board = page.site.board;
    let own = |all: &[Standing]| all.iter().position(|standing| standing.author == author);
    // Only the best entry to a challenge scores.
    let mut solved = HashSet::new();
    let ranked = rows.iter().filter(|(_, row)| row.rank.is_some());
    let ranked = ranked.map(|&(one, row)| (one, row, solved.insert(&one.id))).collect_vec();
    let unsolved = board.challenges.iter().filter(|one| !solved.contains(&one.id)).collect_vec();
    let is_late = |one: &ChallengeBoard, row: &Row| {
        one.contest.is_some_and(|it| it.schedule.is_late(row.submitted))
    };
    let unranked = rows.iter().filter(|(_, row)| row.rank.is_none()).map(|&(one, row)| {
        match row.is_accepted() {
            _ if is_late(one, row) => ("late", row),
            true => ("earlier", row),
            false => ("rejected", row),
        }
    });
    let unranked = unranked.into_group_map();
    let content = html! {
        h1 { (name(author)) }
        @match own(&board.standings).map(|at| &board.standings[at]) {
            Some(standing) => p.lead {
                "Rank " (standing.rank) " with " (format!("{:.1}", standing.points)) " points, on "
                (standing.solved) " of " (count(board.challenges.len(), "challenge")) ". " (medals(standing))
            },
            None => p.lead { "No entry of theirs is ranked." },
        }
        nav.filter aria-label="Standings by language" {
            @for (language, all) in &board.by_language {
                @if let Some(at) = own(all) {
                    a href=(page.to(&address::standings(Some(language)))) { "Rank " (all[at].rank) " in " (name(&title(language))) }
                }
            }
        }
        @if !ranked.is_empty() {
            (heading("results", "Results"))
            (folded(&ranked, IN_SIGHT, "result", |some| results(page, some)))
        }
        @if !unsolved.is_empty() {
            (heading("unsolved", "Not solved"))
            @if let Some(language) = &board.scope.language { p.lead { "That is, not in " (name(&title(language))) "." } }
            (folded(&unsolved, IN_SIGHT, "challenge", |some| html! {
                ul.names { @for one in some { li { a href=(page.to_challenge(one)) { (name(&one.title)) } } } }
            }))
        }
        @for (id, text) in [("earlier", "Earlier or longer entries"), ("rejected", "Rejected entries"), ("late", "Late entries")] {
            @if let Some(rows) = unranked.get(id) { (heading(id, text)) (entry::list(page, rows, PageKind::Golfer)) }
        }
    };
    page.sheet(author, content)
}

fn results(page: Page, rows: &[(&ChallengeBoard, &Row, bool)]) -> Markup {
    let by = page.site.board.by;
    html! {
        table.board.results {
            thead { tr {
                th scope="col" { "Rank" }
                th scope="col" { "Challenge" }
                th.number scope="col" { "Size" }
                th.number scope="col" { abbr title="Behind the leader" { "Gap" } }
                th.number scope="col" { "Points" }
            } }
            tbody {
                @for &(one, row, scores) in rows {
                    @let size = row.size(by);
                    @let shortest = one.shortest(None).unwrap_or(size);
                    tr {
                        td { (rank(row.rank.unwrap_or_default())) }
                        th scope="row" {
                            a href=(page.to_row(row)) { (name(&one.title)) }
                            div.quiet { "Rank " (row.language_rank.unwrap_or_default()) " in " (name(&row_language(row))) }
                        }
                        td.number { (size) }
                        td.number { @if size > shortest { "+" } (size - shortest) }
                        td.number { @if scores { (format!("{:.1}", points(shortest, size))) } @else { "–" } }
                    }
                }
            }
        }
    }
}
