//! Puts a board together, for the command line and for the server, and says which entries count.

use std::collections::HashMap;

use itertools::Itertools;
use jiff::SignedDuration;

use super::secrecy::Programme;
use super::{League, Overview, Query, Request};
use crate::ranking::{Board, Row, Unranked};
use crate::value::Verdict;
use crate::value::text::suggest;
use crate::workspace::{ChallengeSettings, Contest, Entry, identity};

/// How far ahead of this machine's clock a date may be with no warning.
const SKEW: SignedDuration = SignedDuration::from_mins(5);

/// A board, as its audience may see it.
pub struct Edition {
    pub board: Board,
    /// For pages, in the order of the board's challenges.
    pub overviews: Vec<Overview>,
    /// Whether every challenge is sound, and every entry could be judged.
    pub is_complete: bool,
}

impl Request<'_> {
    /// Whether `entry` has a row on the board of a challenge with this `contest`.
    pub(super) fn lists(&self, entry: &Entry, contest: Option<Contest>) -> bool {
        // With a broken sidecar, the author would come from the file's name, which is not public yet.
        !entry.is_withdrawn() && (entry.sidecar.is_ok() || !self.seals(contest))
    }
}

impl League {
    /// The size of `entry`, if it may be ranked: it is neither withdrawn nor late.
    pub(super) fn contending_size(
        &self,
        entry: &Entry,
        settings: &ChallengeSettings,
    ) -> Option<u64> {
        let contends = !entry.is_withdrawn() && !settings.schedule.is_late(entry.submitted());
        let source = contends.then(|| entry.source(&self.languages, settings.limits.source));
        Some(source?.ok()?.bytes)
    }

    /// `row` with the source of its `entry`, for pages to show.
    pub(super) fn with_source(&self, mut row: Row, entry: &Entry, limit: u64) -> Row {
        if let Some(details) = row.details_mut() {
            details.source = self.shown_source(entry, limit);
        }
        row
    }

    pub(super) fn shown_source(&self, entry: &Entry, limit: u64) -> Option<Vec<u8>> {
        let source = entry.source(&self.languages, limit).ok()?;
        Some(source.code).filter(|code| !code.is_empty())
    }
}

impl Edition {
    /// Every board is made here, so none can show what its audience may not see.
    pub(super) fn new(
        mut all: Unranked,
        programme: &Programme,
        query: &Query,
        request: &Request,
    ) -> Self {
        let contests: HashMap<_, _> =
            all.challenges.iter().map(|it| (&it.id, it.contest)).collect();
        let publish = |row: Row| {
            let contest = contests.get(&row.summary.challenge).copied().flatten();
            request.publish(row, contest)
        };
        all.rows = all.rows.into_iter().map(publish).collect();
        let warnings =
            all.rows.iter().flat_map(|row| [set_aside(row), ahead_of_time(row, request)]);
        warnings.flatten().unique().for_each(|warning| request.warn(warning));
        let is_in_doubt = programme.is_in_doubt && query.challenges.is_empty();
        if is_in_doubt {
            programme.report_doubt(request);
        }
        let is_complete = all.broken.is_empty()
            && !is_in_doubt
            && !all.rows.iter().any(|row| row.summary.unjudged);

        let authors = || all.rows.iter().map(|row| &row.author).unique();
        if let Some(name) = &query.author
            && authors().all(|author| identity(author) != identity(name))
        {
            request.warn(format!("no entry is by `{name}`; {}", suggest(name, authors())));
        }
        let mut board = Board { opens_next: programme.opens_next, ..Board::new(all, query.by) };
        if query.for_pages {
            board.rank_each_language();
        }
        board.scope.author = query.author.clone();
        board.scope.other_challenges =
            programme.ids.len().saturating_sub(board.challenges.len() + board.broken.len());
        if let Some(author) = &query.author {
            board.keep_author(&identity(author));
        }
        Edition { board, overviews: Vec::new(), is_complete }
    }
}

/// The warning for an entry that has no verdict.
fn set_aside(row: &Row) -> Option<String> {
    let summary = Some(&row.summary).filter(|it| it.verdict == Verdict::JudgeError)?;
    Some(match row.report().and_then(|report| report.failure.as_ref()) {
        Some(failure) if summary.unjudged => failure.message.clone(),
        Some(failure) => format!("{} is set aside: {}", row.label(), failure.message),
        None => format!(
            "{} is set aside; `judge check solutions/{}` says why",
            row.label(),
            summary.challenge
        ),
    })
}

fn ahead_of_time(row: &Row, request: &Request) -> Option<String> {
    let date = row.submitted.filter(|date| date.duration_since(request.received) > SKEW)?;
    Some(format!("{} is dated {date}, which is in the future", row.label()))
}
