//! Adding an item to a JSON object or list, and taking it out again, so that every other byte
//! stays.
//!
//! jsonc-parser's own editor spreads a one-line object over several lines, which cannot be undone.

use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions, Scanner, ScannerOptions,
};

/// The tree takes hundreds of bytes for each key, value and mark. Real settings have thousands.
const MAX_TOKENS: usize = 250_000;

/// A space after the bracket marks a container that was there, and empty, before the first item.
/// Any other that is left empty was made for the hooks, and goes with them.
const WAS_EMPTY: &str = " ";

pub(super) struct Document<'a> {
    text: &'a str,
    pub(super) root: Option<Value<'a>>,
    commas: Vec<usize>,
}

/// An object or a list: where it is, and where its items are.
pub(super) struct Container {
    range: Range<usize>,
    pub(super) items: Vec<Range<usize>>,
}

pub(super) fn range_of(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// Refuses a text whose tree would take too much memory.
pub(super) fn check_size(text: &str) -> Result<(), String> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut tokens = std::iter::from_fn(|| scanner.scan().ok().flatten());
    if text.len() > MAX_TOKENS && tokens.nth(MAX_TOKENS).is_some() {
        return Err("it is over the limit of 250,000 keys, values and marks".to_owned());
    }
    Ok(())
}

impl Container {
    pub(super) fn of(value: &Value<'_>) -> Self {
        let items = match value {
            Value::Object(object) => object.properties.iter().map(range_of).collect(),
            Value::Array(array) => array.elements.iter().map(range_of).collect(),
            _ => Vec::new(),
        };
        Self { range: range_of(value), items }
    }
}

impl<'a> Document<'a> {
    /// Accepts nothing that the agent would not.
    pub(super) fn parse(text: &'a str, allows_comments: bool) -> Result<Self, String> {
        check_size(text)?;
        if workdir_core::text::is_utf16(text.as_bytes()) {
            return Err("it is not UTF-8".to_owned());
        }
        let options = ParseOptions {
            allow_comments: allows_comments,
            allow_loose_object_property_names: false,
            allow_trailing_commas: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let collect = CollectOptions { comments: CommentCollectionStrategy::Off, tokens: true };
        let parsed = jsonc_parser::parse_to_ast(text, &collect, &options)
            .map_err(|error| format!("it is not valid JSON ({error})"))?;
        let commas = parsed.tokens.iter().flatten().filter(|token| token.token == Token::Comma);
        Ok(Self {
            text,
            commas: commas.map(|token| token.range.start).collect(),
            root: parsed.value,
        })
    }

    pub(super) fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn indent_at(&self, offset: usize) -> &'a str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The text with `item`, which is indented by two spaces a level, at the container's end.
    pub(super) fn append(&self, container: &Container, item: &str) -> String {
        let first_member =
            self.root.as_ref().and_then(|root| Container::of(root).items.into_iter().next());
        let step = first_member
            .map(|member| self.indent_at(member.start))
            .filter(|step| !step.is_empty())
            .unwrap_or("  ");
        let outer = self.indent_at(container.range.start);
        let newline = self.newline();
        let indent = |line: &str| {
            format!(
                "{newline}{outer}{}{}",
                step.repeat(1 + (line.len() - line.trim_start().len()) / 2),
                line.trim_start()
            )
        };
        let item: String = item.lines().map(indent).collect();
        let Some(last) = container.items.last() else {
            let (before, after) = self.text.split_at(container.range.start + 1);
            return format!("{before}{WAS_EMPTY}{item}{newline}{outer}{after}");
        };
        // A comment after the last item stays on its line.
        let end = self.text[..container.range.end - 1].trim_end().len();
        format!(
            "{},{}{item}{}",
            &self.text[..last.end],
            &self.text[last.end..end],
            &self.text[end..]
        )
    }

    /// Whether taking an item out leaves nothing of the user's: no other item, no comment, and no
    /// container that they made.
    pub(super) fn is_only_for(&self, container: &Container, item: &Range<usize>) -> bool {
        let (before, after) = (
            &self.text[container.range.start + 1..item.start],
            &self.text[item.end..container.range.end - 1],
        );
        before.trim().is_empty() && after.trim().is_empty() && !self.was_empty(container)
    }

    fn was_empty(&self, container: &Container) -> bool {
        self.text[container.range.start + 1..]
            .strip_prefix(WAS_EMPTY)
            .is_some_and(|rest| rest.starts_with(['\r', '\n']))
    }

    /// The text without that item, the space before it and its comma.
    pub(super) fn remove(&self, container: &Container, item: &Range<usize>) -> String {
        let mut text = self.text.to_owned();
        let mut gone = self.text[..item.start].trim_end().len()..item.end;
        let comma = if container.items.last() == Some(item) {
            self.commas.iter().rfind(|&&comma| (container.range.start..item.start).contains(&comma))
        } else {
            self.commas.iter().find(|&&comma| comma >= item.end)
        };
        if container.items.len() == 1 && self.was_empty(container) {
            let closing = [self.newline(), self.indent_at(container.range.start)].concat();
            gone.end += if self.text[item.end..].starts_with(&closing) { closing.len() } else { 0 };
        }
        // What follows must not join a comment on the line before.
        let joins_comment =
            self.text[..gone.start].rsplit('\n').next().is_some_and(|line| line.contains("//"))
                && !self.text[gone.end..].trim_start_matches([',', ' ']).starts_with(['\r', '\n'])
                && !self.text[..gone.start].ends_with([',', '[', '{']);
        if joins_comment {
            gone.start = item.start;
        }
        let mut ranges: Vec<_> =
            comma.map(|&comma| comma..comma + 1).into_iter().chain([gone]).collect();
        ranges.sort_by_key(|range| std::cmp::Reverse(range.start));
        for range in ranges {
            text.replace_range(range, "");
        }
        text
    }
}
