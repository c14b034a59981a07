//! Here-documents, whose bodies follow the line that has their markers.

use std::cell::Cell;
use std::rc::Rc;

use super::{HereDocument, Parsed, Parser, Token};

/// A here-document whose body is yet to be read.
pub(super) struct Marker<'t> {
    /// The line that ends the body.
    delimiter: Vec<u8>,
    strips_tabs: bool,
    document: Rc<HereDocument<'t>>,
}

impl<'t> Parser<'t> {
    /// Reads what follows `<<`.
    pub(super) fn document_marker(&mut self) -> Parsed {
        let strips_tabs = self.eat("-");
        self.skip_blanks();
        let source = self.word()?.source;
        let mut delimiter = source.to_vec();
        delimiter.retain(|byte| !b"'\"\\".contains(byte));
        let is_quoted = delimiter != source;
        let document = Rc::new(HereDocument { body: Cell::default(), is_quoted });
        self.tokens.push(Token::HereDocument(Rc::clone(&document)));
        self.markers.push(Marker { delimiter, strips_tabs, document });
        Ok(())
    }

    /// Reads a body and its delimiter. As in bash, the end of the text ends it too.
    pub(super) fn document_body(&mut self, marker: &Marker<'t>) {
        let start = self.rest;
        while !self.rest.is_empty() {
            if marker.strips_tabs {
                self.take_while(|byte| byte == b'\t');
            }
            match self.rest.strip_prefix(&marker.delimiter[..]) {
                Some([] | [b'\n', ..] | [b'\r'] | [b'\r', b'\n', ..]) => break,
                Some([b')', ..]) if self.is_in_substitution => break,
                _ => {}
            }
            self.take_while(|byte| byte != b'\n');
            self.eat("\n");
        }
        marker.document.body.set(self.since(start));
        self.take(marker.delimiter.len());
        self.eat("\r");
        self.eat("\n");
    }
}
