//! Damage to bytes, for the tests of decoders and parsers.

pub fn mangle(mut bytes: Vec<u8>, random: &mut fastrand::Rng) -> Vec<u8> {
    for _ in 0..random.usize(..4) {
        let (at, other) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
        match random.u8(..6) {
            0 => bytes[at] = random.u8(..),
            1 => bytes[at] = random.u8(..16),
            2 => bytes[at] = bytes[other],
            3 => bytes.swap(at, other),
            4 => bytes.insert(at, bytes[other]),
            _ => bytes.truncate(at + 1),
        }
    }
    bytes
}
