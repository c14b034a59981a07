use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use workdir_core::display::show_word;
use workdir_core::{App, Bounds, Context, History, MemoKey, Signal, UsedCheckout, Warning, paths};
use workdir_process::System;

use crate::identity::{SessionKind, name_of};
use crate::signals::{Binding, Focus, Sticky, WriteTarget};
use crate::store::{Durability, Stored};
use crate::{Agent, Evidence, Identity, Memory, Processes, Provisional, StateError};

/// The `[session]` table of the config.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How long evidence keeps its band. 30 minutes by default.
    pub sticky_for: Duration,
    /// How long state lasts without a write, where its process cannot be watched. 12 hours by
    /// default.
    pub expire_after: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { sticky_for: Duration::from_mins(30), expire_after: Duration::from_hours(12) }
    }
}

/// Reads and writes the state of whichever session a [`Context`] belongs to.
#[derive(Clone)]
pub struct Sessions {
    pub(crate) options: Options,
    pub(crate) processes: Arc<dyn Processes>,
    pub(crate) memo_key: MemoKey,
}

impl Sessions {
    /// Sessions told apart by the system's process table.
    pub fn new(options: Options) -> Self {
        Self { options, processes: Arc::new(System::default()), memo_key: MemoKey::unique() }
    }

    /// Uses another process table.
    #[must_use]
    pub fn with_processes(self, processes: Arc<dyn Processes>) -> Self {
        Self { processes, memo_key: MemoKey::unique(), ..self }
    }

    /// The `binding` signal: the repo pinned in this session, else in a shell above it.
    pub fn binding_signal(&self) -> Arc<dyn Signal> {
        Arc::new(Binding(self.clone()))
    }

    /// The `sticky` signal: at a parent, the repo under it that the session worked in last.
    pub fn sticky_signal(&self) -> Arc<dyn Signal> {
        Arc::new(Sticky(self.clone()))
    }

    /// The `sticky` signal for a session's focus: its last repo, wherever it stands.
    pub fn focus_signal(&self) -> Arc<dyn Signal> {
        Arc::new(Focus(self.clone()))
    }

    /// The `sticky` signal for an agent's note: its home, else the checkout that it stands in if it
    /// has written there, else the one that it wrote to last. Reads alone earn low.
    pub fn write_target_signal(&self) -> Arc<dyn Signal> {
        Arc::new(WriteTarget(self.clone()))
    }

    /// Which session is asking.
    pub fn identity(&self, context: &Context<'_>) -> Option<Identity> {
        let find = || {
            self.behind_shared_name(context)
                .or_else(|| Identity::of(context.request(), &*self.processes))
        };
        Option::clone(&context.memo_for(self.memo_key, find))
    }

    /// The agent's own session, if `$WORKDIR_SESSION` came to it through a shared process.
    fn behind_shared_name(&self, context: &Context<'_>) -> Option<Identity> {
        let request = context.request();
        let may_share = |agent: &Agent| {
            let profile = agent.profile();
            !profile.server_modes.is_empty()
                && profile.id_variable.is_some_and(|name| request.var(name).is_some())
        };
        let is_named_by_variable =
            request.var("WORKDIR_SESSION").is_some() && request.session().is_none();
        if !is_named_by_variable || request.is_by_agent() || !Agent::ALL.iter().any(may_share) {
            return None;
        }
        Identity::unnamed(request, &*self.processes).filter(|identity| {
            let stored = || self.store(context).map(|store| store.load(&identity.key, || None));
            identity.is_shared
                || matches!(stored(), Some(Stored::State(loaded)) if loaded.state.agent.shared)
        })
    }

    /// The name of the program that started the asking process, such as `pwsh`.
    pub fn parent_program(&self, context: &Context<'_>) -> Option<String> {
        let own = self.processes.find(context.request().pid()?)?;
        Some(name_of(&self.processes.find(own.parent)?).to_owned())
    }

    /// The folder that a process stands in, where the system tells.
    pub fn folder_of(&self, pid: u32) -> Option<std::path::PathBuf> {
        self.processes.folder(pid)
    }

    /// Whether the request comes from where its session stands. A script that a shell has started
    /// may have moved, and must not take the shell's memory with it.
    pub fn is_at_own_folder(&self, context: &Context<'_>) -> bool {
        let Some(SessionKind::Shell { pid }) = self.identity(context).map(|identity| identity.kind)
        else {
            return true;
        };
        self.processes.folder(pid).is_none_or(|folder| {
            folder == context.cwd() || paths::is_same_file(&folder, context.cwd())
        })
    }

    /// The repos that the session has worked in.
    pub fn memory(&self, context: &Context<'_>) -> Memory {
        self.lineage(context).own.repos.clone()
    }

    /// Folds evidence into the session's state, in order.
    pub fn record(&self, context: &Context<'_>, evidence: &[Evidence]) -> Result<(), StateError> {
        self.update(context, Durability::BestEffort, |state, _| {
            self.fold(&mut state.repos, &mut state.agent.provisional, evidence, &[])
        })
    }

    /// Folds evidence into `memory`, leaving out a change of time too small to be worth a write.
    /// If an edit tool has yet to write to the absolute paths in `unwritten`, the writes can be
    /// taken back through `provisional`.
    pub fn fold(
        &self,
        memory: &mut Memory,
        provisional: &mut Provisional,
        evidence: &[Evidence],
        unwritten: &[&Path],
    ) {
        let before = memory.clone();
        for evidence in evidence {
            memory.fold(evidence);
        }
        let Options { sticky_for, expire_after } = self.options;
        memory.ignore_small_time_change(
            &before,
            Duration::from_mins(1).min(sticky_for.min(expire_after) / 4),
        );
        provisional.note(&before, memory, evidence, unwritten);
    }

    /// What is wrong with the state of the session, or of a shell that it would take a pin from.
    pub fn warning(&self, context: &Context<'_>) -> Option<Warning> {
        self.lineage(context).warning.clone()
    }
}

impl History for Sessions {
    fn working_set(&self, context: &Context<'_>) -> Vec<UsedCheckout> {
        self.lineage(context)
            .own
            .repos
            .working_set(self.options.sticky_for, context.request().now())
    }

    fn bounds(&self, context: &Context<'_>) -> Option<Bounds> {
        Some(self.find_bounds(context))
    }

    fn is_in_removed_worktree(&self, context: &Context<'_>, root: &Path) -> bool {
        self.has_left_worktree(context, root)
    }

    fn is_agent(&self, context: &Context<'_>) -> bool {
        self.identity(context).is_some_and(|identity| {
            matches!(identity.kind, SessionKind::Agent | SessionKind::Subagent)
        })
    }

    fn shared_environment(&self, context: &Context<'_>) -> Option<Warning> {
        // A sandbox hides the process, but the hook has seen it.
        let is_shared = |identity: &Identity| {
            identity.is_shared
                || (identity.kind == SessionKind::Agent
                    && !context.request().is_by_agent()
                    && self.lineage(context).own.agent.shared)
        };
        let identity = self.identity(context).filter(is_shared)?;
        let message = format!(
            "this session runs in a process that other sessions share, so it takes no pin from its \
             terminal; to pin a repo, run `{}` in any terminal",
            bind_line(context.app(), &identity.family_key().unescaped()),
        );
        Some(Warning::new(Warning::SHARED_PROCESS, message))
    }
}

/// The shell line that pins a repo for another session.
fn bind_line(app: &App, session: &str) -> String {
    let (command, session) = (app.command(), show_word(session.as_bytes()));
    if app.has_own_command() {
        format!("WORKDIR_SESSION={session} {command} bind NAME")
    } else {
        format!("{command} bind NAME --session {session}")
    }
}

impl fmt::Debug for Sessions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sessions").field("options", &self.options).finish_non_exhaustive()
    }
}
