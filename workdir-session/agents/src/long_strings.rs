//! Cuts the long strings in a line of JSON short. Most of a transcript is tool results, which no
//! reader wants, and serde_json stops at each of their escapes. Passing over them here
//! saves two fifths of a scan.

/// Enough for a path or a title.
const KEPT: usize = 512;
const BLOCK: usize = 64;

/// Copies `line` to `out`, with each long string cut off at its first escape or after [`KEPT`]
/// bytes. A line that ends inside a string still does.
pub(super) fn shorten(line: &[u8], out: &mut Vec<u8>) {
    out.clear();
    let mut copied = 0;
    let mut position = 0;
    while let Some(quote) = line[position..].iter().position(|&byte| byte == b'"') {
        let start = position + quote + 1;
        let Some(end) = string_end(line, start) else { break };
        if end - start > KEPT {
            let kept = memchr::memchr(b'\\', &line[start..start + KEPT]).unwrap_or(KEPT);
            out.extend_from_slice(&line[copied..start + kept]);
            copied = end;
        }
        position = end + 1;
    }
    out.extend_from_slice(&line[copied..]);
}

/// The closing quote of the string whose text begins at `start`.
fn string_end(line: &[u8], start: usize) -> Option<usize> {
    let is_escaped = |quote: usize| {
        line[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
    };
    let mut position = start;
    while position < line.len() {
        let next = line.len().min(position + BLOCK);
        if let Some(end) = (position..next).find(|&at| line[at] == b'"' && !is_escaped(at)) {
            return Some(end);
        }
        position = next;
        while line
            .get(position.saturating_sub(2)..)
            .and_then(<[u8]>::first_chunk)
            .is_some_and(|block| !may_end(block))
        {
            position += BLOCK;
        }
    }
    None
}

/// Whether a block, after the two bytes that come before it, has a quote that may be unescaped.
/// It has no branch, so that the compiler can vectorise it.
fn may_end(block: &[u8; BLOCK + 2]) -> bool {
    (0..BLOCK).fold(false, |found, at| {
        found | ((block[at + 2] == b'"') & ((block[at + 1] != b'\\') | (block[at] == b'\\')))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(15),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn only_the_ends_of_long_strings_go(
            strings in prop::collection::vec(r#"([a"\n]{0,200}\\{0,3}){0,5}"#, 1..5),
            cut in any::<prop::sample::Index>(),
        ) {
            let line = serde_json::to_vec(&strings).unwrap();
            let mut out = Vec::new();
            shorten(&line, &mut out);
            let kept: Vec<String> = serde_json::from_slice(&out).unwrap();
            prop_assert_eq!(kept.len(), strings.len());
            for (whole, kept) in strings.iter().zip(kept) {
                let is_long = serde_json::to_string(whole).unwrap().len() > KEPT + 2;
                prop_assert!(whole.starts_with(&kept) && (kept != *whole) == is_long);
            }
            shorten(&line[..cut.index(line.len())], &mut out);
            prop_assert!(serde_json::from_slice::<Vec<String>>(&out).is_err());
        }
    }
}
