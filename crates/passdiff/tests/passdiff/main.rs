//! Tests of the `passdiff` command, as its users run it.

mod compare;
mod faults;
mod fuzz;
mod inputs;
mod interface;
mod kit;
mod projects;
mod reduce;
mod sandbox;
mod toolchains;
mod verdicts;
mod view;
