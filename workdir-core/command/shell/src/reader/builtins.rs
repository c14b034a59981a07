//! The commands that change the shell itself, or whose status is known beforehand.

use std::path::{Component, Path};
use std::sync::Arc;

use workdir_core::{Request, paths};

use super::disk::Disk;
use super::state::{Branches, Folder, Shell};
use workdir_command::{Invocation, Scanner, Split, Word};

const MAX_STACK: usize = 32;
const MAX_MADE: usize = 64;

pub(super) struct Builtins<'a> {
    pub(super) shell: &'a Shell,
    pub(super) disk: &'a mut Disk,
    /// The calls before this one.
    pub(super) earlier: &'a [Invocation],
    pub(super) request: &'a Request,
}

impl Builtins<'_> {
    /// Applies the call to the shell. Most programs leave it as it is.
    pub(super) fn run(&mut self, call: &Invocation) -> Branches {
        let split = || Scanner::new(call.arguments(), |option| option == "-m").split();
        let mut shell = self.shell.clone();
        match call.program().unwrap_or_default() {
            "cd" => return self.cd(call, &split()),
            "pushd" => return self.pushd(call, &split()),
            "popd" => return self.popd(call),
            "mkdir" => return self.mkdir(call, &split()),
            "exit" => shell = shell.unreachable(),
            "false" => return Branches::certain(&shell).negated(),
            "true" | ":" | "echo" | "pwd" | "set" => return Branches::certain(&shell),
            "source" | "." if !call.arguments().first().is_some_and(only_sets_variables) => {
                shell.forget_folders();
            }
            "read" => {
                let takes_value = |option: &str| ["-d", "-p", "-t", "-u"].contains(&option);
                let split = Scanner::new(call.arguments(), takes_value).split();
                let is_whole_line = split.operands.len() == 1 && !split.has(&["-u", "-a"]);
                for name in split.operands.iter().filter_map(|word| word.as_str()) {
                    let value = if is_whole_line { call.input.clone() } else { Word::unknown() };
                    shell.assign(name, value, false, self.request);
                }
            }
            program @ ("export" | "unset") => {
                for name in split().operands.iter().filter_map(|word| word.as_str()) {
                    let value = match program {
                        "export" => shell.lookup(name, self.request),
                        _ => Word::known(""),
                    };
                    shell.assign(name, value, program == "export", self.request);
                }
                return Branches::certain(&shell);
            }
            _ => {}
        }
        Branches::either(&shell)
    }

    fn cd(&mut self, call: &Invocation, split: &Split<'_>) -> Branches {
        let target = match split.operands[..] {
            [] => self.target(&self.shell.lookup("HOME", self.request), call),
            [word] => self.target(word, call),
            _ => None,
        };
        let is_physical = split.has(&["-P"]) && !self.disk.is_ignored();
        self.enter(target.map(|path| if is_physical { paths::real(&path).into() } else { path }))
    }

    fn pushd(&mut self, call: &Invocation, split: &Split<'_>) -> Branches {
        let mut stack = self.shell.stack.clone();
        let rotates = |word: &Word| word.known_start().as_encoded_bytes().starts_with(b"+");
        let target = match split.operands[..] {
            _ if !split.options.is_empty() || stack.len() >= MAX_STACK => return self.lost(),
            [] if !stack.is_empty() => stack.pop().flatten(),
            [word] if !rotates(word) => self.target(word, call),
            _ => return self.lost(),
        };
        stack.push(self.shell.folder.clone());
        let mut branches = self.enter(target);
        branches.success.stack = stack;
        branches
    }

    fn popd(&mut self, call: &Invocation) -> Branches {
        if !call.arguments().is_empty() {
            return self.lost();
        }
        let Some((target, below)) = self.shell.stack.split_last() else {
            return self.lost();
        };
        let mut branches = self.enter(target.clone());
        branches.success.stack = below.to_vec();
        branches
    }

    /// `mkdir` is no builtin, but a later `cd` relies on it.
    fn mkdir(&mut self, call: &Invocation, split: &Split<'_>) -> Branches {
        let (mut shell, makes_parents) = (self.shell.clone(), split.has(&["-p", "--parents"]));
        let mut is_certain = makes_parents;
        for word in &split.operands {
            let mut has_parent = |path: &Path| {
                path.parent()
                    .is_some_and(|parent| self.disk.has(parent, &shell, self.earlier) == Some(true))
            };
            let folder = word.as_os_str().and_then(|word| call.absolute(word));
            match folder.filter(|path| !path.is_file() && (makes_parents || has_parent(path))) {
                Some(folder) if shell.made.len() < MAX_MADE => {
                    Arc::make_mut(&mut shell.made).push(folder.into())
                }
                _ => is_certain = false,
            }
        }
        if is_certain { Branches::certain(&shell) } else { Branches::either(&shell) }
    }

    fn target(&self, word: &Word, call: &Invocation) -> Folder {
        let text = word.as_os_str()?;
        if text == "-" {
            return self.shell.previous.clone();
        }
        let path = Path::new(text);
        let target = paths::from_folder(self.shell.folder.as_deref(), path)?;
        let is_name = |part: &Component<'_>| matches!(part, Component::Normal(_));
        let is_searched = path.components().next().is_some_and(|first| is_name(&first))
            && (call.var("CDPATH", self.request).is_some()
                || self.shell.lookup("CDPATH", self.request).as_os_str().is_some());
        // A pattern may match anything, and `gone/..` fails though it folds to a folder that
        // exists.
        let climbs =
            path.components().skip_while(|part| !is_name(part)).any(|part| !is_name(&part));
        let needs_proof =
            paths::before_wildcard(path) != path || (climbs && !self.disk.is_ignored());
        let is_there = || self.shell.folder.as_deref().unwrap_or(path).join(path).is_dir();
        (!is_searched && (!needs_proof || is_there())).then(|| target.into())
    }

    fn enter(&mut self, target: Folder) -> Branches {
        let exists = match &target {
            Some(folder) => self.disk.has(folder, self.shell, self.earlier),
            None => self.disk.is_ignored().then_some(true),
        };
        let (mut moved, mut stayed) = (self.shell.clone(), self.shell.clone());
        moved.previous = stayed.folder.clone();
        moved.folder = target.clone();
        moved.missed = None;
        moved.is_moved = true;
        match exists {
            Some(true) => Branches { success: moved, failure: stayed.unreachable() },
            Some(false) => {
                stayed.missed = target;
                Branches { success: moved.unreachable(), failure: stayed }
            }
            None => Branches { success: moved, failure: stayed },
        }
    }

    fn lost(&self) -> Branches {
        let mut shell = self.shell.clone();
        shell.forget_folders();
        Branches::either(&shell)
    }
}

/// Whether a sourced file is of a kind that sets up an environment. Any other may change folder.
fn only_sets_variables(file: &Word) -> bool {
    let name = file.as_str().and_then(|text| text.rsplit('/').next()).unwrap_or_default();
    ["activate", "env", "nvm.sh", "asdf.sh", "conda.sh", "sdkman-init.sh"].contains(&name)
        || name.starts_with(".env")
        || name.ends_with("rc")
        || name.ends_with("profile")
}
