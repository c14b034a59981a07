//! Forgiving JSON access. A field that is missing or of another type is just absent, and a value
//! that nobody asks for is skipped without being built, however large or deep it is.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// Real records have a few dozen fields or items; this bounds the memory for any other.
const MOST_KEPT: usize = 1024;

#[derive(Default)]
pub(super) struct Object<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub(super) fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    /// Reads an object and the one at `key` in a single pass, since that one may be most of the
    /// text.
    pub(super) fn parse_with_inner(text: &'a str, key: &str) -> serde_json::Result<(Self, Self)> {
        let mut reader = serde_json::Deserializer::from_str(text);
        let both =
            reader.deserialize_map(WithInner(key)).and_then(|both| reader.end().map(|()| both));
        // The value at `key` may be no object.
        both.or_else(|error| {
            if error.is_data() { Ok((Self::parse(text)?, Self::default())) } else { Err(error) }
        })
    }

    /// The object in `raw`, or an empty one.
    pub(super) fn of(raw: Option<&'a RawValue>) -> Self {
        raw.and_then(|raw| Self::parse(raw.get()).ok()).unwrap_or_default()
    }

    pub(super) fn raw(&self, key: &str) -> Option<&'a RawValue> {
        let value = self.0.iter().find(|(name, _)| name.0 == key).map(|(_, value)| *value);
        value.filter(|value| value.get() != "null")
    }

    pub(super) fn object(&self, key: &str) -> Self {
        Self::of(self.raw(key))
    }

    pub(super) fn items(&self, key: &str) -> Vec<&'a RawValue> {
        let list = self.raw(key).and_then(|raw| serde_json::from_str::<List<'a>>(raw.get()).ok());
        list.map(|list| list.0).unwrap_or_default()
    }

    /// A string that is not empty.
    pub(super) fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        text(self.raw(key)?).filter(|text| !text.is_empty())
    }

    pub(super) fn string(&self, key: &str) -> Option<String> {
        self.text(key).map(Cow::into_owned)
    }

    pub(super) fn path(&self, key: &str) -> Option<PathBuf> {
        self.string(key).map(PathBuf::from)
    }

    /// An absolute path. Any other cannot serve as a working folder.
    pub(super) fn folder(&self, key: &str) -> Option<PathBuf> {
        self.path(key).filter(|path| path.is_absolute())
    }

    pub(super) fn time(&self, key: &str) -> Option<SystemTime> {
        self.text(key)?.parse::<jiff::Timestamp>().ok()?.try_into().ok()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(name, value)| (&*name.0, *value))
    }
}

pub(super) fn text(raw: &RawValue) -> Option<Cow<'_, str>> {
    let quoted = raw.get().strip_prefix('"')?.strip_suffix('"')?;
    if !quoted.contains('\\') {
        return Some(quoted.into());
    }
    serde_json::from_str::<Text<'_>>(raw.get()).ok().map(|text| text.0)
}

/// Where `value` lies in `text`, which it was parsed from.
pub(super) fn span(text: &str, value: &RawValue) -> Range<usize> {
    let start = value.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + value.get().len()
}

/// Read as bytes, because JavaScript cuts strings in the middle of a surrogate pair.
struct Text<'a>(Cow<'a, str>);

pub(super) struct List<'a>(pub(super) Vec<&'a RawValue>);

struct Reading<T>(PhantomData<T>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Reading::<Self>(PhantomData))
    }
}

impl<'de> Visitor<'de> for Reading<Text<'de>> {
    type Value = Text<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(Text(lossy(bytes)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Text(lossy(bytes).into_owned().into()))
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Reading::<Self>(PhantomData))
    }
}

impl<'de> Visitor<'de> for Reading<Object<'de>> {
    type Value = Object<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::with_capacity(24);
        while let Some(field) = map.next_entry()? {
            fields.extend((fields.len() < MOST_KEPT).then_some(field));
        }
        Ok(Object(fields))
    }
}

struct WithInner<'k>(&'k str);

impl<'de> Visitor<'de> for WithInner<'_> {
    type Value = (Object<'de>, Object<'de>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut fields, mut inner) = (Vec::new(), Object::default());
        while let Some(name) = map.next_key::<Text<'de>>()? {
            if name.0 == self.0 {
                inner = map.next_value()?;
            } else {
                let value = map.next_value::<&RawValue>()?;
                fields.extend((fields.len() < MOST_KEPT).then_some((name, value)));
            }
        }
        Ok((Object(fields), inner))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for List<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Reading::<List<'de>>(PhantomData))
    }
}

impl<'de> Visitor<'de> for Reading<List<'de>> {
    type Value = List<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element::<&RawValue>()? {
            items.extend((items.len() < MOST_KEPT).then_some(item));
        }
        Ok(List(items))
    }
}

/// `from_utf8` is several times as fast as `from_utf8_lossy` on valid text.
pub(super) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
