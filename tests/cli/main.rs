//! End-to-end tests: the real binary, with the real toolchains. `scripts/test` installs them.

mod awkward;
mod bundled;
mod commands;
mod fixtures;
mod forms;
mod guards;
mod languages;
mod limits;
mod mistakes;
mod rules;
mod shapes;
mod support;
