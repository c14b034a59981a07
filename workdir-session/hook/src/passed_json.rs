//! Passes a tool's JSON on as text, because a tree of it can take a hundred times its size.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use workdir_agents::plain_text;

/// The JSON in `text` as an object on one line. Any other value goes under `key`, and what a strict
/// reader would refuse, such as half a surrogate pair, goes there as a string.
pub(super) fn object(text: &str, key: &str) -> String {
    if serde_json::from_str::<Valid>(text).is_err() {
        return format!("{{\"{key}\":{}}}", serde_json::Value::from(plain_text(text)));
    }
    // In valid JSON these are never inside a string.
    let line = text.replace(['\r', '\n'], "");
    if line.starts_with('{') { line } else { format!("{{\"{key}\":{line}}}") }
}

/// Any value. Unlike `IgnoredAny`, it has its strings, numbers and depth checked.
struct Valid;

impl<'de> Deserialize<'de> for Valid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

impl<'de> Visitor<'de> for Valid {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        while fields.next_entry::<Self, Self>()?.is_some() {}
        Ok(self)
    }
}
