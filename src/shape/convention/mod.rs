//! Conventions: the default rules of a Stack Exchange tag, each in a file of its own.

pub mod ascii_art;
pub mod decision;
pub mod quine;
pub mod sequence;

use std::str::FromStr;

use crate::value::Signature;
use crate::value::text::suggest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    DecisionProblem,
    Sequence,
    AsciiArt,
    Quine,
}

pub struct About {
    pub name: &'static str,
    /// What an entry may do, to follow "an entry may".
    pub freedom: &'static str,
    /// The signature that it needs, in words and as a test, and the one that `judge new` starts with.
    needs: &'static str,
    suits: fn(&Signature) -> bool,
    pub starter: Option<&'static str>,
}

impl Convention {
    const ALL: [Self; 4] = [Self::DecisionProblem, Self::Sequence, Self::AsciiArt, Self::Quine];

    pub fn about(self) -> &'static About {
        match self {
            Self::DecisionProblem => &decision::ABOUT,
            Self::Sequence => &sequence::ABOUT,
            Self::AsciiArt => &ascii_art::ABOUT,
            Self::Quine => &quine::ABOUT,
        }
    }

    pub fn check(self, signature: &Signature) -> Result<(), String> {
        let About { name, needs, suits, .. } = self.about();
        if suits(signature) {
            Ok(())
        } else {
            Err(format!("the convention `{name}` needs {needs}"))
        }
    }
}

impl FromStr for Convention {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let tidy = name.trim().replace(['_', ' '], "-");
        Self::ALL.into_iter().find(|it| it.about().name.eq_ignore_ascii_case(&tidy)).ok_or_else(
            || {
                format!(
                    "unknown convention `{name}`; {}",
                    suggest(name, Self::ALL.map(|it| it.about().name))
                )
            },
        )
    }
}
