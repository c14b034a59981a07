//! Which programs are shells, and where a shell takes its commands from.

use crate::{Argument, Scanner, Word};

/// Where a shell takes its commands from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ShellInput {
    /// From its standard input, which may be a person.
    Stdin,
    /// From this word, as in `bash -c TEXT`.
    Text(Word),
    /// From a script file.
    File,
}

/// Options are listed in lower case where a shell disregards case.
struct Shell {
    names: &'static [&'static str],
    /// Whether its commands are in bash's syntax.
    is_posix: bool,
    /// Options that take a value.
    value_options: &'static [&'static str],
    /// Options that make it run the text that follows.
    inline: &'static [&'static str],
    /// Options that keep it reading its input even after it has run some text.
    stays: &'static [&'static str],
    /// Whether its options are whole words in any case, such as `-NoExit`.
    has_word_options: bool,
}

const POSIX: Shell = Shell {
    names: &["sh", "bash", "zsh", "dash", "ash", "ksh", "mksh"],
    is_posix: true,
    value_options: &["-o", "-O", "--rcfile", "--init-file"],
    inline: &["-c"],
    stays: &["-s"],
    has_word_options: false,
};
const OTHER: Shell = Shell { is_posix: false, value_options: &[], stays: &[], ..POSIX };

const SHELLS: &[Shell] = &[
    POSIX,
    Shell { names: &["tcsh", "csh", "elvish"], ..OTHER },
    Shell {
        names: &["fish"],
        value_options: &["-C", "--init-command", "-d", "--debug", "-f", "--features", "-o", "-p"],
        inline: &["-c", "--command"],
        ..OTHER
    },
    Shell {
        names: &["nu"],
        value_options: &["-e", "--execute", "--config", "--env-config"],
        inline: &["-c", "--commands"],
        ..OTHER
    },
    Shell {
        names: &["pwsh", "powershell"],
        value_options: &["-executionpolicy", "-ep", "-workingdirectory", "-wd"],
        inline: &["-c", "-command", "-encodedcommand", "-e"],
        stays: &["-noexit"],
        has_word_options: true,
        ..OTHER
    },
    Shell { names: &["cmd"], stays: &["/k"], has_word_options: true, ..OTHER },
];

/// Where the call takes its commands from, and whether they are in bash's syntax.
/// Gives `None` if the program is no shell.
pub fn shell_input(program: &str, arguments: &[Word]) -> Option<(ShellInput, bool)> {
    let shell = SHELLS.iter().find(|shell| shell.names.contains(&program))?;
    let is_in = |list: &[&str], option: &str| {
        if shell.has_word_options {
            list.iter().any(|listed| listed.eq_ignore_ascii_case(option))
        } else {
            list.contains(&option)
        }
    };
    // `+o NAME` turns off what `-o NAME` turns on.
    let as_option = |word: &Word| match word.as_str().and_then(|text| text.strip_prefix('+')) {
        Some(letters) => Word::known(format!("-{letters}")),
        None => word.clone(),
    };
    let words: Vec<_> = arguments.iter().map(as_option).collect();
    let scanner = Scanner::new(&words, |option| is_in(shell.value_options, option));
    let (mut is_inline, mut input) = (false, ShellInput::Stdin);
    for argument in scanner.with_clusters(!shell.has_word_options) {
        match argument {
            Argument::Option(name, _) if is_in(shell.stays, &name) => break,
            Argument::Option(name, Some(text)) if is_in(shell.inline, &name) => {
                input = ShellInput::Text(text);
                break;
            }
            Argument::Option(name, _) => is_inline |= is_in(shell.inline, &name),
            Argument::Separator => {}
            Argument::Operand(word) => {
                input = match word.as_str() {
                    _ if is_inline => ShellInput::Text(word.clone()),
                    Some(text) if text == "-" || is_in(shell.stays, text) => ShellInput::Stdin,
                    _ => ShellInput::File,
                };
                break;
            }
        }
    }
    Some((input, shell.is_posix))
}
