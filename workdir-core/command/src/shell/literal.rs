//! A short cut past the parser, which costs ten times as much as the rest of reading.
//!
//! Most commands are only literal words joined by `&&`, `|` or `;`. This splits such text and
//! declines anything else. A property test holds it to the parser's result.

use workdir_core::platform;
use workdir_core::quoting::is_plain;
use workdir_core::text::lists;

use super::tokens::{Operator, Redirect};
use crate::Word;

const MAX_TEXT: usize = 4096;
const KEYWORDS: &str = "if then elif else fi for select while until do done case esac in function \
                        coproc export declare typeset local readonly unset unsetenv";

pub(super) enum Piece {
    Word(Word),
    Redirect(Redirect),
    End(Operator),
}

pub(super) fn split(text: &[u8]) -> Option<Vec<Piece>> {
    let mut rest = Some(text.trim_ascii()).filter(|text| text.len() <= MAX_TEXT)?;
    let mut pieces = Vec::with_capacity(16);
    while !rest.is_empty() {
        let after_word = matches!(pieces.last(), Some(Piece::Word(_)));
        let starts_command = matches!(pieces.last(), None | Some(Piece::End(_)));
        let (piece, after) = match rest {
            [b'&', b'&', after @ ..] if after_word => (Piece::End(Operator::And), after),
            [b'|', b'|', after @ ..] if after_word => (Piece::End(Operator::Or), after),
            [b'|', after @ ..] if after_word => (Piece::End(Operator::Pipe), after),
            [b';', after @ ..] if after_word => (Piece::End(Operator::Sequence), after),
            [b'2', b'>', b'&', after @ ..] if after_word => {
                (Piece::Redirect(Redirect::Duplicate), after)
            }
            [b'2', b'>', after @ ..] | [b'>', after @ ..] if after_word => {
                (Piece::Redirect(Redirect::Write), after)
            }
            _ => {
                let (word, after) = word(rest)?;
                let is_special = word.contains(&b'=')
                    || str::from_utf8(word).is_ok_and(|word| lists(KEYWORDS, word));
                if starts_command && is_special {
                    return None;
                }
                (Piece::Word(Word::known(platform::os_str(word))), after)
            }
        };
        pieces.push(piece);
        rest = &after[after.iter().take_while(|&&byte| byte == b' ').count()..];
    }
    matches!(pieces.last(), Some(Piece::Word(_))).then_some(pieces)
}

/// The literal word that `text` starts with, and what follows it.
fn word(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (word, after) = match text {
        [quote @ (b'\'' | b'"'), inside @ ..] => {
            let (word, after) = inside.split_at(inside.iter().position(|byte| byte == quote)?);
            let expands = *quote == b'"' && word.iter().any(|byte| b"$`\\".contains(byte));
            (!expands).then_some((word, &after[1..]))?
        }
        [b'=' | b'+', ..] => return None,
        _ => Some(text.split_at(text.iter().take_while(|byte| is_plain(byte)).count()))
            .filter(|(word, _)| !word.is_empty())?,
    };
    matches!(after.first(), None | Some(b' ' | b';')).then_some((word, after))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use workdir_core::Request;

    use crate::shell;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4000,
            rng_seed: RngSeed::Fixed(6),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn it_agrees_with_the_parser(
            text in r#"(cd|npm|A=1|if|env|'x y')( (cd|npm|\.\./a|--k=v|x/a@1|2|'a "b; \$c'|"d 'e|"|''|&& cd|\|\| cd|\| env|; npm|&&|2>&1|> f|2>f)){0,7}"#,
        ) {
            let read = |text: &str| shell::read(text, Path::new("/r/s"), &Request::new("/"));
            // A comment changes nothing, but only the parser reads it.
            prop_assert_eq!(read(&text), read(&format!("{text} #")));
        }
    }
}
