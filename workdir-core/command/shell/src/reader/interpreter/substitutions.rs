//! Commands that run for their output: in a word, in a here-document, or as a loop's input.

use workdir_command::Word;
use workdir_core::platform;

use super::Interpreter;
use crate::reader::ReadError;
use crate::reader::syntax::{self, HereDocument, Part, Redirect, Token};

impl Interpreter<'_> {
    /// Runs the statements in a subshell, and returns what the lines that they print stand for.
    pub(super) fn run_substitution(&mut self, tokens: &[Token<'_>]) -> Result<Word, ReadError> {
        let outer = self.shell.clone();
        self.descend()?;
        let list = self.run_tokens(tokens, true)?;
        self.depth -= 1;
        self.shell = outer;
        Ok(list.printed)
    }

    pub(super) fn run_backticks(&mut self, escaped: &[u8]) -> Result<Word, ReadError> {
        self.spend(escaped.len())?;
        let (mut text, mut bytes) = (Vec::new(), escaped.iter().copied().peekable());
        while let Some(byte) = bytes.next() {
            let escaped = bytes.next_if(|next| byte == b'\\' && b"$`\\".contains(next));
            text.push(escaped.unwrap_or(byte));
        }
        match syntax::parse(&text) {
            (tokens, None) => self.run_substitution(&tokens),
            // Backticks in prose often hold no command, and bash goes on after those.
            (_, Some(ReadError::Syntax)) => Ok(Word::unknown()),
            (_, Some(error)) => Err(error),
        }
    }

    /// Runs the substitutions in parts whose value is not needed.
    pub(super) fn run_substitutions(&mut self, parts: &[Part<'_>]) -> Result<(), ReadError> {
        for part in parts {
            self.spend(1 + self.shell.variables.len())?;
            match part {
                Part::Text(_) | Part::Bare(_) => {}
                Part::Quoted(expansion) | Part::Unquoted(expansion) => {
                    _ = self.value_of(expansion)?
                }
                Part::Process(tokens) => _ = self.run_substitution(tokens)?,
                Part::Opaque(parts) => {
                    self.descend()?;
                    self.run_substitutions(parts)?;
                    self.depth -= 1;
                }
            }
        }
        Ok(())
    }

    /// Runs a here-document's substitutions, and returns its text, which is known if it has none.
    pub(super) fn run_document(&mut self, document: &HereDocument<'_>) -> Result<Word, ReadError> {
        let body = document.body.get();
        self.spend(body.len())?;
        if document.is_quoted || !body.iter().any(|byte| b"$`\\".contains(byte)) {
            return Ok(Word::known(platform::os_str(body)));
        }
        self.run_substitutions(&syntax::parse_document(body)?)?;
        Ok(Word::unknown())
    }

    /// What the lines stand for that the redirection `after` a group gives it, if there is one.
    pub(super) fn group_input(&mut self, after: &[Token<'_>]) -> Result<Option<Word>, ReadError> {
        let Some(Token::Redirect(kind @ (Redirect::Read | Redirect::Text), target)) = after.first()
        else {
            return Ok(None);
        };
        if *kind == Redirect::Read && !target.is_process() {
            return Ok(Some(Word::unknown()));
        }
        // Its calls are listed when the reading gets there.
        let calls = self.invocations.len();
        self.spend(target.source.len() * 16)?;
        let word = self.expand(target)?;
        self.invocations.truncate(calls);
        Ok(Some(if word.listed_in().is_empty() { Word::unknown() } else { word }))
    }
}
