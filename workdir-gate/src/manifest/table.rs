//! The types that a manager's table is written in.

use super::pattern::Globs;

/// Where a manager looks for its manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Only in its folder.
    Here,
    /// In its folder and every one above. Neither `.git` nor the home folder stops it.
    Up,
    /// Below its folder, and failing that above.
    Down,
}

/// One package manager's rules.
///
/// Manifests are globs separated by spaces, and subcommands are globs separated by commas.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Manager {
    pub(crate) name: &'static str,
    pub(crate) programs: &'static [&'static str],
    pub(crate) manifests: &'static str,
    pub(crate) search: Search,
    pub(crate) stops_at: Option<&'static str>,
    pub(crate) value_flags: &'static [&'static str],
    pub(crate) info_flags: &'static [&'static str],
    pub(crate) clusters: bool,
    pub(crate) whole_flags: &'static [&'static str],
    pub(crate) redirects: &'static [Redirect],
    pub(crate) rules: &'static [Rule],
    pub(crate) workspace: Option<Workspace>,
    pub(crate) installs: Option<Installs>,
    pub(crate) has_slash_options: bool,
    pub(crate) follows_pwd: bool,
}

/// How a manager installs. Managers that fill the same folder compete for one project.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Installs {
    /// The subcommands that write the lock file or the dependencies.
    pub(crate) verbs: &'static str,
    pub(crate) lock_files: &'static [&'static str],
    /// The folder of dependencies, beside the manifest. It is empty for a manager that installs
    /// into whichever Python environment is in use.
    pub(crate) folder: &'static str,
}

/// A file that makes the projects below it members of one workspace.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Workspace {
    /// A file with this name, whatever it holds.
    File(&'static str),
    /// A `Cargo.toml` whose `workspace` does not exclude the member.
    Cargo,
    /// A `pyproject.toml` whose `tool.uv.workspace` lists the member.
    Uv,
    /// A `package.json` whose `workspaces` lists the member.
    PackageJson,
}

impl Manager {
    /// The manager run as `name`. A manifest written `./NAME` counts only in the first folder.
    pub const fn new(name: &'static str, manifests: &'static str, search: Search) -> Self {
        Self {
            name,
            programs: &[],
            manifests,
            search,
            stops_at: None,
            value_flags: &[],
            info_flags: &[],
            clusters: false,
            whole_flags: &[],
            redirects: &[],
            rules: &[],
            workspace: None,
            installs: None,
            has_slash_options: false,
            follows_pwd: false,
        }
    }

    /// The globs for the names that it runs under, if not just its own.
    pub(crate) const fn programs(self, programs: &'static [&'static str]) -> Self {
        Self { programs, ..self }
    }

    /// A folder that ends its upward search even without a manifest, as `node_modules` does.
    pub(crate) const fn stops_at(self, folder: &'static str) -> Self {
        Self { stops_at: Some(folder), ..self }
    }

    /// Its flags that take a value, besides the redirecting ones.
    pub(crate) const fn value_flags(self, flags: &'static [&'static str]) -> Self {
        Self { value_flags: flags, ..self }
    }

    /// Its flags that only print something, besides `--help`, `-h` and `--version`.
    pub(crate) const fn info_flags(self, flags: &'static [&'static str]) -> Self {
        Self { info_flags: flags, ..self }
    }

    /// Says that one-letter flags can be joined, as in `-Ur`.
    pub(crate) const fn clusters(self) -> Self {
        Self { clusters: true, ..self }
    }

    /// Its flags that only look like a one-letter redirect with a value attached, as `-fae` does.
    pub(crate) const fn whole_flags(self, flags: &'static [&'static str]) -> Self {
        Self { whole_flags: flags, ..self }
    }

    /// The redirects that hold for every subcommand.
    pub(crate) const fn redirects(self, redirects: &'static [Redirect]) -> Self {
        Self { redirects, ..self }
    }

    /// Its subcommands. The first rule that fits decides, and a call that fits none is exempt.
    pub const fn rules(self, rules: &'static [Rule]) -> Self {
        Self { rules, ..self }
    }

    pub(crate) fn program_globs(&self) -> &[&'static str] {
        if self.programs.is_empty() { std::slice::from_ref(&self.name) } else { self.programs }
    }

    pub(crate) const fn installs(self, installs: Installs) -> Self {
        Self { installs: Some(installs), ..self }
    }

    /// Says that an option may start with a slash, as MSBuild's `/warnaserror` does.
    pub(crate) const fn slash_options(self) -> Self {
        Self { has_slash_options: true, ..self }
    }

    /// Says that it walks up from `$PWD`, and not from the folder that a link leads to.
    pub(crate) const fn follows_pwd(self) -> Self {
        Self { follows_pwd: true, ..self }
    }

    pub(crate) const fn workspace(self, workspace: Workspace) -> Self {
        Self { workspace: Some(workspace), ..self }
    }
}

/// A flag that a rule asks for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flag {
    Set(&'static str),
    /// The flag, with a value that matches this glob.
    Value(&'static str, &'static str),
}

/// What some subcommands need. `*` is any subcommand, and `(bare)` is none.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Rule {
    pub(crate) verbs: &'static str,
    pub(crate) need: Need,
    pub(crate) flags: &'static [Flag],
    pub(crate) variables: &'static [(&'static str, &'static str)],
    pub(crate) operands: Option<Globs>,
    pub(crate) if_redirected: bool,
    pub(crate) manifests: Option<&'static str>,
    pub(crate) search: Option<Search>,
    pub(crate) redirects: &'static [Redirect],
    pub(crate) passes_on_after: Option<usize>,
    pub(crate) joins_outer: bool,
    pub(crate) passed_on: &'static [&'static str],
    pub(crate) manifest_is_hint: bool,
    pub(crate) installs_first: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Nothing,
    Project,
    ProjectIfAny,
    NewProject,
}

impl Rule {
    const fn new(verbs: &'static str, need: Need) -> Self {
        Self {
            verbs,
            need,
            flags: &[],
            variables: &[],
            operands: None,
            if_redirected: false,
            manifests: None,
            search: None,
            redirects: &[],
            passes_on_after: None,
            joins_outer: false,
            passed_on: &[],
            manifest_is_hint: false,
            installs_first: false,
        }
    }

    /// These need a project.
    pub const fn needs(verbs: &'static str) -> Self {
        Self::new(verbs, Need::Project)
    }

    /// These use a project if they find one: none is exempt, and a stray one is a mismatch.
    pub(crate) const fn uses(verbs: &'static str) -> Self {
        Self::new(verbs, Need::ProjectIfAny)
    }

    /// These create a project, which later calls in the same command may use.
    pub const fn creates(verbs: &'static str) -> Self {
        Self::new(verbs, Need::NewProject)
    }

    /// These need no project.
    pub(crate) const fn free(verbs: &'static str) -> Self {
        Self::new(verbs, Need::Nothing)
    }

    /// Fits only with one of these flags.
    pub(crate) const fn with_flag(self, flags: &'static [Flag]) -> Self {
        Self { flags, ..self }
    }

    /// Fits only with one of these variables, each a name and a glob for its value.
    pub(crate) const fn with_variable(
        self,
        variables: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self { variables, ..self }
    }

    /// Fits only if there are operands and all match these globs; with no globs, only if there are
    /// none.
    pub(crate) const fn with_operands(self, globs: Globs) -> Self {
        Self { operands: Some(globs), ..self }
    }

    /// Fits only if one of this rule's own redirects is used.
    pub(crate) const fn if_redirected(self) -> Self {
        Self { if_redirected: true, ..self }
    }

    /// Looks for other manifests than the manager's.
    pub(crate) const fn manifests(self, manifests: &'static str) -> Self {
        Self { manifests: Some(manifests), ..self }
    }

    /// Looks in another way than the manager's.
    pub(crate) const fn search(self, search: Search) -> Self {
        Self { search: Some(search), ..self }
    }

    /// Redirects that hold only for these subcommands. For one that creates a project, they say
    /// where; with several operands, the last does.
    pub(crate) const fn redirects(self, redirects: &'static [Redirect]) -> Self {
        Self { redirects, ..self }
    }

    /// Says that the words after this many operands belong to another program.
    pub(crate) const fn passes_on_after(self, operands: usize) -> Self {
        Self { passes_on_after: Some(operands), ..self }
    }

    /// Fits only if one of these words follows `--`.
    pub(crate) const fn passing_on(self, words: &'static [&'static str]) -> Self {
        Self { passed_on: words, ..self }
    }

    /// Says that these read no manifest, so that one is only a sign of being in the right repo.
    pub(crate) const fn manifest_is_hint(self) -> Self {
        Self { manifest_is_hint: true, ..self }
    }

    /// Says that these set up the project that they find before they run anything.
    pub(crate) const fn installs_first(self) -> Self {
        Self { installs_first: true, ..self }
    }

    /// Says that the new project would be written into an outer one's manifest.
    pub(crate) const fn joins_outer(self) -> Self {
        Self { joins_outer: true, ..self }
    }
}

/// Flags, a variable or operands that point a manager at another place. A flag beats the variable.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub(crate) struct Redirect {
    pub(crate) kind: RedirectKind,
    pub(crate) flags: &'static [&'static str],
    pub(crate) variable: Option<&'static str>,
    pub(crate) settings: Option<&'static str>,
    pub(crate) operands: Globs,
    pub(crate) only_reads: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RedirectKind {
    Chdir,
    Start,
    Project,
    File,
}

impl Redirect {
    const fn new(kind: RedirectKind, flags: &'static [&'static str]) -> Self {
        Self {
            kind,
            flags,
            variable: None,
            settings: None,
            operands: Globs::of(&[]),
            only_reads: matches!(kind, RedirectKind::File),
        }
    }

    /// The manager changes to this folder first, and other paths are relative to it.
    pub(crate) const fn chdir(flags: &'static [&'static str]) -> Self {
        Self::new(RedirectKind::Chdir, flags)
    }

    /// The search starts in this folder, or in this file's.
    pub(crate) const fn start(flags: &'static [&'static str]) -> Self {
        Self::new(RedirectKind::Start, flags)
    }

    /// This is the project itself: its folder or its manifest.
    pub(crate) const fn project(flags: &'static [&'static str]) -> Self {
        Self::new(RedirectKind::Project, flags)
    }

    /// This file is the manifest, whatever its name.
    pub(crate) const fn file(flags: &'static [&'static str]) -> Self {
        Self::new(RedirectKind::File, flags)
    }

    /// Says that the manager takes from that place, and still acts where it stands.
    pub(crate) const fn only_reads(self) -> Self {
        Self { only_reads: true, ..self }
    }

    /// A variable with the same effect.
    pub(crate) const fn variable(self, name: &'static str) -> Self {
        Self { variable: Some(name), ..self }
    }

    /// A file of `NAME: VALUE` lines, in the call's folder or above, that can set the variable.
    pub(crate) const fn settings(self, file: &'static str) -> Self {
        Self { settings: Some(file), ..self }
    }

    /// Operands that match these globs have the same effect.
    pub(crate) const fn operands(self, globs: Globs) -> Self {
        Self { operands: globs, ..self }
    }
}
