//! Where a tournament's broadcast goes, and what is kept out of it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::refusal::{Refused, refuse};
use super::round::PairingId;

const LONGEST_FOLDER: usize = 40;
const MAX_LINKED: usize = 2_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BroadcastPlan {
    /// Each section's folder. It is chosen once, so that a later section cannot take it.
    folders: BTreeMap<String, String>,
    /// The round at Lichess that each round's folder is pushed to.
    pub lichess: BTreeMap<String, LichessRound>,
    pub held: BTreeSet<PairingId>,
}

/// The id of a broadcast's round at Lichess. It is read from the id itself or the round's address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(try_from = "String")]
pub struct LichessRound(String);

impl BroadcastPlan {
    pub fn folder(&self, section: &str) -> String {
        let chosen = self.folders.get(section).cloned();
        chosen.unwrap_or_else(|| plain_folder(section))
    }

    pub(super) fn choose_folders<'a>(&mut self, sections: impl Iterator<Item = &'a String>) {
        for section in sections {
            let plain = self.folder(section);
            let numbered = (2..).map(|number| format!("{plain}-{number}"));
            let is_free = |name: &String| {
                self.folders
                    .iter()
                    .all(|(other, it)| other == section || it != name)
            };
            let free = [plain.clone()].into_iter().chain(numbered).find(is_free);
            self.folders
                .extend(free.map(|free| (section.clone(), free)));
        }
    }

    pub(super) fn link(
        &mut self,
        folder: String,
        round: Option<LichessRound>,
    ) -> Result<(), Refused> {
        self.lichess.remove(&folder);
        let Some(round) = round else { return Ok(()) };
        if let Some((other, _)) = self.lichess.iter().find(|(_, it)| **it == round) {
            return refuse(format!("That Lichess round already takes {other}."));
        }
        if folder.len() > 8 * LONGEST_FOLDER || self.lichess.len() >= MAX_LINKED {
            return refuse("That is none of the broadcast's folders.");
        }
        self.lichess.insert(folder, round);
        Ok(())
    }
}

/// A section's name, with nothing in it that a file system could take for a path.
fn plain_folder(section: &str) -> String {
    let spelt = section
        .replace('+', " plus ")
        .replace('<', " under ")
        .replace('>', " over ");
    let words = spelt.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let name = words.join("-").to_lowercase();
    // The rounds of a tournament with no sections lie beside the sections' folders.
    let is_taken = !section.is_empty() && (name.is_empty() || name.starts_with("round-"));
    let name = if is_taken {
        format!("section-{name}")
    } else {
        name
    };
    name.chars().take(LONGEST_FOLDER).collect()
}

impl LichessRound {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for LichessRound {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let path = text.trim().split(['?', '#']).next().unwrap_or_default();
        // A round's address is /broadcast/TOURNAMENT/ROUND/ID, and a game's has one more id.
        let id = match path.split_once("/broadcast/") {
            Some((_, rest)) => rest.split('/').nth(2).unwrap_or_default(),
            None => path,
        };
        match id.len() == 8 && id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            true => Ok(Self(id.to_owned())),
            false => Err(
                "give the address of one round of a Lichess broadcast, or its id of 8 characters",
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_sections_share_a_folder_and_a_later_one_takes_none_away() {
        let mut plan = BroadcastPlan::default();
        let sections = ["u 12", "1800+", "<1800", "U-12", "", "★", "Round 1"].map(String::from);
        plan.choose_folders(sections[..1].iter());
        plan.choose_folders(sections.iter().rev());
        assert_eq!(
            sections.map(|it| plan.folder(&it)),
            [
                "u-12",
                "1800-plus",
                "under-1800",
                "u-12-2",
                "",
                "section-",
                "section-round-1"
            ]
        );
    }

    #[test]
    fn a_round_is_read_from_its_own_address_or_a_games_but_not_the_tournaments() {
        let read = |text: &str| LichessRound::try_from(text.to_owned()).ok().map(|it| it.0);
        let round = "https://lichess.org/broadcast/club-night/round-1/Abcd1234";
        for text in [
            " Abcd1234 ",
            round,
            &format!("{round}#boards"),
            &format!("{round}/Game5678"),
        ] {
            assert_eq!(read(text).as_deref(), Some("Abcd1234"), "{text}");
        }
        for text in [
            "https://lichess.org/broadcast/club-night/Tour1234",
            "../../..",
            "",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
