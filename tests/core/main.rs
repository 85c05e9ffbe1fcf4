//! The referee's scenarios. They need no device, disk or network.

mod board_check;
mod books;
mod hands;
mod json;
mod reading;
mod scene;
mod seeded;
mod sources;
mod stored;
