use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::*;

const CLEAN: &str = "Board,White,White rating,Black,Black rating\n\
                     1,\"Plåyer, Öne\",2071,Player Two,\n\
                     2,Player Three,950,Player Four,1800\n";
const GAMES: [&str; 2] = [
    "1 Plåyer, Öne 2071 v Player Two NEW",
    "2 Player Three 950 v Player Four 1800",
];

fn sheet(bytes: impl AsRef<[u8]>, round: Option<u16>) -> Result<RoundSheet, PairingsError> {
    Pairings::read(bytes.as_ref())?.round(round.and_then(RoundNumber::new))
}

fn described(sheet: &RoundSheet) -> Vec<String> {
    let player = |player: &ListedPlayer| {
        let rating = player
            .rating
            .map_or("NEW".to_owned(), |rating| rating.to_string());
        format!("{} {rating}", player.name)
    };
    let rows = sheet.rows.iter().map(|row| match &row.fixture {
        GameOrBye::Game { players, .. } => {
            let [white, black] = [&players.white, &players.black].map(player);
            format!("{} {white} v {black}", row.board.unwrap())
        }
        GameOrBye::Bye { player: alone, why } => format!("{}: {why}", player(alone)),
    });
    rows.collect()
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    described(&sheet(bytes, None).unwrap())
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let message = sheet(bytes, None).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn tables_as_people_save_them_read_like_a_clean_one() {
    let tables = [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}sep=,\nClub night, December\n\n{CLEAN},,,,\nPrinted today, by the TD\n"),
        "Bd;Weiß;Elo;Schwarz;Elo\n1.;Plåyer, Öne;2.071;Player Two;0\n\n2;Player Three;950,0;Player Four;1 800".into(),
        "Rtg\tBlack\tRtg\tWhite\tBo.\nunr.\tPlayer Two\t2071\tPlåyer, Öne *)\t1\n1800P12\tPlayer Four\t950/7\tPlayer Three\t2".into(),
        "Table, WhiteElo, BlackElo, White, Black\n1, 2071, NEW, \"Pla\u{30a}yer, Öne\", Player\u{a0}Two\n2, 950, 1800, Player Three, Player Four".into(),
        "Bd|Res|White|Res|Black\n--|--|--|--|--\n1||12 Plåyer, Öne (2071 3.0)||7 Player Two (unr. 2.5)\n2||3. Player Three (950)||Player Four (1.0,1800)".into(),
        "Board;Black;;White;\n;Name;Rating;Name;Rating\n1;Player Two;;Plåyer, Öne;2071\n2;Player Four;1800;Player Three;950".into(),
        "Bo.;No.;White;RtgI;RtgN;Black;RtgI;RtgN;No.\n1;9;Plåyer, Öne;2071;1999;Player Two;0;0;4\n2;5;Player Three;0;950;Player Four;1800;0;6".into(),
    ];
    for table in tables {
        assert_eq!(read(&table), GAMES, "{table}");
    }
}

#[test]
fn utf_16_reads_like_utf_8_and_a_windows_code_page_with_a_note() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let marked = format!("\u{feff}{CLEAN}");
        let bytes: Vec<_> = marked.encode_utf16().flat_map(order).collect();
        let sheet = sheet(&bytes, None).unwrap();
        assert_eq!(described(&sheet), GAMES);
        assert!(sheet.notes.is_empty());
        assert_refused(&bytes[2..], "no byte order mark");
    }
    for (encoding, name) in [
        (encoding_rs::WINDOWS_1252, "Plåyer Müñé"),
        (encoding_rs::WINDOWS_1250, "Hráč Příkladný"),
        (encoding_rs::WINDOWS_1251, "Игрок Первый"),
    ] {
        let text = format!("White,Black\n{name},Player Two\n");
        let sheet = sheet(encoding.encode(&text).0, None).unwrap();
        assert_eq!(
            described(&sheet),
            [format!("1 {name} NEW v Player Two NEW")]
        );
        assert!(sheet.notes[0].contains(encoding.name()));
    }
}

#[test]
fn a_bye_is_no_game_but_a_player_named_bye_has_one() {
    let table = "Bd;White;Black\n1;Bye, Player;Player Bye\n;Three;BYE\n3;Half-point bye;Four\n4;Five;not paired\n5;Six;";
    let rows = [
        "1 Bye, Player NEW v Player Bye NEW",
        "Three NEW: BYE",
        "Four NEW: Half-point bye",
        "Five NEW: not paired",
        "Six NEW: no opponent",
    ];
    assert_eq!(read(table), rows);
}

#[test]
fn players_whose_names_look_like_a_header_are_players() {
    let table = "White,Black\nPlayer 1,Player 2\nBlack,White\nWhite,Black\nW3,B3";
    let games = [
        "1 Player 1 NEW v Player 2 NEW",
        "2 Black NEW v White NEW",
        "3 W3 NEW v B3 NEW",
    ];
    assert_eq!(read(table), games);
    assert_eq!(
        read("Bd,White,Black\n1,White,Black"),
        ["1 White NEW v Black NEW"]
    );
    assert_eq!(
        roster("Name,Club\nPlayer 1,X\nPlayer 2,Y").unwrap().len(),
        2
    );
}

#[test]
fn a_year_that_tells_two_players_apart_stays_in_the_name() {
    let table = "White,Rtg,Black,Rtg\nOne (1985),1500,Two (1600),1600";
    assert_eq!(read(table), ["1 One (1985) 1500 v Two 1600"]);
}

#[test]
fn ambiguous_and_broken_files_are_refused_with_the_cause() {
    assert_refused(
        "Board,White,Black\n\n\n1,One, Player,Two\n",
        "line 4: there are 4 values",
    );
    assert_refused(
        "White,Black,Result\nA,B,\nOne, Player,Two,\n",
        "line 3: there are 4 values",
    );
    assert_refused(
        "White,Black\n\"One,Two\nThree,\"Four\"\n",
        "line 2: a quote",
    );
    assert_refused(
        CLEAN.replace("950", "95O"),
        "line 3: \"95O\" is not a rating",
    );
    assert_refused(
        CLEAN.replace("\n2,", "\n1,"),
        "line 3: board 1 already has a game",
    );
    assert_refused(
        CLEAN.replace("\n2,", "\n,"),
        "line 3: this game has no board",
    );
    assert_refused(CLEAN.replace("Player Three", ""), "White's name is missing");
    assert_refused(
        CLEAN.replace("Player Three", "#REF!"),
        "spreadsheet's error",
    );
    assert_refused("1,One,Two\n2,Three,Four\n", "line 1: no header row");
    assert_refused("White,Black\n", "no games");
    assert_refused(" \n", "empty");
    assert_refused(b"\xd0\xcf\x11\xe0", "save it as CSV or xlsx");
    assert_refused(
        [b"\xef\xbb\xbf", CLEAN.as_bytes(), b"3,Pl\xe5yer,,Six,"].concat(),
        "line 4: a character",
    );
    assert_refused(vec![b'x'; MAX_FILE_BYTES + 1], "over 4 MB");
}

#[test]
fn headings_give_rounds_and_sections() {
    let file = "Example Open\nRound 1: Open\nBd,White,Black\n1,A,B\nRound 1: Reserve\nBd,White,Black\n1,C,D\n\
                Round 2: Open\nBd,White,Black\n1,B,A\n";
    let first = sheet(file, Some(1)).unwrap();
    let sections: Vec<_> = first
        .rows
        .iter()
        .map(|row| row.section.as_deref())
        .collect();
    assert_eq!(sections, [Some("Open"), Some("Reserve")]);
    assert_eq!(read(file), ["1 B NEW v A NEW"]);
    let missing = sheet(file, Some(3)).unwrap_err().to_string();
    assert!(missing.contains("only in 1, 2"), "{missing}");
}

#[test]
fn results_are_read_in_several_spellings() {
    use Score::*;
    let texts = [
        "1 - 0",
        "0:1",
        "½ - ½",
        "1/2-1/2",
        "0,5–0,5",
        "+ - -",
        "- - +",
        "0F-1F",
        "- - -",
    ];
    let scores = [
        WhiteWins,
        BlackWins,
        Draw,
        Draw,
        Draw,
        BlackForfeits,
        WhiteForfeits,
        WhiteForfeits,
        BothForfeit,
    ];
    assert_eq!(texts.map(Score::read), scores.map(Some));
    assert_eq!(["", "*", "-", "1-1", "2-0"].map(Score::read), [None; 5]);
}

#[test]
fn pgn_gives_the_board_by_tag_then_by_round_then_by_order() {
    let game = |tags: &str, white: &str| {
        format!("{tags}\n[White \"{white}\"]\n[Black \"Two\"]\n[BlackElo \"0\"]\n")
    };
    let numbered = game("[Round \"3.7\"]", "One \\\"A\\\"")
        + "\n1. e4 {\n[%clk 0:01:00]} *\n"
        + &game("[Round \"3.1\"] [Board \"12\"]", "O\"ne");
    assert_eq!(
        read(numbered),
        ["7 One \"A\" NEW v Two NEW", "12 O\"ne NEW v Two NEW"]
    );
    let bare = game("[Round \"?\"]", "One") + &game("[Round \"?\"]", "Three");
    assert_eq!(
        read(&bare),
        ["1 One NEW v Two NEW", "2 Three NEW v Two NEW"]
    );
    assert_refused(bare + "[White \"Cut of", "line 9");
}

fn trf_line(rank: u32, name: &str, rating: &str, rounds: &str) -> String {
    format!(
        "001 {rank:>4}      {name:<33} {rating:>4}{:39}{rounds}\n",
        ""
    )
}

fn report() -> String {
    "012 Example Open\n".to_owned()
        + &trf_line(1, "One", "2000", "   3 w 0     4 b  ")
        + &trf_line(2, "Twö", "1900", "   4 b 1     3 w  ")
        + &trf_line(3, "Three", "", "   1 b 1     2 b  ")
        + &trf_line(4, "Four", "0", "   2 w 0     1 w  ")
        + &trf_line(5, "Five", "900", "0000 - H")
}

#[test]
fn a_trf_gives_either_round_with_the_leaders_on_board_1() {
    assert_eq!(
        read(report()),
        ["1 Twö 1900 v Three NEW", "2 Four NEW v One 2000"]
    );
    let first = [
        "1 One 2000 v Three NEW",
        "2 Four NEW v Twö 1900",
        "Five 900: half-point bye",
    ];
    assert_eq!(described(&sheet(report(), Some(1)).unwrap()), first);
    let padded_by_bytes = report().replace("Twö ", "Twö");
    assert_eq!(read(padded_by_bytes), read(report()));
}

#[test]
fn a_trfs_result_that_shares_out_less_than_a_point_is_left_out_with_a_note_that_says_why() {
    for (white, said) in [("=", "=:0"), ("0", "0:0")] {
        let file = trf_line(1, "One", "", &format!("   2 w {white}"))
            + &trf_line(2, "Two", "", "   1 b 0");
        let sheet = sheet(file, Some(1)).unwrap();
        assert_eq!(described(&sheet), ["1 One NEW v Two NEW"]);
        let note = format!("One v Two has the result {said}, which was left out, since");
        assert!(sheet.notes.concat().contains(&note), "{:?}", sheet.notes);
    }
}

#[test]
fn a_trf_that_contradicts_itself_or_has_slipped_is_refused() {
    assert_refused(
        report().replace("   1 b 1", "   1 w 1"),
        "line 2: in round 1",
    );
    assert_refused(report().replace("One ", "One"), "line 2: the columns");
}

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn workbook(cells: &[(&str, &str)], strings: &str) -> Vec<u8> {
    let cells = cells.iter().map(|(at, text)| match text.parse::<f64>() {
        Ok(_) => format!("<c r=\"{at}\"><v>{text}</v></c>"),
        Err(_) => format!("<c r=\"{at}\" t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    });
    let sheet = format!(
        "<worksheet><sheetData><row>{}</row></sheetData></worksheet>",
        cells.collect::<String>()
    );
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |role, target| {
        format!(
            "<Relationships><Relationship Id=\"r1\" Type=\"{kind}/{role}\" Target=\"{target}\"/></Relationships>"
        )
    };
    let book = format!(
        "<workbook xmlns:r=\"{kind}\"><sheets><sheet name=\"Round 4\" r:id=\"r1\"/></sheets></workbook>"
    );
    archive(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &book),
        (
            "xl/_rels/workbook.xml.rels",
            &link("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/worksheets/sheet1.xml", &sheet),
        ("xl/sharedStrings.xml", strings),
    ])
}

const CELLS: [(&str, &str); 6] = [
    ("B2", "White"),
    ("C2", "White Elo"),
    ("D2", "Black"),
    ("B3", "One"),
    ("C3", "1500"),
    ("D3", "Two"),
];

#[test]
fn a_workbook_is_read_with_its_round_from_the_sheets_name() {
    let sheet = sheet(workbook(&CELLS, "<sst></sst>"), None).unwrap();
    assert_eq!(described(&sheet), ["1 One 1500 v Two NEW"]);
    assert_eq!(sheet.number, RoundNumber::new(4));
}

#[test]
fn a_workbook_is_refused_past_its_limits_and_its_declared_sizes_are_ignored() {
    assert_refused(
        archive(&[("xl/workbook.xml", &" ".repeat(17 << 20))]),
        "unpacks to over 16 MB",
    );
    assert_refused(
        workbook(&[("A1", "x"), ("XFD1048576", "x")], "<sst></sst>"),
        "256 columns",
    );
    let boastful = "<sst uniqueCount=\"4000000000000\"></sst>";
    assert_eq!(read(workbook(&CELLS, boastful)), ["1 One 1500 v Two NEW"]);
    assert_refused(archive(&[("content.xml", "")]), "not an xlsx workbook");
}

fn roster(text: &str) -> Result<Vec<String>, String> {
    let roster = RosterFile::read(text.as_bytes()).map_err(|error| error.to_string())?;
    let rows = roster.players.iter().map(|row| {
        let ListedPlayer { name, rating, .. } = &row.player;
        format!("{name} {rating:?} {:?} {:?}", row.games, row.beginner)
    });
    Ok(rows.collect())
}

#[test]
fn a_roster_is_read_from_a_list_a_report_or_pairings() {
    let list = "Players\n\nlast_name;first_name;Rating;Club games;Beginner?\nOne;Player;1500;25;\nTwo;Player;unr.;0;x\n";
    let players = [
        "One, Player Some(1500) Some(25) Some(false)",
        "Two, Player None Some(0) Some(true)",
    ];
    assert_eq!(roster(list).unwrap(), players);
    assert_eq!(
        roster("Name\nOne, Player\n").unwrap(),
        ["One, Player None None None"]
    );
    assert_eq!(roster(&report()).unwrap().len(), 5);
    assert_eq!(roster(CLEAN).unwrap().len(), 4);
    let twice = roster("Name,Rating\nPlayer One,1500\n\"ONE, Player\",900").unwrap_err();
    assert!(
        twice.contains("line 3") && twice.contains("line 2"),
        "{twice}"
    );
}

#[test]
fn randomly_damaged_samples_are_read_or_refused_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(8);
    let pgn = "[Round \"1.1\"]\n[White \"Öne\"]\n[Black \"Two (1500)\"]\n\n{x} *\n";
    let samples = [
        CLEAN.into(),
        report().into_bytes(),
        pgn.into(),
        workbook(&CELLS, "<sst></sst>"),
    ];
    let marks = [
        "\"", ",", "\n", "(", ")", "é", "½", " ", "[", "]", "0", ".", "\\", "\0",
    ];
    let mut refused = 0;
    for _ in 0..1_500 {
        let mut bytes = random.choice(&samples).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            let end = (at + random.usize(..4)).min(bytes.len());
            bytes.splice(at..end, random.choice(marks).unwrap().bytes());
        }
        refused += usize::from(sheet(&bytes, None).is_err());
        refused += usize::from(RosterFile::read(&bytes).is_err());
    }
    assert!((1..3_000).contains(&refused));
}

fn first_score(file: &str) -> Option<Score> {
    match sheet(file, None).unwrap().rows[0].fixture {
        GameOrBye::Game { score, .. } => score,
        GameOrBye::Bye { .. } => panic!("{file}"),
    }
}

#[test]
fn a_line_to_write_the_result_on_is_no_result() {
    for blank in ["___", "---", "-", "—", "__-__", "_ : _", "--"] {
        assert_eq!(
            first_score(&format!("White,Result,Black\nA,{blank},B")),
            None
        );
        assert_eq!(
            first_score(&format!("Res,White,Res,Black\n{blank},A,{blank},B")),
            None
        );
    }
    for forfeit in ["- - -", "-:-", "0F-0F"] {
        let score = first_score(&format!("White,Result,Black\nA,{forfeit},B"));
        assert_eq!(score, Some(Score::BothForfeit));
    }
}

#[test]
fn tables_side_by_side_and_a_player_with_both_colours_are_refused() {
    for header in [
        "Bd,White,Black,,Bd,White,Black",
        "Bd,Name,Name,,Bd,Name,Name",
    ] {
        let file = format!("Open,,,,Club,,\n{header}\n1,A,B,,1,C,D");
        assert_refused(file, "line 2: two tables stand side by side");
    }
    assert_refused(
        "White,Black\nA,B\nOne Player,one PLAYER",
        "line 3: One Player has both",
    );
}

#[test]
fn one_heading_over_first_and_last_names_gives_whole_names() {
    let rows = "1,Player,One,Player,Two\n2,Player,Three,BYE,";
    for header in ["Board,White,,Black,", "Board,White,White,Black,Black"] {
        let sheet = sheet(format!("{header}\n{rows}\n3,Player,Four,Player,Five"), None).unwrap();
        assert_eq!(
            described(&sheet)[..2],
            ["1 Player One NEW v Player Two NEW", "Player Three NEW: BYE"]
        );
        assert!(sheet.notes[0].contains("spans two columns"));
    }
    let file = format!("Board,White,,Black,\n,First,Last,First,Last\n{rows}");
    assert_eq!(read(file)[0], "1 One, Player NEW v Two, Player NEW");
    let clubs = "White,,Black,\nPlayer One,North,Player Two,South";
    assert_eq!(read(clubs), ["1 Player One NEW v Player Two NEW"]);
    let players = RosterFile::read(b"Name,,Rating\nPlayer,One,1500")
        .unwrap()
        .players;
    assert_eq!(players[0].player.name.as_str(), "Player One");
}

#[test]
fn a_bye_in_brackets_or_a_no_show_is_no_player() {
    let games = read("White,Black\nA,B\nC,(bye)\nD,No show\nE (bye),\nF,no-show");
    assert_eq!(
        games[1..],
        [
            "C NEW: (bye)",
            "D NEW: No show",
            "E NEW: bye",
            "F NEW: no-show"
        ]
    );
    assert_refused(
        "White,Black\nA,B (no show)",
        "line 2: \"B (no show)\" has an opponent",
    );
}

#[test]
fn a_column_with_a_federations_name_gives_ratings_but_not_ids() {
    let file = "White,USCF,Black,USCF\nA,1500,B,12345678";
    assert_eq!(read(file), ["1 A 1500 v B NEW"]);
    assert_refused(file.replace("1500", "15OO"), "not a rating");
    let notes = sheet(file.replace("USCF", "Strength"), None).unwrap().notes;
    assert!(
        notes[0].contains("Column 2, \"Strength\", was left out"),
        "{notes:?}"
    );
}

#[test]
fn a_trf_result_that_pays_less_than_a_point_is_named_and_is_no_forfeit() {
    for (white, black) in [('=', '0'), ('0', '0')] {
        let file = [
            trf_line(1, "Player One", "1500", &format!("   2 w {white}")),
            trf_line(2, "Player Two", "1500", &format!("   1 b {black}")),
        ];
        let file = file.map(|line| line.trim_end().to_owned()).join("\n");
        assert_eq!(first_score(&file), None);
        let notes = sheet(&file, None).unwrap().notes;
        assert!(
            notes[1].contains(&format!("has the result {white}:{black}")),
            "{notes:?}"
        );
    }
}
