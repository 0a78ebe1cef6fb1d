//! What a language makes of a source: a program, a function, or both when only running can tell.

use std::sync::Arc;

use super::function::FunctionEntry;
use super::program::ProgramEntry;
use crate::language::outline::Outline;

pub struct Ready<'a> {
    pub outline: Arc<Outline>,
    pub program: Option<ProgramEntry<'a>>,
    pub function: Option<FunctionEntry<'a>>,
}
