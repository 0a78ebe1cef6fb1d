//! Why a request is not done. The guards make a page of it for a browser.

use std::time::Duration;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::store::NameTaken;
use crate::league::live::Refusal;
use crate::render::json;

pub type Answer = Result<Response, Problem>;

#[derive(Clone, Serialize, ToSchema)]
pub struct Problem {
    #[serde(skip)]
    pub status: StatusCode,
    /// What is wrong, in a sentence.
    pub error: String,
    #[serde(skip)]
    retry_after: Option<Duration>,
}

impl Problem {
    pub fn new(status: StatusCode, error: impl ToString) -> Self {
        Problem { status, error: error.to_string(), retry_after: None }
    }

    pub fn mistake(error: impl ToString) -> Self {
        Problem::new(StatusCode::BAD_REQUEST, error)
    }

    pub fn too_many(what: &str, wait: Duration) -> Self {
        let wait = Duration::from_secs(wait.as_secs() + 1);
        let error = format!("{what}; try again in {}", humantime::format_duration(wait));
        Problem { retry_after: Some(wait), ..Problem::new(StatusCode::TOO_MANY_REQUESTS, error) }
    }

    pub fn sentence(&self) -> String {
        let mut letters = self.error.trim_end_matches('.').chars();
        let first =
            letters.next().map(|first| first.to_uppercase().to_string()).unwrap_or_default();
        format!("{first}{}{}", letters.as_str(), if self.error.ends_with('?') { "" } else { "." })
    }

    /// A `response` that tells of this, with its status and headers.
    pub fn on(self, mut response: Response) -> Response {
        *response.status_mut() = self.status;
        if let Some(wait) = self.retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, wait.as_secs().into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(self);
        response
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unknown(why) => Problem::new(StatusCode::NOT_FOUND, why),
            Refusal::Mistake(why) => Problem::mistake(why),
            Refusal::TooLarge(why) => Problem::new(StatusCode::PAYLOAD_TOO_LARGE, why),
            Refusal::Broken(why) => Problem::new(StatusCode::SERVICE_UNAVAILABLE, why),
        }
    }
}

/// The server's own failures go to its log, since they may quote what a visitor must not see.
impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        if error.is::<NameTaken>() {
            return Problem::new(StatusCode::CONFLICT, NameTaken);
        }
        tracing::error!("{error:#}");
        // SQLite's codes for a failed write and for a full disk.
        let is_disk = |cause: &sqlx::Error| {
            let code = cause.as_database_error().and_then(|it| it.code()?.parse::<u32>().ok());
            code.is_some_and(|code| [10, 13].contains(&(code & 0xff)))
        };
        match error.downcast_ref().is_some_and(is_disk) {
            true => Problem::new(
                StatusCode::INSUFFICIENT_STORAGE,
                "the server's disk is full or cannot be written, so nothing was saved; tell an organiser, and try again",
            ),
            false => Problem::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "the server has failed; its log says why",
            ),
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let json = as_json(json::render(&self).unwrap_or_default());
        self.on(json)
    }
}

pub fn as_json(text: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

pub fn to_json(value: &impl Serialize) -> Answer {
    Ok(as_json(json::render(value)?))
}
