//! Writes the console's TypeScript types from the API's Rust ones.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use boardwatch_core::ActionKind;
use ts_rs::{Config, TS, TypeVisitor};

use super::{access, grid, packing_up, queue, standings, terms, tournament, watch};
use crate::backend::Receipt;
use crate::games::{GameSummary, Lifts, ListedGame};
use crate::tournament::model::TournamentCommand;
use crate::tournament::service::TournamentReply;
use crate::tournament::views::{RoundView, StandingsView};

const FILE: &str = "console/lib/api-types.d.ts";
const UPDATE: &str = "UPDATE_TYPES=1 tests/run typescript";

/// The declaration of each type that has been visited, and of all that those use, by name.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // A built-in type has no declaration.
        if T::output_path().is_some() {
            let declaration = T::decl(&self.config);
            let known = self
                .by_name
                .insert(T::ident(&self.config), declaration.clone());
            if let Some(known) = known {
                return assert_eq!(known, declaration, "two types have one name");
            }
        }
        T::visit_dependencies(self);
    }
}

#[test]
fn the_consoles_types_are_the_apis() {
    let mut types = Declarations {
        config: Config::new().with_large_int("number"),
        by_name: BTreeMap::new(),
    };
    types.visit::<(
        access::session::SignedIn,
        terms::BookSummary,
        terms::StartReading,
        terms::TimeControlReading,
    )>();
    types.visit::<(
        queue::QueueChange,
        watch::BoardChange,
        grid::Tile,
        packing_up::PackingUpState,
    )>();
    types.visit::<(ListedGame, GameSummary, Lifts, ActionKind, Receipt)>();
    types.visit::<(
        TournamentReply,
        TournamentCommand,
        RoundView,
        tournament::RosterReply,
    )>();
    types.visit::<(
        tournament::PairingsImportReply,
        tournament::RosterImportReply,
        standings::SwissReply,
        StandingsView,
    )>();
    types.visit::<(
        super::NumberedBoard,
        super::BoardFile,
        super::machines::BoardMachine,
        super::chess_event::EventState,
        terms::BookFile,
    )>();
    types.visit::<(boardwatch_core::EditPreview, crate::games::ClockLog)>();
    types.visit::<(
        super::settings::SettingsReply,
        super::settings::ChangeReply,
        boardwatch_core::board_check::CheckCommand,
        crate::review::Mark,
        crate::review::BundleContents,
        crate::review::Report,
        crate::review::Replayed,
    )>();
    let mut text = format!("// Generated from the Rust types by `{UPDATE}`. Do not edit.\n");
    for declaration in types.by_name.values() {
        text += &format!("\nexport {declaration}\n").replace(" \n", "\n");
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(FILE);
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == text,
        "{FILE} is out of date; run `{UPDATE}`"
    );
}
