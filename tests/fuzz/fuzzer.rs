//! libFuzzer, on the target that `FUZZ_TARGET` names. All share one binary, to be linked once.

#![no_main]

mod targets;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.unwrap_or_else(|| {
        TARGETS.iter().for_each(|it| println!("{}", it.name));
        process::exit(if name.is_empty() { 0 } else { 2 })
    })
});

fn write_seeds() {
    let seeds = (TARGET.seeds)();
    if let Some(corpus) = env::var_os("FUZZ_CORPUS") {
        for (number, seed) in seeds.iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).unwrap();
        }
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    (TARGET.read)(bytes);
});
