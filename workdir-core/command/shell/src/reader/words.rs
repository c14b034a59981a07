//! A word's value after quote removal and expansion.

use std::cell::Cell;
use std::path::Path;

use tree_sitter::Node;
use workdir_core::platform;

use super::braces;
use workdir_command::Word;

/// Expands the words of one text.
pub(super) struct Expander<'a> {
    pub(super) text: &'a [u8],
    pub(super) lookup: &'a dyn Fn(&str) -> Word,
    pub(super) folder: Option<&'a Path>,
    /// What the word's first substitution printed.
    pub(super) printed: Word,
    /// The unknown value at which expanding stopped.
    pub(super) stopped_at: Cell<Option<Word>>,
}

/// A variable longer than any path counts as unknown, so that `A=$A$A` cannot explode.
const MAX_EXPANSION: usize = workdir_core::paths::MAX_PATH;

impl<'a> Expander<'a> {
    pub(super) fn word(&self, node: Node<'_>) -> Word {
        let mut value = Vec::new();
        let known = match node.kind() {
            "concatenation" => {
                let mut cursor = node.walk();
                node.children(&mut cursor).try_for_each(|part| self.part(part, node, &mut value))
            }
            _ => self.part(node, node, &mut value),
        };
        let value = platform::os_str(&value);
        if known.is_some() {
            return Word::known(value);
        }
        let unknown = self.stopped_at.take().unwrap_or_else(Word::unknown);
        unknown.between(&value, self.source(node), self.folder)
    }

    /// The words that a word with a list in braces stands for, if all of it is known.
    pub(super) fn alternatives(&self, node: Node<'_>) -> Option<Vec<Word>> {
        let whole = self.source(node);
        if node.kind() != "concatenation" || !whole.contains(&b'{') || !whole.contains(&b',') {
            return None;
        }
        if whole.len() > MAX_EXPANSION || whole[1..].contains(&b'~') || whole.contains(&b'\\') {
            return None;
        }
        let mut letters = Vec::new();
        for part in node.children(&mut node.walk()) {
            let mut value = Vec::new();
            if self.source(part) == b"{" {
                value.push(b'{');
            } else {
                self.part(part, node, &mut value)?;
            }
            let is_bare = value == self.source(part);
            letters.extend(value.into_iter().map(|byte| (byte, is_bare)));
            if letters.len() > MAX_EXPANSION {
                return None;
            }
        }
        let words = braces::expand(letters)?;
        Some(words.iter().map(|word| Word::known(platform::os_str(word))).collect())
    }

    pub(super) fn source(&self, node: Node<'_>) -> &'a [u8] {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn part(&self, node: Node<'_>, word: Node<'_>, value: &mut Vec<u8>) -> Option<()> {
        let source = self.source(node);
        match node.kind() {
            "raw_string" => value.extend(source.get(1..source.len().checked_sub(1)?)?),
            "ansi_c_string" => {
                let inner = source.get(2..source.len().checked_sub(1)?)?;
                if inner.contains(&b'\\') {
                    return None;
                }
                value.extend(inner);
            }
            "string" => self.double_quoted(node, value)?,
            "process_substitution" => {
                self.stopped_at.set(Some(self.printed.clone()));
                return None;
            }
            "simple_expansion" | "expansion" | "command_substitution" => {
                // Unquoted, a value with spaces is several words, and an empty one is none.
                let before = value.len();
                self.variable(source, value)?;
                let added = &value[before..];
                if added.is_empty() || added.iter().any(u8::is_ascii_whitespace) {
                    return None;
                }
            }
            _ if node.child_count() > 0 => return None,
            // `{a,b}` stands for several words.
            _ if source == b"{" && self.source(word).contains(&b',') => return None,
            _ => {
                let starts_word = node.start_byte() == word.start_byte();
                let rest = match source.strip_prefix(b"~") {
                    Some(_) if !starts_word => source,
                    Some(rest) if rest.is_empty() || rest.starts_with(b"/") => {
                        self.variable(b"$HOME", value)?;
                        rest
                    }
                    Some(_) => return None,
                    None => source,
                };
                // Nobody escapes a letter in bash, so `..\web` is a path meant for another shell.
                let escapes_letter =
                    |pair: &[u8]| pair[0] == b'\\' && pair[1].is_ascii_alphanumeric();
                if rest.windows(2).skip(1).any(escapes_letter) {
                    return None;
                }
                unescape(rest, |_| true, value);
            }
        }
        Some(())
    }

    fn double_quoted(&self, node: Node<'_>, value: &mut Vec<u8>) -> Option<()> {
        let escapable = |byte: u8| b"$`\"\\\n".contains(&byte);
        let mut literal_from = node.start_byte() + 1;
        let mut cursor = node.walk();
        for child in
            node.named_children(&mut cursor).filter(|child| child.kind() != "string_content")
        {
            // The grammar may start an expansion at the space before its `$`.
            let source = self.source(child).trim_ascii_start();
            unescape(
                self.text.get(literal_from..child.end_byte() - source.len())?,
                escapable,
                value,
            );
            self.variable(source, value)?;
            literal_from = child.end_byte();
        }
        unescape(self.text.get(literal_from..node.end_byte() - 1)?, escapable, value);
        Some(())
    }

    /// Expands `$NAME` or `${NAME}`. Any other form is unknown.
    fn variable(&self, source: &[u8], value: &mut Vec<u8>) -> Option<()> {
        if source.starts_with(b"$(") || source.starts_with(b"`") {
            if let Some(printed) = self.printed.as_os_str()
                && !source.starts_with(b"$((")
            {
                value.extend(printed.as_encoded_bytes());
                return Some(());
            }
            self.stopped_at.set((!source.starts_with(b"$((")).then(|| self.printed.clone()));
            return None;
        }
        let name = str::from_utf8(source).ok()?.strip_prefix('$')?;
        let name = name.strip_prefix('{').and_then(|name| name.strip_suffix('}')).unwrap_or(name);
        // `${f%.txt}` takes off an ending, which leaves a listed name in its folder.
        let shortened = name.split_once("%.").map(|(name, _)| name);
        let expansion = (self.lookup)(shortened.unwrap_or(name));
        if shortened.is_some() || expansion.as_os_str().is_none() {
            self.stopped_at.set(Some(expansion));
            return None;
        }
        let bytes = expansion.as_os_str()?.as_encoded_bytes();
        if value.len() + bytes.len() > MAX_EXPANSION {
            return None;
        }
        value.extend(bytes);
        Some(())
    }
}

fn unescape(source: &[u8], escapable: impl Fn(u8) -> bool, value: &mut Vec<u8>) {
    let mut bytes = source.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match bytes.next_if(|&next| byte == b'\\' && escapable(next)) {
            Some(b'\n') => {}
            escaped => value.push(escaped.unwrap_or(byte)),
        }
    }
}

pub(super) fn source(node: Node<'_>, text: &[u8]) -> String {
    String::from_utf8_lossy(text.get(node.byte_range()).unwrap_or_default()).into_owned()
}

pub(super) fn is_powershell_variable(node: Node<'_>, text: &[u8]) -> bool {
    let start = text.get(node.start_byte()..).and_then(|rest| rest.get(..5));
    start.is_some_and(|start| start.eq_ignore_ascii_case(b"$env:"))
}

/// The text of the here-document that `marker` starts, if it expands nothing.
pub(super) fn here_document(marker: Node<'_>, text: &[u8]) -> Word {
    let part = |kind| {
        let mut siblings = std::iter::successors(Some(marker), Node::next_sibling);
        text.get(siblings.find(|node| node.kind() == kind)?.byte_range())
    };
    let has_any = |text: &[u8], bytes: &[u8]| text.iter().any(|byte| bytes.contains(byte));
    let is_quoted = part("heredoc_start").is_some_and(|name| has_any(name, b"'\"\\"));
    let body = part("heredoc_body").filter(|body| is_quoted || !has_any(body, b"$`\\"));
    body.map_or_else(Word::unknown, |body| Word::known(platform::os_str(body)))
}

/// The outermost command and process substitutions in `root`, in order.
pub(super) fn substitutions(root: Node<'_>) -> Vec<Node<'_>> {
    outermost(root, |node| matches!(node.kind(), "command_substitution" | "process_substitution"))
}

/// The words between the brackets of a test.
pub(super) fn test_operands(root: Node<'_>) -> Vec<Node<'_>> {
    outermost(root, |node| node != root && node.is_named() && !node.kind().ends_with("_expression"))
}

fn outermost<'tree>(
    root: Node<'tree>,
    is_wanted: impl Fn(Node<'tree>) -> bool,
) -> Vec<Node<'tree>> {
    let mut found = Vec::new();
    if root.child_count() == 0 {
        return found;
    }
    let mut cursor = root.walk();
    loop {
        let node = cursor.node();
        if is_wanted(node) {
            found.push(node);
        } else if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}
