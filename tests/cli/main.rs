//! End-to-end tests: the real binary, with the real toolchains. `scripts/test` installs them.

mod authoring;
mod awkward;
mod bundled;
mod checkers;
mod commands;
mod faults;
mod fixtures;
mod forms;
mod fuzzing;
mod guards;
mod languages;
mod layout;
mod league;
mod limits;
mod mistakes;
mod proof;
mod property;
mod released;
mod rules;
mod search;
mod shapes;
mod site;
mod speed;
mod support;
mod systems;
mod types;
