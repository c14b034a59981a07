//! What a shell knows at one point in a script.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use workdir_core::Request;

use workdir_command::{Variable, Word};

/// `None` is a folder that cannot be worked out.
pub(super) type Folder = Option<Arc<Path>>;

/// Every subshell and branch takes a copy and few change it, so copies share their state until then.
#[derive(Clone)]
pub(super) struct Shell {
    state: Rc<State>,
    /// Bash cannot get here, as after `exit`. The calls are still listed, as they were meant.
    pub(super) is_unreachable: bool,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub(super) folder: Folder,
    pub(super) previous: Folder,
    pub(super) stack: Vec<Folder>,
    pub(super) variables: Arc<Vec<Variable>>,
    /// The folders that `mkdir` has certainly made.
    pub(super) made: Arc<Vec<Arc<Path>>>,
    /// The positions of the `git commit` calls that have certainly succeeded.
    pub(super) commits: Vec<usize>,
    pub(super) is_moved: bool,
    /// The folder of the last `cd`, if that must have failed.
    pub(super) missed: Folder,
}

impl Deref for Shell {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl DerefMut for Shell {
    fn deref_mut(&mut self) -> &mut State {
        Rc::make_mut(&mut self.state)
    }
}

/// The shell after a command that succeeded, and after one that failed.
#[derive(Clone)]
pub(super) struct Branches {
    pub(super) success: Shell,
    pub(super) failure: Shell,
}

impl Branches {
    pub(super) fn either(shell: &Shell) -> Self {
        Self { success: shell.clone(), failure: shell.clone() }
    }

    pub(super) fn certain(shell: &Shell) -> Self {
        Self { success: shell.clone(), failure: shell.clone().unreachable() }
    }

    pub(super) fn negated(self) -> Self {
        Self { success: self.failure, failure: self.success }
    }

    pub(super) fn merged(&self) -> Shell {
        self.success.merge(&self.failure)
    }
}

impl Shell {
    pub(super) fn new(state: State) -> Self {
        Self { state: Rc::new(state), is_unreachable: false }
    }

    pub(super) fn unreachable(self) -> Self {
        Self { is_unreachable: true, ..self }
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

    /// What is known when bash may have taken either way: what the two agree on.
    pub(super) fn merge(&self, other: &Self) -> Self {
        if self.is_unreachable != other.is_unreachable {
            return if self.is_unreachable { other } else { self }.clone();
        }
        let mut merged = self.clone();
        if Rc::ptr_eq(&self.state, &other.state) {
            return merged;
        }
        let agreed = |a: &Folder, b: &Folder| if a == b { a.clone() } else { None };
        merged.folder = agreed(&self.folder, &other.folder);
        merged.previous = agreed(&self.previous, &other.previous);
        merged.missed = agreed(&self.missed, &other.missed);
        merged.is_moved |= other.is_moved;
        merged.commits.truncate(common_length(&self.commits, &other.commits));
        if self.stack != other.stack {
            merged.stack.clear();
        }
        if !Arc::ptr_eq(&self.made, &other.made) {
            Arc::make_mut(&mut merged.made).truncate(common_length(&self.made, &other.made));
        }
        if !Arc::ptr_eq(&self.variables, &other.variables) {
            let common = common_length(&self.variables, &other.variables);
            let mut unsure: Vec<_> =
                [self, other].iter().flat_map(|shell| &shell.variables[common..]).collect();
            unsure.sort_by_key(|set| (&set.name, !set.exported));
            unsure.dedup_by_key(|set| &set.name);
            let unsure =
                unsure.into_iter().map(|set| Variable { value: Word::unknown(), ..set.clone() });
            Arc::make_mut(&mut merged.variables).splice(common.., unsure);
        }
        merged
    }

    /// Whether a second turn of a loop that began at `start` could go to other folders.
    pub(super) fn differs_from(&self, start: &Self) -> bool {
        let kept = common_length(&self.variables, &start.variables);
        let was_set = |set: &Variable| start.variables.iter().any(|old| old.name == set.name);
        (&self.folder, &self.previous, &self.stack)
            != (&start.folder, &start.previous, &start.stack)
            || self.variables[kept..].iter().any(was_set)
    }

    pub(super) fn forget_folders(&mut self) {
        self.folder = None;
        self.previous = None;
        self.stack.clear();
        self.is_moved = true;
    }

    pub(super) fn forget_variables(&mut self) {
        for variable in Arc::make_mut(&mut self.variables) {
            variable.value = Word::unknown();
        }
    }
}

fn common_length<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
