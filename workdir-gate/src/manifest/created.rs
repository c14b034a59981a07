//! The files that earlier calls in a command would make, delete or ask about.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use workdir_command::{Invocation, Word};
use workdir_core::paths;

use super::call::Call;
use super::table::Need;

const MAX_FILES: usize = 256;
/// Under these subcommands a manager runs some other tool, which may make anything.
const RUNS_TOOLS: &str = "dlx, x, exec, create, tool, run, run-script, generate";
pub(super) const OUTPUT_FLAGS: &[&str] = &["-o", "--output", "--output-file"];

#[derive(Default)]
pub(crate) struct CreatedFiles {
    /// A name that is not known is a glob.
    files: Vec<PathBuf>,
    removed: Vec<PathBuf>,
    /// The names of the files that a condition has asked about.
    tested: Vec<OsString>,
    /// An earlier call, such as `tar` or `git pull`, may have made any file.
    pub(crate) may_be_anything: bool,
    /// An earlier call, such as a build, may have made a folder that is missing now.
    pub(crate) may_be_folders: bool,
    /// The Python environment that the command has activated.
    pub(crate) environment: Option<PathBuf>,
}

impl CreatedFiles {
    pub(crate) fn add(&mut self, file: PathBuf) {
        if self.files.len() < MAX_FILES {
            self.files.push(file);
        } else {
            self.may_be_anything = true;
        }
    }

    /// Notes what one invocation does. `call` is its reading as a package manager, if it is one.
    pub(crate) fn add_effects(&mut self, invocation: &Invocation, call: Option<&Call<'_>>) {
        let effects = invocation.effects();
        self.may_be_folders |= effects.creates_unknown || !effects.created.is_empty();
        self.may_be_anything |= match call {
            Some(call) => self.add_output(call),
            None => effects.creates_unknown,
        };
        if invocation.is_tested() && call.is_none() && self.tested.len() < MAX_FILES {
            let words = invocation.arguments().iter().filter_map(Word::as_os_str);
            self.tested.extend(words.map(|word| paths::last_part(Path::new(word)).to_owned()));
        }
        if matches!(invocation.program(), Some("source" | ".")) {
            let script = effects.named.first().and_then(|word| effects.path(word));
            let script = script.filter(|script| script.ends_with("activate"));
            self.environment = script
                .and_then(|script| Some(script.parent()?.parent()?.to_owned()))
                .or(self.environment.take());
        }
        for path in effects.created.iter().take(MAX_FILES + 1 - self.files.len()) {
            self.add(paths::real(path));
        }
        self.removed
            .extend(effects.removed.into_iter().take(MAX_FILES.saturating_sub(self.removed.len())));
    }

    /// Notes a manager's `-o FILE`, and returns whether it may make other files too.
    fn add_output(&mut self, call: &Call<'_>) -> bool {
        let outputs =
            call.arguments.flags.iter().filter(|(name, _)| OUTPUT_FLAGS.contains(&name.as_str()));
        for value in outputs.filter_map(|(_, value)| value.as_ref()) {
            match value.as_os_str().and_then(|path| call.invocation.absolute(path)) {
                Some(path) => self.add(paths::real(&path)),
                None => return true,
            }
        }
        if call.is_one_of("venv") {
            self.environment = call.invocation.absolute(".venv");
        }
        matches!(call.rule.need, Need::NewProject | Need::ProjectIfAny)
            || call.is_one_of(RUNS_TOOLS)
    }

    pub(crate) fn has_folder(&self, folder: &Path) -> bool {
        self.files_in(folder).next().is_some()
    }

    pub(crate) fn files_in(&self, folder: &Path) -> impl Iterator<Item = String> {
        let inside = self.files.iter().filter(move |file| file.parent() == Some(folder));
        inside.map(|file| paths::last_part(file).to_string_lossy().into_owned())
    }

    pub(crate) fn is_removed(&self, path: &Path) -> bool {
        self.removed.iter().any(|removed| path.starts_with(removed))
    }

    /// Whether a condition has asked about a file with such a name.
    pub(crate) fn has_tested(&self, fits: impl Fn(&str) -> bool) -> bool {
        self.tested.iter().any(|name| fits(&name.to_string_lossy()))
    }
}
