//! Points, exactly.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg};

use serde::{Serialize, Serializer};

/// A score or a tie-break, in hundredths. In JSON it is a plain number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Points(i64);

impl Points {
    pub const ZERO: Self = Self(0);
    pub const HALF: Self = Self(50);
    pub const ONE: Self = Self(100);

    pub fn times(self, count: usize) -> Self {
        Self(self.0 * count as i64)
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Neg for Points {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul for Points {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0 / 100)
    }
}

impl Div<usize> for Points {
    type Output = Self;

    fn div(self, count: usize) -> Self {
        Self(self.0 / count as i64)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 100 {
            0 => serializer.serialize_i64(self.0 / 100),
            _ => serializer.serialize_f64(self.as_f64()),
        }
    }
}
