//! Finds where a JSON value ends, without parsing it. Most of a transcript is tool results, which
//! no reader wants, and serde_json would stop at each of their escapes.
//!
//! The text is taken 64 bytes at a time, and each `u64` here has one bit for each of those bytes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use serde::de::IgnoredAny;

pub(crate) const BLOCK: usize = 64;

/// One field of an object, as it is written.
#[derive(Debug)]
pub(crate) struct Field<'a> {
    /// The name, with its quotes.
    pub(crate) name: &'a [u8],
    /// Whether the name is known to have no escapes.
    pub(crate) is_plain: bool,
    /// The value, without the blanks around it.
    pub(crate) value: &'a [u8],
}

/// Splits `text` after the value that it starts with, unless that is cut off or is no value. Of
/// what a string, a list or an object holds, only the quotes and brackets are looked at.
pub(crate) fn split_value(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = dispatch!(Level::new(), simd => {
        let skimmer = Skimmer { simd, text };
        skimmer.value_end(0, &mut skimmer.quotes_from(0))
    });
    text.split_at_checked(end?)
}

/// Passes on each field of the object that `text` starts with, and gives what follows the object.
/// Gives `None` if it is damaged, or if `each` does.
pub(crate) fn fields<'a>(
    text: &'a [u8],
    each: impl FnMut(Field<'a>) -> Option<()>,
) -> Option<&'a [u8]> {
    dispatch!(Level::new(), simd => Skimmer { simd, text }.fields(each))
}

/// Its methods are all inlined, because only then are they compiled for the processor's widest
/// instructions. They take and give positions in `text`.
#[derive(Clone, Copy)]
struct Skimmer<'a, S> {
    simd: S,
    text: &'a [u8],
}

impl<'a, S: Simd> Skimmer<'a, S> {
    #[inline(always)]
    fn fields(self, mut each: impl FnMut(Field<'a>) -> Option<()>) -> Option<&'a [u8]> {
        let mut at = self.past(b'{', 0)?;
        let mut quotes = self.quotes_from(at);
        if self.past(b'}', at).is_none() {
            loop {
                let name_start = self.past(b'"', at)? - 1;
                let name_end = self.string_end(&mut quotes)?;
                let is_plain = quotes.plain_from <= name_start;
                let value_start = self.skip_blanks(self.past(b':', name_end)?);
                at = self.value_end(value_start, &mut quotes)?;
                each(Field {
                    name: &self.text[name_start..name_end],
                    is_plain,
                    value: &self.text[value_start..at],
                })?;
                let Some(next) = self.past(b',', at) else { break };
                at = next;
            }
        }
        self.text.get(self.past(b'}', at)?..)
    }

    /// The position after `byte`, if only blanks lie before it.
    #[inline(always)]
    fn past(self, byte: u8, at: usize) -> Option<usize> {
        if self.text.get(at) == Some(&byte) {
            return Some(at + 1);
        }
        let at = self.skip_blanks(at);
        if self.text.get(at) == Some(&byte) { Some(at + 1) } else { None }
    }

    #[inline(always)]
    fn skip_blanks(self, mut at: usize) -> usize {
        while self.text.get(at).is_some_and(u8::is_ascii_whitespace) {
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn value_end(self, start: usize, quotes: &mut Quotes) -> Option<usize> {
        match self.text.get(start)? {
            b'"' => self.string_end(quotes),
            b'{' | b'[' => {
                let end = self.nested_end(start)?;
                *quotes = self.quotes_from(end);
                Some(end)
            }
            _ => Some(start + scalar_length(&self.text[start..])?),
        }
    }

    #[inline(always)]
    fn quotes_from(self, start: usize) -> Quotes {
        let block = self.block_at(start);
        let plain_from = start + BLOCK - block.find(b'\\').leading_zeros() as usize;
        Quotes { marks: Marks { start, bits: self.unescaped_quotes(block, start) }, plain_from }
    }

    /// The end of the string that the next of the `quotes` opens.
    #[inline(always)]
    fn string_end(self, quotes: &mut Quotes) -> Option<usize> {
        self.next_quote(quotes)?;
        Some(self.next_quote(quotes)? + 1)
    }

    #[inline(always)]
    fn next_quote(self, quotes: &mut Quotes) -> Option<usize> {
        if let Some(quote) = quotes.marks.next() {
            return Some(quote);
        }
        let plain_from = quotes.plain_from;
        *quotes = self.quotes_from(quotes.marks.start + BLOCK);
        if quotes.plain_from == quotes.marks.start {
            quotes.plain_from = plain_from;
        }
        while quotes.marks.bits == 0 && quotes.marks.start + BLOCK < self.text.len() {
            *quotes = self.quotes_from(self.skip_text(quotes.marks.start + BLOCK));
        }
        quotes.marks.next()
    }

    /// Passes the blocks of a string in which each quote follows exactly one backslash. This is
    /// where most of the skimmed bytes are spent.
    #[inline(always)]
    fn skip_text(self, mut at: usize) -> usize {
        let rest = self.text.get(at.wrapping_sub(2)..).unwrap_or_default();
        for bytes in rest.windows(BLOCK + 2).step_by(BLOCK) {
            let from = |start: usize| u8x64::from_slice(self.simd, &bytes[start..start + BLOCK]);
            let is_after_one = from(1).simd_eq(b'\\') & !from(0).simd_eq(b'\\');
            if (from(2).simd_eq(b'"') & !is_after_one).any_true() {
                break;
            }
            at += BLOCK;
        }
        at
    }

    /// The quotes of the block at `at` that do not follow an odd number of backslashes.
    #[inline(always)]
    fn unescaped_quotes(self, block: Block<S>, at: usize) -> u64 {
        let quotes = block.find(b'"');
        let after_one = block.find(b'\\') << 1 | self.backslash_at(at.wrapping_sub(1));
        let after_two = after_one << 1 | self.backslash_at(at.wrapping_sub(2));
        let mut unescaped = quotes & !after_one;
        for quote in (Marks { start: at, bits: quotes & after_one & after_two }) {
            let run = self.text[..quote].iter().rev().take_while(|&&byte| byte == b'\\');
            if run.count().is_multiple_of(2) {
                unescaped |= 1 << (quote - at);
            }
        }
        unescaped
    }

    /// The bit of one byte, which is set if that is a backslash.
    #[inline(always)]
    fn backslash_at(self, at: usize) -> u64 {
        u64::from(self.text.get(at) == Some(&b'\\'))
    }

    #[inline(always)]
    fn nested_end(self, start: usize) -> Option<usize> {
        let (mut next, mut depth, mut is_in_string) = (start, 0_usize, false);
        while next < self.text.len() {
            let at = if is_in_string { self.skip_text(next) } else { next };
            next = at + BLOCK;
            let block = self.block_at(at);
            let quotes = self.unescaped_quotes(block, at);
            let in_strings =
                if is_in_string { !after_odd_count(quotes) } else { after_odd_count(quotes) };
            is_in_string = in_strings >> (BLOCK - 1) == 1;
            let opening = block.find_either(b'{', b'[') & !in_strings;
            let closing = block.find_either(b'}', b']') & !in_strings;
            if depth > closing.count_ones() as usize {
                depth = depth + opening.count_ones() as usize - closing.count_ones() as usize;
                continue;
            }
            for bracket in (Marks { start: at, bits: opening | closing }) {
                depth = if (opening >> (bracket - at)) & 1 == 1 { depth + 1 } else { depth - 1 };
                if depth == 0 {
                    return Some(bracket + 1);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn block_at(self, start: usize) -> Block<S> {
        let rest = self.text.get(start..).unwrap_or_default();
        if let Some(bytes) = rest.first_chunk::<BLOCK>() {
            return Block { bytes: u8x64::from_slice(self.simd, bytes), overlap: 0 };
        }
        if let Some(bytes) = self.text.last_chunk::<BLOCK>()
            && !rest.is_empty()
        {
            return Block {
                bytes: u8x64::from_slice(self.simd, bytes),
                overlap: BLOCK - rest.len(),
            };
        }
        let mut bytes = [0; BLOCK];
        bytes[..rest.len()].copy_from_slice(rest);
        Block { bytes: u8x64::from_slice(self.simd, &bytes), overlap: 0 }
    }
}

#[derive(Clone, Copy)]
struct Block<S: Simd> {
    bytes: u8x64<S>,
    /// How many bytes at its start lie before the place that was asked for, as at a text's end.
    overlap: usize,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    fn find(self, byte: u8) -> u64 {
        self.bytes.simd_eq(byte).to_bitmask() >> self.overlap
    }

    #[inline(always)]
    fn find_either(self, one: u8, other: u8) -> u64 {
        (self.bytes.simd_eq(one) | self.bytes.simd_eq(other)).to_bitmask() >> self.overlap
    }
}

/// The unescaped quotes that are still to come in one block.
struct Quotes {
    marks: Marks,
    /// There is no backslash from here to the end of the block.
    plain_from: usize,
}

/// The positions of the marked bytes in the block at `start`.
pub(crate) struct Marks {
    pub(crate) start: usize,
    pub(crate) bits: u64,
}

impl Iterator for Marks {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.bits == 0 {
            return None;
        }
        let position = self.start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(position)
    }
}

fn scalar_length(text: &[u8]) -> Option<usize> {
    for literal in ["false", "true", "null"] {
        if text.starts_with(literal.as_bytes()) {
            return Some(literal.len());
        }
    }
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(values.byte_offset())
}

/// The bytes that have an odd number of the marked ones up to them.
fn after_odd_count(mut marks: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        marks ^= marks << shift;
    }
    marks
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::Value;

    use super::*;

    fn text() -> &'static str {
        r#"([a"\n{}\[\],:é]{0,40}\\{0,3}|\\{30,70}|a{60,70}){0,4}"#
    }

    fn values() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            4 => text().prop_map(Value::from),
            1 => any::<Option<bool>>().prop_map(Value::from),
            1 => any::<f64>().prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 12, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(15),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_value_ends_where_serde_ended_it_and_nowhere_before(
            value in values(),
            cut in any::<prop::sample::Index>(),
        ) {
            for own in [format!("{value}"), format!("{value:#}")] {
                for rest in ["", r#","next":["]"]}"#] {
                    let text = format!("{own}{rest}");
                    let expected = Some((own.as_bytes(), rest.as_bytes()));
                    prop_assert_eq!(split_value(text.as_bytes()), expected);
                }
                if !value.is_number() {
                    prop_assert_eq!(split_value(&own.as_bytes()[..cut.index(own.len())]), None);
                }
            }
        }

        #[test]
        fn an_object_has_the_fields_that_serde_wrote_with_any_instructions(
            object in prop::collection::vec((text(), values()), 0..5).prop_map(Value::from_iter),
            cut in any::<prop::sample::Index>(),
        ) {
            for level in [Level::baseline(), Level::new()] {
                let read = |text: &[u8]| {
                    let mut found = serde_json::Map::new();
                    let keep = |field: Field<'_>| {
                        assert!(!field.is_plain || !field.name.contains(&b'\\'));
                        let name = serde_json::from_slice(field.name).unwrap();
                        found.insert(name, serde_json::from_slice(field.value).unwrap());
                        Some(())
                    };
                    let after = dispatch!(level, simd => Skimmer { simd, text }.fields(keep))?;
                    Some((Value::from(found), after.len()))
                };
                for text in [format!("{object}"), format!("{object:#}")] {
                    let parsed: Value = serde_json::from_str(&text).unwrap();
                    prop_assert_eq!(read(text.as_bytes()), Some((parsed.clone(), 0)));
                    prop_assert_eq!(read(&text.as_bytes()[..cut.index(text.len())]), None);
                    prop_assert_eq!(read(text.repeat(2).as_bytes()), Some((parsed, text.len())));
                }
            }
        }
    }
}
