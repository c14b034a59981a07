//! Tells a call's own words from those of the programs that it starts.

use std::borrow::Cow;
use std::sync::Arc;

use crate::programs::{Action, Program, is_in};
use crate::{Argument, Effects, Invocation, Word};

/// Bounds the work on a hostile `find`.
const MAX_COMMANDS: usize = 8;

/// A call's arguments, sorted by whose they are.
#[derive(Default)]
pub(crate) struct Parts<'a> {
    pub(crate) own: Cow<'a, [Word]>,
    /// The command that it starts, as `npx` does.
    started: &'a [Word],
    /// The commands that it runs on what it finds, each after its option.
    pub(crate) on_found: Vec<(&'a str, &'a [Word])>,
}

impl<'a> Parts<'a> {
    pub(crate) fn of(program: &Program, mut words: &'a [Word]) -> Self {
        let mut parts = Self::default();
        if let Some(at) = start_of_command(program, words) {
            (words, parts.started) = words.split_at(at);
        }
        if program.runs.is_empty() {
            parts.own = words.into();
            return parts;
        }
        while let Some(word) = words.split_off_first() {
            let Some(option) = word.as_str().filter(|word| is_in(program.runs, word)) else {
                parts.own.to_mut().push(word.clone());
                continue;
            };
            let end = words.iter().position(|word| matches!(word.as_str(), Some(";" | "+")));
            let (command, rest) = words.split_at(end.unwrap_or(words.len()));
            parts.on_found.push((option, command));
            // An option keeps what follows from being read as a folder to search.
            if program.operands_first {
                parts.own.to_mut().push(Word::known("-true"));
            }
            words = rest.get(1..).unwrap_or_default();
        }
        parts
    }

    /// Whether all the words are the call's own.
    pub(crate) fn starts_nothing(&self) -> bool {
        self.started.is_empty() && self.on_found.is_empty()
    }

    /// The calls that `outer` makes.
    pub(crate) fn calls(&self, outer: &Invocation, effects: &Effects) -> Vec<Invocation> {
        let mut from = Invocation::wrapped(effects.folder.as_deref().map(Arc::from), Vec::new());
        let mut calls = Vec::new();
        if !self.started.is_empty() {
            calls.push(from.starting(self.started));
        }
        let found = Word::listed(effects.listed.clone());
        let is_find = Program::named(outer.program().unwrap_or_default()).operands_first;
        for (option, command) in self.on_found.iter().take(MAX_COMMANDS) {
            let mut words: Vec<_> = command.iter().map(|word| fill(word, &found)).collect();
            // fd adds the file itself when no word stands for it.
            if !is_find && words == *command {
                words.push(found.clone());
            }
            from.folder = effects.folder.as_deref().map(Arc::from);
            if option.ends_with("dir") {
                from.folder = None;
            }
            calls.push(from.starting(&words));
        }
        calls
    }
}

/// Puts what was found in place of `{}` and the like.
fn fill(word: &Word, found: &Word) -> Word {
    let text = word.as_str().unwrap_or_default();
    if text.starts_with("{}") || text.starts_with("{.}") {
        return found.clone();
    }
    if ["{}", "{.}", "{/"].iter().any(|mark| text.contains(mark)) {
        return Word::unknown();
    }
    word.clone()
}

/// Where the words of the program that it starts begin.
fn start_of_command(program: &Program, words: &[Word]) -> Option<usize> {
    if program.is_wrapper || (program.starts.is_none() && !program.finds_tools) {
        return None;
    }
    let mut scanner = program.scanner(words);
    let mut is_next = program.starts == Some("");
    while let Some(argument) = scanner.next() {
        let word = match argument {
            Argument::Option(name, _) if name == "-m" => {
                is_next = true;
                continue;
            }
            Argument::Operand(word) => word.as_str()?,
            _ => continue,
        };
        let at = words.len() - scanner.rest().len() - 1;
        if is_next {
            return Some(at);
        }
        is_next = program.starts.is_some_and(|subcommands| is_in(subcommands, word));
        if is_next
            || word == "tool"
            || (word == "run" && program.usual == Action::Builds && program.finds_tools)
        {
            continue;
        }
        let is_tool =
            program.finds_tools && program.starts.is_some() && Program::is_formatter(word);
        return is_tool.then_some(at);
    }
    None
}
