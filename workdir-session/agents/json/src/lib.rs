//! Forgiving JSON access. A field that is missing or of another type is just absent, and a value
//! that nobody asks for is skipped without being built, however large or deep it is.

mod skim;
mod words;

use std::borrow::Cow;
use std::cell::Cell;
use std::ffi::OsStr;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::SystemTime;

use memchr::{memchr, memmem};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use workdir_core::time::from_millis;
use workdir_core::{paths, platform};

pub use self::words::Words;

/// How many of an object's fields are kept. Real records have a few dozen, unless each field is one
/// of a call's files.
pub const MAX_FIELDS: usize = 4097;
const USUAL_FIELDS: usize = 20;

/// The names that a field may have.
pub type Names = &'static [&'static str];

/// A field's name, or a list of names of which the first that is present wins.
pub trait Key: Copy {
    /// The names, in the order in which they are tried.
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

/// A value that is not yet read.
#[derive(Clone, Copy, Debug)]
pub struct Raw<'a> {
    bytes: &'a [u8],
    /// Text that has not been checked has a flag, which is set if a part that is read is no JSON.
    is_damaged: Option<&'a Cell<bool>>,
}

impl<'a> Raw<'a> {
    /// A value that may be damaged. The flag is set once a part that is read proves to be.
    pub fn unchecked(bytes: &'a [u8], is_damaged: &'a Cell<bool>) -> Self {
        Self { bytes, is_damaged: Some(is_damaged) }
    }

    /// Its JSON.
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// Where it lies in `text`, which it was parsed from.
    pub fn span(self, text: &str) -> Range<usize> {
        let start = self.bytes.as_ptr().addr() - text.as_ptr().addr();
        start..start + self.bytes.len()
    }

    /// Its text, if it is a string.
    pub fn text(self) -> Option<Cow<'a, str>> {
        Some(match self.unescaped()? {
            Cow::Borrowed(bytes) => lossy(bytes),
            Cow::Owned(bytes) => into_text(bytes).into(),
        })
    }

    /// False only for a string whose text is seen not to start with `start` without decoding it.
    pub fn may_start_with(self, start: &str) -> bool {
        let Some(quoted) = self.quoted() else { return true };
        for (at, wanted) in start.bytes().enumerate() {
            match quoted.get(at..) {
                // Only this kind of escape can stand for a letter.
                Some([b'\\', kind, ..]) => return *kind == b'u' || !wanted.is_ascii_alphabetic(),
                Some([byte, ..]) if *byte == wanted => {}
                _ => return false,
            }
        }
        true
    }

    /// Its fields, if it is an object.
    pub fn object(self) -> Option<Object<'a>> {
        if !self.bytes.starts_with(b"{") {
            return None;
        }
        match self.split_object(self.bytes) {
            Some((object, [])) => Some(object),
            _ => self.damaged(),
        }
    }

    /// The object that `rest` starts with, and what follows it.
    fn split_object(self, rest: &'a [u8]) -> Option<(Object<'a>, &'a [u8])> {
        let mut object = Object(Vec::with_capacity(USUAL_FIELDS));
        let after = skim::fields(
            rest,
            #[inline(always)]
            |field| {
                let name = Self { bytes: field.name, ..self };
                let value = Self { bytes: field.value, ..self };
                if field.is_plain {
                    object.keep(name.quoted()?.into(), value);
                } else {
                    object.keep(name.unescaped()?, value);
                }
                Some(())
            },
        )?;
        Some((object, after))
    }

    /// The value that `rest` starts with, and what follows it.
    fn split_value(self, rest: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (bytes, after) = skim::split_value(rest)?;
        Some((Self { bytes, ..self }, after))
    }

    /// Splits off the item that `rest` starts with, and gives its fields if it is an object.
    fn split_item(self, rest: &'a [u8]) -> Option<(Option<Object<'a>>, &'a [u8])> {
        if let Some((object, after)) = self.split_object(rest) {
            return Some((Some(object), after));
        }
        // A damaged object loses no other, if its end can still be found.
        let (value, after) = self.split_value(rest)?;
        Some((value.object(), after))
    }

    /// What lies between a string's quotes.
    fn quoted(self) -> Option<&'a [u8]> {
        self.bytes.strip_prefix(b"\"")?.strip_suffix(b"\"")
    }

    fn unescaped(self) -> Option<Cow<'a, [u8]>> {
        let quoted = self.quoted()?;
        if memchr(b'\\', quoted).is_none() {
            return Some(quoted.into());
        }
        match serde_json::from_slice(self.bytes) {
            Ok(Bytes(bytes)) => Some(bytes),
            Err(_) => self.damaged(),
        }
    }

    fn damaged<T>(self) -> Option<T> {
        self.is_damaged?.set(true);
        None
    }
}

/// An object whose values are not yet read. Each agent names its fields in its own table, so they
/// are looked up by name and not derived.
#[derive(Debug, Default)]
pub struct Object<'a>(Vec<(Cow<'a, [u8]>, Raw<'a>)>);

impl<'a> Object<'a> {
    /// Checks the whole text, which [`Raw::object`] does not.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    /// The object in `raw`, or an empty one.
    pub fn of(raw: Option<Raw<'a>>) -> Self {
        raw.and_then(Raw::object).unwrap_or_default()
    }

    #[inline(always)]
    fn keep(&mut self, name: Cow<'a, [u8]>, value: Raw<'a>) {
        if self.0.len() < MAX_FIELDS {
            self.0.push((name, value));
        }
    }

    /// A field that is not null. This runs several times for each line of a transcript. Inlined, it
    /// compares each name with a constant.
    #[inline(always)]
    pub fn raw(&self, key: impl Key) -> Option<Raw<'a>> {
        for wanted in key.names() {
            if let Some((_, value)) = self.0.iter().find(|(name, _)| **name == *wanted.as_bytes())
                && value.bytes != b"null"
            {
                return Some(*value);
            }
        }
        None
    }

    /// Whether the field is this string, which needs no escapes.
    #[inline(always)]
    pub fn is(&self, key: impl Key, expected: impl AsRef<OsStr>) -> bool {
        self.raw(key).and_then(Raw::quoted) == Some(expected.as_ref().as_encoded_bytes())
    }

    /// The object in a field, or an empty one.
    pub fn object(&self, key: impl Key) -> Self {
        Self::of(self.raw(key))
    }

    /// The objects in a list.
    pub fn objects<K: Key>(&self, key: K) -> impl Iterator<Item = Self> + use<'a, K> {
        items(self.raw(key), Raw::split_item)
    }

    /// The strings in a list.
    pub fn texts<K: Key>(&self, key: K) -> impl Iterator<Item = Cow<'a, str>> + use<'a, K> {
        items(self.raw(key), |list, rest| {
            let (item, after) = list.split_value(rest)?;
            Some((item.text(), after))
        })
    }

    /// A message's text, which is a string or a list of parts.
    pub fn message(&self, key: impl Key) -> Option<Cow<'a, str>> {
        self.text(key).or_else(|| self.objects(key).find_map(|part| part.text("text")))
    }

    /// Whether the value's JSON holds this text anywhere, which is quicker to learn than its shape.
    pub fn mentions(&self, key: impl Key, needle: &str) -> bool {
        self.raw(key).is_some_and(|raw| memmem::find(raw.bytes, needle.as_bytes()).is_some())
    }

    /// A string that is not empty.
    #[inline(always)]
    pub fn text(&self, key: impl Key) -> Option<Cow<'a, str>> {
        self.raw(key)?.text().filter(|text| !text.is_empty())
    }

    /// The same, as a string of its own.
    pub fn string(&self, key: impl Key) -> Option<String> {
        self.text(key).map(Cow::into_owned)
    }

    /// A number that fits the type.
    pub fn number<T: FromStr>(&self, key: impl Key) -> Option<T> {
        str::from_utf8(self.raw(key)?.bytes).ok()?.parse().ok()
    }

    /// A string as a [`path`].
    pub fn path(&self, key: impl Key) -> Option<PathBuf> {
        path(&self.text(key)?)
    }

    /// An absolute path. Any other cannot serve as a working folder.
    pub fn folder(&self, key: impl Key) -> Option<PathBuf> {
        self.path(key).filter(|path| path.is_absolute())
    }

    /// A time in RFC 3339, or in milliseconds since 1970.
    #[inline]
    pub fn time(&self, key: impl Key) -> Option<SystemTime> {
        // humantime reads only UTC, which nearly every record is in, but it is far quicker.
        if let Ok(text) = str::from_utf8(self.raw(key)?.quoted().unwrap_or_default())
            && let Ok(time) = humantime::parse_rfc3339(text)
        {
            return Some(time);
        }
        let Some(text) = self.text(key) else { return self.number(key).map(from_millis) };
        text.parse::<jiff::Timestamp>().ok()?.try_into().ok()
    }

    /// Each field's name and value.
    pub fn entries(&self) -> impl Iterator<Item = (Cow<'_, str>, Raw<'a>)> {
        self.0.iter().map(|(name, value)| (lossy(name), *value))
    }
}

/// What `split` makes of the items of a list, each when it is asked for.
fn items<'a, T>(
    list: Option<Raw<'a>>,
    split: impl Fn(Raw<'a>, &'a [u8]) -> Option<(Option<T>, &'a [u8])>,
) -> impl Iterator<Item = T> {
    let rest = list.and_then(|list| list.bytes.strip_prefix(b"["));
    let mut rest = rest.filter(|rest| rest.trim_ascii() != b"]");
    std::iter::from_fn(move || {
        let list = list?;
        loop {
            let (item, after) =
                split(list, rest.take()?.trim_ascii_start()).or_else(|| list.damaged())?;
            let after = after.trim_ascii_start();
            if after != b"]" {
                rest = after.strip_prefix(b",").or_else(|| list.damaged());
            }
            if item.is_some() {
                return item;
            }
        }
    })
}

/// The path in `text`, unless it is too long to name a file even once its dots are folded away.
pub fn path(text: &str) -> Option<PathBuf> {
    let path = platform::native(text.as_ref());
    if text.len() <= paths::MAX_PATH {
        return Some(path.into_owned());
    }
    let folded = paths::normalize(&path);
    (folded.as_os_str().len() <= paths::MAX_PATH).then(|| folded.as_path().to_owned())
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

impl<'de> Deserialize<'de> for Raw<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?;
        Ok(Self { bytes: raw.get().as_bytes(), is_damaged: None })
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
        let mut object = Object(Vec::with_capacity(USUAL_FIELDS));
        while let Some((Bytes(name), value)) = map.next_entry()? {
            object.keep(name, value);
        }
        Ok(object)
    }
}

/// As [`lossy`], with no copy of valid text.
pub fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|bad| lossy(bad.as_bytes()).into_owned())
}

/// Whether the bytes are over `limit` as text, in which each invalid one may take three.
pub fn is_over(limit: usize, bytes: &[u8]) -> bool {
    let length = |chunk: std::str::Utf8Chunk<'_>| {
        chunk.valid().len() + if chunk.invalid().is_empty() { 0 } else { 3 }
    };
    bytes.len() > limit / 3 && bytes.utf8_chunks().map(length).sum::<usize>() > limit
}

/// The bytes as text. `from_utf8` is several times as fast as `from_utf8_lossy` on valid ones.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
