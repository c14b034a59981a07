//! Commands that run for their output: in a word, in a here-document, or as a loop's input.

use tree_sitter::Node;
use workdir_command::Word;

use super::Interpreter;
use crate::reader::tokens::{Redirect, Token};
use crate::reader::{ReadError, here_documents, parser, words};

impl Interpreter<'_> {
    /// Runs the substitutions in `node`, and returns what the first one's lines stand for.
    pub(super) fn run_substitutions(
        &mut self,
        node: Node<'_>,
        text: &[u8],
    ) -> Result<Word, ReadError> {
        let mut first = None;
        for substitution in words::substitutions(node) {
            let outer = self.shell.clone();
            self.descend()?;
            let list = self.run_node(substitution, text)?;
            // A known text must not be taken for what another substitution prints.
            if first.as_ref().is_some_and(|first: &Word| first.as_os_str().is_some()) {
                first = Some(Word::unknown());
            }
            first.get_or_insert(list.printed);
            self.depth -= 1;
            self.shell = outer;
        }
        Ok(first.unwrap_or_else(Word::unknown))
    }

    /// Runs the substitutions in the here-document that `marker` starts.
    pub(super) fn run_document(&mut self, marker: Node<'_>, text: &[u8]) -> Result<(), ReadError> {
        self.spend(text.len())?;
        for command in here_documents::substitutions(text, marker.start_byte()) {
            // Backticks in prose often hold no command, and bash goes on after those.
            let tree = match parser::parse(command, &self.parser_budget) {
                Err(ReadError::Syntax) => continue,
                tree => tree?,
            };
            let outer = self.shell.clone();
            self.descend()?;
            self.run_node(tree.root_node(), command)?;
            self.depth -= 1;
            self.shell = outer;
        }
        Ok(())
    }

    /// What the lines stand for that the redirection `after` a group gives it, if there is one.
    pub(super) fn group_input(
        &mut self,
        after: &[Token<'_>],
        text: &[u8],
    ) -> Result<Option<Word>, ReadError> {
        let [Token::Redirect(kind @ (Redirect::Read | Redirect::Text)), Token::Word(node), ..] =
            after
        else {
            return Ok(None);
        };
        if *kind == Redirect::Read && node.kind() != "process_substitution" {
            return Ok(Some(Word::unknown()));
        }
        // Its calls are listed when the reading gets there.
        let calls = self.invocations.len();
        self.spend(node.byte_range().len() * 16)?;
        let word = self.expand(*node, text)?;
        self.invocations.truncate(calls);
        Ok(Some(if word.listed_in().is_empty() { Word::unknown() } else { word }))
    }
}
