//! A challenge's own programs, as far as a checker needs to know them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::inputs::Inputs;
use crate::value::Value;

/// A reference, a generator or a check, in any language.
pub trait Helper: Send + Sync {
    /// Its file, as messages name it.
    fn label(&self) -> &str;
    /// The name of the function that is called, since its source may have several.
    fn function(&self) -> Option<String>;
    /// Fails if it is broken.
    fn prepare(&self) -> Result<()>;
    /// What it answers, within the challenge's limit or, if it `is_hurried`, about as soon as on the
    /// fixed cases. The error is [`Unanswered`] if it throws or runs long.
    fn call(&self, input: &[Value], is_hurried: bool) -> Result<Value>;
}

#[derive(Debug)]
pub struct Unanswered {
    pub message: String,
    pub ran_long: bool,
}

impl std::fmt::Display for Unanswered {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Unanswered {}

/// What a checker has besides its challenge's settings and `rules.js`.
#[derive(Clone, Default)]
pub struct Helpers {
    pub reference: Option<Arc<dyn Helper>>,
    /// It answers with a tuple of the arguments.
    pub generator: Option<Arc<dyn Helper>>,
    /// It answers with `true`, or else with the evidence as a string.
    pub check: Option<Arc<dyn Helper>>,
    /// Whether the reference is the user's own, and takes the place of the challenge's.
    pub is_own_reference: bool,
    pub guessed: Option<Guessed>,
    /// Whether there are to be no cases but the fixed ones.
    pub fixed_only: bool,
}

/// Rules for inputs that the challenge does not state. No rank ever rests on them.
#[derive(Clone)]
pub struct Guessed {
    /// What is inferred from the cases, with the `asked` rules in its place.
    pub inputs: Inputs,
    /// What the user has said.
    pub asked: Option<Inputs>,
    /// How many cases to make up, and in how long at most.
    pub count: usize,
    pub time: Duration,
}
