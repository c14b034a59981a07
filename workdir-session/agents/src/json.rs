//! Forgiving JSON access. A field that is missing or of another type is just absent, and a value
//! that nobody asks for is skipped without being built, however large or deep it is.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use workdir_core::time::from_millis;
use workdir_core::{paths, platform};

use crate::ToolCall;

/// Real records have a few dozen fields, unless each field is one of a call's files.
const MAX_KEPT: usize = ToolCall::MAX_FILES + 1;

pub(crate) type Names = &'static [&'static str];

/// A field's name, or a list of names of which the first that is present wins.
pub(crate) trait Key: Copy {
    fn names(&self) -> &[&str];
}

impl Key for &str {
    fn names(&self) -> &[&str] {
        std::slice::from_ref(self)
    }
}

impl Key for &[&str] {
    fn names(&self) -> &[&str] {
        self
    }
}

impl<const N: usize> Key for &[&str; N] {
    fn names(&self) -> &[&str] {
        *self
    }
}

/// An object whose values are not yet read. Each agent names its fields in its own table, so they
/// are looked up by name and not derived.
#[derive(Default)]
pub(crate) struct Object<'a>(Vec<(Bytes<'a>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub(crate) fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    /// The object in `raw`, or an empty one.
    pub(crate) fn of(raw: Option<&'a RawValue>) -> Self {
        raw.and_then(|raw| Self::parse(raw.get()).ok()).unwrap_or_default()
    }

    pub(crate) fn raw(&self, key: impl Key) -> Option<&'a RawValue> {
        // This runs several times for each line of a transcript, and the first byte spares most
        // comparisons.
        let named = |key: &[u8]| {
            let is_it = |name: &[u8]| name.first() == key.first() && name == key;
            self.0.iter().find(|(name, _)| is_it(&name.0)).map(|(_, value)| *value)
        };
        let names = key.names().iter().map(|name| name.as_bytes());
        names.filter_map(named).find(|value| value.get() != "null")
    }

    /// Whether the field is this string, which needs no escapes.
    pub(crate) fn is(&self, key: impl Key, expected: &str) -> bool {
        self.raw(key).is_some_and(|raw| {
            raw.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) == Some(expected)
        })
    }

    pub(crate) fn object(&self, key: impl Key) -> Self {
        Self::of(self.raw(key))
    }

    /// The items of a list, each read when it is asked for.
    fn items<K: Key>(&self, key: K) -> impl Iterator<Item = &'a RawValue> + use<'a, K> {
        let mut rest = self.raw(key).and_then(|raw| raw.get().strip_prefix('['));
        std::iter::from_fn(move || {
            let text = rest?;
            let item: &RawValue =
                Deserialize::deserialize(&mut serde_json::Deserializer::from_str(text)).ok()?;
            rest = text[span(text, item).end..].trim_start().strip_prefix(',');
            Some(item)
        })
    }

    /// The objects in a list.
    pub(crate) fn objects<K: Key>(&self, key: K) -> impl Iterator<Item = Self> + use<'a, K> {
        self.items(key).filter(|raw| raw.get().starts_with('{')).map(|raw| Self::of(Some(raw)))
    }

    /// The strings in a list.
    pub(crate) fn texts<K: Key>(&self, key: K) -> impl Iterator<Item = Cow<'a, str>> + use<'a, K> {
        self.items(key).filter_map(text)
    }

    /// A message's text, which is a string or a list of parts.
    pub(crate) fn message(&self, key: impl Key) -> Option<Cow<'a, str>> {
        self.text(key).or_else(|| self.objects(key).find_map(|part| part.text("text")))
    }

    /// Whether the value's JSON holds this text anywhere, which is quicker to learn than its shape.
    pub(crate) fn mentions(&self, key: impl Key, needle: &str) -> bool {
        self.raw(key).is_some_and(|raw| raw.get().contains(needle))
    }

    /// A string that is not empty.
    pub(crate) fn text(&self, key: impl Key) -> Option<Cow<'a, str>> {
        text(self.raw(key)?).filter(|text| !text.is_empty())
    }

    pub(crate) fn string(&self, key: impl Key) -> Option<String> {
        self.text(key).map(Cow::into_owned)
    }

    pub(crate) fn path(&self, key: impl Key) -> Option<PathBuf> {
        path(&self.text(key)?)
    }

    /// An absolute path. Any other cannot serve as a working folder.
    pub(crate) fn folder(&self, key: impl Key) -> Option<PathBuf> {
        self.path(key).filter(|path| path.is_absolute())
    }

    /// A time in RFC 3339, or in milliseconds since 1970.
    pub(crate) fn time(&self, key: impl Key) -> Option<SystemTime> {
        match self.text(key) {
            Some(text) => text.parse::<jiff::Timestamp>().ok()?.try_into().ok(),
            None => self.raw(key)?.get().parse().ok().map(from_millis),
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Cow<'_, str>, &'a RawValue)> {
        self.0.iter().map(|(name, value)| (lossy(&name.0), *value))
    }
}

pub(super) fn text(raw: &RawValue) -> Option<Cow<'_, str>> {
    let quoted = raw.get().strip_prefix('"')?.strip_suffix('"')?;
    if !quoted.contains('\\') {
        return Some(quoted.into());
    }
    let bytes = serde_json::from_str::<Bytes<'_>>(raw.get()).ok()?;
    Some(into_text(bytes.0.into_owned()).into())
}

/// The path in `text`, unless it is too long to name a file even once its dots are folded away.
pub(super) fn path(text: &str) -> Option<PathBuf> {
    let path = platform::native(text.as_ref());
    if text.len() <= paths::MAX_PATH {
        return Some(path.into_owned());
    }
    let folded = paths::normalize(&path);
    (folded.as_os_str().len() <= paths::MAX_PATH).then(|| folded.as_path().to_owned())
}

/// Where `value` lies in `text`, which it was parsed from.
pub(super) fn span(text: &str, value: &RawValue) -> Range<usize> {
    let start = value.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + value.get().len()
}

/// A string as its bytes, because JavaScript cuts strings in the middle of a surrogate pair.
struct Bytes<'a>(Cow<'a, [u8]>);

struct BytesVisitor;
struct ObjectVisitor;

impl<'de> Deserialize<'de> for Bytes<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(BytesVisitor)
    }
}

impl<'de> Visitor<'de> for BytesVisitor {
    type Value = Bytes<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(Bytes(bytes.into()))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Bytes(bytes.to_vec().into()))
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor)
    }
}

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = Object<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::with_capacity(24);
        while let Some(field) = map.next_entry()? {
            if fields.len() < MAX_KEPT {
                fields.push(field);
            }
        }
        Ok(Object(fields))
    }
}

/// As [`lossy`], with no copy of valid text.
pub(super) fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|bad| lossy(bad.as_bytes()).into_owned())
}

/// Whether the bytes are over `limit` as text, in which each invalid one may take three.
pub(super) fn is_over(limit: usize, bytes: &[u8]) -> bool {
    let length = |chunk: std::str::Utf8Chunk<'_>| {
        chunk.valid().len() + if chunk.invalid().is_empty() { 0 } else { 3 }
    };
    bytes.len() > limit / 3 && bytes.utf8_chunks().map(length).sum::<usize>() > limit
}

/// `from_utf8` is several times as fast as `from_utf8_lossy` on valid text.
pub(super) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
