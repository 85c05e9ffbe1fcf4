//! Compares what a release said with what is said now.

use serde_json::Value;

/// A later version may add fields, but may change none.
pub fn includes(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().all(|(key, then)| includes(&now[key], then))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(a, b)| includes(a, b))
        }
        _ => now == then,
    }
}
