//! Which paths a tool call is about, in the order in which they decide its repo.

use std::path::{Component, Path, PathBuf};

use workdir_core::support::paths;
use workdir_core::support::text::lists;
use workdir_core::{Invocation, Request, Word, shell};

use super::ToolCall;

/// Programs whose words are text, whatever they look like.
const NAME_NO_PATHS: &str = "\
    echo printf cd pushd popd export unset ps pgrep pkill kill which type ssh workdir";
/// Programs whose operands are files.
const TAKE_FILES: &str = "\
    cat head tail less more nl wc stat file diff cmp sort uniq cut touch mkdir rm rmdir cp mv ln \
    tee chmod bat sed awk jq yq grep egrep source . python python3 node ruby bash sh zsh";
/// Programs that look through their folder when given no path.
const SEARCH: &str = "rg ag ack fd find ls tree du eza";
/// Programs whose first operand is a pattern or a script.
const TAKE_PATTERN: &str = "rg ag ack fd grep egrep sed awk jq yq";
/// Programs that act on the project in their folder.
const ACT_ON_FOLDER: &str = "\
    git gh glab jj hg sl make cmake ctest ninja meson bazel just task mise cargo rustc go gofmt \
    golangci-lint npm npx pnpm yarn bun bunx deno node tsc eslint prettier vite vitest jest \
    turbo nx uv pip pip3 poetry python python3 pytest ruff mypy tox dotnet mvn mvnw gradle \
    gradlew sbt bundle rake rails rspec ruby composer php mix swift xcodebuild dart flutter zig \
    colcon catkin_make catkin cabal stack dune lein rebar3 scons buck2 pdm hatch pipenv nox \
    terraform tofu pre-commit bash sh zsh";

/// Bounds the file-system look-ups for one call.
const MOST_WORDS: usize = 128;

/// An absolute path that a call is about. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    path: PathBuf,
    role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Written,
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
        self.role == Role::Written
    }

    /// Whether the call names it, rather than only running in it.
    pub fn is_named(&self) -> bool {
        self.role != Role::Folder
    }
}

impl ToolCall {
    /// The paths that it writes, then those that it names, then the folders that it acts on.
    /// The first that lies in a checkout gives the repo that the call touches.
    pub fn targets(&self, request: &Request) -> Vec<Target> {
        let mut targets = Targets { found: Vec::new(), words_left: MOST_WORDS };
        let place =
            |path: &Path| paths::from_folder(self.cwd(), &paths::expand_home(path, request.home()));
        self.writes.iter().for_each(|path| targets.add(Role::Written, place(path)));
        self.reads.iter().for_each(|path| targets.add(Role::Named, place(path)));
        targets.add(Role::Folder, self.cwd.clone().filter(|_| self.searches_cwd));
        let folder = self.cwd().unwrap_or(Path::new(""));
        if let Some(Ok(script)) = self.command().map(|text| shell::read(text, folder, request)) {
            script
                .invocations()
                .iter()
                .take(MOST_WORDS)
                .for_each(|call| targets.add_invocation(call));
        }
        targets.found.sort_by_key(|target| target.role);
        targets.found
    }
}

struct Targets {
    found: Vec<Target>,
    words_left: usize,
}

impl Targets {
    fn add(&mut self, role: Role, path: Option<PathBuf>) {
        let Some(path) = path.filter(|path| !path.starts_with("/dev")) else { return };
        match self.found.iter_mut().find(|known| known.path.as_os_str() == path.as_os_str()) {
            Some(known) => known.role = known.role.min(role),
            None => self.found.push(Target { path, role }),
        }
    }

    fn add_invocation(&mut self, call: &Invocation) {
        call.writes()
            .iter()
            .take(MOST_WORDS)
            .for_each(|path| self.add(Role::Written, Some(path.clone())));
        call.reads()
            .iter()
            .take(MOST_WORDS)
            .for_each(|path| self.add(Role::Named, Some(path.clone())));
        let program = call.program().unwrap_or_default();
        if lists(NAME_NO_PATHS, program) {
            return;
        }
        let (acts, searches) = (lists(ACT_ON_FOLDER, program), is_search(program, call));
        let takes_files = searches || lists(TAKE_FILES, program);
        let (folder, operands) = operands(program, acts, call);
        let folder = folder.as_deref();

        let mut names_a_path = call.arguments().iter().any(|word| word.as_os_str().is_none());
        for (index, word) in operands.iter().enumerate().take(self.words_left) {
            self.words_left -= 1;
            let is_last = index + 1 == operands.len();
            let role = if !(acts || takes_files || word.contains('/')) {
                None
            } else if writes(program, is_last, call) {
                Some(Role::Written)
            } else if starts_somewhere(word, folder) {
                Some(Role::Named)
            } else {
                (takes_files && looks_like_file(word)).then_some(Role::Likely)
            };
            if let Some(role) = role {
                names_a_path = true;
                self.add(role, paths::from_folder(folder, Path::new(word)));
            }
        }
        let script = call.words().first().and_then(Word::as_str).filter(|word| word.contains('/'));
        // An interpreter in another repo's virtual environment says little about this call.
        self.add(Role::Named, script.filter(|_| !acts).and_then(|word| call.absolute(word)));

        let is_filter = call.is_piped() && (searches || takes_files);
        if !is_filter && (acts || (searches && !names_a_path)) {
            self.add(Role::Folder, folder.map(Path::to_owned));
        }
    }
}

/// The folder after any `-C`, and the words that could be paths.
fn operands<'a>(
    program: &str,
    acts: bool,
    call: &'a Invocation,
) -> (Option<PathBuf>, Vec<&'a str>) {
    let mut folder = call.folder().map(Path::to_owned);
    let mut operands = Vec::new();
    let mut words = call.arguments().iter().map(Word::as_str);
    while let Some(word) = words.next() {
        match word {
            Some("-C") if acts => {
                let target = words.next().flatten();
                folder = target
                    .and_then(|target| paths::from_folder(folder.as_deref(), Path::new(target)));
            }
            Some(option) if option.starts_with('-') => {
                operands.extend(
                    option
                        .split_once('=')
                        .map(|(_, value)| value)
                        .filter(|value| value.contains('/')),
                );
            }
            word => operands.extend(word.filter(|word| !word.is_empty())),
        }
    }
    let starts_with_pattern = match operands[..] {
        [only] => !only.contains('/'),
        [first, _, ..] => {
            !first.starts_with('/') || !starts_somewhere(&first[1..], Some(Path::new("/")))
        }
        [] => false,
    };
    if starts_with_pattern && lists(TAKE_PATTERN, program) {
        operands.remove(0);
    }
    operands.retain(|word| !word.contains('\n') && !word.contains("://"));
    (folder, operands)
}

fn is_search(program: &str, call: &Invocation) -> bool {
    let recursive =
        |word: &str| word.starts_with('-') && !word.starts_with("--") && word.contains(['r', 'R']);
    lists(SEARCH, program)
        || (program == "grep" && call.arguments().iter().filter_map(Word::as_str).any(recursive))
}

fn writes(program: &str, is_last: bool, call: &Invocation) -> bool {
    let in_place = |word: &str| word.starts_with("-i") || word.starts_with("--in-place");
    match program {
        "tee" | "touch" => true,
        "cp" | "mv" => is_last,
        "sed" => is_last && call.arguments().iter().filter_map(Word::as_str).any(in_place),
        _ => false,
    }
}

/// Whether the word is absolute or begins with something that exists. That tells `api/new.rs`
/// from `origin/main` and `s/a/b/`.
fn starts_somewhere(word: &str, folder: Option<&Path>) -> bool {
    match Path::new(word).components().next() {
        Some(Component::Normal(first)) => {
            folder.is_some_and(|folder| folder.join(first).symlink_metadata().is_ok())
        }
        first => first.is_some(),
    }
}

fn looks_like_file(word: &str) -> bool {
    word.contains(['/', '.']) && !word.contains(['*', '(', ' '])
}
