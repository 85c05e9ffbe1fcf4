//! Finds a player by a name as someone would type it.

use unicode_normalization::UnicodeNormalization;

/// It finds a name that holds each of its words, in any order, whatever their case, accents and
/// punctuation. The console's `lib/search.js` does the same for the lists that it holds.
pub struct NameSearch(Vec<String>);

impl NameSearch {
    pub fn new(typed: &str) -> Self {
        let words = typed.split(|it: char| it.is_whitespace() || matches!(it, ',' | '.' | '-'));
        Self(words.map(plain).collect())
    }

    pub fn finds(&self, name: &str) -> bool {
        let name = plain(name);
        self.0.iter().all(|word| name.contains(word))
    }
}

/// Only the letters and digits, as a plain keyboard has them.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            // Apostrophes and accents that Unicode counts as letters.
            '\u{2b0}'..='\u{36f}' => {}
            _ => plain.extend(letter.is_alphanumeric().then_some(letter)),
        }
    }
    plain
}
