//! Every integration test, in one binary so that it is linked once.

mod books;
mod devices;
mod hands;
mod rule_commands;
mod scene;
mod searches;
