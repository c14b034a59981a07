use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use workdir_os::probe::Probe;

use crate::{Warning, display, files, paths, platform};

/// How many of the paths on a dead mount a warning names.
const MAX_NAMED: usize = 5;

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
    shell_pid: Option<u32>,
    session: Option<SessionName>,
    /// A session's name was given, even if a blank one, so the program does not ask for itself.
    is_for_client: bool,
    subagent: Option<String>,
    is_by_agent: bool,
    guesses: bool,
    searches: bool,
    probe: Option<Arc<Probe>>,
    pub(crate) command: Option<Command>,
    command_folder: Option<PathBuf>,
    pub(crate) writes: Vec<PathBuf>,
    pub(crate) reads: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
enum SessionName {
    Named(OsString),
    Agent(OsString),
}

/// A command for the gates to review.
#[derive(Clone, Debug)]
pub enum Command {
    /// A program and its arguments.
    Words(Vec<OsString>),
    /// Shell text.
    Text(OsString),
}

impl Request {
    /// A request from the folder `cwd`, at this moment, with no variables, home or process. A
    /// relative path starts at this process's folder, and an empty one says that the folder is not
    /// known.
    pub fn new(cwd: impl AsRef<Path>) -> Self {
        let cwd = std::path::absolute(platform::native(cwd.as_ref())).unwrap_or_default();
        Self {
            cwd: paths::real(&cwd),
            is_for_client: false,
            home: None,
            variables: Arc::default(),
            now: SystemTime::now(),
            pid: None,
            shell_pid: None,
            session: None,
            subagent: None,
            is_by_agent: false,
            guesses: true,
            searches: true,
            probe: None,
            command: None,
            command_folder: None,
            writes: Vec::new(),
            reads: Vec::new(),
        }
    }

    /// This process's folder, environment and id. A deleted folder is found by `$PWD`.
    pub fn from_process() -> Self {
        let mut request = Self::new("").with_vars(std::env::vars_os()).with_pid(std::process::id());
        request.cwd = platform::current_dir().unwrap_or_else(|_| {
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
        self.cwd = if unknown {
            PathBuf::new()
        } else {
            self.real(&self.cwd.join(platform::native(folder)))
        };
        self
    }

    /// Sets environment variables. `HOME` is also the home folder, or on Windows `USERPROFILE`.
    #[must_use]
    pub fn with_vars<K, V>(mut self, variables: impl IntoIterator<Item = (K, V)>) -> Self
    where
        K: Into<OsString>,
        V: Into<OsString>,
    {
        let pairs = variables.into_iter().map(|(name, value)| {
            (platform::variable_name(name.into().into()).into_owned(), value.into())
        });
        Arc::make_mut(&mut self.variables).extend(pairs);
        let homes = platform::HOME_VARIABLES.iter().filter_map(|name| self.var(name));
        self.home = homes.map(|home| paths::real(home.as_ref())).find(|home| home.is_absolute());
        self
    }

    /// Fills in what a request that was built by hand leaves out, from the one that its program
    /// started with. It takes the home folder. Unless it has variables or a process of its own, it
    /// takes the variables. If it names no session either, it asks on behalf of the program.
    pub fn completed_from(&self, base: &Self) -> Cow<'_, Self> {
        let has_own_world =
            self.pid.is_some() || self.shell_pid.is_some() || !self.variables.is_empty();
        if has_own_world && self.home.is_some() {
            return Cow::Borrowed(self);
        }
        let mut request = self.clone();
        request.home.clone_from(&base.home);
        if has_own_world {
            return Cow::Owned(request);
        }
        if self.session.is_some() {
            request.variables = Arc::clone(&base.variables);
        } else if !self.is_for_client {
            request.variables = Arc::clone(&base.variables);
            request.pid = base.pid;
            request.session.clone_from(&base.session);
        }
        Cow::Owned(request)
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

    /// Asks on behalf of the shell with this process id, from outside it, as a status bar does.
    #[must_use]
    pub fn with_shell_pid(mut self, pid: u32) -> Self {
        self.shell_pid = Some(pid);
        self
    }

    /// Names the session outright. Such a session inherits nothing. A blank name is no name,
    /// and does not stand for the program's own session either.
    #[must_use]
    pub fn with_session(mut self, name: impl Into<OsString>) -> Self {
        self.is_for_client = true;
        if let Some(name) = not_blank(name.into()) {
            self.session = Some(SessionName::Named(name));
        }
        self
    }

    /// Gives an agent's own session id, which outranks every variable but not
    /// [`with_session`](Self::with_session).
    #[must_use]
    pub fn with_agent_session(mut self, id: impl Into<OsString>) -> Self {
        if self.session().is_none() {
            self.session = not_blank(id.into()).map(SessionName::Agent);
        }
        self
    }

    /// Says that a coding agent asks, or one of its subagents. A subagent has a memory of its own.
    #[must_use]
    pub fn by_agent(mut self, subagent: Option<&str>) -> Self {
        self.is_by_agent = true;
        self.subagent = subagent.map(str::to_owned);
        self
    }

    /// Keeps the run from scanning a folder for repos and from using the network, for a caller
    /// such as a prompt that must never be felt.
    #[must_use]
    pub fn without_searches(mut self) -> Self {
        self.searches = false;
        self
    }

    /// Passes over each folder that does not answer in half a second, as on a mount that has died.
    /// That leaves a waiting thread behind. The request and its clones do not try the folder again,
    /// and [`stall_warnings`](Self::stall_warnings) names it.
    #[must_use]
    pub fn skipping_stalls(mut self) -> Self {
        self.probe = Some(Arc::new(Probe::new(touch)));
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
    #[must_use]
    pub fn command(mut self, text: impl Into<OsString>) -> Self {
        self.command = Some(Command::Text(text.into()));
        self
    }

    /// Says that the command starts in another folder than the one that the session stands in.
    #[must_use]
    pub fn starting_in(mut self, folder: impl AsRef<Path>) -> Self {
        self.command_folder = Some(self.clone().at(folder).cwd);
        self
    }

    /// Gives the gates the paths that a tool is about to write.
    #[must_use]
    pub fn writing(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.writes = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        self
    }

    /// Gives the gates the paths that a tool is about to read.
    #[must_use]
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.reads = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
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

    /// The process given by [`with_shell_pid`](Self::with_shell_pid).
    pub fn shell_pid(&self) -> Option<u32> {
        self.shell_pid
    }

    /// Whether [`by_agent`](Self::by_agent) was called.
    pub fn is_by_agent(&self) -> bool {
        self.is_by_agent
    }

    /// The subagent given by [`by_agent`](Self::by_agent).
    pub fn subagent(&self) -> Option<&str> {
        self.subagent.as_deref()
    }

    /// Whether the run may scan a folder and use the network.
    pub fn allows_searches(&self) -> bool {
        self.searches
    }

    /// The name given by [`with_session`](Self::with_session).
    pub fn session(&self) -> Option<&OsStr> {
        match &self.session {
            Some(SessionName::Named(name)) => Some(name),
            _ => None,
        }
    }

    /// The id given by [`with_agent_session`](Self::with_agent_session).
    pub fn agent_session(&self) -> Option<&OsStr> {
        match &self.session {
            Some(SessionName::Agent(id)) => Some(id),
            _ => None,
        }
    }

    /// A variable's value. A blank variable is unset.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        let name = platform::variable_name(OsStr::new(name).into());
        self.variables.get(&*name).and_then(not_blank).map(OsString::as_os_str)
    }

    /// A variable as a path: trimmed, with `~` expanded, and made absolute against the cwd.
    pub fn path_var(&self, name: &str) -> Option<PathBuf> {
        Some(self.absolute(&paths::from_bytes(self.var(name)?.as_encoded_bytes().trim_ascii())))
    }

    /// The folders for temporary files, with symlinks resolved. Some may not exist.
    pub fn temp_folders(&self) -> impl Iterator<Item = PathBuf> {
        let named = ["TMPDIR", "TEMP"].into_iter().filter_map(|name| self.path_var(name));
        named.chain(["/tmp", "/var/tmp"].map(PathBuf::from)).map(|folder| paths::real(&folder))
    }

    /// A path as a user typed it, with `~` expanded and made absolute against the cwd.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        self.cwd.join(paths::expand_home(path, self.home()))
    }

    /// A path for a message: the home folder shows as `~`, and control characters as escapes.
    pub fn show(&self, path: &Path) -> String {
        display::show(path, self.home())
    }

    /// The command given by [`argv`](Self::argv) or [`command`](Self::command).
    pub fn given_command(&self) -> Option<&Command> {
        self.command.as_ref()
    }

    /// The folder that the command starts in.
    pub fn command_folder(&self) -> &Path {
        self.command_folder.as_deref().unwrap_or(&self.cwd)
    }

    /// Whether it was made [to skip stalls](Self::skipping_stalls).
    pub fn skips_stalls(&self) -> bool {
        self.probe.is_some()
    }

    /// False if the request [skips stalls](Self::skipping_stalls), and using `path` would hang.
    pub fn reaches(&self, path: &Path) -> bool {
        self.probe.as_ref().is_none_or(|probe| probe.reaches(path))
    }

    /// Whether `path` is a folder that the request [reaches](Self::reaches).
    pub fn is_dir(&self, path: &Path) -> bool {
        self.reaches(path) && path.is_dir()
    }

    /// `path` with its symlinks resolved, if the request [reaches](Self::reaches) it.
    pub fn real(&self, path: &Path) -> PathBuf {
        if self.reaches(path) { paths::real(path) } else { path.to_owned() }
    }

    /// The paths that the request has not [reached](Self::reaches) so far.
    pub fn skipped(&self) -> Vec<PathBuf> {
        let skipped = self.probe.iter().flat_map(|probe| probe.skipped());
        skipped.map(|skipped| skipped.path).collect()
    }

    /// A warning for each folder that has not answered so far.
    pub fn stall_warnings(&self) -> Vec<Warning> {
        let skipped: Vec<_> = self.probe.iter().flat_map(|probe| probe.skipped()).collect();
        let mut warnings = Vec::new();
        for group in skipped.chunk_by(|a, b| a.stalled == b.stalled) {
            let folder = &group[0].stalled;
            let mut problem = format!("{} does not answer, and was skipped", self.show(folder));
            let below: Vec<_> = group.iter().filter(|it| it.path != *folder).collect();
            for (at, skipped) in below.iter().take(MAX_NAMED).enumerate() {
                problem += if at == 0 { " with " } else { ", " };
                problem += &self.show(&skipped.path);
            }
            if below.len() > MAX_NAMED {
                problem += &format!(" and {} more", below.len() - MAX_NAMED);
            }
            let warning = Warning::new(Warning::STALLED, problem);
            warnings.push(warning.with_remedy("reconnect it, or unmount it"));
        }
        warnings
    }

    pub(crate) fn has_call(&self) -> bool {
        self.command.is_some() || !self.writes.is_empty() || !self.reads.is_empty()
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

/// Asks for what no cache can give, of a folder and of the git folder that a worktree links to.
fn touch(folder: &Path) {
    let _ = folder.read_dir();
    let link = files::read(&folder.join(".git"), 8 * files::KIB).unwrap_or_default();
    if let Some(git_dir) = link.strip_prefix(b"gitdir:") {
        let _ = folder.join(paths::from_bytes(git_dir.trim_ascii())).read_dir();
    }
}

fn not_blank<T: AsRef<OsStr>>(value: T) -> Option<T> {
    let blank = value.as_ref().as_encoded_bytes().trim_ascii().is_empty();
    (!blank).then_some(value)
}
