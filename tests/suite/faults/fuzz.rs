//! Keeps the fuzzer's targets in working order, and its findings mended.

#[path = "../../fuzz/targets/mod.rs"]
pub mod targets;

use fastrand::Rng;
use targets::TARGETS;

use crate::devices::noise::mangle;

#[test]
fn each_target_accepts_its_seeds_and_survives_their_mangling() {
    for target in TARGETS {
        let (mut dice, seeds) = (Rng::with_seed(5), (target.seeds)());
        for seed in &seeds {
            let text = String::from_utf8_lossy(seed);
            assert!((target.read)(seed), "{} refuses {text}", target.name);
        }
        for seed in seeds.iter().cycle().take(60) {
            (target.read)(&mangle(seed.clone(), &mut dice));
        }
        assert!(!(target.read)(b"\x01"), "{} takes anything", target.name);
    }
}
