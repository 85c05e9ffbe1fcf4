//! The libusb path, against a device that umockdev plays back.

use std::process::Command;

use shakmaty::Board;

use super::driver_rig::DriverRig;
use super::{AFTER_E4, board};
use crate::devices::usb_devices;

const NODE: &str = "/dev/bus/usb/001/002";

/// A HID device of Chessnut's, with interrupt endpoints 0x83 and 0x04 of 64 bytes.
const DESCRIPTORS: [&str; 6] = [
    "12 01 0002 00 00 00 40 802D 0380 0001 00 00 00 01",
    "09 02 2900 01 01 00 80 32",
    "09 04 00 00 02 03 00 00 00",
    "09 21 1101 00 01 22 1900",
    "07 05 83 03 4000 0A",
    "07 05 04 03 4000 0A",
];

fn device() -> String {
    let descriptors = DESCRIPTORS.concat().replace(' ', "");
    format!(
        "P: /devices/usb1/1-1\nN: bus/usb/001/002={descriptors}\n\
         E: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: DEVNAME={NODE}\nE: BUSNUM=001\nE: DEVNUM=002\n\
         A: busnum=1\\n\nA: devnum=2\\n\nA: speed=12\\n\nA: bConfigurationValue=1\\n\n\
         H: descriptors={descriptors}\n"
    )
}

/// The recorded transfers. The command to stream is answered with two snapshots, and then as if
/// unplugged.
fn transfers() -> String {
    let snapshot = |middle: &str, second_rank: &str| {
        let report = format!("013D5823318544444444{middle}{second_rank}A6C99B6A");
        format!(" USBDEVFS_REAPURBNDELAY 0 1 131 0 0 64 63 0 {report:0<126}\n")
    };
    [
        format!("@DEV {NODE}\nUSBDEVFS_GET_CAPABILITIES 0 7D000000\n"),
        "USBDEVFS_REAPURBNDELAY 0 1 4 0 0 3 3 0 210100\n".into(),
        snapshot("00000000000000000000000000000000", "77777777"),
        snapshot("00000000000000000070000000000000", "77077777"),
        " USBDEVFS_REAPURBNDELAY 0 1 131 -108 0 64 0 0 \n".into(),
    ]
    .concat()
}

#[test]
fn a_chessnut_board_is_found_read_and_lost_through_libusb() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("device"), device()).unwrap();
    std::fs::write(directory.path().join("transfers"), transfers()).unwrap();
    let output = Command::new("umockdev-run")
        .current_dir(&directory)
        .args([
            "--device",
            "device",
            "--ioctl",
            &format!("{NODE}=transfers"),
            "--",
        ])
        .arg(std::env::current_exe().unwrap())
        .args([
            "--ignored",
            "--exact",
            "devices::tests::usb::inside_umockdev",
        ])
        .output()
        .expect("umockdev-run, which tests/run installs");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(text.contains("1 passed"), "{text}");
}

#[test]
#[ignore = "the test above runs it under umockdev"]
fn inside_umockdev() {
    assert!(
        std::env::var_os("UMOCKDEV_DIR").is_some(),
        "it would open real devices"
    );
    let mut rig = DriverRig::new(usb_devices, None, None);
    for losses in 1..=2 {
        rig.until(|inputs| inputs.board == Some(Board::new()));
        rig.until(|inputs| inputs.board == Some(board(AFTER_E4)));
        rig.until(|inputs| inputs.count("BoardLost") == losses);
    }
}
