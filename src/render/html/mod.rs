//! The board as a static site. It has no script and asks nothing of any host, so it works from `file://`.

mod address;
mod challenge;
mod colour;
mod entry;
mod feed;
mod frame;
mod golfer;
mod index;
mod parts;
mod plot;
mod source;
mod statement;
mod values;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use maud::Markup;

pub use address::{FEED, FOLDERS, FRONT};
pub use feed::is_feed;
pub use frame::is_older_page;

use crate::league::{Overview, Picture};
use crate::ranking::{Board, ChallengeBoard, Row};

/// What one file of a site holds.
pub enum Content<'a> {
    Bytes(&'a [u8]),
    CopyOf(&'a Path),
}

/// A board, with what its pages look up.
struct Site<'a> {
    board: &'a Board,
    /// Each row's name among those of its challenge. It tells nothing that a sealed row does not.
    anchors: HashMap<*const Row, String>,
    /// The anchors in each challenge's statement.
    headings: HashMap<&'a str, HashSet<String>>,
    /// The sources of the pages in hand, since a row is on its language's page too.
    sources: RefCell<HashMap<*const Row, Markup>>,
}

/// Where a page is, and the language that it is narrowed to.
#[derive(Clone, Copy)]
struct Page<'a> {
    site: &'a Site<'a>,
    path: &'a str,
    language: Option<&'a str>,
}

/// Hands `write` each file's path and content. `overviews` are in the order of the board's challenges.
pub fn site(
    board: &Board,
    overviews: &[Overview],
    write: &mut dyn FnMut(&str, Content) -> Result<()>,
) -> Result<()> {
    let anchors = board.challenges.iter().flat_map(|one| address::anchors(one, board.by)).collect();
    let headings =
        overviews.iter().map(|it| (&*it.id, HashSet::from_iter(statement::anchors(it)))).collect();
    let site = Site { board, anchors, headings, sources: RefCell::default() };
    let mut golfers: BTreeMap<&str, Vec<(&ChallengeBoard, &Row)>> = BTreeMap::new();
    for (one, overview) in board.challenges.iter().zip(overviews) {
        for language in [None].into_iter().chain(languages_of(one).into_iter().map(Some)) {
            let path = address::challenge(&one.id, language);
            let page = challenge::page(Page { site: &site, path: &path, language }, one, overview);
            write(&path, Content::Bytes(page.as_bytes()))?;
        }
        site.sources.borrow_mut().clear();
        for row in one.rows() {
            golfers.entry(&row.author).or_default().push((one, row));
            if let Some(code) = &row.source {
                write(&address::raw(row, site.anchor(row)), Content::Bytes(code))?;
            }
        }
        for picture in overview.pictures.values() {
            if let Picture::File { name, path } = picture {
                write(&address::picture(&one.id, name), Content::CopyOf(path))?;
            }
        }
    }
    for (author, rows) in golfers {
        let path = address::golfer(author);
        let page = golfer::page(Page { site: &site, path: &path, language: None }, author, &rows);
        write(&path, Content::Bytes(page.as_bytes()))?;
        site.sources.borrow_mut().clear();
    }
    for language in [None].into_iter().chain(board.by_language.keys().map(|name| Some(&**name))) {
        let path = address::standings(language);
        write(
            &path,
            Content::Bytes(index::page(Page { site: &site, path: &path, language }).as_bytes()),
        )?;
    }
    write(
        FEED,
        Content::Bytes(feed::atom(Page { site: &site, path: FEED, language: None }).as_bytes()),
    )
}

impl Site<'_> {
    fn anchor(&self, row: &Row) -> &str {
        &self.anchors[&std::ptr::from_ref(row)]
    }
}

/// The languages in which a challenge has a page.
fn languages_of(challenge: &ChallengeBoard) -> Vec<&str> {
    let all = challenge.rows().map(|row| &*row.report.language);
    all.filter(|name| !name.is_empty()).unique().sorted().collect()
}
