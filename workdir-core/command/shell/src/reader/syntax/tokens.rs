//! What the parser makes of a text: its words and operators, in order. A group lies between an
//! `Open` and its `Close`, so only a substitution holds tokens of its own.

use std::cell::Cell;
use std::rc::Rc;

pub(in crate::reader) enum Token<'t> {
    Word(RawWord<'t>),
    Assignment(&'t str, RawWord<'t>),
    Redirect(Redirect, RawWord<'t>),
    HereDocument(Rc<HereDocument<'t>>),
    /// What is between `((` and `))`.
    Arithmetic(RawWord<'t>),
    /// The word after `case`, or one of the patterns.
    Pattern(RawWord<'t>),
    /// The variable of a `for` loop, and the words after its `in`.
    For(&'t str, Vec<RawWord<'t>>),
    Not,
    End(Operator),
    Open(Group<'t>),
    /// A `then` or a `do`: what follows runs if the list before it succeeded.
    Then,
    /// An `else`, an `elif` or a `case` pattern: what came before it may not have run.
    Alternative,
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::reader) enum Redirect {
    Write,
    /// `>&`, whose target is a descriptor or a file.
    Duplicate,
    Read,
    /// `<&`, whose target is a descriptor.
    Descriptor,
    /// `<<<`, whose target is the input itself.
    Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::reader) enum Operator {
    Sequence,
    Background,
    And,
    Or,
    Pipe,
}

#[derive(Clone, Copy)]
pub(in crate::reader) enum Group<'t> {
    Braces,
    Subshell,
    Conditional,
    Loop {
        is_until: bool,
    },
    /// A function's definition, with its name.
    Function(&'t [u8]),
}

pub(in crate::reader) struct HereDocument<'t> {
    /// It is set once the marker's line has ended.
    pub(in crate::reader) body: Cell<&'t [u8]>,
    /// Whether the marker has quotes, so that nothing in the body is expanded.
    pub(in crate::reader) is_quoted: bool,
}

/// A word before it is expanded.
pub(in crate::reader) struct RawWord<'t> {
    pub(in crate::reader) source: &'t [u8],
    pub(in crate::reader) parts: Vec<Part<'t>>,
}

impl RawWord<'_> {
    /// Whether it is one process substitution and nothing else.
    pub(in crate::reader) fn is_process(&self) -> bool {
        matches!(self.parts[..], [Part::Process(_)])
    }

    /// Whether it is all in quotes, so that a wildcard in it matches nothing.
    pub(in crate::reader) fn is_quoted(&self) -> bool {
        !self.parts.iter().any(|part| matches!(part, Part::Bare(_) | Part::Unquoted(_)))
    }
}

pub(in crate::reader) enum Part<'t> {
    /// Text that stands for itself, with its quotes and backslashes taken off.
    Text(&'t [u8]),
    /// Unquoted text, in which braces and wildcards count.
    Bare(&'t [u8]),
    /// An expansion in double quotes.
    Quoted(Expansion<'t>),
    Unquoted(Expansion<'t>),
    /// `<(…)` or `>(…)`.
    Process(Vec<Token<'t>>),
    /// Something whose value is not worked out, with the parts inside it, which may run commands.
    Opaque(Vec<Part<'t>>),
}

pub(in crate::reader) enum Expansion<'t> {
    /// What follows `$`, without any braces.
    Parameter(&'t [u8]),
    Command(Vec<Token<'t>>),
    /// The text between backticks, which bash parses only when it gets there.
    Backticks(&'t [u8]),
}

/// The tokens after the group that `tokens` are the inside of.
pub(in crate::reader) fn after_group<'a, 't>(tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token {
            Token::Open(_) => depth += 1,
            Token::Close if depth == 0 => return &tokens[index + 1..],
            Token::Close => depth -= 1,
            _ => {}
        }
    }
    &[]
}
