//! The result of one check, and how it is printed.

use std::io::{self, Write};

use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub check: &'static str,
    pub level: Severity,
    /// What was found, and for a warning or a fault, the cure.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Ok,
    /// Games can be watched, with something lacking.
    Warning,
    Fault,
}

pub fn ok(check: &'static str, text: impl Into<String>) -> Diagnosis {
    let (level, text) = (Severity::Ok, text.into());
    Diagnosis { check, level, text }
}

pub fn warning(check: &'static str, text: impl Into<String>) -> Diagnosis {
    let (level, text) = (Severity::Warning, text.into());
    Diagnosis { check, level, text }
}

pub fn fault(check: &'static str, text: impl Into<String>) -> Diagnosis {
    let (level, text) = (Severity::Fault, text.into());
    Diagnosis { check, level, text }
}

pub fn print(diagnosis: &Diagnosis, json: bool) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    if json {
        return writeln!(stdout, "{}", serde_json::to_string(diagnosis)?);
    }
    let level = match diagnosis.level {
        Severity::Ok => "ok",
        Severity::Warning => "warning",
        Severity::Fault => "FAULT",
    };
    let head = format!("{level:<8}{:<14}", diagnosis.check);
    let text = diagnosis
        .text
        .replace('\n', &format!("\n{}", " ".repeat(head.len())));
    writeln!(stdout, "{head}{text}")
}
