//! A fact that a ruling rests on. The record proves it, disproves it, or leaves it open: to have no
//! record of something is not to know that it did not happen.

/// What the record says of one fact. Each text is whole sentences, for the TD to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Proved(String),
    Disproved(String),
    /// An answer of yes to `question` proves the fact, and no disproves it.
    Unknown {
        seen: String,
        question: String,
    },
}

impl Fact {
    pub fn unknown(seen: impl Into<String>, question: impl Into<String>) -> Self {
        Self::Unknown {
            seen: seen.into(),
            question: question.into(),
        }
    }

    /// The fact that both hold, with what was seen of each. If both are open, the first is asked.
    pub fn and(self, other: Self) -> Self {
        let both = |first: &str, second: &str| format!("{first} {second}").trim().to_owned();
        match (self, other) {
            (Self::Disproved(why), _) => Self::Disproved(why),
            (Self::Proved(seen), Self::Proved(more)) => Self::Proved(both(&seen, &more)),
            (Self::Proved(seen) | Self::Unknown { seen, .. }, Self::Disproved(why)) => {
                Self::Disproved(both(&seen, &why))
            }
            (Self::Proved(first), Self::Unknown { seen, question }) => {
                Self::unknown(both(&first, &seen), question)
            }
            (
                Self::Unknown { seen, question },
                Self::Proved(more) | Self::Unknown { seen: more, .. },
            ) => Self::unknown(both(&seen, &more), question),
        }
    }
}
