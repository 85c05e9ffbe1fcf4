//! Looking back at stored games: the TD's marks, the evening's report, what other thresholds would
//! have made of it, and the bundle that shows a misreading. Nothing here changes an event.
//!
//! Only `evening` and `marks` read the disk.

mod anonymous;
mod answer;
mod bundle;
mod evening;
mod marks;
mod proposal;
mod replay;
mod report;
#[cfg(test)]
mod tests;
mod what_if;

pub use answer::{Answer, json_name};
pub use bundle::{Bundle, BundleContents, BundleHeading};
pub use evening::{Evening, ReviewedGame};
pub use marks::{Mark, Marks};
pub use replay::Replay;
pub use report::{Report, ReportedAlert};
pub use what_if::Replayed;
