//! Tests of the `passdiff` command, as its users run it.

mod closing;
mod compare;
mod databases;
mod faults;
mod fuzz;
mod inputs;
mod interface;
mod kit;
mod programs;
mod projects;
mod reduce;
mod sandbox;
mod toolchains;
mod verdicts;
mod view;
