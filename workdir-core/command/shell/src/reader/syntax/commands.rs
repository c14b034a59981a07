//! Lists, pipelines and simple commands.

use super::{
    DECLARATIONS, Operator, Parsed, Parser, Part, RawWord, ReadError, Redirect, Token, is_in_name,
};

/// Where one operator starts with another, the longer comes first.
const REDIRECTS: [(&str, Redirect); 10] = [
    ("<<<", Redirect::Text),
    ("<&", Redirect::Descriptor),
    ("<>", Redirect::Write),
    ("<", Redirect::Read),
    (">&", Redirect::Duplicate),
    (">>", Redirect::Write),
    (">|", Redirect::Write),
    (">", Redirect::Write),
    ("&>>", Redirect::Write),
    ("&>", Redirect::Write),
];

impl Parser<'_> {
    /// Reads statements up to whatever ends their group. There may be none.
    pub(super) fn list(&mut self) -> Parsed {
        self.descend()?;
        loop {
            self.skip_lines();
            if self.depth == 1 && self.markers.is_empty() {
                self.whole = self.tokens.len();
            }
            if self.is_at_end_of_list() {
                break;
            }
            self.statement()?;
            let operator = match self.rest {
                [b';', b';' | b'&', ..] => break,
                [b';' | b'\n', ..] => Operator::Sequence,
                [b'&', ..] => Operator::Background,
                _ => break,
            };
            // The end of a line is left for `skip_lines`, since here-documents may follow it.
            if !self.rest.starts_with(b"\n") {
                self.take(1);
            }
            self.tokens.push(Token::End(operator));
        }
        self.depth -= 1;
        Ok(())
    }

    pub(super) fn is_at_end_of_list(&self) -> bool {
        matches!(self.rest, [] | [b')', ..] | [b';', b';' | b'&', ..])
            || matches!(
                self.keyword(),
                b"}" | b"then" | b"elif" | b"else" | b"fi" | b"do" | b"done" | b"esac"
            )
    }

    /// Reads commands for as long as `&&`, `||` or a pipe joins them.
    fn statement(&mut self) -> Parsed {
        loop {
            self.prefixes();
            if self.is_at_end_of_list() {
                return Err(ReadError::Syntax);
            }
            if !self.compound()? {
                self.simple()?;
            }
            let operator = if self.eat("&&") {
                Operator::And
            } else if self.eat("||") {
                Operator::Or
            } else if self.eat("|&") || self.eat("|") {
                Operator::Pipe
            } else {
                return Ok(());
            };
            self.tokens.push(Token::End(operator));
            self.skip_lines();
        }
    }

    /// Takes `!`, and `time` before a group. Before a program, `time` is left as a wrapper.
    fn prefixes(&mut self) {
        loop {
            let start = self.rest;
            if self.eat_keyword("time") {
                self.skip_blanks();
                self.eat_keyword("-p");
                self.skip_blanks();
                if !self.is_at_group() && self.keyword() != b"!" {
                    self.rest = start;
                }
            }
            if !self.eat_keyword("!") {
                return;
            }
            self.tokens.push(Token::Not);
            self.skip_blanks();
        }
    }

    fn simple(&mut self) -> Parsed {
        let first = self.tokens.len();
        let mut program: Option<&[u8]> = None;
        loop {
            self.redirections()?;
            if !self.is_at_word() {
                break;
            }
            let declares = |program| DECLARATIONS.iter().any(|name| name.as_bytes() == program);
            if program.is_none_or(declares) && self.assignment()? {
                continue;
            }
            let mut word = self.word()?;
            // With `shopt -s extglob`, an argument may be a pattern such as `!(src)`.
            let starts_group = matches!(word.source.last(), Some(b'?' | b'*' | b'+' | b'@' | b'!'));
            if program.is_some() && starts_group {
                self.pattern_groups(&mut word.parts)?;
            }
            program.get_or_insert(word.source);
            self.tokens.push(Token::Word(word));
        }
        match (self.tokens.len() - first, program) {
            (0, _) => Err(ReadError::Syntax),
            (1, Some(name)) if self.eat_empty_brackets() => {
                self.tokens.pop();
                self.function(name)
            }
            _ => Ok(()),
        }
    }

    /// Reads an assignment, if one is next.
    fn assignment(&mut self) -> Parsed<bool> {
        let start = self.rest;
        let name = self.name();
        if name.is_empty() {
            return Ok(false);
        }
        // An element of an array, or an addition, makes the variable's value unknown.
        let mut parts = Vec::new();
        let has_index = self.eat("[");
        if has_index {
            parts.push(Part::Opaque(self.bracketed(Some(b'['), b']')?));
        }
        if self.eat("+=") {
            parts.push(Part::Opaque(Vec::new()));
        } else if !self.eat("=") {
            if has_index {
                self.retry(start)?;
            }
            self.rest = start;
            return Ok(false);
        }
        let value = self.rest;
        if self.eat("(") {
            parts.push(self.array()?);
        }
        self.word_parts(&mut parts)?;
        self.tokens.push(Token::Assignment(name, RawWord { source: self.since(value), parts }));
        Ok(true)
    }

    /// Reads the redirections that are next, and the blanks around them.
    pub(super) fn redirections(&mut self) -> Parsed {
        self.skip_blanks();
        while self.redirection()? {
            self.skip_blanks();
        }
        Ok(())
    }

    fn redirection(&mut self) -> Parsed<bool> {
        let descriptor = descriptor_length(self.rest);
        match &self.rest[descriptor..] {
            [b'<' | b'>', b'(', ..] => return Ok(false),
            [b'<' | b'>', ..] => _ = self.take(descriptor),
            [b'&', b'>', ..] if descriptor == 0 => {}
            _ => return Ok(false),
        }
        if !self.rest.starts_with(b"<<<") && self.eat("<<") {
            self.document_marker()?;
            return Ok(true);
        }
        let found = REDIRECTS.iter().find(|(operator, _)| self.eat(operator));
        let &(_, redirect) = found.ok_or(ReadError::Syntax)?;
        self.skip_blanks();
        let target = self.word()?;
        self.tokens.push(Token::Redirect(redirect, target));
        Ok(true)
    }
}

/// The length of the number or the `{name}` that `text` starts with.
fn descriptor_length(text: &[u8]) -> usize {
    let Some(inside) = text.strip_prefix(b"{") else {
        return text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    };
    let name = inside.iter().take_while(|&&byte| is_in_name(byte)).count();
    if name > 0 && inside.get(name) == Some(&b'}') { name + 2 } else { 0 }
}
