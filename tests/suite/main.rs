//! Every integration test, in one binary so that it is linked once.

mod books;
mod boot_setup;
mod console;
mod daemon;
mod devices;
mod faults;
mod hall;
mod hands;
mod harness;
mod reading;
mod rounds;
mod rule_commands;
mod samples;
mod scene;
mod searches;
