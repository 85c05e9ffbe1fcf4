//! A trace, through the sensors and the referee.

use boardwatch::unstable::readers::{Playback, TraceLine};
use boardwatch_core::time::Moment;
use boardwatch_core::{Input, Referee, Settings};

use super::{Target, texts};

/// A game with a touch-move, an illegal move and a flag.
pub const GAME: &str = r#"{"ms":0,"type":"position","board":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"}
{"ms":2000,"type":"clock","white_ms":9000,"black_ms":9000,"running":"white","flags":[]}
{"ms":3000,"type":"square","square":"e2","piece":null}
{"ms":3400,"type":"square","square":"e4","piece":"P"}
{"ms":4000,"type":"clock","white_ms":7000,"black_ms":9000,"running":"black","flags":[]}
{"ms":5000,"type":"square","square":"g8","piece":null}
{"ms":6500,"type":"square","square":"g8","piece":"n"}
{"ms":7000,"type":"square","square":"e7","piece":null}
{"ms":7400,"type":"square","square":"e5","piece":"p"}
{"ms":8000,"type":"clock","white_ms":7000,"black_ms":5000,"running":"white","flags":[]}
{"ms":10000,"type":"square","square":"g1","piece":null}
{"ms":10400,"type":"square","square":"g3","piece":"N"}
{"ms":11000,"type":"clock","white_ms":4000,"black_ms":5000,"running":"black","flags":[]}
{"ms":16000,"type":"clock","white_ms":4000,"black_ms":0,"running":"black","flags":["black"]}
{"ms":17000,"type":"claim","by":"black","kind":"illegal_move","pending":true}
"#;

const RARER_LINES: &str = r#"{"ms":0,"type":"wiring","clock_port":true}
{"ms":0,"type":"learnt","version":1,"turned":true,"white_half":"left"}
{"ms":0,"type":"position","board":"7k/P7/8/8/8/8/8/4K2R"}
{"ms":0,"type":"game","fen":"7k/P7/8/8/8/8/8/4K2R b K - 98 70"}
{"ms":1,"type":"action","id":"a","td":"T","game_number":1,"ply":0,"do":"note","text":"x"}
{"ms":5,"type":"board_lost"}
{"ms":5,"type":"clock_turned"}
{"ms":6,"type":"fault","fault":"slow_board","text":"Slow."}
{"ms":7,"type":"mended","fault":"slow_board"}
{"ms":8,"type":"restart"}
{"ms":9,"type":"bytes","device":"dgt","port":"clock","hex":"8d000a00050000050008"}
"#;

pub const TRACE: Target = Target {
    name: "trace",
    read: |bytes| {
        let mut referee = Referee::new(Settings::default());
        let is_whole = play(&mut referee, bytes);
        assert_resumable(&referee);
        referee.finish();
        is_whole
    },
    seeds: || {
        let settings = TraceLine::new(Moment(0), Input::Settings(Box::default()));
        let resume = TraceLine::new(Moment(0), Input::Resume(Box::new(in_play().checkpoint())));
        texts([
            GAME.to_owned(),
            RARER_LINES.to_owned(),
            format!("{settings}\n{GAME}"),
            format!(
                "{resume}\n{}",
                GAME.replace("pppppppp/8/8/8/8/PPPPPPPP", "pppp1ppp/8/4p3/4P3/8/PPPP1PPP")
            ),
        ])
    },
};

fn play(referee: &mut Referee, trace: &[u8]) -> bool {
    Playback::new(trace).all(|line| line.map(|(now, input)| referee.handle(now, input)).is_ok())
}

/// A referee that has seen [`GAME`].
pub fn in_play() -> Referee {
    let mut referee = Referee::new(Settings::default());
    assert!(play(&mut referee, GAME.as_bytes()));
    referee
}

/// Asserts that the referee's checkpoint reads back, without which a restart would lose the game.
pub fn assert_resumable(referee: &Referee) {
    referee.view();
    let resume = TraceLine::new(Moment(0), Input::Resume(Box::new(referee.checkpoint())));
    TraceLine::parse(&resume.to_string()).unwrap();
}
