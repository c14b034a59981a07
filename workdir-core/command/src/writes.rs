//! The paths that each kind of writer writes.

use std::path::{Path, PathBuf};

use crate::effects::{MAX_OPERANDS, is_given};
use crate::programs::{Action, Program};
use crate::{Effects, Invocation, Split, Word};

impl Effects {
    pub(crate) fn add_writes(
        &mut self,
        call: &Invocation,
        program: &Program,
        split: &Split<'_>,
        action: Action,
        operands: &[&Word],
    ) {
        for output in split.values_of(program.output).filter(is_given) {
            self.create(output);
        }
        let has_output = split.has_any(program.output);
        let files: Vec<_> = operands.iter().copied().filter(is_given).collect();
        match action {
            Action::Reads | Action::Other | Action::Builds | Action::ChangesPackage => {}
            Action::Extracts | Action::Patches if has_output => {}
            Action::Formats | Action::Patches if operands.is_empty() => {
                self.written.extend(self.folder.clone());
            }
            Action::Extracts => self.written.extend(self.folder.clone()),
            Action::Prunes => self.written.extend(self.listed.clone()),
            Action::Patches | Action::CreatesFirst => {
                if let Some(first) = operands.first().copied().filter(is_given) {
                    self.create(first);
                }
            }
            Action::Archives => {
                let archive = split.values_of(program.input).last().filter(is_given);
                let path = archive.and_then(|word| call.absolute(word.as_os_str()?));
                self.written.extend(path);
            }
            Action::Dumps => {
                for word in files.iter().filter(|word| word.bytes().starts_with(b"of=")) {
                    self.create(&word.skip("of=".len()));
                }
            }
            Action::Creates => files.iter().for_each(|word| self.create(word)),
            Action::Removes => files.iter().for_each(|word| self.remove(word)),
            Action::Rewrites | Action::Formats | Action::Compresses => {
                for word in files {
                    self.rewrite(word, action);
                }
            }
            Action::Copies | Action::Syncs | Action::Links | Action::Moves => {
                self.copy(program, split, action, files);
            }
        }
    }

    fn write(&mut self, word: &Word) {
        self.written.extend(self.place(word));
        self.written.extend_from_slice(word.listed_in());
    }

    fn create(&mut self, word: &Word) {
        self.write(word);
        let path = self.path(word);
        self.creates_unknown |= path.is_none();
        self.created.extend(path);
    }

    fn rewrite(&mut self, word: &Word, action: Action) {
        // awk takes `NAME=value` among its files.
        let is_missing = || self.path(word).is_none_or(|path| !path.exists());
        if word.as_assignment().is_some_and(|(name, _)| !name.contains('/')) && is_missing() {
            return;
        }
        self.write(word);
        if action == Action::Compresses {
            self.spare_link(word);
        }
    }

    fn remove(&mut self, word: &Word) {
        self.write(word);
        self.removed.extend(self.path(word));
        self.spare_link(word);
    }

    /// Notes that the call acts on a link itself, unless a last slash leads through it.
    fn spare_link(&mut self, word: &Word) {
        if !word.bytes().ends_with(b"/") && !word.bytes().ends_with(b"/.") {
            self.not_followed.extend(self.path(word));
        }
    }

    fn copy(
        &mut self,
        program: &Program,
        split: &Split<'_>,
        action: Action,
        mut sources: Vec<&Word>,
    ) {
        let here = Word::known(".");
        let (target, is_folder) = match split.values_of(program.target).last() {
            Some(target) => (Some(target), false),
            None if sources.len() > 1 => (sources.pop(), false),
            // `ln -s SOURCE` makes its link in the folder.
            None if action == Action::Links => (Some(&here), true),
            None => (None, false),
        };
        if let Some(target) = target
            && !(action == Action::Syncs && is_remote(target))
        {
            let path = self.path(target);
            let keeps_link = action == Action::Links
                && split.has(&["-n", "-h", "--no-dereference"])
                && !target.bytes().ends_with(b"/");
            let goes_inside = |path: &PathBuf| {
                let is_replaced = split.has(&["-T", "--no-target-directory", "--parents"])
                    || (keeps_link && path.is_symlink());
                is_folder || (action != Action::Syncs && !is_replaced && path.is_dir())
            };
            let replaces_links = matches!(action, Action::Links | Action::Moves);
            match path.clone().filter(goes_inside) {
                Some(folder) => self.copy_into(&folder, &sources, replaces_links),
                None => {
                    self.create(target);
                    if replaces_links {
                        self.spare_link(target);
                    }
                }
            }
            self.add_copies(path.as_deref(), &sources);
        }
        if action == Action::Moves {
            sources.iter().for_each(|word| self.remove(word));
        }
    }

    fn copy_into(&mut self, folder: &Path, sources: &[&Word], replaces_links: bool) {
        for source in sources {
            let is_whole =
                self.place(source) == self.path(source) && !source.bytes().ends_with(b"/.");
            match source.as_os_str().and_then(|text| Path::new(text).file_name()) {
                Some(name) if is_whole => {
                    self.written.push(folder.join(name));
                    self.created.push(folder.join(name));
                    if replaces_links {
                        self.not_followed.push(folder.join(name));
                    }
                }
                _ => self.written.push(folder.to_owned()),
            }
        }
    }

    /// An earlier call may yet make the target a folder, so each file may come to lie inside it.
    fn add_copies(&mut self, target: Option<&Path>, sources: &[&Word]) {
        let Some(target) = target else { return };
        self.creates_unknown |= sources.len() > MAX_OPERANDS;
        for source in sources.iter().take(MAX_OPERANDS) {
            let file = self.path(source).filter(|source| source.is_file());
            match file.as_deref().and_then(Path::file_name).map(|name| target.join(name)) {
                Some(copy) if self.created.contains(&copy) => {}
                Some(copy) => self.created.push(copy),
                // A folder or a pattern may hold anything.
                None => self.creates_unknown = true,
            }
        }
    }
}

/// rsync's `host:folder` is on another machine.
fn is_remote(word: &Word) -> bool {
    let host = word.as_str().and_then(|text| text.split_once(':'));
    host.is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}
