//! Parses bash's syntax into tokens, in a time that grows only with the length of the text.

mod commands;
mod compounds;
mod here_documents;
mod tokens;
mod words;

use std::mem;

use self::here_documents::Marker;
pub(super) use self::tokens::{
    Expansion, Group, HereDocument, Operator, Part, RawWord, Redirect, Token, after_group,
};
use super::ReadError;

/// The longest text that is read.
pub const MAX_TEXT: usize = 256 * 1024;
pub(super) const MAX_NESTING: usize = 64;
/// How often the parser may go back and read something as another thing, as `((a) )` needs.
const MAX_RETRIES: usize = 64;
const LONGEST_KEYWORD: usize = "function".len();

/// The commands whose arguments may be assignments.
pub(super) const DECLARATIONS: [&str; 5] = ["export", "declare", "typeset", "local", "readonly"];

type Parsed<T = ()> = Result<T, ReadError>;

/// The tokens of `text`. With an error, they are those of the whole statements before it.
pub(super) fn parse(text: &[u8]) -> (Vec<Token<'_>>, Option<ReadError>) {
    if text.len() > MAX_TEXT {
        return (Vec::new(), Some(ReadError::TooLong));
    }
    let mut parser = Parser::new(text);
    let error = match parser.list() {
        Ok(()) if parser.rest.is_empty() => return (parser.tokens, None),
        Ok(()) => ReadError::Syntax,
        Err(error) => error,
    };
    parser.tokens.truncate(parser.whole);
    (parser.tokens, Some(error))
}

/// The parts of a here-document's body, as far as bash would expand it.
pub(super) fn parse_document(body: &[u8]) -> Parsed<Vec<Part<'_>>> {
    let mut parts = Vec::new();
    match Parser::new(body).quoted_text(None, &mut parts) {
        Ok(()) | Err(ReadError::Syntax) => Ok(parts),
        Err(error) => Err(error),
    }
}

#[derive(Default)]
struct Parser<'t> {
    rest: &'t [u8],
    tokens: Vec<Token<'t>>,
    /// How many of the tokens belong to outermost statements that have ended.
    whole: usize,
    /// The here-documents whose bodies follow this line.
    markers: Vec<Marker<'t>>,
    is_in_substitution: bool,
    depth: usize,
    retries: usize,
}

impl<'t> Parser<'t> {
    fn new(text: &'t [u8]) -> Self {
        Self { rest: text, ..Self::default() }
    }

    /// Takes the next `length` bytes, or as many as there are.
    fn take(&mut self, length: usize) -> &'t [u8] {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, fits: impl Fn(u8) -> bool) -> &'t [u8] {
        self.take(self.rest.iter().take_while(|&&byte| fits(byte)).count())
    }

    /// What has been taken since `start` was the rest.
    fn since(&self, start: &'t [u8]) -> &'t [u8] {
        &start[..start.len() - self.rest.len()]
    }

    /// Takes `text` if it is next.
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest.starts_with(text.as_bytes());
        if is_next {
            self.take(text.len());
        }
        is_next
    }

    fn expect(&mut self, text: &str) -> Parsed {
        if self.eat(text) { Ok(()) } else { Err(ReadError::Syntax) }
    }

    /// The next word as it is written, or enough of it to show that it is no keyword.
    fn keyword(&self) -> &'t [u8] {
        let letters = self.rest.iter().take(LONGEST_KEYWORD + 1);
        let (word, rest) =
            self.rest.split_at(letters.take_while(|&&byte| !ends_word(byte)).count());
        match word.strip_suffix(b"\\") {
            Some(word) if rest.starts_with(b"\n") || rest.starts_with(b"\r\n") => word,
            _ => word,
        }
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.keyword() == keyword.as_bytes() && self.eat(keyword)
    }

    fn expect_keyword(&mut self, keyword: &str) -> Parsed {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(ReadError::Syntax) }
    }

    /// Takes a variable's name, which is empty if none is next.
    fn name(&mut self) -> &'t str {
        if self.rest.first().is_some_and(u8::is_ascii_digit) {
            return "";
        }
        str::from_utf8(self.take_while(is_in_name)).unwrap_or_default()
    }

    /// Takes a backslash that joins two lines.
    fn eat_continuation(&mut self) -> bool {
        self.eat("\\\n") || self.eat("\\\r\n")
    }

    /// Skips to the next word or operator, or to the end of the line.
    fn skip_blanks(&mut self) {
        self.take_while(is_blank);
        while self.eat_continuation() {
            self.take_while(is_blank);
        }
        if self.eat("#") {
            self.take_while(|byte| byte != b'\n');
        }
    }

    /// Skips to the next word or operator, on whichever line it is.
    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            for marker in mem::take(&mut self.markers) {
                self.document_body(&marker);
            }
            self.skip_blanks();
        }
    }

    fn descend(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(ReadError::TooIntricate) } else { Ok(()) }
    }

    /// Goes back to where `start` was the rest.
    fn retry(&mut self, start: &'t [u8]) -> Parsed {
        self.rest = start;
        self.retries += 1;
        if self.retries > MAX_RETRIES { Err(ReadError::TooIntricate) } else { Ok(()) }
    }
}

/// A carriage return counts, so that lines may end as they do on Windows.
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn ends_word(byte: u8) -> bool {
    is_blank(byte) || matches!(byte, b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
