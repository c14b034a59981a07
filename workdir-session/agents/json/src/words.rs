//! Splits text into lines, and in the same pass finds where a few quoted words may stand in them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

use crate::skim::{BLOCK, Marks};

/// How many blocks are marked at a time.
const BATCH: usize = 64;
/// A word is known by its last letter, and by the byte this far before its closing quote.
const BACK: usize = 4;

/// A batch of blocks, after the bytes that come before it.
type Window = [u8; BACK + BATCH * BLOCK];

/// Words to look for. Each has a bit, which both tables hold at the low four bits of its letter.
#[derive(Debug)]
pub struct Words {
    early: [u8; 16],
    last: [u8; 16],
}

impl Words {
    /// A word with under three letters is never found.
    pub const fn new(mut list: &[&str]) -> Self {
        let mut words = Self { early: [0; 16], last: [0; 16] };
        while let [word, rest @ ..] = list {
            list = rest;
            let (early, last) = match *word.as_bytes() {
                [.., early, _, _, last] => (early, last),
                [_, _, last] => (b'"', last),
                _ => continue,
            };
            let bit = 1 << (list.len() % 8);
            words.early[early as usize % 16] |= bit;
            words.last[last as usize % 16] |= bit;
        }
        words
    }

    /// Passes on each line, with the positions in it of the quotes that close one of the words,
    /// and of a few other quotes.
    pub fn lines<'a>(&self, text: &'a [u8], each: impl FnMut(&'a [u8], &[usize])) {
        self.lines_at(Level::new(), text, each);
    }

    fn lines_at<'a>(&self, level: Level, text: &'a [u8], mut each: impl FnMut(&'a [u8], &[usize])) {
        let mut blocks = [0; BATCH];
        let mut quotes = Vec::new();
        let mut line_start = 0;
        for start in (0..text.len()).step_by(BATCH * BLOCK) {
            let window = match text.get(start.wrapping_sub(BACK)..).and_then(<[u8]>::first_chunk) {
                Some(window) => window,
                None => &padded_window(text, start),
            };
            let marked = dispatch!(level, simd => self.mark(simd, window, &mut blocks));
            for block in (Marks { start: 0, bits: marked }) {
                for at in (Marks { start: start + block * BLOCK, bits: blocks[block] }) {
                    if text[at] == b'\n' {
                        each(&text[line_start..at], &quotes);
                        quotes.clear();
                        line_start = at + 1;
                    } else {
                        quotes.push(at - line_start);
                    }
                }
            }
        }
        if line_start < text.len() {
            each(&text[line_start..], &quotes);
        }
    }

    /// Marks the line breaks and the words' quotes, and gives a bit for each block that has any.
    /// No branch and no address here depends on the text, because either would stall the loop.
    #[inline(always)]
    fn mark<S: Simd>(&self, simd: S, window: &Window, blocks: &mut [u64; BATCH]) -> u64 {
        let early = u8x64::block_splat(u8x16::from_slice(simd, &self.early));
        let last = u8x64::block_splat(u8x16::from_slice(simd, &self.last));
        let mut marked = 0;
        for (index, bits) in blocks.iter_mut().enumerate() {
            let start = BACK + index * BLOCK;
            let back = |by: usize| u8x64::from_slice(simd, &window[start - by..][..BLOCK]);
            let words = early.swizzle_dyn_within_blocks(back(BACK) & 15)
                & last.swizzle_dyn_within_blocks(back(1) & 15);
            let quotes = back(0).simd_eq(b'"') & !words.simd_eq(0);
            *bits = (quotes | back(0).simd_eq(b'\n')).to_bitmask();
            marked |= u64::from(*bits != 0) << index;
        }
        marked
    }
}

/// The window of the batch at `start`, with zeros for what lies outside the text.
fn padded_window(text: &[u8], start: usize) -> Window {
    let before = start.min(BACK);
    let bytes = &text[start - before..text.len().min(start + BATCH * BLOCK)];
    let mut window = [0; size_of::<Window>()];
    window[BACK - before..][..bytes.len()].copy_from_slice(bytes);
    window
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(29),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn each_line_comes_with_all_of_its_words_with_any_instructions(
            text in r#"(x{4030,4100})?("cwd"|"timestamp"|\\"cwd\\"|["\n\ré]|x{1,70}){0,40}"#,
        ) {
            let list = ["cwd", "timestamp"];
            for level in [Level::baseline(), Level::new()] {
                let mut lines = Vec::new();
                Words::new(&list).lines_at(level, text.as_bytes(), |line, quotes| {
                    assert!(quotes.is_sorted() && quotes.iter().all(|&at| line[at] == b'"'));
                    for (at, word) in (0..line.len()).flat_map(|at| list.map(|word| (at, word))) {
                        if line[at] == b'"' && line[..=at].ends_with(format!("\"{word}\"").as_bytes()) {
                            assert!(quotes.contains(&at), "{word} at {at}");
                        }
                    }
                    lines.push(str::from_utf8(line).unwrap());
                });
                prop_assert_eq!(lines, text.split_terminator('\n').collect::<Vec<_>>());
            }
        }
    }
}
