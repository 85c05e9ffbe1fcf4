//! A book in words, for the wall. It is made from the values, so a club's changes show.

mod endings;
mod offences;
mod play;

use super::Book;

/// Fits a portrait page in a fixed-width font.
const WIDTH: usize = 78;

impl Book {
    /// The book as a sheet for the wall: plain text under headings, one paragraph a rule.
    pub fn in_words(&self) -> String {
        let sections = [
            ("The event", self.event.in_words()),
            ("Handicap", play::handicap(self)),
            ("Moves", play::moves(self)),
            ("The clock", play::clock(self)),
            ("Claims and penalties", offences::offences(self)),
            ("When a flag falls", endings::flag(self)),
            ("Draws", endings::draws(self)),
            ("Also", self.notes.clone()),
        ];
        let underline = "=".repeat(self.title.chars().count().min(WIDTH));
        let mut sheet = format!("{}\n{underline}\n", self.title);
        for (heading, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
            sheet += &format!("\n{}\n", heading.to_uppercase());
            sheet.extend(items.iter().map(|item| bullet(item)));
        }
        sheet
    }
}

/// A sentence with its rule's number.
fn cite(text: impl AsRef<str>, rule: &str) -> String {
    format!("{} ({rule}).", text.as_ref())
}

/// A sentence that is posted only if it holds.
fn cite_if(holds: bool, text: &str, rule: &str) -> Option<String> {
    holds.then(|| cite(text, rule))
}

fn cite_either(holds: bool, text: &str, otherwise: &str, rule: &str) -> Option<String> {
    Some(cite(if holds { text } else { otherwise }, rule))
}

fn bullet(text: &str) -> String {
    let mut lines = String::from("-");
    let mut column = 1;
    for word in text.split_whitespace() {
        let width = 1 + word.chars().count();
        if column > 1 && column + width > WIDTH {
            lines += "\n ";
            column = 1;
        }
        lines.extend([" ", word]);
        column += width;
    }
    lines + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unwrapped(book: &Book) -> String {
        book.in_words().replace("\n  ", " ")
    }

    #[test]
    fn every_book_fits_the_page() {
        for book in Book::built_in() {
            let widest = book.in_words().lines().map(str::len).max();
            assert!(widest.is_some_and(|width| width <= WIDTH), "{}", book.name);
        }
    }

    #[test]
    fn a_clubs_changes_show_on_the_wall() {
        let changes = "extends = 'palace-blitz'
            offences.illegal-move.penalties = ['warning', '30 s', 'loss']
            handicap.offered = false";
        let changed = unwrapped(&Book::parse(changes, "club.toml").unwrap());
        let ladder = "First time: a warning. Second time: the opponent gets 30 seconds. \
                      After that: the game is lost.";
        assert!(
            changed.contains(ladder) && !changed.contains("HANDICAP"),
            "{changed}"
        );
        let usual = unwrapped(&Book::default());
        assert!(!usual.contains(ladder) && usual.contains("HANDICAP"));
    }
}
