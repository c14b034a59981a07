//! Splits a manager's arguments into flags and operands, as the manager would.

use std::ffi::OsStr;
use std::path::Path;

use workdir_command::{Argument, Scanner, Word};

use super::pattern;
use super::table::Flag;
use crate::{Manager, Rule};

/// No subcommand has more words, and no rule passes on later.
const LEADING_OPERANDS: usize = 4;

#[derive(Default)]
pub(crate) struct Arguments<'a> {
    pub(crate) flags: Vec<(String, Option<Word>)>,
    pub(crate) operands: Vec<Operand<'a>>,
    /// The words that belong to another program.
    pub(crate) passed_on: &'a [Word],
}

#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    /// `None` for a word that cannot be worked out.
    pub(crate) text: Option<&'a OsStr>,
    /// It follows a flag that the table does not know, and may be that flag's value.
    pub(crate) after_flag: bool,
}

impl Operand<'_> {
    pub(crate) fn matches(&self, globs: &str) -> bool {
        self.text.is_some_and(|text| pattern::any(globs, &text.to_string_lossy()))
    }
}

impl<'a> Arguments<'a> {
    pub(crate) fn parse(manager: &Manager, words: &'a [Word]) -> Self {
        let mut parsed = Self::default();
        let mut scanner =
            Scanner::new(words, |flag| manager.takes_value(flag)).with_clusters(manager.clusters);
        let mut after_flag = false;
        for argument in scanner.by_ref() {
            match argument {
                Argument::Separator => break,
                Argument::Option(name, value) => {
                    let (name, value) = manager.detach_value(name, value);
                    after_flag = value.is_none();
                    parsed.flags.push((name, value));
                }
                // This is cargo's toolchain.
                Argument::Operand(word)
                    if parsed.operands.is_empty()
                        && word.as_str().is_some_and(|text| text.starts_with('+')) => {}
                Argument::Operand(word) if manager.has_slash_options && is_slash_option(word) => {}
                Argument::Operand(word) => {
                    parsed.operands.push(Operand { text: word.as_os_str(), after_flag });
                    after_flag = false;
                    if parsed.operands.len() <= LEADING_OPERANDS
                        && parsed.rest_is_passed_on(manager)
                    {
                        break;
                    }
                }
            }
        }
        Self { passed_on: scanner.rest(), ..parsed }
    }

    /// Whether one of the listed words is passed on to another program.
    pub(crate) fn passes_on(&self, list: &[&str]) -> bool {
        self.passed_on.iter().filter_map(Word::as_str).any(|word| list.contains(&word))
    }

    fn rest_is_passed_on(&self, manager: &Manager) -> bool {
        let mut general = manager.rules.iter().filter(|rule| !rule.has_conditions());
        let fitting = general.find_map(|rule| Some((rule, self.after_verb(rule.verbs)?.len())));
        fitting.is_some_and(|(rule, count)| rule.passes_on_after.is_some_and(|own| count >= own))
    }

    /// The operands besides the subcommand, if the subcommand is one of `verbs`. An operand
    /// that stands inside the subcommand, as in `add * package`, is the only one.
    pub(crate) fn after_verb(&self, verbs: &str) -> Option<&[Operand<'a>]> {
        verbs.split(',').map(str::trim).find_map(|verb| {
            if verb == "(bare)" {
                return self.operands.is_empty().then_some(&[][..]);
            }
            let words = verb.split(' ');
            let (own, rest) = self.operands.split_at_checked(words.clone().count())?;
            let fits = words.zip(own).all(|(glob, operand)| operand.matches(glob));
            fits.then(|| if verb.contains(" * ") { &own[1..2] } else { rest })
        })
    }

    /// Whether one of the listed flags was given.
    pub(crate) fn has_flag(&self, list: &[Flag]) -> bool {
        list.iter().any(|listed| {
            let (name, glob) = match *listed {
                Flag::Set(name) => (name, None),
                Flag::Value(name, glob) => (name, Some(glob)),
            };
            let mut values = self
                .flags
                .iter()
                .filter(|flag| flag.0 == name)
                .map(|flag| flag.1.as_ref().and_then(Word::as_str));
            values.any(|value| match glob {
                Some(glob) => value.is_some_and(|value| pattern::matches(glob, value)),
                None => value != Some("false"),
            })
        })
    }

    /// Whether the call only asks for help or a version.
    pub(crate) fn asks_for_info(&self, manager: &Manager) -> bool {
        let info_flags = |name: &str| {
            matches!(name, "--help" | "-h" | "--version") || manager.info_flags.contains(&name)
        };
        // `--version 4` picks a version, and so may `--version "$V"`.
        self.flags.iter().any(|(name, value)| info_flags(name) && value.is_none())
    }
}

/// `/warnaserror` and `/p:Out=a/b` are options, unless a file has that name.
fn is_slash_option(word: &Word) -> bool {
    let text = word.known_start().to_string_lossy();
    let name = text.strip_prefix('/').and_then(|rest| rest.split(':').next());
    name.is_some_and(|name| !name.contains('/')) && !Path::new(&*text).exists()
}

impl Manager {
    /// Reads `-fapp/pom.xml` as `-f app/pom.xml`.
    fn detach_value(&self, name: String, value: Option<Word>) -> (String, Option<Word>) {
        if value.is_some() || self.whole_flags.contains(&name.as_str()) {
            return (name, value);
        }
        match name.split_at_checked(2) {
            Some((flag, rest))
                if !rest.is_empty()
                    && self.redirects.iter().any(|redirect| redirect.flags.contains(&flag)) =>
            {
                (flag.to_owned(), Some(Word::known(rest)))
            }
            _ => (name, value),
        }
    }

    fn takes_value(&self, flag: &str) -> bool {
        let mut redirects =
            self.redirects.iter().chain(self.rules.iter().flat_map(|rule| rule.redirects));
        self.value_flags.contains(&flag) || redirects.any(|redirect| redirect.flags.contains(&flag))
    }
}

impl Rule {
    fn has_conditions(&self) -> bool {
        !self.flags.is_empty()
            || !self.variables.is_empty()
            || self.operands.is_some()
            || self.if_redirected
            || !self.passed_on.is_empty()
    }
}
