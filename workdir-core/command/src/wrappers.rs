//! Programs that run another program: `sudo -u me env A=1 npm ci` is a call of npm.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use crate::{Argument, Invocation, Scanner, Word};

/// A program that runs the command in its arguments.
struct Wrapper {
    names: &'static [&'static str],
    /// It wraps only under one of these subcommands, if there are any.
    subcommands: &'static [&'static str],
    /// Options that take a value.
    value_options: &'static [&'static str],
    /// Options whose value is the folder to run in.
    chdir: &'static [&'static str],
    /// Options under which the rest is not run as it reads.
    opaque: &'static [&'static str],
    /// How many operands come before the command, unless `--` comes first.
    operands: usize,
    /// Whether the command stays in the shell, where it may be a builtin such as `cd`.
    is_builtin: bool,
}

const PLAIN: Wrapper = Wrapper {
    names: &["nohup", "setsid", "corepack", "cross-env", "chronic", "unbuffer", "nocache"],
    subcommands: &[],
    value_options: &[],
    chdir: &[],
    opaque: &[],
    operands: 0,
    is_builtin: false,
};
const BUILTIN: Wrapper = Wrapper { is_builtin: true, ..PLAIN };

#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    PLAIN,
    Wrapper { names: &["builtin"], ..BUILTIN },
    Wrapper { names: &["command"], opaque: &["-v", "-V"], ..BUILTIN },
    Wrapper { names: &["time"], value_options: &["-f", "--format", "-o", "--output"], ..BUILTIN },
    Wrapper {
        names: &["sudo", "doas"],
        value_options: &[
            "-u", "--user", "-g", "--group", "-h", "--host", "-p", "--prompt", "-C", "-T", "-U",
            "-r", "-t",
        ],
        chdir: &["-D", "--chdir"],
        opaque: &["-i", "--login", "-e", "--edit", "-l", "--list", "-R", "--chroot"],
        ..PLAIN
    },
    Wrapper {
        names: &["env"],
        value_options: &["-u", "--unset", "-P", "-a", "--argv0"],
        chdir: &["-C", "--chdir"],
        opaque: &["-S", "--split-string"],
        ..PLAIN
    },
    Wrapper {
        names: &["timeout", "gtimeout"],
        value_options: &["-s", "--signal", "-k", "--kill-after"],
        operands: 1,
        ..PLAIN
    },
    Wrapper {
        names: &["nice", "ionice"],
        value_options: &["-n", "--adjustment", "-c", "--class", "--classdata"],
        ..PLAIN
    },
    Wrapper { names: &["stdbuf"], value_options: &["-i", "-o", "-e"], ..PLAIN },
    Wrapper { names: &["caffeinate"], value_options: &["-t", "-w"], ..PLAIN },
    Wrapper { names: &["exec"], value_options: &["-a"], ..PLAIN },
    Wrapper {
        names: &["xargs"],
        value_options: &[
            "-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s", "--arg-file", "--delimiter",
            "--max-args", "--max-procs",
        ],
        opaque: &["-J"],
        ..PLAIN
    },
    Wrapper { names: &["rtk"], subcommands: &["proxy", "err", "test", "summary"], ..PLAIN },
    Wrapper { names: &["rtk"], ..PLAIN },
    Wrapper {
        names: &["flock"],
        value_options: &["-w", "--wait", "--timeout", "-E", "--conflict-exit-code"],
        opaque: &["-c", "--command"],
        operands: 1,
        ..PLAIN
    },
    Wrapper {
        names: &["taskset", "chrt"],
        value_options: &["-T", "-P", "-D"],
        opaque: &["-p", "--pid"],
        operands: 1,
        ..PLAIN
    },
    Wrapper { names: &["xvfb-run"], value_options: &["-n", "-s", "-e", "-f", "-w"], ..PLAIN },
    Wrapper { names: &["dotenv", "dotenvx"], operands: usize::MAX, ..PLAIN },
    Wrapper {
        names: &["op", "doppler", "infisical", "devbox"],
        subcommands: &["run"],
        operands: usize::MAX,
        ..PLAIN
    },
    Wrapper { names: &["aws-vault"], subcommands: &["exec"], operands: usize::MAX, ..PLAIN },
    Wrapper { names: &["nix"], subcommands: &["develop", "shell"], operands: usize::MAX, ..PLAIN },
    Wrapper { names: &["pyenv", "rbenv", "nodenv"], subcommands: &["exec"], ..PLAIN },
    Wrapper { names: &["rustup"], subcommands: &["run"], operands: 1, ..PLAIN },
    Wrapper { names: &["direnv"], subcommands: &["exec"], operands: 1, ..PLAIN },
    Wrapper {
        names: &["asdf", "fnm", "volta"],
        subcommands: &["exec", "run"],
        value_options: &["--using", "--node"],
        ..PLAIN
    },
    Wrapper {
        names: &["mise"],
        subcommands: &["exec", "x"],
        chdir: &["-C", "--cd"],
        opaque: &["-c", "--command"],
        operands: usize::MAX,
        ..PLAIN
    },
];

/// Far more than any real command has; it bounds the work on hostile text.
const MAX_WRAPPERS: usize = 16;

impl Invocation {
    /// The call that `words` make when started in the absolute `folder`.
    pub fn new(folder: &Path, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let words = words.into_iter().map(Word::known).collect();
        let mut invocation = Self::wrapped(folder.is_absolute().then(|| folder.into()), words);
        unwrap(&mut invocation);
        invocation
    }
}

/// Takes the wrappers off the front of a call, keeping what they do to its folder and variables.
/// Returns whether the call still runs in the shell itself, where it may be a builtin.
pub fn unwrap(call: &mut Invocation) -> bool {
    let is_bare = |call: &Invocation| call.words.first().and_then(Word::as_str) == call.program();
    let mut is_in_shell = is_bare(call);
    for _ in 0..MAX_WRAPPERS {
        let Some((inner, wrapper)) = peel(call) else { break };
        *call = inner;
        is_in_shell &= wrapper.is_builtin && is_bare(call);
    }
    is_in_shell
}

fn peel(outer: &Invocation) -> Option<(Invocation, &'static Wrapper)> {
    let (name, mut words) = (outer.program()?, outer.arguments());
    let subcommand = words.first().and_then(Word::as_str).unwrap_or_default();
    let wrapper = WRAPPERS.iter().find(|wrapper| {
        wrapper.names.contains(&name)
            && (wrapper.subcommands.is_empty() || wrapper.subcommands.contains(&subcommand))
    })?;
    if !wrapper.subcommands.is_empty() {
        words.split_off_first();
    }
    let takes_value =
        |option: &str| wrapper.value_options.contains(&option) || wrapper.chdir.contains(&option);
    let (mut scanner, mut inner) = (Scanner::new(words, takes_value), outer.clone());
    let (mut operands, mut placeholder) = (wrapper.operands, None);
    let clear = |inner: &mut Invocation| {
        inner.variables = Arc::default();
        inner.inherits_environment = false;
    };
    inner.words = loop {
        let rest = scanner.rest();
        match scanner.next()? {
            Argument::Option(option, value) => {
                let value = value.as_ref().and_then(Word::as_os_str);
                match (name, &*option) {
                    (_, "--help" | "--version") => return None,
                    _ if wrapper.opaque.contains(&option.as_str()) => return None,
                    _ if wrapper.chdir.contains(&option.as_str()) => {
                        inner.folder = value.and_then(|to| inner.absolute(to)).map(Arc::from);
                        inner.is_moved = true;
                    }
                    ("nix", "-c" | "--command") => operands = 0,
                    ("env", "-u" | "--unset") => inner.export(value?.to_str()?, Word::known("")),
                    ("env", "-i" | "--ignore-environment") => clear(&mut inner),
                    ("xargs", "-I") => placeholder = Some(value?.to_str()?.to_owned()),
                    ("xargs", "-i" | "--replace") => {
                        placeholder = Some(value.map_or(Some("{}"), OsStr::to_str)?.to_owned());
                    }
                    ("xargs", "-a" | "--arg-file") => inner.input = Word::unknown(),
                    _ => {}
                }
            }
            Argument::Separator if operands == usize::MAX => operands = 0,
            Argument::Separator => {}
            Argument::Operand(word) if name == "env" && word.as_str() == Some("-") => {
                clear(&mut inner)
            }
            Argument::Operand(word) => match word.as_assignment() {
                Some((name, value)) => inner.export(name, value),
                None if operands == 0 => break rest.to_vec(),
                None if operands == usize::MAX => {}
                None => operands -= 1,
            },
        }
    };
    if name == "xargs" {
        add_input(&mut inner, placeholder.as_deref());
    }
    Some((inner, wrapper))
}

/// xargs puts its input in place of the placeholder, or else at the end.
fn add_input(call: &mut Invocation, placeholder: Option<&str>) {
    let folder = call.folder.as_deref();
    let input = std::mem::replace(&mut call.input, Word::unknown());
    let Some(placeholder) = placeholder else { return call.words.push(input.seen_from(folder)) };
    for word in &mut call.words {
        if let Some((start, end)) = word.as_str().and_then(|text| text.split_once(placeholder)) {
            *word = input.between(start.as_ref(), end.as_bytes(), folder);
        }
    }
}
