//! tree-sitter-bash, held to a size and a deadline.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::time::Instant;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::ReadError;

const LONGEST_TEXT: usize = 256 * 1024;
const CHUNK: usize = 4096;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

pub(super) fn parse(text: &[u8], deadline: Instant) -> Result<Tree, ReadError> {
    if text.len() > LONGEST_TEXT {
        return Err(ReadError::TooLong);
    }
    // The grammar's C scanner passes code points to `isdigit`, which reads out of bounds for large
    // ones. No byte outside ASCII is syntax, so it gets a stand-in; words come from the original.
    let ascii: Vec<u8> =
        text.iter().map(|&byte| if byte.is_ascii() && byte != 0 { byte } else { b'_' }).collect();

    let late = Cell::new(false);
    let is_late = || {
        late.set(late.get() || Instant::now() > deadline);
        late.get()
    };
    // The scanner can spend long within one token, and only the end of the text stops it.
    let mut input = |offset: usize, _| match ascii.get(offset..) {
        Some(rest) if ascii.len() <= CHUNK || !is_late() => &rest[..rest.len().min(CHUNK)],
        _ => &[][..],
    };
    let mut progress = |state: &ParseState| {
        let stop = state.has_error() || is_late();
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
    if late.get() {
        return Err(ReadError::TooIntricate);
    }
    tree.filter(|tree| !tree.root_node().has_error()).ok_or(ReadError::Syntax)
}
