//! The config's `[guard]` table.

use std::fmt;

use serde::de::{DeserializeSeed, Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use workdir_core::display::show_url;
use workdir_core::{Levels, Severity};

const LEVELS: [(&str, Severity); 5] = [
    ("off", Severity::Quiet),
    ("note", Severity::Note),
    ("stop", Severity::Stop),
    ("ask", Severity::Ask),
    ("deny", Severity::Deny),
];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a [guard] table")]
pub(super) struct GuardTable {
    #[serde(deserialize_with = "levels")]
    pub(super) levels: Levels,
}

fn levels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Levels, D::Error> {
    deserializer.deserialize_map(LevelsVisitor)
}

struct LevelsVisitor;

/// A known code. It reads its own level, so that an error can name the key.
struct Code(&'static str);

impl<'de> Visitor<'de> for LevelsVisitor {
    type Value = Levels;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a [guard.levels] table")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Levels, A::Error> {
        let mut levels = Levels::default();
        while let Some(code) = map.next_key::<Code>()? {
            levels.set(code.0, map.next_value_seed(code)?);
        }
        Ok(levels)
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let key = String::deserialize(deserializer)?;
        match Levels::CODES.iter().find(|code| **code == key) {
            Some(code) => Ok(Self(code)),
            None => Err(D::Error::custom(format!(
                "`guard.levels.{}` names no finding; the codes are {}",
                show_url(&key),
                Levels::CODES.join(", ")
            ))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Code {
    type Value = Severity;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Severity, D::Error> {
        let text = String::deserialize(deserializer).unwrap_or_default();
        match LEVELS.iter().find(|(name, _)| *name == text.trim()) {
            Some(&(_, severity)) => Ok(severity),
            None => Err(D::Error::custom(format!(
                "`guard.levels.{}` must be one of {}, in quotes",
                self.0,
                LEVELS.map(|(name, _)| name).join(", ")
            ))),
        }
    }
}
