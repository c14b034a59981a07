//! The `SPATIAL AWARENESS` note, which tells an agent where it is and where its writes belong.

use std::path::{MAIN_SEPARATOR, Path};

use workdir_agents::Reply;
use workdir_core::display::{self, count};
use workdir_core::{Answer, Checkout, Confidence, Context, Request};

const MAX_REPOS_NAMED: usize = 12;
const FROM_CWD: &str = "Relative paths start at the working folder";
const MAPPING_AT_PARENT: &str = "Relative paths start at the working folder, so put the repo's \
    folder in front, and cd into the repo before you run git or a package manager.";

/// The note for a run's folder. `target` is where the session's writes belong.
pub(crate) fn note(target: &Answer, context: &Context<'_>) -> Reply {
    let repos = repos_below(context);
    let mut lines = lines(target, context.request(), &repos, context.checkout());
    lines.extend(context.shared_environment().map(|warning| format!("For the user: {warning}.")));
    Reply::Context(lines.join("\n"))
}

/// The projects under the folder, if it is a parent or the top of a meta-repo.
fn repos_below<'a>(context: &'a Context<'_>) -> Vec<&'a Path> {
    let roots = || context.scan().repos().iter().map(|(root, _)| root.as_path());
    if context.at_parent() {
        return roots().collect();
    }
    let Some(top) = context.checkout().filter(|top| top.root() == context.cwd()) else {
        return Vec::new();
    };
    let is_project =
        |root: &&Path| context.working_in(root).is_some_and(|child| child.is_separate_from(top));
    roots().filter(is_project).collect()
}

fn lines(
    target: &Answer,
    request: &Request,
    repos: &[&Path],
    here: Option<&Checkout>,
) -> Vec<String> {
    let cwd = request.cwd();
    let repo = target.at_least(Confidence::Low).ok();
    let (lead, mapping) = match repo {
        Some(repo) => lead_and_mapping(target, repo, cwd, here),
        None if repos.is_empty() => (format!("Repo: none ({}).", target.reason()), None),
        None => ("Repo: none yet.".to_owned(), Some(MAPPING_AT_PARENT.to_owned())),
    };
    let others = target.working_set().filter(|used| Some(used.path()) != repo).map(|used| {
        format!("{} ({})", shown(used.path()), if used.wrote() { "written" } else { "only read" })
    });
    let others: Vec<_> = others.collect();
    let mut lines = vec!["SPATIAL AWARENESS (from workdir)".to_owned(), lead];
    if cwd.is_absolute() {
        lines.push(format!("Working folder: {}", shown(cwd)));
    }
    if !repos.is_empty() {
        lines.push(parent_line(cwd, repos));
    }
    lines.extend(mapping);
    if !others.is_empty() {
        lines.push(format!("Also used: {}", others.join(", ")));
    }
    lines
}

/// Where writes belong, and how relative paths lead there.
fn lead_and_mapping(
    target: &Answer,
    repo: &Path,
    cwd: &Path,
    here: Option<&Checkout>,
) -> (String, Option<String>) {
    let named = format!("{} ({}: {})", shown(repo), target.confidence(), target.reason());
    if target.confidence() == Confidence::Low {
        let advice = "Check which repo the task is about before you change anything.";
        return (format!("Repo: not certain. The guess is {named}."), Some(advice.to_owned()));
    }
    // A worktree of the pinned repo is inside the pin, so an agent that stands in it writes there.
    let here = here.filter(|here| here.is_worktree() && here.main() == repo).map(Checkout::root);
    let checkout = target.checkout_at_least(Confidence::Low).ok().flatten();
    let main = checkout.filter(|checkout| checkout.is_worktree()).map(Checkout::main);
    let place = match (here.map(shown), main.map(shown)) {
        (Some(here), _) => format!("You are in its worktree {here}, and writes belong there"),
        (_, Some(main)) => format!("It is a worktree of {main}, and writes belong in the worktree"),
        _ => "Writes belong there".to_owned(),
    };
    (format!("Repo: {named}. {place}."), Some(mapping_line(cwd, here.unwrap_or(repo))))
}

fn parent_line(cwd: &Path, repos: &[&Path]) -> String {
    let names = repos
        .iter()
        .take(MAX_REPOS_NAMED)
        .map(|repo| shown(repo.strip_prefix(cwd).unwrap_or(repo)));
    let more = if repos.len() > MAX_REPOS_NAMED { ", …" } else { "" };
    let count = count(repos.len() as u64, "repo");
    format!("It is a parent of {count}: {}{more}", names.collect::<Vec<_>>().join(", "))
}

fn mapping_line(cwd: &Path, repo: &Path) -> String {
    let file_in = |folder| format!("{}{MAIN_SEPARATOR}X", shown(folder));
    match (repo.strip_prefix(cwd), cwd.strip_prefix(repo)) {
        _ if cwd == repo => "Relative paths start at the repo's root.".to_owned(),
        (Ok(down), _) if cwd.is_absolute() => {
            format!("{FROM_CWD}, so the repo's file X is {}.", file_in(down))
        }
        (_, Ok(inside)) => format!("{FROM_CWD}, so X is the repo's file {}.", file_in(inside)),
        _ => format!(
            "Relative paths do not lead into that repo, so write its file X as {}.",
            file_in(repo)
        ),
    }
}

/// In full, because a model copies it into tool calls.
fn shown(path: &Path) -> String {
    display::show(path, None)
}
