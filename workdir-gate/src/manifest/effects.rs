//! Notes what each call of a command does to files, for the calls after it.

use std::path::Path;

use workdir_command::{Invocation, Word};
use workdir_core::paths;

use super::call::Call;
use super::created::{CreatedFiles, MAX_FILES, OUTPUT_FLAGS};
use super::table::Need;

/// Under these subcommands a manager runs some other tool, which may make anything.
const RUNS_TOOLS: &str = "dlx, x, exec, create, tool, run, run-script, generate";

impl CreatedFiles {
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
        self.environments.follow(invocation, call);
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
        matches!(call.rule.need, Need::NewProject | Need::ProjectIfAny)
            || call.is_one_of(RUNS_TOOLS)
    }
}
