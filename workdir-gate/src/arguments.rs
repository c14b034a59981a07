//! Splits a manager's arguments into flags and operands, as the manager would.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use workdir_core::Word;
use workdir_core::support::text::lists;

use crate::{Manager, Rule, pattern};

/// No subcommand has more words, and no rule passes on later.
const LEADING_OPERANDS: usize = 4;

#[derive(Default)]
pub(crate) struct Arguments<'a> {
    pub(crate) flags: Vec<Flag<'a>>,
    pub(crate) operands: Vec<Operand<'a>>,
}

pub(crate) struct Flag<'a> {
    pub(crate) name: Cow<'a, str>,
    pub(crate) value: Value<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Value<'a> {
    Absent,
    Unknown,
    Known(&'a OsStr),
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
        let (mut words, mut after_flag) = (words.iter(), false);
        while let Some(word) = words.next() {
            let start = word.known_start().as_bytes();
            match word.as_os_str().map(OsStr::as_bytes) {
                None if start.starts_with(b"-") => {
                    parsed.push_flags(manager, start);
                    parsed
                        .flags
                        .last_mut()
                        .into_iter()
                        .for_each(|flag| flag.value = Value::Unknown);
                }
                Some(b"--") => break,
                // cargo's toolchain
                Some([b'+', ..]) if parsed.operands.is_empty() => {}
                Some(flag @ [b'-', _, ..]) => {
                    parsed.push_flags(manager, flag);
                    let Some(last) = parsed.flags.last_mut() else { continue };
                    after_flag = last.value == Value::Absent;
                    if after_flag && manager.takes_value(&last.name) {
                        let value = words.next().map(Word::as_os_str);
                        last.value = value.map_or(Value::Absent, |value| {
                            value.map_or(Value::Unknown, Value::Known)
                        });
                        after_flag = false;
                    }
                }
                _ => {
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
        parsed
    }

    fn push_flags(&mut self, manager: &Manager, word: &'a [u8]) {
        let known = |bytes: &'a [u8]| Value::Known(OsStr::from_bytes(bytes));
        let equals = word.iter().position(|&byte| byte == b'=');
        let name = String::from_utf8_lossy(&word[..equals.unwrap_or(word.len())]);
        if !manager.clusters || word.starts_with(b"--") || manager.takes_value(&name) {
            let value = equals.map_or(Value::Absent, |equals| known(&word[equals + 1..]));
            return self.flags.push(Flag { name, value });
        }
        for (index, &letter) in word.iter().enumerate().skip(1).take(16) {
            let name = format!("-{}", char::from(letter));
            let rest = &word[index + 1..];
            if manager.takes_value(&name) && !rest.is_empty() {
                let value = known(rest.strip_prefix(b"=").unwrap_or(rest));
                return self.flags.push(Flag { name: name.into(), value });
            }
            self.flags.push(Flag { name: name.into(), value: Value::Absent });
        }
    }

    fn rest_is_passed_on(&self, manager: &Manager) -> bool {
        let mut general = manager.rules.iter().filter(|rule| !rule.has_conditions());
        let fitting = general.find_map(|rule| Some((rule, self.after_verb(rule)?.len())));
        fitting.is_some_and(|(rule, count)| rule.passes_on_after.is_some_and(|own| count >= own))
    }

    /// The operands besides the subcommand, if the subcommand is one of the rule's. An operand
    /// that stands inside the subcommand, as in `add * package`, is the only one.
    pub(crate) fn after_verb(&self, rule: &Rule) -> Option<&[Operand<'a>]> {
        rule.verbs.split(',').map(str::trim).find_map(|verb| {
            if verb == "(bare)" {
                return self.operands.is_empty().then_some(&[][..]);
            }
            let words = verb.split(' ');
            let (own, rest) = self.operands.split_at_checked(words.clone().count())?;
            let fits = words.zip(own).all(|(glob, operand)| operand.matches(glob));
            fits.then(|| if verb.contains(" * ") { &own[1..2] } else { rest })
        })
    }

    /// Whether one of the listed flags, each `FLAG` or `FLAG=GLOB`, was given.
    pub(crate) fn has_flag(&self, list: &str) -> bool {
        list.split_ascii_whitespace().any(|listed| {
            let (name, glob) =
                listed.split_once('=').map_or((listed, None), |(name, glob)| (name, Some(glob)));
            self.flags.iter().filter(|flag| flag.name == name).any(|flag| {
                match (glob, flag.value) {
                    (Some(glob), Value::Known(value)) => {
                        pattern::matches(glob, &value.to_string_lossy())
                    }
                    (Some(_), _) => false,
                    (None, value) => value != Value::Known("false".as_ref()),
                }
            })
        })
    }

    /// Whether the call only asks for help or a version.
    pub(crate) fn only_informs(&self, manager: &Manager) -> bool {
        let informs = |flag: &Flag<'_>| {
            lists("--help -h --version", &flag.name) || lists(manager.informs, &flag.name)
        };
        // `--version 4` picks a version, and so may `--version "$V"`.
        let lacks_value = |flag: &Flag<'_>| flag.value == Value::Absent;
        self.flags.iter().any(|flag| informs(flag) && lacks_value(flag))
    }
}

impl Manager {
    fn takes_value(&self, flag: &str) -> bool {
        let mut redirects =
            self.redirects.iter().chain(self.rules.iter().flat_map(|rule| rule.redirects));
        lists(self.valued, flag) || redirects.any(|redirect| lists(redirect.flags, flag))
    }
}

impl Rule {
    fn has_conditions(&self) -> bool {
        !self.flags.is_empty()
            || !self.variables.is_empty()
            || self.operands.is_some()
            || self.if_redirected
    }
}
