//! Reading and writing traces.

use std::io::{self, BufReader, Read};

use boardwatch_core::time::Moment;
use boardwatch_core::{Input, Referee, Settings};

use super::mangling::mangle;
use crate::devices::trace::{Playback, TraceLine, TraceReader};

const SAMPLE: &str = r#"{"ms":-5,"type":"wiring","clock_port":true}
{"ms":0,"type":"learnt","version":1,"turned":true,"white_half":"left"}
{"ms":0,"type":"position","board":"7k/8/8/8/8/8/R7/6K1"}
{"ms":0,"type":"game","fen":"7k/8/8/8/8/8/R7/6K1 w - - 0 1"}
{"ms":1,"type":"square","square":"a2","piece":null}
{"ms":2,"type":"square","square":"a3","piece":"R"}
{"ms":3,"type":"clock","white_ms":0,"black_ms":7000,"running":"white","flags":["white"]}
{"ms":4,"type":"claim","by":"black","kind":"flag_fall","pending":false}
{"ms":5,"type":"board_lost"}
{"ms":5,"type":"clock_lost"}
{"ms":5,"type":"clock_turned"}
{"ms":6,"type":"fault","fault":"slow_board","text":"Slow."}
{"ms":7,"type":"mended","fault":"slow_board"}
{"ms":8,"type":"restart"}
{"ms":9,"type":"connected","device":"line","port":"clock"}
{"ms":9,"type":"bytes","device":"dgt","hex":"8e00053400"}
{"ms":9,"type":"bytes","device":"dgt","port":"clock","hex":"8d"}
"#;

fn rewritten(bytes: &[u8]) -> String {
    TraceReader::new(bytes)
        .map(|line| format!("{}\n", line.unwrap()))
        .collect()
}

fn error(text: &str) -> String {
    TraceReader::new(text.as_bytes())
        .find_map(Result::err)
        .expect("an error")
        .to_string()
}

#[test]
fn the_samples_lines_are_written_as_they_were_read() {
    assert_eq!(rewritten(SAMPLE.as_bytes()), SAMPLE);
}

#[test]
fn settings_and_checkpoints_read_back_whole() {
    let mut referee = Referee::new(Settings::default());
    for (now, input) in Playback::new(SAMPLE.as_bytes()).map(Result::unwrap) {
        referee.handle(now, input);
    }
    let settings = Input::Settings(Box::default());
    for input in [settings, Input::Resume(Box::new(referee.checkpoint()))] {
        let line = format!("{}\n", TraceLine::new(Moment(1), input));
        assert_eq!(rewritten(line.as_bytes()), line);
    }
}

#[test]
fn a_trace_with_a_byte_order_mark_and_crlf_reads_like_a_clean_one() {
    let saved = format!("\u{feff}{}", SAMPLE.trim_end().replace('\n', " \r\n\r\n"));
    assert_eq!(rewritten(saved.as_bytes()), SAMPLE);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = saved.encode_utf16().flat_map(order).collect();
        assert_eq!(rewritten(&bytes), SAMPLE);
        let unmarked = TraceReader::new(&bytes[2..]).next().unwrap().unwrap_err();
        assert!(unmarked.cause.contains("save it as UTF-8"), "{unmarked}");
    }
}

#[test]
fn a_note_in_a_windows_code_page_does_no_harm() {
    let line = b"{\"ms\":5,\"type\":\"restart\",\"note\":\"caf\xe9\"}";
    assert_eq!(rewritten(line), "{\"ms\":5,\"type\":\"restart\"}\n");
}

#[test]
fn a_line_is_given_without_waiting_for_the_next() {
    struct NotYetSent;
    impl Read for NotYetSent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader asked for more than the line");
        }
    }
    let line = "\u{feff}{\"ms\":5,\"type\":\"restart\"}\n";
    let utf16: Vec<_> = line.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&line.as_bytes()[3..], line.as_bytes(), &utf16] {
        let first = TraceReader::new(bytes.chain(NotYetSent)).next();
        assert_eq!(first.unwrap().unwrap().ms, Moment(5));
    }
}

#[test]
fn extra_fields_and_fractions_of_a_millisecond_do_no_harm() {
    let line =
        br#"{"type":"square","board":12,"note":{"a":[1]},"piece":"p","square":"e5","ms":1.6}"#;
    let plain = "{\"ms\":2,\"type\":\"square\",\"square\":\"e5\",\"piece\":\"p\"}\n";
    assert_eq!(rewritten(line), plain);
}

#[test]
fn an_error_names_its_line_and_cause() {
    for (line, cause) in [
        (r#"{"ms":4,"type":"restart"}"#, "goes back from 5 to 4"),
        (r#"{"type":"restart"}"#, "missing field `ms`"),
        (r#"{"ms":1e30,"type":"restart"}"#, "out of range"),
        (r#"{"ms":5,"type":"sqare"}"#, "`sqare`"),
        (
            r#"{"ms":5,"type":"square","square":"e9","piece":null}"#,
            "e9",
        ),
        (
            r#"{"ms":5,"type":"square","square":"e4","piece":"X"}"#,
            "FEN letter",
        ),
        (
            r#"{"ms":5,"type":"square","square":"e4","peice":"P"}"#,
            "`piece`",
        ),
        (
            r#"{"ms":5,"type":"clock","white_ms":1,"black_ms":1}"#,
            "`running`",
        ),
        (
            r#"{"ms":5,"type":"position","board":"8/8"}"#,
            "first field of a FEN",
        ),
        (r#"{"ms":5,"type":"game","fen":"start"}"#, "not a FEN"),
        (
            r#"{"ms":5,"type":"bytes","device":"dgt","hex":"8"}"#,
            "hex digits",
        ),
        (
            r#"{"ms":5,"type":"bytes","device":"line","hex":""}"#,
            "kind of board",
        ),
        (r#"{"ms":5,"type":"squ"#, "cut short"),
        (r#"{"ms":5,type:"restart"}"#, "not JSON"),
        (r#"[Event "Club night"]"#, "one JSON object a line"),
    ] {
        let error = error(&format!("{{\"ms\":5,\"type\":\"restart\"}}\n\n{line}"));
        assert!(
            error.starts_with("line 3: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_line_without_end_is_refused() {
    for start in [&b"{"[..], b"\xff\xfe"] {
        let endless = BufReader::new(start.chain(io::repeat(b' ')));
        let errors: Vec<_> = TraceReader::new(endless)
            .map(|line| line.unwrap_err().to_string())
            .collect();
        assert_eq!(errors, ["line 1: longer than the limit of 4 MiB"]);
    }
}

#[test]
fn playback_decodes_bytes_with_what_was_learnt() {
    let dump = format!("86004305{}0b", "00".repeat(62));
    let trace = format!(
        r#"{{"ms":0,"type":"learnt","version":1,"turned":false}}
           {{"ms":1,"type":"bytes","device":"dgt","hex":"{dump}8e00"}}
           {{"ms":2,"type":"bytes","device":"dgt","hex":"050000"}}"#
    );
    let inputs = Playback::new(trace.as_bytes()).map(Result::unwrap);
    let lines: Vec<_> = inputs
        .map(|(ms, input)| TraceLine::new(ms, input).to_string())
        .collect();
    let expected = [
        r#"{"ms":1,"type":"position","board":"K7/8/8/8/8/8/8/7k"}"#,
        r#"{"ms":2,"type":"square","square":"a8","piece":null}"#,
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_mangled_trace_is_played_or_refused() {
    let mut random = fastrand::Rng::with_seed(3);
    let refused = (0..2000).filter(|_| {
        let trace = mangle(SAMPLE.into(), &mut random);
        Playback::new(&trace[..]).any(|input| input.is_err())
    });
    assert!((500..1900).contains(&refused.count()));
}
