//! Programs that run another program: `sudo -u me env A=1 npm ci` is a call of npm.

use std::sync::Arc;

use crate::invocation::program_name;
use crate::support::text::lists;
use crate::{Invocation, Word};

/// Lists are separated by spaces.
struct Wrapper {
    /// Options that take a value.
    valued: &'static str,
    /// Options whose value is the folder to run in.
    chdir: &'static str,
    /// Options under which the rest is not run as it reads.
    opaque: &'static str,
    /// How many operands come before the command.
    operands: usize,
}

const PLAIN: Wrapper = Wrapper { valued: "", chdir: "", opaque: "", operands: 0 };

/// Far more than any real command has; it bounds the work on hostile text.
const MOST_WRAPPERS: usize = 16;

fn wrapper(name: &str, next: Option<&str>) -> Option<Wrapper> {
    Some(match name {
        "sudo" | "doas" => Wrapper {
            valued: "-u --user -g --group -h --host -p --prompt -C -T -U -r -t",
            chdir: "-D --chdir",
            opaque: "-i --login -e --edit -l --list -R --chroot",
            ..PLAIN
        },
        "env" => Wrapper {
            valued: "-u --unset -P -a --argv0",
            chdir: "-C --chdir",
            opaque: "-S --split-string",
            ..PLAIN
        },
        "time" => Wrapper { valued: "-f --format -o --output", ..PLAIN },
        "timeout" | "gtimeout" => {
            Wrapper { valued: "-s --signal -k --kill-after", operands: 1, ..PLAIN }
        }
        "nice" => Wrapper { valued: "-n --adjustment", ..PLAIN },
        "ionice" => Wrapper { valued: "-c --class -n --classdata", ..PLAIN },
        "stdbuf" => Wrapper { valued: "-i -o -e", ..PLAIN },
        "caffeinate" => Wrapper { valued: "-t -w", ..PLAIN },
        "exec" => Wrapper { valued: "-a", ..PLAIN },
        "command" => Wrapper { opaque: "-v -V -pv -pV", ..PLAIN },
        "rustup" if next == Some("run") => Wrapper { operands: 2, ..PLAIN },
        // The shell grammar reads the brace of `time { …; }` as a word.
        "builtin" | "nohup" | "setsid" | "corepack" | "{" => PLAIN,
        _ => return None,
    })
}

/// Takes the wrappers off the front of a call, keeping what they do to its folder and variables.
pub(crate) fn unwrap(call: &mut Invocation) {
    for _ in 0..MOST_WRAPPERS {
        match peel(call) {
            Some(inner) => *call = inner,
            None => return,
        }
    }
}

fn peel(outer: &Invocation) -> Option<Invocation> {
    let (first, mut rest) = outer.words.split_first()?;
    let name = program_name(first)?;
    let mut wrapper = wrapper(name, rest.first().and_then(Word::as_str))?;
    let mut inner = outer.clone();
    loop {
        let (word, after) = rest.split_first()?;
        if let Some((name, value)) = word.as_assignment() {
            inner.export(name, value);
            rest = after;
        } else if let Some(option) = word.as_str().filter(|text| text.starts_with('-')) {
            let (option, attached) = wrapper.split(option);
            if lists(wrapper.opaque, &option) || lists("--help --version", &option) {
                return None;
            }
            rest = after;
            let value = match attached {
                None if wrapper.takes_value(&option) => rest.split_off_first().cloned(),
                attached => attached.map(Word::known),
            };
            let value = value.as_ref().and_then(Word::as_os_str);
            if lists(wrapper.chdir, &option) {
                inner.folder = value.and_then(|folder| inner.absolute(folder)).map(Arc::from);
            } else if name == "env" && lists("-u --unset", &option) {
                inner.export(value?.to_str()?, Word::known(""));
            } else if name == "env" && lists("- -i --ignore-environment", &option) {
                (inner.variables, inner.inherits_environment) = (Arc::default(), false);
            }
        } else if wrapper.operands > 0 {
            wrapper.operands -= 1;
            rest = after;
        } else {
            inner.words = rest.to_vec();
            return Some(inner);
        }
    }
}

impl Wrapper {
    fn takes_value(&self, option: &str) -> bool {
        lists(self.valued, option) || lists(self.chdir, option)
    }

    /// The option that matters in a word, and its attached value: `-Eume` gives `-u` and `me`.
    fn split<'a>(&self, word: &'a str) -> (String, Option<&'a str>) {
        if word.starts_with("--") {
            let (option, value) = word.split_once('=').unzip();
            return (option.unwrap_or(word).to_owned(), value);
        }
        let valued = word.char_indices().skip(1).find_map(|(at, letter)| {
            let option = format!("-{letter}");
            let value = Some(&word[at + letter.len_utf8()..]).filter(|value| !value.is_empty());
            self.takes_value(&option).then_some((option, value))
        });
        valued.unwrap_or_else(|| (word.to_owned(), None))
    }
}
