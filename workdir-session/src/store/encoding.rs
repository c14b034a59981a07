//! How the stored formats spell paths and times.

/// An absolute path as text, with `%XX` for `%`, brackets, controls and bytes that are not UTF-8.
pub(crate) mod exact_path {
    use std::fmt::Write;
    use std::path::{Path, PathBuf};

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use workdir_core::paths;

    pub(crate) fn encode(path: &Path) -> String {
        let mut text = String::new();
        for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
            for c in chunk.valid().chars() {
                match c {
                    '%' | '[' | '{' | '\0'..' ' => {
                        let _ = write!(text, "%{:02X}", u32::from(c));
                    }
                    _ => text.push(c),
                }
            }
            for byte in chunk.invalid() {
                let _ = write!(text, "%{byte:02X}");
            }
        }
        text
    }

    pub(crate) fn decode(text: &str) -> Option<PathBuf> {
        let bytes: Vec<_> = percent_encoding::percent_decode_str(text).collect();
        Some(paths::from_bytes(&bytes)).filter(|path| path.is_absolute())
    }

    pub(crate) fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&encode(path))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<PathBuf, D::Error> {
        decode(&String::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("not an absolute path"))
    }
}

/// A time as milliseconds since 1970.
pub(crate) mod milliseconds {
    use std::time::SystemTime;

    use serde::{Deserialize, Deserializer, Serializer};
    use workdir_core::time::{from_millis, to_millis};

    pub(crate) fn serialize<S: Serializer>(
        time: &SystemTime,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(to_millis(*time))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<SystemTime, D::Error> {
        u64::deserialize(deserializer).map(from_millis)
    }
}
