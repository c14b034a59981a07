//! Asking git what is uncommitted, briefly and without changing anything.

use std::cell::OnceCell;
use std::ffi::{OsStr, OsString};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use workdir_core::files::{self, KIB, MIB};
use workdir_core::{Request, paths, platform};

/// For all the questions about one command together. A hook that waits much longer is ended.
const TIME_LIMIT: Duration = Duration::from_millis(750);
/// A person who asks for a count will wait longer than an agent's call should.
const COUNT_TIME_LIMIT: Duration = Duration::from_secs(2);
const MAX_OUTPUT: u64 = 16 * MIB;
const STATUS: [&str; 5] =
    ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all"];

/// How a file differs from the last commit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    /// The index holds all of the change.
    Staged,
    Modified,
    Untracked,
    Ignored,
}

pub(crate) struct Git<'a> {
    request: &'a Request,
    time_limit: Duration,
    started: OnceCell<Instant>,
}

impl<'a> Git<'a> {
    pub(crate) fn new(request: &'a Request) -> Self {
        Self { request, time_limit: TIME_LIMIT, started: OnceCell::new() }
    }

    /// What `git status` lists when it runs in `folder` of `checkout`. A failure lists nothing.
    pub(crate) fn status(
        &self,
        checkout: &Path,
        folder: &Path,
        options: &[&str],
        pathspecs: &[OsString],
    ) -> Vec<(PathBuf, Status)> {
        let mut words: Vec<_> = STATUS.iter().chain(options).map(OsStr::new).collect();
        words.push(OsStr::new("--"));
        words.extend(pathspecs.iter().map(OsString::as_os_str));
        let mut listed = Vec::new();
        for line in self.run(folder, &words).unwrap_or_default().split(|&byte| byte == 0) {
            let [_, in_tree, b' ', name @ ..] = line else { continue };
            let status = match in_tree {
                b' ' => Status::Staged,
                b'?' => Status::Untracked,
                b'!' => Status::Ignored,
                _ => Status::Modified,
            };
            listed.push((checkout.join(paths::from_bytes(name)), status));
        }
        listed
    }

    /// The files that commits have changed since the reflog had this length, unless git fails.
    pub(crate) fn committed_since(
        &self,
        checkout: &Path,
        reflog: &Path,
        length: u64,
    ) -> Option<Vec<PathBuf>> {
        let Some(head) = head_at(reflog, length) else { return Some(Vec::new()) };
        let words = if head.bytes().all(|digit| digit == b'0') {
            vec!["ls-tree", "-r", "-z", "--name-only", "HEAD"]
        } else {
            vec!["diff-tree", "-r", "-z", "--name-only", &head, "HEAD", "--"]
        };
        let output = self.run(checkout, &words.into_iter().map(OsStr::new).collect::<Vec<_>>())?;
        let names = output.split(|&byte| byte == 0);
        Some(names.map(|name| checkout.join(paths::from_bytes(name))).collect())
    }

    fn run(&self, folder: &Path, words: &[&OsStr]) -> Option<Vec<u8>> {
        let time_left =
            self.time_limit.checked_sub(self.started.get_or_init(Instant::now).elapsed())?;
        let mut command = platform::command(OsStr::new("git"));
        // `GIT_DIR` and its like would lead to another repository.
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"GIT_") {
                command.env_remove(name);
            }
        }
        for name in ["PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"] {
            if let Some(value) = self.request.var(name) {
                command.env(name, value);
            }
        }
        // Without optional locks, `status` does not refresh the index.
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1");
        command.args(["-c", "core.fsmonitor="]).args(words).current_dir(folder);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().ok()?;
        let stdout = child.stdout.take()?;
        let (sender, receiver) = mpsc::channel();
        let _ = std::thread::Builder::new().spawn(move || {
            let mut bytes = Vec::new();
            if files::read_into(stdout, MAX_OUTPUT, &mut bytes).is_ok() {
                let _ = sender.send(bytes);
            }
        });
        let output = receiver.recv_timeout(time_left).ok();
        if output.is_none() {
            let _ = child.kill();
        }
        if child.wait().ok()?.success() { output } else { None }
    }
}

/// How many files of a checkout are changed or untracked, unless git fails or is slow.
pub fn count_uncommitted(checkout: &Path, request: &Request) -> Option<usize> {
    // Without a `.git` of its own, git would answer for a checkout above.
    reflog(checkout)?;
    let words: Vec<_> = STATUS.iter().chain(&["--untracked-files=all"]).map(OsStr::new).collect();
    let output = Git { time_limit: COUNT_TIME_LIMIT, ..Git::new(request) }.run(checkout, &words)?;
    Some(output.split(|&byte| byte == 0).filter(|line| !line.is_empty()).count())
}

/// Where git logs the moves of the checkout's `HEAD`, unless it is not git's checkout.
pub(crate) fn reflog(checkout: &Path) -> Option<PathBuf> {
    let mut git_dir = checkout.join(".git");
    if !git_dir.is_dir() {
        let link = files::read(&git_dir, 8 * KIB).ok()?;
        git_dir = checkout.join(paths::from_bytes(link.strip_prefix(b"gitdir:")?.trim_ascii()));
    }
    Some(git_dir.join("logs/HEAD"))
}

/// The commit that `HEAD` was when its log had this length, if it has moved since. The next line
/// starts with it.
fn head_at(reflog: &Path, length: u64) -> Option<String> {
    let (mut file, _) = files::open(reflog).ok()?;
    file.seek(SeekFrom::Start(length)).ok()?;
    let mut start = Vec::new();
    file.take(65).read_to_end(&mut start).ok()?;
    let digits = start.iter().take_while(|byte| byte.is_ascii_hexdigit());
    let id: String = digits.map(|&byte| char::from(byte)).collect();
    matches!(id.len(), 40 | 64).then_some(id)
}
