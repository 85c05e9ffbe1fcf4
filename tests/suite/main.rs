//! Every integration test, in one binary so that it is linked once.

mod boot_setup;
mod console;
mod daemon;
mod devices;
mod faults;
mod hall;
#[allow(dead_code, reason = "only its games are wanted here")]
#[path = "../core/hands/mod.rs"]
mod hands;
mod harness;
#[path = "../core/json.rs"]
mod json;
mod records;
mod review;
mod rounds;
mod rule_commands;
mod samples;
mod screens;
mod searches;
