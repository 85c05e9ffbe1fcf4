//! Joins the changes of two TDs who have one form open.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::refusal::{Refused, refuse};

/// Gives `current` each field that the TD has changed from `seen` to `wanted`. It refuses if another
/// TD has changed that field too. With nothing `seen`, all of `wanted` counts.
pub fn merge<T: Serialize + DeserializeOwned>(
    current: &T,
    seen: Option<T>,
    wanted: T,
) -> Result<T, Refused> {
    let Some(seen) = seen else { return Ok(wanted) };
    let [mut merged, seen, wanted] = [current, &seen, &wanted].map(|it| json!(it));
    let fields = [&seen, &wanted].map(Value::as_object);
    for field in fields.into_iter().flatten().flat_map(|it| it.keys()) {
        let (now, seen, wanted) = (&merged[field], &seen[field], &wanted[field]);
        if wanted == seen {
            continue;
        }
        if now != seen && now != wanted {
            return refuse(format!(
                "Another TD has changed the {} to {}. Save again to replace that.",
                field.trim_end_matches("_s").replace('_', " "),
                in_words(field, now)
            ));
        }
        merged[field] = wanted.clone();
    }
    serde_json::from_value(merged).or_else(|error| refuse(format!("That cannot be used: {error}.")))
}

fn in_words(field: &str, value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::Bool(true) => "yes".to_owned(),
        Value::Bool(false) => "no".to_owned(),
        _ if field.ends_with("_s") => format!("{value} seconds"),
        _ => value.to_string(),
    }
}
