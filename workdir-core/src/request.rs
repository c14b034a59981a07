use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::support::paths;

/// Everything that an answer may depend on besides the file system.
///
/// Nothing reads the process's own cwd, environment or clock once a request is made, so one
/// program can answer for many sessions, and tests can run side by side.
#[derive(Clone)]
pub struct Request {
    cwd: PathBuf,
    home: Option<PathBuf>,
    variables: Arc<HashMap<OsString, OsString>>,
    now: SystemTime,
    pid: Option<u32>,
    session: Option<Session>,
    guesses: bool,
    pub(crate) command: Option<Command>,
}

#[derive(Clone, Debug)]
enum Session {
    Named(OsString),
    Agent(OsString),
}

#[derive(Clone, Debug)]
pub(crate) enum Command {
    Words(Vec<OsString>),
    #[cfg(feature = "shell")]
    Text(OsString),
}

impl Request {
    /// A request from the absolute folder `cwd`, at this moment, with no variables, home or
    /// process. An empty path says that the folder is not known.
    pub fn new(cwd: impl AsRef<Path>) -> Self {
        Self {
            cwd: paths::real(cwd.as_ref()),
            home: None,
            variables: Arc::default(),
            now: SystemTime::now(),
            pid: None,
            session: None,
            guesses: true,
            command: None,
        }
    }

    /// This process's folder, environment and id. A deleted folder is found by `$PWD`.
    pub fn from_process() -> Self {
        let mut request = Self::new("").with_vars(std::env::vars_os()).with_pid(std::process::id());
        request.cwd = std::env::current_dir().unwrap_or_else(|_| {
            let shown = request.var("PWD").map(Path::new).filter(|path| path.is_absolute());
            shown.map(paths::real).unwrap_or_default()
        });
        request
    }

    /// Asks from another folder, which may be relative to the current one. An empty path says
    /// that the folder is not known.
    #[must_use]
    pub fn at(mut self, folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref();
        let unknown = folder.as_os_str().is_empty();
        self.cwd = if unknown { PathBuf::new() } else { paths::real(&self.cwd.join(folder)) };
        self
    }

    /// Sets environment variables. `HOME` is also the home folder.
    #[must_use]
    pub fn with_vars<K, V>(mut self, variables: impl IntoIterator<Item = (K, V)>) -> Self
    where
        K: Into<OsString>,
        V: Into<OsString>,
    {
        let pairs = variables.into_iter().map(|(name, value)| (name.into(), value.into()));
        Arc::make_mut(&mut self.variables).extend(pairs);
        let home = self.var("HOME").map(Path::new);
        self.home = home.filter(|path| path.is_absolute()).map(paths::real);
        self
    }

    /// Sets the clock.
    #[must_use]
    pub fn with_now(mut self, now: SystemTime) -> Self {
        self.now = now;
        self
    }

    /// Names the process whose ancestors tell which shell or agent is asking.
    #[must_use]
    pub fn with_pid(mut self, pid: u32) -> Self {
        self.pid = Some(pid);
        self
    }

    /// Names the session outright. Such a session inherits nothing. A blank name is no name.
    #[must_use]
    pub fn with_session(mut self, name: impl Into<OsString>) -> Self {
        self.session = not_blank(name.into()).map(Session::Named).or(self.session);
        self
    }

    /// Gives an agent's own session id, which outranks every variable but not
    /// [`with_session`](Self::with_session).
    #[must_use]
    pub fn with_agent_session(mut self, id: impl Into<OsString>) -> Self {
        if self.session().is_none() {
            self.session = not_blank(id.into()).map(Session::Agent);
        }
        self
    }

    /// Takes a low answer that points away from the folder asked about as no answer at all.
    #[must_use]
    pub fn without_guesses(mut self) -> Self {
        self.guesses = false;
        self
    }

    /// Gives the gates a command to review, as its words.
    #[must_use]
    pub fn argv(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.command = Some(Command::Words(words.into_iter().map(Into::into).collect()));
        self
    }

    /// Gives the gates a command to review, as shell text. It is read and never run.
    #[cfg(feature = "shell")]
    #[must_use]
    pub fn command(mut self, text: impl Into<OsString>) -> Self {
        self.command = Some(Command::Text(text.into()));
        self
    }

    /// The folder asked from, with symlinks resolved. Empty when it is not known.
    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// The home folder, with symlinks resolved.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// The time.
    pub fn now(&self) -> SystemTime {
        self.now
    }

    /// The asking process.
    pub fn pid(&self) -> Option<u32> {
        self.pid
    }

    /// The name given by [`with_session`](Self::with_session).
    pub fn session(&self) -> Option<&OsStr> {
        match &self.session {
            Some(Session::Named(name)) => Some(name),
            _ => None,
        }
    }

    /// The id given by [`with_agent_session`](Self::with_agent_session).
    pub fn agent_session(&self) -> Option<&OsStr> {
        match &self.session {
            Some(Session::Agent(id)) => Some(id),
            _ => None,
        }
    }

    /// A variable's value. A blank variable is unset.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(OsStr::new(name)).and_then(not_blank).map(OsString::as_os_str)
    }

    /// A variable as a path: trimmed, with `~` expanded, and made absolute against the cwd.
    pub fn path_var(&self, name: &str) -> Option<PathBuf> {
        let trimmed = OsStr::from_bytes(self.var(name)?.as_bytes().trim_ascii());
        Some(self.absolute(Path::new(trimmed)))
    }

    /// A path as a user typed it, with `~` expanded and made absolute against the cwd.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        self.cwd.join(paths::expand_home(path, self.home()))
    }

    /// A path for a message: the home folder shows as `~`, and control characters as escapes.
    pub fn show(&self, path: &Path) -> String {
        paths::show(path, self.home())
    }

    pub(crate) fn allows_guesses(&self) -> bool {
        self.guesses
    }
}

/// Leaves out the variables, which hold secrets.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("cwd", &self.cwd)
            .field("home", &self.home)
            .field("now", &self.now)
            .field("pid", &self.pid)
            .field("session", &self.session)
            .finish_non_exhaustive()
    }
}

fn not_blank<T: AsRef<OsStr>>(value: T) -> Option<T> {
    let blank = value.as_ref().as_bytes().trim_ascii().is_empty();
    (!blank).then_some(value)
}
