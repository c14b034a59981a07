//! Simple commands: assignments, builtins, functions, programs and text that is run as a script.

use std::mem;
use std::sync::Arc;

use super::Interpreter;
use crate::reader::ReadError;
use crate::reader::builtins::Builtins;
use crate::reader::pending::Pending;
use crate::reader::state::{Branches, Shell, State};
use crate::reader::syntax::DECLARATIONS;
use workdir_command::{Invocation, ShellInput, Word, shell_input, wrappers};
use workdir_core::paths;

/// Bounds what each call carries.
const MAX_COMMITS: usize = 16;

impl Interpreter<'_> {
    pub(super) fn call(
        &mut self,
        mut pending: Pending,
        piped: bool,
        lines: Word,
    ) -> Result<Branches, ReadError> {
        let first = pending.words.first().and_then(Word::as_str);
        if first.is_some_and(is_cmdlet) {
            return Err(ReadError::PowerShell);
        }
        let declares = first.is_some_and(|word| DECLARATIONS.contains(&word));
        // An assignment has the status of its substitution.
        let may_fail = pending.assignments.iter().any(|(_, value)| value.as_os_str().is_none());
        if declares || pending.words.is_empty() {
            let export = first == Some("export") || pending.words.contains(&Word::known("-x"));
            for (name, value) in mem::take(&mut pending.assignments) {
                self.assign(&name, value, export)?;
            }
        }
        if pending.is_empty() {
            return Ok(if may_fail { Branches::either } else { Branches::certain }(&self.shell));
        }

        let lines = pending.redirected_input().unwrap_or(lines);
        let input = pending.input.take();
        let mut call = pending.into_invocation(&self.shell, piped || input.is_some());
        call.input = lines;
        call.missed_folder = self.shell.missed.clone();
        call.after_commits.clone_from(&self.shell.commits);
        let mut branches = if self.call_function(&mut call)? {
            Branches::either(&self.shell)
        } else {
            self.call_program(&mut call, input)?
        };
        let paths = call.writes.iter().chain(&call.reads).map(|path| path.as_os_str().len());
        let folder = call.folder().map_or(0, |folder| folder.as_os_str().len());
        self.spend(paths.sum::<usize>() + folder + size_of_val(&call.variables[..]))?;
        // A redirection that fails keeps its command from running.
        let has_file = call.writes.iter().chain(&call.reads).any(|path| !paths::is_device(path));
        if has_file && !self.disk.is_ignored() {
            branches.failure = branches.failure.merge(&self.shell);
        }
        if may_commit(&call) && branches.success.commits.len() < MAX_COMMITS {
            branches.success.commits.push(self.invocations.len());
        }
        self.invocations.push(call);
        Ok(branches)
    }

    /// A function is not looked into, so its call is listed as one of an unknown program.
    fn call_function(&mut self, call: &mut Invocation) -> Result<bool, ReadError> {
        self.spend(self.functions.len())?;
        let name = call.words.first().and_then(Word::as_str);
        let Some(function) = self.functions.iter().rfind(|function| Some(&*function.name) == name)
        else {
            return Ok(false);
        };
        if function.changes_folder {
            self.shell.forget_folders();
        }
        if function.sets_variables {
            self.shell.forget_variables();
        }
        call.words = vec![Word::unknown()];
        Ok(true)
    }

    fn call_program(
        &mut self,
        call: &mut Invocation,
        input: Option<Word>,
    ) -> Result<Branches, ReadError> {
        let is_in_shell = wrappers::unwrap(call);
        let program = call.program().unwrap_or_default();
        let script = match shell_input(program, call.arguments()) {
            Some((ShellInput::Text(text), true)) => Some(text),
            Some((ShellInput::Stdin, true)) => input,
            _ => None,
        };
        if let Some(script) = script {
            let inner = Shell::new(State {
                folder: call.folder.clone(),
                variables: Arc::new(
                    call.variables.iter().filter(|set| set.exported).cloned().collect(),
                ),
                commits: call.after_commits.clone(),
                is_moved: call.is_moved,
                ..State::default()
            });
            let outer = mem::replace(&mut self.shell, inner);
            let functions = mem::take(&mut self.functions);
            let input = mem::replace(&mut self.input, call.input.clone());
            self.follow(call, &script)?;
            self.input = input;
            self.shell = outer;
            self.functions = functions;
        } else if is_in_shell && program == "eval" {
            let words: Option<Vec<_>> = call.arguments().iter().map(Word::as_os_str).collect();
            let script =
                words.map_or_else(Word::unknown, |words| Word::known(words.join(" ".as_ref())));
            self.follow(call, &script)?;
        } else if is_in_shell && ["break", "continue"].contains(&program) {
            self.loop_exit = Some(self.shell.merge(self.loop_exit.as_ref().unwrap_or(&self.shell)));
        } else if is_in_shell {
            let (shell, earlier, request) = (&self.shell, &self.invocations, self.request);
            return Ok(Builtins { shell, disk: &mut self.disk, earlier, request }.run(call));
        }
        Ok(Branches::either(&self.shell))
    }

    fn follow(&mut self, call: &mut Invocation, script: &Word) -> Result<(), ReadError> {
        // Its words were the script, so only its redirections are left to report.
        call.words.truncate(1);
        let Some(text) = script.as_os_str() else {
            call.has_unknown_write = true;
            return Ok(());
        };
        call.is_followed = true;
        self.spend(text.len() * 16)?;
        self.run_text(text.as_encoded_bytes())
    }
}

fn may_commit(call: &Invocation) -> bool {
    call.program() == Some("git")
        && call.arguments().iter().any(|word| word.as_str() == Some("commit"))
}

/// PowerShell's commands are a verb and a noun, such as `Set-Location`, in any case.
fn is_cmdlet(word: &str) -> bool {
    let is_capitalised = |part: &str| part.starts_with(|c: char| c.is_ascii_uppercase());
    word.split_once('-').is_some_and(|(verb, noun)| {
        let is_words = verb.chars().chain(noun.chars()).all(|c| c.is_ascii_alphabetic());
        is_words
            && (noun.eq_ignore_ascii_case("location")
                || (is_capitalised(verb) && is_capitalised(noun)))
    })
}
