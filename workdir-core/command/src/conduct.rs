//! The most that one call may do to files, whether or not its paths can be worked out.

use workdir_core::paths;

use crate::programs::{Action, Program, is_in};
use crate::{Change, Invocation, Role, ShellInput, Split, VcsCall, Word, shell_input, wrappers};

/// What a call may do, from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conduct {
    /// It is known only to read.
    Reads,
    /// Nothing is known of it, as of a script or a build.
    Unknown,
    /// It only starts a program of which nothing is known, as `npx tsc` does.
    Delegates,
    /// It writes or deletes files, or discards uncommitted work.
    Writes,
    /// It runs shell text that was not read.
    Unreadable,
}

/// The managers' own subcommands that share a name with a writer.
const OWN_SUBCOMMANDS: &[&str] = &["install", "rm", "ln", "unlink", "patch"];
/// Bounds the work on programs that start programs.
const MAX_DEPTH: usize = 4;
const MAX_STARTED: usize = 8;

impl Invocation {
    /// The most that the call may do, its redirections included.
    pub fn conduct(&self) -> Conduct {
        self.conduct_at(0)
    }

    fn conduct_at(&self, depth: usize) -> Conduct {
        let is_redirected =
            self.has_unknown_write || self.writes.iter().any(|path| !paths::is_device(path));
        let by_redirection = if is_redirected { Conduct::Writes } else { Conduct::Reads };
        if self.words.is_empty() || self.is_followed {
            return by_redirection;
        }
        let Some(program) = self.program() else { return Conduct::Unreadable };
        let is_text =
            matches!(shell_input(program, self.arguments()), Some((ShellInput::Text(_), _)));
        if is_text || depth > MAX_DEPTH {
            return Conduct::Unreadable;
        }
        by_redirection.max(self.own_conduct(program)).max(self.started_conduct(program, depth))
    }

    fn own_conduct(&self, name: &str) -> Conduct {
        let program = Program::named(name);
        let arguments = program.spell_out(self.arguments());
        let split = program.scanner(&arguments).split();
        let vcs = VcsCall::read(self);
        let writes = match &vcs {
            Some(vcs) => {
                vcs.change == Change::Discarding
                    || ["rm", "mv", "apply"].contains(&subcommand(vcs))
                        && vcs.change != Change::Nothing
                    || deletes_refs(vcs, &split)
                    || split.has(&["--output"])
            }
            None => writes_files(name, program, &split),
        };
        if writes {
            return Conduct::Writes;
        }
        let reads = match &vcs {
            Some(vcs) => only_looks(vcs, &split),
            None if ["sed", "gsed"].contains(&name) => sed_only_prints(&split),
            None => {
                program.role != Role::Project
                    && program.role != Role::Unknown
                    && program.usual == Action::Reads
                    && program.action(&split).0 == Action::Reads
            }
        };
        // `./ls` is somebody's script.
        let is_installed = self.words.first().and_then(Word::as_str).is_some_and(|word| {
            word == name || word.starts_with("/bin/") || word.starts_with("/usr/bin/")
        });
        if reads && is_installed { Conduct::Reads } else { Conduct::Unknown }
    }

    /// What the call does through the program that it starts.
    fn started_conduct(&self, program: &str, depth: usize) -> Conduct {
        let arguments = self.arguments();
        let gravest = |starts: Vec<&[Word]>| {
            let conducts =
                starts.into_iter().map(|words| self.starting(words).conduct_at(depth + 1));
            conducts.max().unwrap_or(Conduct::Reads)
        };
        let row = Program::named(program);
        if !row.runs.is_empty() {
            let after = (1..arguments.len())
                .filter(|&at| arguments[at - 1].as_str().is_some_and(|word| is_in(row.runs, word)));
            return gravest(after.take(MAX_STARTED).map(|at| &arguments[at..]).collect());
        }
        if let Some(words) = started_words(row, arguments) {
            let mut options = words.iter().take_while(|word| is_option(word));
            let first = first_operands(words);
            let is_line = |words: &&[Word]| words[0].bytes().contains(&b' ');
            if options.any(|word| is_one_of(word, &["-c", "--call", "-S"]))
                || first.iter().any(is_line)
            {
                return Conduct::Unreadable;
            }
            return gravest(first).max(Conduct::Delegates);
        }
        if row.finds_tools {
            let mut first = first_operands(after(arguments, "run").unwrap_or(arguments));
            first.retain(|words| {
                words[0].as_str().is_some() && !is_one_of(&words[0], OWN_SUBCOMMANDS)
            });
            if gravest(first) >= Conduct::Writes {
                return Conduct::Writes;
            }
        }
        // A program that is not known may start a writer that is named among its words.
        // Only usual names are looked up, so `bundler` and `python3.12` count as unknown.
        if Program::listed(program).is_none_or(|listed| listed.role == Role::Unknown) {
            for (at, word) in arguments.iter().enumerate().take(MAX_STARTED) {
                let mut words: Vec<_> =
                    word.as_str().unwrap_or_default().split(' ').map(Word::known).collect();
                words.extend_from_slice(&arguments[at + 1..]);
                let is_writer = !is_one_of(&words[0], OWN_SUBCOMMANDS) || words[0].bytes() == b"rm";
                if is_writer && self.starting(&words).is_writer() {
                    return Conduct::Writes;
                }
            }
        }
        Conduct::Reads
    }

    fn is_writer(&self) -> bool {
        self.program().is_some_and(|name| self.own_conduct(name) == Conduct::Writes)
    }

    /// The call that these words of its own make.
    pub(crate) fn starting(&self, words: &[Word]) -> Self {
        let mut inner = Self::wrapped(self.folder.clone(), words.to_vec());
        // A package may be named with its version, as in `rimraf@5`.
        if let Some((name, _)) = words.first().and_then(|word| word.as_str()?.split_once('@')) {
            inner.words[0] = Word::known(name);
        }
        wrappers::unwrap(&mut inner);
        inner
    }
}

fn writes_files(name: &str, program: &Program, split: &Split<'_>) -> bool {
    let by_words = match name {
        "sed" | "gsed" => split
            .operands
            .iter()
            .copied()
            .chain(split.values(&["-e", "--expression"]))
            .any(has_sed_write),
        "uniq" => split.operands.len() > 1,
        _ => false,
    };
    by_words
        || program.action(split).0.writes_files()
        || program.may_write.is_some_and(|options| options.is_empty() || split.has_any(options))
        || split.values_of(program.output).any(|file| !is_one_of(file, &["-", "/dev/null"]))
}

/// Whether a sed script may have the `w` command or flag, which names a file after a space.
fn has_sed_write(script: &Word) -> bool {
    script.as_str().is_some_and(|text| text.contains("w ") || text.contains("W "))
}

/// Whether it drops a branch or a stash, which may hold the only copy of some work.
fn deletes_refs(vcs: &VcsCall, split: &Split<'_>) -> bool {
    let has_word = |list| split.operands.iter().any(|word| is_one_of(word, list));
    match subcommand(vcs) {
        "branch" => split.has(&["-D", "-M", "-f", "--force"]),
        "stash" => has_word(&["drop", "clear"]),
        _ => false,
    }
}

fn subcommand(vcs: &VcsCall) -> &str {
    vcs.name.split(' ').nth(1).unwrap_or_default()
}

/// Some calls leave the checkout alone and still change something else, as `gh issue close` does.
fn only_looks(vcs: &VcsCall, split: &Split<'_>) -> bool {
    let changes_more = ["issue", "api", "auth"].contains(&subcommand(vcs))
        || matches!(&*vcs.name, "gh pr create" | "gh pr merge")
        || (vcs.name == "git config" && split.has(&["-f", "--file"]));
    vcs.change == Change::Nothing && !changes_more
}

/// A script with none of these letters has no command that writes a file or starts a program.
fn sed_only_prints(split: &Split<'_>) -> bool {
    let is_harmless = |script: &str| !script.contains(['w', 'W', 'e']);
    !split.has(&["-e", "--expression", "-f", "--file"])
        && split.operands.first().and_then(|word| word.as_str()).is_some_and(is_harmless)
}

/// The words that `program` hands to another, after any options of its own.
fn started_words<'a>(program: &Program, arguments: &'a [Word]) -> Option<&'a [Word]> {
    let subcommands = program.starts?;
    if subcommands.is_empty() {
        return Some(arguments);
    }
    let arguments = after(arguments, "tool").unwrap_or(arguments);
    after(arguments, subcommands)
}

/// The words after the subcommand, if it is one of these.
fn after<'a>(words: &'a [Word], subcommands: &str) -> Option<&'a [Word]> {
    let mut first = first_operands(words).into_iter();
    first
        .find(|words| words[0].as_str().is_some_and(|word| is_in(subcommands, word)))
        .map(|words| &words[1..])
}

/// The words from each one that may be the first operand. One that follows an option may be only
/// that option's value.
fn first_operands(words: &[Word]) -> Vec<&[Word]> {
    let (mut found, mut follows_option) = (Vec::new(), false);
    for (at, word) in words.iter().enumerate() {
        if is_option(word) {
            follows_option = !word.bytes().contains(&b'=') && word.bytes() != b"--";
            continue;
        }
        found.push(&words[at..]);
        if !follows_option || found.len() == MAX_STARTED {
            break;
        }
        follows_option = false;
    }
    found
}

fn is_option(word: &Word) -> bool {
    word.bytes().starts_with(b"-")
}

fn is_one_of(word: &Word, list: &[&str]) -> bool {
    word.as_str().is_some_and(|text| list.contains(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_has_its_conduct() {
        let cases = [
            (Conduct::Reads, "ls -la, git log, git clean -n, find . -name x, sed -n 1p a"),
            (
                Conduct::Unknown,
                "source a, awk -f a, ./ls, make, npm rm x, pnpm install, npm version patch, \
                 git commit -m x, git restore --staged a, git stash pop, git checkout -b a b, \
                 black --check ., tar -tf a, gh issue close 1, python -m pip install x",
            ),
            (Conduct::Delegates, "npx tsc, uv run pip install x, pnpm -r exec tsc"),
            (
                Conduct::Writes,
                "xargs rm, find . -delete, chmod +x a, patch, tar xf a, unzip a, dd of=a, \
                 yq -i . a, prettier --write ., black ., sort -o a, npx -y rimraf@5 a, \
                 uv run --with b rm a, pnpm exec rm a, yarn rimraf a, python -m black ., \
                 python3.12 -m black ., bundler exec rm a, yarnpkg rimraf a, \
                 git reset --hard, git clean -fd, git checkout ., git checkout main a, \
                 git rm -f a, git stash, git stash -u, git switch -f a, git restore a, \
                 jj restore, jj abandon, git branch -D a, git stash drop, flock l rm -rf a",
            ),
            (Conduct::Unreadable, "fish -c ls, uv run sh -c ls, npx -c ls, find -exec sh -c ls ;"),
        ];
        let folder = std::path::absolute("/r").unwrap();
        for (conduct, commands) in cases {
            for command in commands.split(", ") {
                let call = Invocation::new(&folder, command.split(' '));
                assert_eq!(call.conduct(), conduct, "{command}");
            }
        }
    }
}
