//! The pictures in a challenge's folder. No other file there is ever published.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Workspace, extension, read_bytes, text_of};

const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "avif", "svg"];

#[derive(Clone)]
pub enum Picture {
    /// With its path within the challenge's folder.
    File { name: String, path: PathBuf },
    /// It is to be put in the page as an image, since a script in it would run if it had a file of its own.
    Svg(Vec<u8>),
}

pub fn is_picture(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

impl Workspace {
    /// The picture at `within` the folder of the challenge `id`.
    pub fn picture(&self, id: &str, within: &Path) -> Result<Picture> {
        let folder = self.cases().join(id).canonicalize()?;
        let path = folder.join(within).canonicalize().ok().filter(|path| path.is_file());
        let path = path.context("there is no such file")?;
        let name = text_of(
            path.strip_prefix(&folder).ok().context("it is not in the challenge's folder")?,
        );
        ensure!(is_picture(&path), "a picture's name ends in one of {}", EXTENSIONS.join(", "));
        match extension(&path).as_str() {
            "svg" => read_bytes(&path, &name).map(Picture::Svg),
            _ => Ok(Picture::File { name, path }),
        }
    }
}
