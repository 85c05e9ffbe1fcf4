//! The result of one check, and how it is printed.

use std::io::{self, Write};

use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub level: Level,
    /// What was found, and for a warning or a fault, the cure.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    /// Games can be watched, with something lacking.
    Warning,
    Fault,
}

impl Level {
    pub fn of(self, check: &'static str, text: impl Into<String>) -> Finding {
        Finding {
            check,
            level: self,
            text: text.into(),
        }
    }
}

pub fn print(finding: &Finding, json: bool) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    if json {
        return writeln!(stdout, "{}", serde_json::to_string(finding)?);
    }
    let level = match finding.level {
        Level::Ok => "ok",
        Level::Warning => "warning",
        Level::Fault => "FAULT",
    };
    let head = format!("{level:<8}{:<14}", finding.check);
    let text = finding
        .text
        .replace('\n', &format!("\n{}", " ".repeat(head.len())));
    writeln!(stdout, "{head}{text}")
}
