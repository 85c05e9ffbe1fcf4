//! Pairings and rosters. A file's kind is told from its content, so only the seeds differ.

use std::io::{Cursor, Write};

use boardwatch::unstable::readers::{Pairings, RosterFile};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Target, texts};

fn read(bytes: &[u8]) -> bool {
    let is_round = Pairings::read(bytes).is_ok_and(|pairings| {
        let last = pairings.rounds().last().copied();
        pairings.round(last).is_ok()
    });
    RosterFile::read(bytes).is_ok() || is_round
}

pub const CSV: Target = Target {
    name: "csv",
    read,
    seeds: || {
        texts([
            "Round 2\nBd,White,Rtg,Result,Black,Rtg\n1,\"One, A\",2071,½-½,Twö,unr.\n,Three,900,,BYE,\n",
            "Section;Round;White;Black\r\nOpen;1;GM One (2500);Two (1500P12)\r\n",
            "last_name\tfirst_name\tRating\tClub games\tBeginner?\nOne\tPlayer\t1500\t25\tx\n",
        ])
    },
};

pub const PGN: Target = Target {
    name: "pgn",
    read,
    seeds: || {
        texts([concat!(
            "[Event \"Open\"]\n[Round \"1.1\"]\n[White \"Öne, \\\"A\\\"\"]\n[Black \"Two\"]\n",
            "[WhiteElo \"1500\"]\n[Result \"1-0\"]\n\n1. e4 {x} e5 ; y\n1-0\n\n",
            "[Round \"1\"]\n[Board \"2\"]\n[White \"Three\"]\n[Black \"Four\"]\n\n*\n"
        )])
    },
};

pub const TRF: Target = Target {
    name: "trf",
    read,
    seeds: || {
        let line = |rank, name, rating, rounds| {
            format!(
                "001 {rank:>4}      {name:<33} {rating:>4}{:39}{rounds}\n",
                ""
            )
        };
        texts(["012 Example Open\n".to_owned()
            + &line(1, "One", "2000", "   2 w 0     3 b  ")
            + &line(2, "Twö", "", "   1 b 1  0000 - U")
            + &line(3, "Three", "900", "0000 - H     1 w  ")])
    },
};

/// The input is the parts with a NUL between each two, since no mutation would pass a zip's CRC.
pub const XLSX: Target = Target {
    name: "xlsx",
    read: |bytes| {
        read(&archive(
            bytes.split(|&it| it == 0),
            CompressionMethod::Stored,
        )) | read(bytes)
    },
    seeds: || {
        let rows = r#"<dimension ref="A1:C2"/><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c>
            <c r="B1" t="str"><v>Elo</v></c><c r="C1" t="s"><v>1</v></c></row>
            <row r="2"><c t="inlineStr"><is><t>One</t></is></c><c s="0"><f>1</f><v>1500</v></c>
            <c r="C2" t="s"><v>2</v></c><c s="1"><v>45000.5</v></c></row></sheetData>"#;
        let strings = "<si><t>White</t></si><si><r><t>Black</t></r></si><si><t>T&amp;o</t></si>";
        let parts = parts(rows, &format!("<sst uniqueCount=\"3\">{strings}</sst>"));
        vec![parts.join("\0").into(), workbook(&parts)]
    },
};

const PART_NAMES: [&str; 6] = [
    "_rels/.rels",
    "xl/_rels/workbook.xml.rels",
    "xl/workbook.xml",
    "xl/styles.xml",
    "xl/sharedStrings.xml",
    "xl/worksheets/sheet1.xml",
];

/// What a workbook of one sheet holds, in the order of [`PART_NAMES`].
pub fn parts(sheet: &str, strings: &str) -> [String; 6] {
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |role, target| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{kind}/{role}" Target="{target}"/></Relationships>"#
        )
    };
    [
        link("officeDocument", "xl/workbook.xml"),
        link("worksheet", "worksheets/sheet1.xml"),
        format!(
            r#"<workbook xmlns:r="{kind}"><sheets><sheet name="Round 4" r:id="r1"/></sheets></workbook>"#
        ),
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#
            .into(),
        strings.into(),
        format!("<worksheet>{sheet}</worksheet>"),
    ]
}

pub fn workbook(parts: &[String; 6]) -> Vec<u8> {
    archive(
        parts.iter().map(String::as_bytes),
        CompressionMethod::DEFLATE,
    )
}

fn archive<'a>(parts: impl Iterator<Item = &'a [u8]>, method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(method);
    for (name, content) in PART_NAMES.into_iter().zip(parts) {
        zip.start_file(name, options).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
