//! A word's value after expansion.

use workdir_command::Word;
use workdir_core::platform;

use super::Interpreter;
use crate::reader::syntax::{Expansion, Part, RawWord};
use crate::reader::{ReadError, braces};

/// A variable longer than any path counts as unknown, so that `A=$A$A` cannot explode.
const MAX_EXPANSION: usize = workdir_core::paths::MAX_PATH;

/// As much of a word as has been worked out.
#[derive(Default)]
struct Expanded {
    text: Vec<u8>,
    /// The value at which the text had to stop.
    stopped_at: Option<Word>,
    /// Where the text has unquoted braces and commas.
    marks: Vec<usize>,
}

impl Interpreter<'_> {
    /// The value of a word that is always one word, as an assignment's is.
    pub(super) fn expand(&mut self, word: &RawWord<'_>) -> Result<Word, ReadError> {
        let expanded = self.expand_parts(word)?;
        Ok(self.one_word(expanded, word))
    }

    /// Adds the words that `word` stands for, which are several if it has `{a,b}`.
    pub(super) fn expand_into(
        &mut self,
        word: &RawWord<'_>,
        words: &mut Vec<Word>,
    ) -> Result<(), ReadError> {
        // Most words are plain, and need no buffer.
        if let [Part::Bare(text)] = &word.parts[..]
            && !text.contains(&b'{')
        {
            words.push(Word::known(platform::os_str(text)));
            return self.spend(text.len());
        }
        if let Some(fields) = self.fields_of_variable(word)? {
            words.extend(fields);
            return Ok(());
        }
        let expanded = self.expand_parts(word)?;
        let Some(start) = braces::start(&expanded.text, &expanded.marks) else {
            words.push(self.one_word(expanded, word));
            return Ok(());
        };
        let is_known = expanded.stopped_at.is_none() && !braces::changes_expansions(word.source);
        match braces::expand(&expanded.text, &expanded.marks) {
            Some(texts) if is_known => {
                self.spend(texts.iter().map(|text| text.len() + size_of::<Word>()).sum())?;
                words.extend(texts.iter().map(|text| Word::known(platform::os_str(text))));
            }
            _ => words.push(Word::starting_with(platform::os_str(&expanded.text[..start]))),
        }
        Ok(())
    }

    /// The words of a lone, unquoted variable that is known to hold some.
    fn fields_of_variable(&mut self, word: &RawWord<'_>) -> Result<Option<Vec<Word>>, ReadError> {
        let [Part::Unquoted(variable @ Expansion::Parameter(_))] = &word.parts[..] else {
            return Ok(None);
        };
        let value = self.value_of(variable)?;
        let text = value.as_str().unwrap_or_default();
        let splits_otherwise = self.shell.variables.iter().any(|set| &*set.name == "IFS");
        if splits_otherwise || text.trim().is_empty() || text.len() > MAX_EXPANSION {
            return Ok(None);
        }
        let fields = text.split([' ', '\t', '\n']).filter(|field| !field.is_empty());
        let fields: Vec<_> = fields.map(Word::known).collect();
        self.spend(text.len() + size_of_val(&fields[..]) + self.shell.variables.len())?;
        Ok(Some(fields))
    }

    fn one_word(&self, expanded: Expanded, word: &RawWord<'_>) -> Word {
        let text = platform::os_str(&expanded.text);
        match expanded.stopped_at {
            Some(unknown) => unknown.between(&text, word.source, self.shell.folder.as_deref()),
            None => Word::known(text),
        }
    }

    fn expand_parts(&mut self, word: &RawWord<'_>) -> Result<Expanded, ReadError> {
        if word.source.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"$env:")) {
            return Err(ReadError::PowerShell);
        }
        let mut expanded = Expanded::default();
        for part in &word.parts {
            match part {
                Part::Text(text) => expanded.push(text),
                Part::Bare(text) => expanded.push_bare(text),
                Part::Quoted(expansion) => expanded.push_value(self.value_of(expansion)?),
                Part::Unquoted(expansion) => {
                    let value = self.value_of(expansion)?;
                    let is_one_word = value.as_os_str().is_none_or(|text| {
                        let bytes = text.as_encoded_bytes();
                        !bytes.is_empty() && !bytes.iter().any(u8::is_ascii_whitespace)
                    });
                    expanded.push_value(value);
                    if !is_one_word {
                        expanded.stop(Word::unknown());
                    }
                }
                Part::Process(tokens) => expanded.stop(self.run_substitution(tokens)?),
                Part::Opaque(parts) => {
                    self.run_substitutions(parts)?;
                    expanded.stop(Word::unknown());
                }
            }
        }
        self.spend(expanded.text.len() + word.parts.len() * (1 + self.shell.variables.len()))?;
        Ok(expanded)
    }

    pub(super) fn value_of(&mut self, expansion: &Expansion<'_>) -> Result<Word, ReadError> {
        let name = match expansion {
            Expansion::Parameter(name) => String::from_utf8_lossy(name),
            Expansion::Command(tokens) => return self.run_substitution(tokens),
            Expansion::Backticks(text) => return self.run_backticks(text),
        };
        let Some((name, _)) = name.split_once("%.") else {
            return Ok(self.shell.lookup(&name, self.request));
        };
        // `${f%.txt}` takes off an ending, which leaves a listed name in its folder.
        let whole = self.shell.lookup(name, self.request);
        Ok(if whole.as_os_str().is_some() { Word::unknown() } else { whole })
    }
}

impl Expanded {
    fn push(&mut self, text: &[u8]) {
        if self.stopped_at.is_none() {
            self.text.extend_from_slice(text);
        }
    }

    fn push_bare(&mut self, text: &[u8]) {
        if self.stopped_at.is_some() {
            return;
        }
        for (index, byte) in text.iter().enumerate() {
            if matches!(byte, b'{' | b',' | b'}') {
                self.marks.push(self.text.len() + index);
            }
        }
        self.push(text);
    }

    fn push_value(&mut self, value: Word) {
        match value.as_os_str() {
            Some(text) if self.text.len() + text.len() <= MAX_EXPANSION => {
                self.push(text.as_encoded_bytes());
            }
            Some(_) => self.stop(Word::unknown()),
            None => self.stop(value),
        }
    }

    fn stop(&mut self, unknown: Word) {
        self.stopped_at.get_or_insert(unknown);
    }
}
