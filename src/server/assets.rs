//! The style sheet and the scripts, which the binary carries.

use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use include_dir::{Dir, include_dir};

use super::App;
use super::problem::{Answer, Problem};
use crate::render::html::served::STYLE;

/// Another judge has another folder, so a browser may keep what it has from this one.
pub const FOLDER: &str = concat!("/assets/", env!("SOURCE_HASH"));

static SCRIPTS: Dir = include_dir!("$OUT_DIR/scripts");

pub fn routes() -> Router<Arc<App>> {
    Router::new().route(&format!("{FOLDER}/{{name}}"), get(asset))
}

async fn asset(Path(name): Path<String>) -> Answer {
    let (kind, content) = match SCRIPTS.get_file(&name) {
        Some(script) => ("text/javascript; charset=utf-8", script.contents()),
        None if name == "style.css" => ("text/css; charset=utf-8", STYLE.as_bytes()),
        None => return Err(Problem::new(StatusCode::NOT_FOUND, "there is no such file")),
    };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=86400")], content)
        .into_response())
}
