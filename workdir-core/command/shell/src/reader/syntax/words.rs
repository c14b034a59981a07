//! Words, with their quotes and expansions.

use std::mem;

use super::{Expansion, Parsed, Parser, Part, RawWord, ReadError, Token, ends_word};

impl<'t> Parser<'t> {
    pub(super) fn is_at_word(&self) -> bool {
        match self.rest {
            [] => false,
            [b'<' | b'>', b'(', ..] => true,
            [byte, ..] => !ends_word(*byte),
        }
    }

    /// Reads a word, which must be next.
    pub(super) fn word(&mut self) -> Parsed<RawWord<'t>> {
        if !self.is_at_word() {
            return Err(ReadError::Syntax);
        }
        let (start, mut parts) = (self.rest, Vec::new());
        self.word_parts(&mut parts)?;
        Ok(RawWord { source: self.since(start), parts })
    }

    /// Reads up to the end of a word.
    pub(super) fn word_parts(&mut self, parts: &mut Vec<Part<'t>>) -> Parsed {
        if self.eat("~") {
            let is_own_home = !self.is_at_word() || self.rest.starts_with(b"/");
            let home = Part::Quoted(Expansion::Parameter(b"HOME"));
            parts.push(if is_own_home { home } else { Part::Opaque(Vec::new()) });
        }
        while self.is_at_word() {
            match self.rest {
                [b'<' | b'>', ..] => {
                    self.take(2);
                    parts.push(Part::Process(self.substitution()?));
                }
                // Nobody escapes a letter in bash, so `..\web` is a path meant for another shell.
                [b'\\', letter, ..] if letter.is_ascii_alphanumeric() && !parts.is_empty() => {
                    self.take(2);
                    parts.push(Part::Opaque(Vec::new()));
                }
                [byte, ..] if is_special(*byte) => self.special(parts)?,
                _ => parts.push(Part::Bare(self.take_while(is_plain))),
            }
        }
        Ok(())
    }

    /// Reads the rest of a pattern, if a group such as the `(a|b)` of `@(a|b)` is next.
    pub(super) fn pattern_groups(&mut self, parts: &mut Vec<Part<'t>>) -> Parsed {
        while self.eat("(") {
            parts.push(Part::Opaque(self.bracketed(Some(b'('), b')')?));
            self.word_parts(parts)?;
        }
        Ok(())
    }

    /// Reads the words of an array, after its `(`.
    pub(super) fn array(&mut self) -> Parsed<Part<'t>> {
        let mut parts = Vec::new();
        loop {
            self.skip_lines();
            if self.eat(")") {
                return Ok(Part::Opaque(parts));
            }
            parts.append(&mut self.word()?.parts);
        }
    }

    /// Reads the escape, the quoted text or the expansion that is next, outside double quotes.
    fn special(&mut self, parts: &mut Vec<Part<'t>>) -> Parsed {
        if self.eat_continuation() {
            return Ok(());
        }
        if self.rest != b"\\" && self.eat("\\") {
            parts.push(Part::Text(self.take(1)));
        } else if self.eat("'") {
            parts.push(Part::Text(self.take_while(|byte| byte != b'\'')));
            self.expect("'")?;
        } else if self.eat("$'") {
            let text = self.escaped_text(b'\'')?;
            let has_escape = text.contains(&b'\\');
            parts.push(if has_escape { Part::Opaque(Vec::new()) } else { Part::Text(text) });
        } else if self.eat("\"") || self.eat("$\"") {
            self.quoted_text(Some(b'"'), parts)?;
        } else {
            parts.push(self.expansion(Part::Unquoted)?);
        }
        Ok(())
    }

    /// Reads text in which only expansions and a few escapes count, up to and with `end`.
    pub(super) fn quoted_text(&mut self, end: Option<u8>, parts: &mut Vec<Part<'t>>) -> Parsed {
        loop {
            let text = self.take_while(|byte| !b"$`\\".contains(&byte) && Some(byte) != end);
            if !text.is_empty() {
                parts.push(Part::Text(text));
            }
            if self.rest.first().copied() == end {
                self.take(1);
                return Ok(());
            }
            match self.rest {
                [] => return Err(ReadError::Syntax),
                [b'\\', b'\n', ..] => _ = self.take(2),
                [b'\\', b'$' | b'`' | b'"' | b'\\', ..] => {
                    self.take(1);
                    parts.push(Part::Text(self.take(1)));
                }
                _ => parts.push(self.expansion(Part::Quoted)?),
            }
        }
    }

    /// Reads the expansion that is next. If there is none, the next byte stands for itself.
    fn expansion(&mut self, part: fn(Expansion<'t>) -> Part<'t>) -> Parsed<Part<'t>> {
        if self.eat("`") {
            return Ok(part(Expansion::Backticks(self.escaped_text(b'`')?)));
        }
        if !self.eat("$") {
            return Ok(Part::Text(self.take(1)));
        }
        if let Some(inside) = self.arithmetic()? {
            return Ok(Part::Opaque(inside));
        }
        if self.eat("(") {
            return Ok(part(Expansion::Command(self.substitution()?)));
        }
        if self.eat("[") {
            return Ok(Part::Opaque(self.bracketed(Some(b'['), b']')?));
        }
        if self.eat("{") {
            let inside = self.bracketed(None, b'}')?;
            return Ok(match inside[..] {
                [Part::Bare(name)] => part(Expansion::Parameter(name)),
                _ => Part::Opaque(inside),
            });
        }
        let name = match self.rest.first() {
            Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => self.take(1),
            _ => self.name().as_bytes(),
        };
        Ok(match self.rest {
            // The name may go on in the next line.
            [b'\\', b'\n', next, ..] if !ends_word(*next) => Part::Opaque(Vec::new()),
            _ if name.is_empty() => Part::Text(b"$"),
            _ => part(Expansion::Parameter(name)),
        })
    }

    /// Reads the statements of a substitution, and its `)`.
    fn substitution(&mut self) -> Parsed<Vec<Token<'t>>> {
        let outer_tokens = mem::take(&mut self.tokens);
        let outer_markers = mem::take(&mut self.markers);
        let was_in_substitution = mem::replace(&mut self.is_in_substitution, true);
        let outcome = self.list();
        self.is_in_substitution = was_in_substitution;
        let mut unread_markers = mem::replace(&mut self.markers, outer_markers);
        self.markers.append(&mut unread_markers);
        let tokens = mem::replace(&mut self.tokens, outer_tokens);
        outcome?;
        self.expect(")")?;
        Ok(tokens)
    }

    /// Reads `((…))` if that is next. Only its end tells it from a subshell inside another.
    pub(super) fn arithmetic(&mut self) -> Parsed<Option<Vec<Part<'t>>>> {
        let start = self.rest;
        if !self.eat("((") {
            return Ok(None);
        }
        let inside = self.bracketed(Some(b'('), b')')?;
        if self.eat(")") {
            return Ok(Some(inside));
        }
        self.retry(start)?;
        Ok(None)
    }

    /// Reads up to and with `close`. Each `open` on the way needs one more of it.
    pub(super) fn bracketed(&mut self, open: Option<u8>, close: u8) -> Parsed<Vec<Part<'t>>> {
        self.descend()?;
        let (mut parts, mut unclosed) = (Vec::new(), 1_usize);
        while unclosed > 0 {
            let is_text = |byte| !is_special(byte) && byte != close && Some(byte) != open;
            let &byte = self.rest.first().ok_or(ReadError::Syntax)?;
            if is_text(byte) {
                parts.push(Part::Bare(self.take_while(is_text)));
            } else if is_special(byte) {
                self.special(&mut parts)?;
            } else {
                self.take(1);
                unclosed = if byte == close { unclosed - 1 } else { unclosed + 1 };
            }
        }
        self.depth -= 1;
        Ok(parts)
    }

    /// Reads up to and with the first `end` that no backslash escapes.
    fn escaped_text(&mut self, end: u8) -> Parsed<&'t [u8]> {
        let start = self.rest;
        loop {
            self.take_while(|byte| byte != end && byte != b'\\');
            let text = self.since(start);
            match self.take(1) {
                [] => return Err(ReadError::Syntax),
                b"\\" => _ = self.take(1),
                _ => return Ok(text),
            }
        }
    }
}

/// Whether the byte starts an escape, quoted text or an expansion.
fn is_special(byte: u8) -> bool {
    matches!(byte, b'\\' | b'\'' | b'"' | b'$' | b'`')
}

fn is_plain(byte: u8) -> bool {
    !is_special(byte) && !ends_word(byte)
}
