//! The one scanner that tells a program's options from its operands.

use crate::Word;
use crate::programs::is_in;

/// No real cluster has more letters, and the bound keeps a hostile word cheap.
const MAX_CLUSTER: usize = 16;

/// One item of a command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    /// An option such as `-C` or `--prefix`, with its value if it has one.
    Option(String, Option<Word>),
    /// A word that is no option.
    Operand(&'a Word),
    /// `--`, after which every word is an operand.
    Separator,
}

/// Reads words as getopt does, with options allowed after operands.
#[derive(Debug)]
pub struct Scanner<'a, F> {
    words: &'a [Word],
    takes_value: F,
    clusters: bool,
    attached_only: &'static str,
    options_first: bool,
    /// The word whose letters are being read, and the position of the next one.
    cluster: Option<(&'a Word, usize)>,
    is_past_separator: bool,
}

impl<'a, F: Fn(&str) -> bool> Scanner<'a, F> {
    /// A scanner for which `-ab` is `-a -b`.
    pub fn new(words: &'a [Word], takes_value: F) -> Self {
        Self {
            words,
            takes_value,
            clusters: true,
            attached_only: "",
            options_first: false,
            cluster: None,
            is_past_separator: false,
        }
    }

    /// Says whether one-letter options can be joined. They cannot in go's `-tags`.
    #[must_use]
    pub fn with_clusters(self, clusters: bool) -> Self {
        Self { clusters, ..self }
    }

    /// Lists the letters whose value is the rest of their word, if any, as in sed's `-i.bak`.
    pub(crate) fn with_attached_only(self, attached_only: &'static str) -> Self {
        Self { attached_only, ..self }
    }

    /// Says whether the first operand ends the options, as it does for perl.
    pub(crate) fn with_options_first(self, options_first: bool) -> Self {
        Self { options_first, ..self }
    }

    /// The words that have not been read.
    pub fn rest(&self) -> &'a [Word] {
        self.words
    }

    /// Reads all the words.
    pub fn split(self) -> Split<'a> {
        let mut split = Split::default();
        for argument in self {
            match argument {
                Argument::Option(name, value) => split.options.push((name, value)),
                Argument::Operand(word) => split.operands.push(word),
                Argument::Separator => split.separator = Some(split.operands.len()),
            }
        }
        split
    }

    fn option(&mut self, name: String, attached: Option<Word>) -> Argument<'a> {
        let is_next = attached.is_none() && (self.takes_value)(&name);
        let value = if is_next { self.words.split_off_first().cloned() } else { attached };
        Argument::Option(name, value)
    }

    fn letter(&mut self, word: &'a Word, at: usize) -> Argument<'a> {
        let name = String::from_iter(['-', char::from(word.bytes()[at])]);
        let rest = &word.bytes()[at + 1..];
        if is_in(self.attached_only, &name) {
            return Argument::Option(name, None);
        }
        if !(self.takes_value)(&name) {
            self.cluster = (!rest.is_empty() && at < MAX_CLUSTER).then_some((word, at + 1));
            return Argument::Option(name, None);
        }
        let is_attached = !rest.is_empty() || word.as_os_str().is_none();
        let start = at + 1 + usize::from(rest.starts_with(b"="));
        self.option(name, is_attached.then(|| word.skip(start)))
    }
}

impl<'a, F: Fn(&str) -> bool> Iterator for Scanner<'a, F> {
    type Item = Argument<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some((word, at)) = self.cluster.take() {
            return Some(self.letter(word, at));
        }
        let word = self.words.split_off_first()?;
        let bytes = word.bytes();
        if self.is_past_separator || !matches!(bytes, [b'-', _, ..]) {
            self.is_past_separator |= self.options_first;
            return Some(Argument::Operand(word));
        }
        if word.as_str() == Some("--") {
            self.is_past_separator = true;
            return Some(Argument::Separator);
        }
        let equals = bytes.iter().position(|&byte| byte == b'=');
        let name = String::from_utf8_lossy(&bytes[..equals.unwrap_or(bytes.len())]);
        if self.clusters && !name.starts_with("--") && !(self.takes_value)(&name) {
            return Some(self.letter(word, 1));
        }
        let end =
            equals.map(|equals| equals + 1).or(word.as_os_str().is_none().then_some(bytes.len()));
        Some(self.option(name.into_owned(), end.map(|end| word.skip(end))))
    }
}

/// A whole command line's options and operands.
#[derive(Debug, Default)]
pub struct Split<'a> {
    /// Each option's name and value, in order.
    pub options: Vec<(String, Option<Word>)>,
    /// The operands, in order.
    pub operands: Vec<&'a Word>,
    /// How many operands came before `--`, if there was one.
    pub separator: Option<usize>,
}

impl Split<'_> {
    /// Whether one of the listed options was given.
    pub fn has(&self, names: &[&str]) -> bool {
        self.options.iter().any(|(name, _)| names.contains(&name.as_str()))
    }

    /// Whether an option of a table's list was given. `-i=inplace` asks for that value too.
    pub(crate) fn has_any(&self, list: &str) -> bool {
        if self.options.is_empty() {
            return false;
        }
        list.split_ascii_whitespace().any(|option| match option.split_once('=') {
            Some((name, wanted)) => {
                self.values_of(name).any(|value| value.as_str() == Some(wanted))
            }
            None => self.has(&[option]),
        })
    }

    /// The values that the options of a table's list were given.
    pub(crate) fn values_of(&self, list: &str) -> impl Iterator<Item = &Word> {
        let given = self.options.iter().filter(move |(name, _)| is_in(list, name));
        given.filter_map(|(_, value)| value.as_ref())
    }

    /// The values that the listed options were given.
    pub fn values(&self, names: &[&str]) -> impl Iterator<Item = &Word> {
        let given = self.options.iter().filter(move |(name, _)| names.contains(&name.as_str()));
        given.filter_map(|(_, value)| value.as_ref())
    }
}
