//! The boards, the challenges' pages and the files that they link to.

use std::sync::Arc;

use axum::http::{Method, StatusCode, header};
use axum::response::IntoResponse;
use percent_encoding::percent_decode_str;

use super::blocking;
use super::problem::{Answer, Problem};
use super::visit::Visit;
use crate::render::html::FRONT;
use crate::render::html::served::{self, Resource};
use crate::workspace::{extension, read_bytes};

/// Answers every address that has no route of its own.
pub async fn page(method: Method, visit: Visit) -> Answer {
    let missing = || Problem::new(StatusCode::NOT_FOUND, "there is nothing at this address");
    if !method.is_safe() {
        return Err(missing());
    }
    let path = percent_decode_str(visit.uri.path().strip_prefix('/').unwrap_or_default())
        .decode_utf8_lossy();
    let path = if path.is_empty() { FRONT.to_owned() } else { path.into_owned() };
    let (app, shown) = (visit.app.clone(), visit.app.views.recent(&visit).await?);
    let missing = match shown.view.board.opens_next.filter(|_| path.starts_with("challenges/")) {
        Some(time) => Problem::new(
            StatusCode::NOT_FOUND,
            format!("{}; a challenge opens at {time}", missing().error),
        ),
        None => missing(),
    };
    let found = match shown.pages.get(&path) {
        Some(found) => found,
        None => {
            let work = move || {
                shown.pages.get_or(&path, || {
                    let resource =
                        served::resource(&shown.view, &shown.names, &app.views.colours, &path)
                            .ok_or(())?;
                    let bytes = match &resource {
                        Resource::Page(sheet) => sheet.content.0.as_bytes(),
                        Resource::Source(code) => code,
                        Resource::Feed(feed) => feed.as_bytes(),
                        Resource::Picture(_) => &[],
                    };
                    let (hash, size) = (blake3::hash(bytes), bytes.len());
                    Ok((Arc::new((resource, hash)), size))
                })
            };
            visit.app.views.render(work).await?.map_err(|()| missing)?
        }
    };
    let (kind, bytes) = match &*found {
        (Resource::Page(sheet), hash) => return Ok(visit.live_page(sheet, Some(hash))),
        (Resource::Source(code), _) => ("text/plain; charset=utf-8".to_owned(), code.clone()),
        (Resource::Feed(feed), _) => ("application/atom+xml".to_owned(), feed.clone().into()),
        (Resource::Picture(file), _) => {
            let (kind, file) = (extension(file).replace("jpg", "jpeg"), file.clone());
            (format!("image/{kind}"), blocking(move || read_bytes(&file, "a picture")).await??)
        }
    };
    Ok(([(header::CONTENT_TYPE, kind)], bytes).into_response())
}
