//! `judge serve`, `judge account` and `judge worker`.

mod accounts;
mod files;
mod jobs;
mod pages;
mod secrecy;
mod support;
mod workers;
