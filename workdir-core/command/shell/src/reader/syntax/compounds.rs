//! Compound commands: groups, conditionals, loops, tests and function definitions.

use super::{Group, Parsed, Parser, Part, RawWord, ReadError, Token};

impl<'t> Parser<'t> {
    /// Whether a compound command that can be a function's body is next.
    pub(super) fn is_at_group(&self) -> bool {
        self.rest.starts_with(b"(")
            || matches!(
                self.keyword(),
                b"{" | b"if" | b"case" | b"for" | b"select" | b"while" | b"until" | b"[["
            )
    }

    /// Reads a compound command with its redirections, if one is next.
    pub(super) fn compound(&mut self) -> Parsed<bool> {
        if self.eat_keyword("function") {
            self.skip_blanks();
            let name = self.word()?.source;
            self.skip_blanks();
            self.eat_empty_brackets();
            self.function(name)?;
            return Ok(true);
        }
        if !self.is_at_group() {
            return Ok(false);
        }
        let keyword = self.take(self.keyword().len());
        match keyword {
            b"{" => self.group(Group::Braces, Self::braces)?,
            b"if" => self.group(Group::Conditional, Self::if_branches)?,
            b"case" => self.group(Group::Conditional, Self::case_branches)?,
            b"for" | b"select" => self.group(Group::Loop { is_until: false }, Self::for_loop)?,
            b"while" | b"until" => {
                self.group(Group::Loop { is_until: keyword == b"until" }, Self::while_loop)?
            }
            b"[[" => self.test()?,
            _ if self.arithmetic_command()? => self.tokens.push(test_word()),
            _ => self.group(Group::Subshell, Self::subshell)?,
        }
        self.redirections()?;
        Ok(true)
    }

    /// Takes the `()` after a function's name, if that is next.
    pub(super) fn eat_empty_brackets(&mut self) -> bool {
        let start = self.rest;
        if self.eat("(") {
            self.skip_blanks();
            if self.eat(")") {
                return true;
            }
        }
        self.rest = start;
        false
    }

    /// Reads a function's body.
    pub(super) fn function(&mut self, name: &'t [u8]) -> Parsed {
        self.skip_lines();
        if !self.is_at_group() {
            return Err(ReadError::Syntax);
        }
        self.group(Group::Function(name), |parser| parser.compound().map(drop))
    }

    fn group(&mut self, group: Group<'t>, inside: fn(&mut Self) -> Parsed) -> Parsed {
        self.tokens.push(Token::Open(group));
        inside(self)?;
        self.tokens.push(Token::Close);
        Ok(())
    }

    /// Reads a list that has at least one statement.
    fn body(&mut self) -> Parsed {
        self.skip_lines();
        if self.is_at_end_of_list() { Err(ReadError::Syntax) } else { self.list() }
    }

    fn braces(&mut self) -> Parsed {
        self.body()?;
        self.expect_keyword("}")
    }

    fn subshell(&mut self) -> Parsed {
        self.expect("(")?;
        self.body()?;
        self.expect(")")
    }

    fn if_branches(&mut self) -> Parsed {
        loop {
            self.body()?;
            self.expect_keyword("then")?;
            self.tokens.push(Token::Then);
            self.body()?;
            if !self.eat_keyword("elif") {
                break;
            }
            self.tokens.push(Token::Alternative);
        }
        if self.eat_keyword("else") {
            self.tokens.push(Token::Alternative);
            self.body()?;
        }
        self.expect_keyword("fi")
    }

    fn case_branches(&mut self) -> Parsed {
        self.pattern()?;
        self.skip_lines();
        self.expect_keyword("in")?;
        loop {
            self.skip_lines();
            if self.eat_keyword("esac") {
                return Ok(());
            }
            self.tokens.push(Token::Alternative);
            self.eat("(");
            self.pattern()?;
            while self.eat("|") {
                self.pattern()?;
            }
            self.expect(")")?;
            self.list()?;
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&")) {
                return self.expect_keyword("esac");
            }
        }
    }

    /// Reads a word that may have groups in it, as `@(a|b)` has.
    fn pattern(&mut self) -> Parsed {
        self.skip_blanks();
        let mut word = self.word()?;
        self.pattern_groups(&mut word.parts)?;
        self.tokens.push(Token::Pattern(word));
        self.skip_blanks();
        Ok(())
    }

    fn for_loop(&mut self) -> Parsed {
        self.skip_blanks();
        if !self.arithmetic_command()? {
            let variable = self.name();
            if variable.is_empty() || self.is_at_word() {
                return Err(ReadError::Syntax);
            }
            self.skip_lines();
            let mut values = Vec::new();
            if self.eat_keyword("in") {
                self.skip_blanks();
                while self.is_at_word() {
                    values.push(self.word()?);
                    self.skip_blanks();
                }
            }
            self.tokens.push(Token::For(variable, values));
        }
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        if self.eat_keyword("{") {
            self.tokens.push(Token::Then);
            return self.braces();
        }
        self.loop_body()
    }

    fn while_loop(&mut self) -> Parsed {
        self.body()?;
        self.loop_body()
    }

    fn loop_body(&mut self) -> Parsed {
        self.expect_keyword("do")?;
        self.tokens.push(Token::Then);
        self.body()?;
        self.expect_keyword("done")
    }

    /// Reads what follows `[[` as a call of `test`, without the operators that no word can hold.
    fn test(&mut self) -> Parsed {
        self.tokens.push(test_word());
        loop {
            self.skip_lines();
            if self.eat_keyword("]]") {
                return Ok(());
            }
            // In a regular expression, what follows an operator is no comment.
            let mut has_operator = false;
            while !self.is_at_word()
                && matches!(self.rest, [b'(' | b')' | b'&' | b'|' | b'<' | b'>', ..])
            {
                self.take(1);
                has_operator = true;
            }
            if !has_operator || (self.is_at_word() && self.keyword() != b"]]") {
                let word = self.word()?;
                self.tokens.push(Token::Word(word));
            }
        }
    }

    /// Reads `((…))`, if that is next.
    fn arithmetic_command(&mut self) -> Parsed<bool> {
        let start = self.rest;
        let Some(parts) = self.arithmetic()? else { return Ok(false) };
        self.tokens.push(Token::Arithmetic(RawWord { source: self.since(start), parts }));
        Ok(true)
    }
}

fn test_word<'t>() -> Token<'t> {
    Token::Word(RawWord { source: b"test", parts: vec![Part::Text(b"test")] })
}
