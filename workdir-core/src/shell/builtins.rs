//! A shell's own state, and the builtins that change it.

use std::path::Path;
use std::sync::Arc;

use crate::invocation::Variable;
use crate::support::paths;
use crate::{Request, Word};

type Folder = Option<Arc<Path>>;

const DEEPEST_STACK: usize = 32;

/// Cheap to copy, because every subshell and branch takes a copy. `None` is an unknown folder.
#[derive(Clone, Default)]
pub(super) struct Shell {
    pub(super) folder: Folder,
    previous: Folder,
    stack: Vec<Folder>,
    pub(super) variables: Arc<Vec<Variable>>,
}

impl Shell {
    pub(super) fn new(folder: Folder, variables: Arc<Vec<Variable>>) -> Self {
        Self { folder, variables, ..Self::default() }
    }

    /// Of the environment, only the home folder is taken: the shell that runs the text may have
    /// other values than the process that asks about it.
    pub(super) fn lookup(&self, name: &str, request: &Request) -> Word {
        let path = match (name, self.variables.iter().rfind(|set| &*set.name == name)) {
            ("PWD", _) => self.folder.as_deref(),
            ("OLDPWD", _) => self.previous.as_deref(),
            (_, Some(set)) => return set.value.clone(),
            ("HOME", None) => request.home(),
            _ => None,
        };
        path.map_or_else(Word::unknown, Word::known)
    }

    pub(super) fn assign(&mut self, name: &str, value: Word, export: bool, request: &Request) {
        let exported = export
            || request.var(name).is_some()
            || self.variables.iter().any(|set| set.exported && &*set.name == name);
        Arc::make_mut(&mut self.variables).push(Variable { name: name.into(), value, exported });
    }

    /// Applies a builtin. Any other program leaves the shell as it is.
    pub(super) fn run(&mut self, program: &str, arguments: &[Word], request: &Request) {
        let is_option = |word: &&Word| {
            word.as_str().is_some_and(|text| text.len() > 1 && text.starts_with('-'))
        };
        let mut operands = arguments.iter().skip_while(is_option);
        let has_options =
            arguments.first().is_some_and(|word| is_option(&word) && word.as_str() != Some("--"));
        match program {
            "cd" => {
                let target =
                    operands.next().cloned().unwrap_or_else(|| self.lookup("HOME", request));
                self.move_to(self.target(&target));
            }
            "pushd" | "popd" if has_options || self.stack.len() >= DEEPEST_STACK => {
                self.forget_folders()
            }
            "pushd" => {
                let target = match operands.next() {
                    Some(word) if word.as_str().is_some_and(|text| text.starts_with('+')) => None,
                    Some(word) => self.target(word),
                    None => self.stack.pop().flatten(),
                };
                self.stack.push(self.folder.clone());
                self.move_to(target);
            }
            "popd" => {
                let target = self.stack.pop().flatten().filter(|_| arguments.is_empty());
                self.move_to(target);
            }
            "export" | "unset" | "read" => {
                for name in operands.filter_map(Word::as_str) {
                    let value = match program {
                        "export" => self.lookup(name, request),
                        "unset" => Word::known(""),
                        _ => Word::unknown(),
                    };
                    self.assign(name, value, program == "export", request);
                }
            }
            _ => {}
        }
    }

    /// Makes unknown whatever has changed since `before`, because the change may not have run.
    pub(super) fn doubt_changes_since(&mut self, before: &Self) {
        if self.folder != before.folder {
            self.forget_folders();
        }
        let kept = before.variables.len();
        if self.variables.iter().skip(kept).any(|set| set.value.as_os_str().is_some()) {
            let changed = Arc::make_mut(&mut self.variables).iter_mut().skip(kept);
            changed.for_each(|set| set.value = Word::unknown());
        }
    }

    pub(super) fn forget_folders(&mut self) {
        (self.folder, self.previous, self.stack) = (None, None, Vec::new());
    }

    fn target(&self, word: &Word) -> Folder {
        match word.as_os_str()? {
            dash if dash == "-" => self.previous.clone(),
            path => paths::from_folder(self.folder.as_deref(), Path::new(path)).map(Arc::from),
        }
    }

    fn move_to(&mut self, target: Folder) {
        self.previous = std::mem::replace(&mut self.folder, target);
    }
}
