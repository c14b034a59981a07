//! tree-sitter-bash, held to a size and to a budget of work.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::{ReadError, here_documents};

/// The longest text that is read.
pub const MAX_TEXT: usize = 256 * 1024;
/// The scanner asks for the text in pieces of this size, so the pieces measure its work.
const CHUNK: usize = 256;
/// A report of progress comes after every hundred steps, which cost as much as this many pieces.
const REPORT_COST: usize = 10;
/// About a tenth of a second. Work is counted and not timed, so a busy machine changes nothing.
const MAX_WORK: usize = 30_000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The work done on one command, with all the scripts inside it.
#[derive(Default)]
pub(super) struct Budget(Cell<usize>);

impl Budget {
    /// Spends some, and returns whether there was enough.
    fn spend(&self, work: usize) -> bool {
        self.0.update(|spent| spent + work);
        self.0.get() <= MAX_WORK
    }
}

pub(super) fn parse(text: &[u8], budget: &Budget) -> Result<Tree, ReadError> {
    if text.len() > MAX_TEXT {
        return Err(ReadError::TooLong);
    }
    // The grammar's C scanner passes code points to `isdigit`, which reads out of bounds for large
    // ones. No byte outside ASCII is syntax, so it gets a stand-in; words come from the original.
    let mut ascii: Vec<u8> =
        text.iter().map(|&byte| if byte.is_ascii() && byte != 0 { byte } else { b'_' }).collect();
    match parse_ascii(&ascii, budget) {
        Err(ReadError::Syntax) if here_documents::blank_out(&mut ascii) => {
            parse_ascii(&ascii, budget)
        }
        outcome => outcome,
    }
}

/// The start of `text`, up to the first statement that does not parse or is too much work.
pub(super) fn whole_statements(text: &[u8]) -> &[u8] {
    let (budget, mut end) = (Budget::default(), 0);
    for (index, byte) in text.iter().enumerate().take(MAX_TEXT) {
        let before = &text[..index];
        if !b"\n;".contains(byte) || before.ends_with(b"\\") || before.ends_with(b"\\\r") {
            continue;
        }
        if !budget.spend(REPORT_COST + (index - end) / CHUNK) {
            break;
        }
        if parse(&text[end..=index], &budget).is_ok() {
            end = index + 1;
        }
    }
    &text[..end]
}

fn parse_ascii(ascii: &[u8], budget: &Budget) -> Result<Tree, ReadError> {
    // The scanner can spend long within one token, and only the end of the text stops it.
    let mut input = |offset: usize, _| match ascii.get(offset..) {
        Some(rest) if budget.spend(1) => &rest[..rest.len().min(CHUNK)],
        _ => &[][..],
    };
    let mut progress = |state: &ParseState| {
        let stop = state.has_error() || !budget.spend(REPORT_COST);
        if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        if parser.language().is_none() {
            parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
        }
        parser.reset();
        let options = ParseOptions::new().progress_callback(&mut progress);
        parser.parse_with_options(&mut input, None, Some(options))
    });
    if !budget.spend(0) {
        return Err(ReadError::TooIntricate);
    }
    tree.filter(|tree| !tree.root_node().has_error()).ok_or(ReadError::Syntax)
}
