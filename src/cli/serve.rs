//! `judge serve` and `judge worker`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::{Options, Status, output};
use crate::league::Current;
use crate::server::{self, Config, DEFAULT_LISTEN, Listening};
use crate::workspace::Workspace;

#[derive(Args)]
pub struct ServeArguments {
    /// Where to listen; port 0 picks one, and 0.0.0.0:8080 lets other machines in
    #[arg(long, value_name = "HOST:PORT", default_value = DEFAULT_LISTEN)]
    listen: String,
    /// Where browsers reach the server, if that is through a proxy
    #[arg(long, value_name = "URL", value_parser = origin)]
    public_url: Option<String>,
    #[command(flatten)]
    data: Data,
    /// Leave the judging to workers, through this PostgreSQL database
    #[arg(long, value_name = "URL", env = "JUDGE_QUEUE", hide_env_values = true)]
    queue: Option<String>,
}

#[derive(Args)]
pub struct Data {
    /// The folder of the accounts and jobs [default: .league in the workspace]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(Args)]
pub struct WorkerArguments {
    /// The server's PostgreSQL database, as postgres://USER@HOST/DATABASE
    #[arg(long, value_name = "URL", env = "JUDGE_QUEUE", hide_env_values = true)]
    queue: String,
}

impl Data {
    pub fn folder(&self, workspace: impl FnOnce() -> Result<Workspace>) -> Result<PathBuf> {
        match &self.data {
            Some(folder) => Ok(std::path::absolute(folder)?),
            None => Ok(workspace()?.server_data()),
        }
    }
}

/// An address as a browser gives it for its origin.
fn origin(text: &str) -> Result<String, &'static str> {
    let text = text.trim().trim_end_matches('/').to_lowercase();
    let host = [("https://", ":443"), ("http://", ":80")].into_iter().find_map(|(scheme, port)| {
        Some((scheme, text.strip_prefix(scheme)?.trim_end_matches(port)))
    });
    let host =
        host.filter(|(_, host)| !host.is_empty() && !host.contains(['/', '?', '#', '@', ' ']));
    host.map(|(scheme, host)| format!("{scheme}{host}"))
        .ok_or("write a scheme and a host with no path, such as https://golf.example.org")
}

fn current(options: &Options, private: Vec<PathBuf>) -> Result<Current> {
    ensure!(
        !options.no_sandbox,
        "--no-sandbox is refused here: a server and its workers run other people's code"
    );
    let workspace = options.workspace()?;
    Ok(options.ask(|request| Current::new(workspace, options.resources(), private, &request)))
}

pub fn run(arguments: &ServeArguments, options: &Options) -> Result<Status> {
    let data = arguments.data.folder(|| options.workspace())?;
    let current = current(options, vec![data.clone()])?;
    let ServeArguments { listen, public_url, queue, .. } = arguments;
    let config = Config {
        listen: listen.clone(),
        public_url: public_url.clone(),
        data,
        queue: queue.clone(),
    };
    server::serve(current, config, |Listening { url, setup_link }| {
        let setup = setup_link.map(|link| {
            format!("Open this link to make the organiser's account. It works once:\n{link}\n")
        });
        output::print(&format!("{url}\n{}", setup.unwrap_or_default()))
    })?;
    Ok(Status::Accepted)
}

pub fn work(arguments: &WorkerArguments, options: &Options) -> Result<Status> {
    server::work(current(options, Vec::new())?, &arguments.queue, || {
        output::print("ready for jobs\n")
    })?;
    Ok(Status::Accepted)
}
