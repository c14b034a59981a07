//! Finds where a JSON value ends, without parsing it. Most of a transcript is tool results, which
//! no reader wants, and serde_json would stop at each of their escapes.
//!
//! The text is taken 64 bytes at a time, and each `u64` here has one bit for each of those bytes.

use serde::de::IgnoredAny;
use wide::{u8x32, u8x64};

const BLOCK: usize = 64;
const EVEN: u64 = 0x5555_5555_5555_5555;
const ODD: u64 = !EVEN;

/// Splits `text` after the value that it starts with, unless that is cut off or is no value. Of
/// what a string, a list or an object holds, only the quotes and brackets are looked at.
pub(super) fn split_value(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = match text.first()? {
        b'"' => string_length(text)?,
        b'{' | b'[' => nested_length(text)?,
        _ => scalar_length(text)?,
    };
    text.split_at_checked(length)
}

/// Splits `text` after the string that it starts with, if that is short and has no escapes, as
/// nearly every field's name is. The quotes are left out.
pub(super) fn split_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.strip_prefix(b"\"")?;
    let block = u8x32::from_array(*text.first_chunk()?);
    let stops = block.simd_eq(u8x32::splat(b'"')) | block.simd_eq(u8x32::splat(b'\\'));
    if !stops.any() {
        return None;
    }
    let (name, rest) = text.split_at(stops.to_bitmask().trailing_zeros() as usize);
    Some((name, rest.strip_prefix(b"\"")?))
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut is_escaped = false;
    for start in (1..text.len()).step_by(BLOCK) {
        let quotes = unescaped_quotes(block_at(text, start), &mut is_escaped);
        if quotes != 0 {
            return Some(start + quotes.trailing_zeros() as usize + 1);
        }
    }
    None
}

fn nested_length(text: &[u8]) -> Option<usize> {
    let (mut is_escaped, mut is_in_string) = (false, false);
    let mut depth = 0_usize;
    for start in (0..text.len()).step_by(BLOCK) {
        let block = block_at(text, start);
        let quotes = unescaped_quotes(block, &mut is_escaped);
        if is_in_string && quotes == 0 {
            continue;
        }
        let in_strings =
            if is_in_string { !after_odd_count(quotes) } else { after_odd_count(quotes) };
        is_in_string = in_strings >> (BLOCK - 1) == 1;
        // This bit is all that tells a square bracket from a curly one.
        let curly = block | u8x64::splat(0x20);
        let opening = find(curly, b'{');
        let mut brackets = (opening | find(curly, b'}')) & !in_strings;
        while brackets != 0 {
            let at = brackets.trailing_zeros();
            depth = if (opening >> at) & 1 == 1 { depth + 1 } else { depth - 1 };
            if depth == 0 {
                return Some(start + at as usize + 1);
            }
            brackets &= brackets - 1;
        }
    }
    None
}

fn scalar_length(text: &[u8]) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(values.byte_offset())
}

/// The quotes that do not follow an odd number of backslashes. `is_escaped` says whether the first
/// byte does, and is set for the next block.
fn unescaped_quotes(block: u8x64, is_escaped: &mut bool) -> u64 {
    let first = u64::from(*is_escaped);
    let backslashes = find(block, b'\\') & !first;
    let starts = backslashes & !(backslashes << 1);
    // Adding a run's first bit to it carries a bit to the byte after it. The run's length is odd if
    // one of those two places is even and the other is odd.
    let after_even = backslashes.wrapping_add(starts & EVEN);
    let (after_odd, carry) = backslashes.overflowing_add(starts & ODD);
    *is_escaped = carry;
    find(block, b'"') & !(first | (after_even & ODD) | (after_odd & EVEN))
}

/// The bytes that have an odd number of the marked ones up to them.
fn after_odd_count(mut marks: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        marks ^= marks << shift;
    }
    marks
}

/// The last block is filled up with zeros.
fn block_at(text: &[u8], start: usize) -> u8x64 {
    let rest = &text[start..];
    if let Some(block) = rest.first_chunk() {
        return u8x64::from_array(*block);
    }
    let mut block = [0; BLOCK];
    block[..rest.len()].copy_from_slice(rest);
    u8x64::from_array(block)
}

fn find(block: u8x64, byte: u8) -> u64 {
    block.simd_eq(u8x64::splat(byte)).to_bitmask()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::Value;

    use super::*;

    fn values() -> impl Strategy<Value = Value> {
        let text = || r#"([a"\n{}\[\],:é]{0,40}\\{0,3}|\\{30,70}|a{60,70}){0,4}"#;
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
    }
}
