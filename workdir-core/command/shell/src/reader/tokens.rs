//! Flattens the syntax tree into words and operators, in the order of the text.
//!
//! The tree's leaves can be trusted, but not its grouping: it files the words after a redirection
//! under it, hangs a command's redirection on the whole list, puts the commands that follow a
//! here-document inside it, and sometimes runs a command on past a newline. None of that survives
//! flattening, and a flat walk needs no stack however deep the text nests.

use tree_sitter::Node;

pub(super) enum Token<'tree> {
    Word(Node<'tree>),
    /// More of the word before it, which the grammar split.
    Joined(Node<'tree>),
    Assignment(Node<'tree>),
    /// `[ … ]` or `[[ … ]]`.
    Test(Node<'tree>),
    /// `(( … ))`.
    Arithmetic(Node<'tree>),
    /// Something that is no command, but may hold command substitutions.
    Expression(Node<'tree>),
    /// The variable of a `for` loop.
    LoopVariable(Node<'tree>),
    /// One of the words after a `for` loop's `in`.
    LoopValue(Node<'tree>),
    /// The marker of a here-document that the parser was not shown.
    BlankedDocument(Node<'tree>),
    /// The next word is this redirection's target.
    Redirect(Redirect),
    /// The `<<` of a here-document.
    HereDocument(Node<'tree>),
    Not,
    End(Operator),
    Open(Group<'tree>),
    /// A `then` or a `do`: what follows runs if the list before it succeeded.
    Then,
    /// An `else`, an `elif` or a `case` pattern: what came before it may not have run.
    Alternative,
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Redirect {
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
pub(super) enum Operator {
    Sequence,
    Background,
    And,
    Or,
    Pipe,
}

#[derive(Clone, Copy)]
pub(super) enum Group<'tree> {
    Braces,
    Subshell,
    Conditional,
    Loop {
        is_until: bool,
    },
    /// A function's definition, with its name.
    Function(Node<'tree>),
}

enum Visit<'tree> {
    Enter(Option<Token<'tree>>),
    Leaf(Token<'tree>),
    Skip,
}

/// The tokens of the statements inside `root`.
pub(super) fn flatten<'tree>(root: Node<'tree>, text: &[u8]) -> Vec<Token<'tree>> {
    let mut tokens = Vec::new();
    let mut cursor = root.walk();
    // The kind of each open ancestor, and whether it owes a `Close`.
    let mut ancestors = vec![(root.kind(), false)];
    let mut last_end = root.start_byte();
    if !cursor.goto_first_child() {
        return tokens;
    }
    while let Some(&(parent, _)) = ancestors.last() {
        let node = cursor.node();
        let gap = text.get(last_end..node.start_byte()).unwrap_or_default();
        let continues = matches!(
            tokens.last(),
            Some(Token::End(Operator::And | Operator::Or | Operator::Pipe))
        );
        if ends_line(gap) && !continues {
            tokens.push(Token::End(Operator::Sequence));
        }
        match classify(node, parent, cursor.field_name(), text) {
            Visit::Enter(token) => {
                let opens = matches!(token, Some(Token::Open(_)));
                tokens.extend(token);
                if cursor.goto_first_child() {
                    ancestors.push((node.kind(), opens));
                    continue;
                }
                if opens {
                    tokens.push(Token::Close);
                }
            }
            Visit::Leaf(Token::Word(word)) if joins(gap, tokens.last()) => {
                tokens.push(Token::Joined(word));
            }
            Visit::Leaf(token) => tokens.push(token),
            Visit::Skip => {}
        }
        last_end = node.end_byte();
        while !cursor.goto_next_sibling() {
            let Some((_, opened)) = ancestors.pop() else { break };
            if opened {
                tokens.push(Token::Close);
            }
            if ancestors.is_empty() || !cursor.goto_parent() {
                break;
            }
        }
    }
    tokens
}

fn classify<'tree>(
    node: Node<'tree>,
    parent: &str,
    field: Option<&str>,
    text: &[u8],
) -> Visit<'tree> {
    let open = |group| Visit::Enter(Some(Token::Open(group)));
    let end = |operator| Visit::Leaf(Token::End(operator));
    let redirect = |redirect| Visit::Leaf(Token::Redirect(redirect));
    let is_arithmetic = || text.get(node.byte_range()).is_some_and(|text| text.starts_with(b"(("));
    let takes_words = matches!(
        parent,
        "command"
            | "command_name"
            | "declaration_command"
            | "unset_command"
            | "file_redirect"
            | "herestring_redirect"
            | "heredoc_redirect"
    );
    match node.kind() {
        "comment" | "file_descriptor" | "heredoc_start" | "heredoc_body" | "heredoc_end" => {
            Visit::Skip
        }
        "subshell" => open(Group::Subshell),
        "compound_statement" if is_arithmetic() => Visit::Leaf(Token::Arithmetic(node)),
        "test_command" => Visit::Leaf(Token::Test(node)),
        "compound_statement" => open(Group::Braces),
        "if_statement" | "case_statement" => open(Group::Conditional),
        "while_statement" | "for_statement" | "c_style_for_statement" => {
            open(Group::Loop { is_until: node.child(0).is_some_and(|word| word.kind() == "until") })
        }
        "then" | "do" if !takes_words => Visit::Leaf(Token::Then),
        "!" if parent == "negated_command" => Visit::Leaf(Token::Not),
        "function_definition" => {
            open(Group::Function(node.child_by_field_name("name").unwrap_or(node)))
        }
        "elif_clause" | "else_clause" | "case_item" => Visit::Enter(Some(Token::Alternative)),
        "list"
        | "pipeline"
        | "redirected_statement"
        | "negated_command"
        | "do_group"
        | "command"
        | "command_name"
        | "declaration_command"
        | "unset_command"
        | "variable_assignments"
        | "file_redirect"
        | "herestring_redirect"
        | "heredoc_redirect" => Visit::Enter(None),
        "variable_assignment" => Visit::Leaf(Token::Assignment(node)),
        ";" | ";;" | ";&" | ";;&" => end(Operator::Sequence),
        "&" => end(Operator::Background),
        "&&" => end(Operator::And),
        "||" => end(Operator::Or),
        "|" | "|&" if parent != "case_item" => end(Operator::Pipe),
        ">" | ">>" | ">|" | "&>" | "&>>" => redirect(Redirect::Write),
        ">&" => redirect(Redirect::Duplicate),
        "<" => redirect(Redirect::Read),
        "<&" if text.get(node.byte_range()) == Some(b"<<") => {
            Visit::Leaf(Token::BlankedDocument(node))
        }
        "<&" => redirect(Redirect::Descriptor),
        "<<<" => redirect(Redirect::Text),
        "<<" | "<<-" => Visit::Leaf(Token::HereDocument(node)),
        ">&-" | "<&-" => Visit::Skip,
        _ if field == Some("variable") => Visit::Leaf(Token::LoopVariable(node)),
        _ if field == Some("value") && parent == "for_statement" => {
            Visit::Leaf(Token::LoopValue(node))
        }
        _ if takes_words => Visit::Leaf(Token::Word(node)),
        _ if node.is_named() => Visit::Leaf(Token::Expression(node)),
        _ => Visit::Skip,
    }
}

/// The tokens after the group that `tokens` are the inside of.
pub(super) fn after_group<'a, 'tree>(tokens: &'a [Token<'tree>]) -> &'a [Token<'tree>] {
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

/// Whether the space between two nodes holds a newline that no backslash continues.
fn ends_line(gap: &[u8]) -> bool {
    let mut lines = gap.split(|&byte| byte == b'\n');
    lines.next_back();
    lines.any(|line| !line.ends_with(b"\\") && !line.ends_with(b"\\\r"))
}

fn joins(gap: &[u8], last: Option<&Token<'_>>) -> bool {
    matches!(gap, b"" | b"\\\n") && matches!(last, Some(Token::Word(_) | Token::Joined(_)))
}
