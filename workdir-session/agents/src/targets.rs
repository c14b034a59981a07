//! Which paths a tool call is about, in the order in which they decide its repo.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::FileType;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use workdir_command::{Effects, Invocation, Role as Program, Word};
use workdir_core::{Request, paths};
use workdir_session::Evidence;

use crate::call::ToolCall;

/// Bounds the look-ups for what a call only names. All that it writes is looked at.
const MAX_WORDS: usize = 128;

/// What kind of file is at a path, without following a link there.
type Look<'a> = &'a dyn Fn(&Path) -> Option<FileType>;

/// An absolute path that a call is about. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    path: PathBuf,
    role: Role,
    is_in_new_repo: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// A file that an edit tool writes.
    Edited,
    Written,
    /// A folder from which it commits or pushes.
    Committed,
    Named,
    /// A word that is shaped like a file, though not even its first folder exists.
    Likely,
    Folder,
}

impl Target {
    /// The path, with symlinks as they were.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the call writes to it.
    pub fn is_written(&self) -> bool {
        matches!(self.role, Role::Edited | Role::Written)
    }

    /// Whether an edit tool writes to it, rather than a command.
    pub fn is_edited(&self) -> bool {
        self.role == Role::Edited
    }

    /// Whether the call names it, rather than only running in it.
    pub fn is_named(&self) -> bool {
        !matches!(self.role, Role::Folder | Role::Committed)
    }

    /// Whether it lies in a repo that the call itself has yet to make.
    pub fn is_in_new_repo(&self) -> bool {
        self.is_in_new_repo
    }
}

/// How a call touches a repo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touch {
    /// It names a path there, or runs there.
    Read,
    /// It commits or pushes there.
    Commit,
    /// It writes there.
    Write,
}

impl Touch {
    /// The evidence that such a touch of `repo` gives.
    pub fn evidence(self, repo: impl Into<PathBuf>, at: SystemTime) -> Evidence {
        match self {
            Self::Commit => Evidence::commit(repo, at),
            touch => Evidence::touch(repo, at, touch == Self::Write),
        }
    }
}

/// The repos that a call touches, the one that counts most first: each that it writes to or commits
/// in, or else the first that it names. `repo_of` gives the repo that a path is in.
pub fn touches<R: PartialEq>(
    targets: &[Target],
    mut repo_of: impl FnMut(&Path) -> Option<R>,
) -> Vec<(R, Touch)> {
    let mut touches: Vec<(R, Touch)> = Vec::new();
    for target in targets.iter().filter(|target| !target.is_in_new_repo) {
        let touch = match target.role {
            Role::Edited | Role::Written => Touch::Write,
            Role::Committed => Touch::Commit,
            _ if touches.is_empty() => Touch::Read,
            _ => break,
        };
        let repo =
            repo_of(&target.path).filter(|repo| touches.iter().all(|(known, _)| known != repo));
        touches.extend(repo.map(|repo| (repo, touch)));
    }
    touches
}

impl ToolCall {
    /// The paths that it writes, then those that it names, then the folders that it acts on.
    /// [`touches`] gives the repos that they stand for.
    pub fn targets(&self, request: &Request) -> Vec<Target> {
        self.targets_with(request, &look_on_disk)
    }

    /// The same, where `look` says what is at a path, without following a link. A caller with many
    /// calls to place can remember the answers.
    pub fn targets_with(&self, request: &Request, look: Look<'_>) -> Vec<Target> {
        if request.skips_stalls() && !self.is_within_reach(request) {
            return Vec::new();
        }
        let folder = self.cwd().unwrap_or(Path::new(""));
        let script =
            self.command().map(|text| workdir_shell::read_past_partly(text, folder, request));
        self.find_targets(
            script.as_ref().map_or(&[], workdir_shell::Script::invocations),
            false,
            look,
            request,
        )
    }

    /// Whether the folders that it names answer. Reading a command looks at its paths, so this has
    /// to go by the bare text.
    fn is_within_reach(&self, request: &Request) -> bool {
        let words = self.command().unwrap_or_default().split([' ', '\n', '"', '\'', '=', ';']);
        let named = words.filter(|word| word.starts_with(['/', '~'])).map(Path::new);
        let files = self.reads.iter().chain(&self.writes).map(PathBuf::as_path);
        self.cwd().into_iter().chain(files).chain(named).all(|path| {
            let path = paths::expand_home(path, request.home());
            let folder = if path.extension().is_some() { path.parent() } else { None };
            request.reaches(folder.unwrap_or(&path))
        })
    }

    /// The same, with the path that a tool which we do not know names. That is enough to place one
    /// call, but not to move a session.
    pub fn observed_targets(&self, request: &Request) -> Vec<Target> {
        match &self.mentioned {
            Some(path) => Self { reads: vec![path.clone()], ..self.clone() }.targets(request),
            None => self.targets(request),
        }
    }

    /// The targets of a call that has not run yet, whose command has been read into `invocations`.
    pub fn targets_ahead(&self, invocations: &[Invocation], request: &Request) -> Vec<Target> {
        self.find_targets(invocations, true, &look_on_disk, request)
    }

    /// Every path that a finished call may have used, or nothing if some cannot be worked out.
    pub fn all_paths(&self, request: &Request) -> Option<Vec<PathBuf>> {
        if self.reads.len() + self.writes.len() > MAX_WORDS {
            return None;
        }
        let mut all = Vec::new();
        for path in self.reads.iter().chain(&self.writes) {
            all.push(paths::from_folder(self.cwd(), &paths::expand_home(path, request.home()))?);
        }
        if self.searches_cwd {
            all.push(self.cwd.clone()?);
        }
        let Some(text) = self.command() else { return Some(all) };
        // A call does not show that its input comes from a file with an unknown name.
        if text.contains('<') && text.contains(['$', '`', '*']) {
            return None;
        }
        let script = workdir_shell::read_past(text, self.cwd()?, request).ok()?;
        if script.invocations().len() > MAX_WORDS {
            return None;
        }
        for call in script.invocations() {
            all.extend(all_paths_of(call)?);
        }
        Some(all)
    }

    fn find_targets(
        &self,
        invocations: &[Invocation],
        is_ahead: bool,
        look: Look<'_>,
        request: &Request,
    ) -> Vec<Target> {
        let mut targets = Targets { words_left: MAX_WORDS, ..Targets::default() };
        let place =
            |path: &Path| paths::from_folder(self.cwd(), &paths::expand_home(path, request.home()));
        for path in &self.writes {
            targets.add(Role::Edited, place(path));
        }
        for path in &self.reads {
            targets.add(Role::Named, place(path));
        }
        if self.searches_cwd {
            targets.add(Role::Folder, self.cwd.clone());
        }
        for call in invocations {
            let effects = call.effects();
            targets.add_invocation(call, &effects, look);
            if is_ahead {
                targets
                    .new_repos
                    .extend(new_repo(call, effects).filter(|folder| !has_repo(folder)));
            }
        }
        let mut found = merge_repeats(targets.found);
        found.sort_by_key(|target| target.role);
        found
    }
}

fn all_paths_of(call: &Invocation) -> Option<Vec<PathBuf>> {
    let effects = call.effects();
    let words: Vec<_> = call.words().iter().map(Word::as_str).collect::<Option<_>>()?;
    let is_opaque = match effects.role {
        Program::Remote | Program::Unknown => true,
        // Code that is given as a word, as in `python -c`, may open anything.
        Program::Project => {
            effects.vcs.is_none()
                && words.iter().any(|word| ["-c", "-e", "--eval", "-"].contains(word))
        }
        // A program such as `env` or `ps` prints what lies in no file.
        Program::Text => !matches!(call.program(), None | Some("cd" | "echo" | "printf" | "true")),
        _ => effects.creates_unknown,
    };
    let looks_outside =
        words.iter().any(|word| ["--global", "--system", "-R", "-L", "--follow"].contains(word));
    if is_opaque || looks_outside || words.len() > MAX_WORDS {
        return None;
    }
    let mut all: Vec<_> = effects.written.iter().chain(call.reads()).cloned().collect();
    for word in &effects.named {
        let path = effects.path(word)?;
        // A pattern may match a link that leads out of the repo.
        let fixed = paths::before_wildcard(&path);
        if fixed != path {
            let entries = fixed.read_dir().ok()?.flatten().map(|entry| entry.path());
            all.extend(entries.filter(|entry| entry.is_symlink()));
        }
        all.push(path);
    }
    if effects.role != Program::Text {
        // An option's value may be a file too, as in `grep -f`.
        let values = words.iter().skip(1).filter_map(|word| word.rsplit('=').next());
        let files = values.filter_map(|value| effects.path(&Word::known(value)));
        all.extend(files.filter(|path| path.is_file()));
    }
    if effects.role == Program::Project
        || (effects.role == Program::Search && effects.named.is_empty())
    {
        all.push(effects.folder.clone()?);
    }
    all.extend(effects.vcs.into_iter().flat_map(|vcs| vcs.repositories));
    all.retain(|path| path != Path::new("/dev/null"));
    Some(all)
}

/// The repo that a call makes: a clone or a worktree, or a project such as `cargo new NAME`.
fn new_repo(call: &Invocation, effects: Effects) -> Option<PathBuf> {
    if let Some(vcs) = effects.vcs {
        return vcs.new_checkout;
    }
    let (verb, rest) = effects.named.split_first()?;
    if effects.role != Program::Project || !matches!(verb.as_str(), Some("new" | "init")) {
        return None;
    }
    // Inside a repo, such a project becomes a part of it.
    if call.folder()?.ancestors().any(has_repo) {
        return None;
    }
    effects.path(rest.last()?)
}

/// Agents' sandboxes leave empty `.git` folders on parents, which are no repos.
fn has_repo(folder: &Path) -> bool {
    let dot_git = folder.join(".git");
    dot_git.is_file() || dot_git.join("HEAD").symlink_metadata().is_ok()
}

#[derive(Default)]
struct Targets {
    found: Vec<Target>,
    new_repos: Vec<PathBuf>,
    words_left: usize,
}

impl Targets {
    fn add(&mut self, role: Role, path: Option<PathBuf>) {
        let Some(path) = path else { return };
        if paths::is_device(&path) {
            return;
        }
        let is_in_new_repo = self.new_repos.iter().any(|repo| path.starts_with(repo));
        self.found.push(Target { path, role, is_in_new_repo });
    }

    fn add_invocation(&mut self, call: &Invocation, effects: &Effects, look: Look<'_>) {
        for path in &effects.written {
            self.add(Role::Written, Some(touched_path(path, effects, look)));
        }
        for path in call.reads().iter().take(MAX_WORDS) {
            self.add(Role::Named, Some(path.clone()));
        }
        if let Some(vcs) = effects.vcs.as_ref().filter(|vcs| vcs.records_work) {
            for folder in &vcs.repositories {
                self.add(Role::Committed, Some(folder.clone()));
            }
        }
        let takes_files = matches!(effects.role, Program::Files | Program::Search);
        let mut names_a_path = call.arguments().iter().any(|word| word.as_os_str().is_none());
        for word in effects.named.iter().take(self.words_left) {
            self.words_left -= 1;
            let text = word.as_str().filter(|text| !text.contains('\n') && !text.contains("://"));
            let role = match text.filter(|text| {
                takes_files || effects.role == Program::Project || text.contains('/')
            }) {
                Some(text) if starts_somewhere(text, effects, look) => Role::Named,
                Some(text) if takes_files && looks_like_file(text) => Role::Likely,
                _ => continue,
            };
            names_a_path = true;
            self.add(role, effects.path(word).map(|path| touched_path(&path, effects, look)));
        }
        // Where a program lives says nothing, but one that is named from here belongs to this
        // folder.
        let is_local =
            call.words().first().and_then(Word::as_str).is_some_and(|word| word.starts_with("./"));
        let acts_on_folder = match effects.role {
            Program::Text => false,
            _ if takes_files && call.is_piped() => false,
            Program::Project => true,
            Program::Search if !names_a_path => true,
            _ => call.is_moved() || is_local,
        };
        if acts_on_folder {
            self.add(Role::Folder, effects.folder.clone());
        }
    }
}

/// Keeps each path at its first place, with the role that counts most.
fn merge_repeats(targets: Vec<Target>) -> Vec<Target> {
    if targets.len() < 2 {
        return targets;
    }
    let mut merged = Vec::<Target>::with_capacity(targets.len());
    let mut places = BTreeMap::<OsString, usize>::new();
    for target in targets {
        let place = *places.entry(target.path.clone().into()).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(known) => *known = Target { role: known.role.min(target.role), ..target },
            None => merged.push(target),
        }
    }
    merged
}

/// A call that removes or replaces a link touches the link's folder, and not its target.
fn touched_path(path: &Path, effects: &Effects, look: Look<'_>) -> PathBuf {
    if effects.acts_on_link(path)
        && look(path).is_some_and(|kind| kind.is_symlink())
        && let Some(folder) = effects.resolve(path).parent()
    {
        return folder.to_owned();
    }
    path.to_owned()
}

/// Whether the word is absolute or begins with something that exists. That tells `api/new.rs`
/// from `origin/main` and `s/a/b/`.
fn starts_somewhere(word: &str, effects: &Effects, look: Look<'_>) -> bool {
    match Path::new(word).components().next() {
        Some(Component::Normal(first)) => {
            effects.folder.as_ref().is_some_and(|folder| look(&folder.join(first)).is_some())
        }
        first => first.is_some(),
    }
}

fn look_on_disk(path: &Path) -> Option<FileType> {
    Some(path.symlink_metadata().ok()?.file_type())
}

fn looks_like_file(word: &str) -> bool {
    word.contains(['/', '.']) && !word.contains(['*', '(', ' '])
}
