//! DGT's three result pieces.

use shakmaty::Board;

use super::sensor_rig::{DGT, SensorRig};

const DRAW: u8 = 0x0d;
const WHITE_WINS: u8 = 0x0e;
const BLACK_WINS: u8 = 0x0f;

fn put(rig: &mut SensorRig, square: u8, code: u8) {
    rig.read(DGT, [0x8e, 0, 5, square, code]);
}

fn told(rig: &mut SensorRig) -> String {
    std::mem::take(&mut rig.inputs.others).join(" ")
}

#[test]
fn each_piece_is_told_when_it_comes_and_goes_and_its_square_stays_empty() {
    for (code, result) in [
        (DRAW, "Draw"),
        (WHITE_WINS, "WhiteWins"),
        (BLACK_WINS, "BlackWins"),
    ] {
        let mut rig = SensorRig::new();
        put(&mut rig, 35, code);
        assert_eq!(told(&mut rig), format!("ResultPiece(Some({result}))"));
        assert_eq!(rig.inputs.board, Some(Board::new()));
        put(&mut rig, 35, 0);
        assert_eq!(told(&mut rig), "ResultPiece(None)");
    }
}

#[test]
fn two_pieces_that_disagree_signal_nothing_until_one_is_taken_off() {
    let mut rig = SensorRig::new();
    put(&mut rig, 27, WHITE_WINS);
    told(&mut rig);
    put(&mut rig, 28, BLACK_WINS);
    assert_eq!(told(&mut rig), "ResultPiece(None)");
    put(&mut rig, 27, 0);
    assert_eq!(told(&mut rig), "ResultPiece(Some(BlackWins))");
}

#[test]
fn a_piece_in_a_whole_board_is_told_once_even_across_a_restart() {
    let mut dump = [&[0x86, 0, 67][..], &[0; 64]].concat();
    dump[3 + 63] = DRAW;
    let mut rig = SensorRig::empty();
    rig.read(DGT, dump.clone());
    rig.read(DGT, dump.clone());
    assert_eq!(told(&mut rig), "ResultPiece(Some(Draw))");
    rig.restart();
    rig.read(DGT, dump);
    assert_eq!(told(&mut rig), "");
    rig.restart();
    rig.dump(Board::new());
    assert_eq!(told(&mut rig), "ResultPiece(None)");
}
