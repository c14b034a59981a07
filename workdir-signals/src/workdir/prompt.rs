//! The segment for a prompt or a status line.

use std::ffi::OsStr;

use unicode_normalization::char::is_combining_mark;
use workdir_core::{Answer, Confidence, Context, Request, paths};

use crate::Workdir;

const MAX_NAME: usize = 40;

impl Workdir {
    /// The project, then `:` and the worktree if it is one, with `=` in front for a pin and `?`
    /// after for a guess. It is empty at none. It records nothing, scans no folder and makes no
    /// request.
    pub fn prompt(&self, request: &Request) -> String {
        let request = &*request.completed_from(&self.base);
        let request = request.clone().without_searches();
        let answer = self.prompt_answer(&self.engine.context(&request));
        let (Ok(path), Ok(checkout)) =
            (answer.at_least(Confidence::Low), answer.checkout_at_least(Confidence::Low))
        else {
            return String::new();
        };
        let name = match checkout {
            Some(worktree) if worktree.is_worktree() => format!(
                "{}:{}",
                inert(worktree.project()),
                inert(paths::last_part(worktree.root()))
            ),
            Some(checkout) => inert(checkout.project()),
            None => inert(paths::last_part(path)),
        };
        let pin = if answer.is_pinned() { "=" } else { "" };
        format!("{pin}{name}{}", if answer.confidence() == Confidence::Low { "?" } else { "" })
    }

    /// The folder that the shell with this process id stands in, where the system tells.
    #[cfg(feature = "session")]
    pub fn shell_folder(&self, pid: u32) -> Option<std::path::PathBuf> {
        self.sessions.folder_of(pid)
    }

    /// An agent's status line shows its focus, since an agent seldom moves to where it works.
    fn prompt_answer(&self, context: &Context<'_>) -> Answer {
        #[cfg(feature = "session")]
        if !context.working_set().is_empty() && context.is_agent() {
            return self.engine_with(self.sessions.focus_signal()).resolve(context);
        }
        self.resolve_in(context)
    }
}

/// Each shell, tmux and the terminal give a meaning to some character, so only plain ones pass.
fn inert(name: &OsStr) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || is_combining_mark(c) || "-_.+@ ".contains(c);
    let plain = |c: char| if is_plain(c) { c } else { '_' };
    name.to_string_lossy().chars().take(MAX_NAME).map(plain).collect()
}
