//! The `SPATIAL AWARENESS` note, which tells an agent where it is.
//!
//! An agent does what a note tells it. So the note states facts, and gives an order only for a pin
//! or a home.

use std::path::{MAIN_SEPARATOR, Path};

use workdir_agents::Reply;
use workdir_core::display::{self, count};
use workdir_core::{Answer, Checkout, Confidence, Context};

const MAX_REPOS_NAMED: usize = 12;
const FROM_CWD: &str = "Relative paths start at the working folder";
const MAPPING_AT_PARENT: &str = "Relative paths start at the working folder, so a repo's file X is \
    REPO/X. Git and package managers find no repo here.";

/// The note for a run's folder. `target` is the repo to lead with, and `old_branch` the branch that
/// the session wrongly takes it to be on.
pub(crate) fn note(
    target: &Answer,
    old_branch: Option<&str>,
    for_user: Option<&str>,
    context: &Context<'_>,
) -> Reply {
    let (cwd, repos) = (context.cwd(), repos_below(context));
    let repo = target.at_least(Confidence::Low).ok();
    let checkout = checkout_meant(target, context);
    let mut lines = vec!["SPATIAL AWARENESS (from workdir)".to_owned()];
    lines.push(match repo {
        Some(repo) => lead(target, repo, checkout.as_ref(), context),
        None if repos.is_empty() => format!("Repo: none ({}).", target.reason()),
        None => "Repo: none yet.".to_owned(),
    });
    lines.extend(checkout.as_ref().and_then(|checkout| branch_line(checkout, old_branch)));
    if cwd.is_absolute() {
        lines.push(format!("Working folder: {}", shown(cwd)));
    }
    if !repos.is_empty() {
        lines.push(parent_line(cwd, &repos));
    }
    match repo {
        Some(_) if target.confidence() == Confidence::Low => {}
        Some(repo) => {
            let worktree = checkout.as_ref().filter(|checkout| checkout.main() == repo);
            lines.push(mapping_line(cwd, worktree.map_or(repo, Checkout::root)));
        }
        None if repos.is_empty() => {}
        None => lines.push(MAPPING_AT_PARENT.to_owned()),
    }
    lines.extend(others_line(target, repo));
    lines.extend(for_user.map(|message| format!("For the user: {message}.")));
    Reply::Context(lines.join("\n"))
}

/// The target's checkout. A worktree of a pinned repo is inside the pin, so a session that is at
/// home in one works there.
pub(crate) fn checkout_meant(target: &Answer, context: &Context<'_>) -> Option<Checkout> {
    let checkout = target.checkout_at_least(Confidence::Medium).ok()??;
    let mut homes = context.bounds().homes.into_iter().map(|(_, home)| home);
    Some(homes.find(|home| home.is_worktree_of(checkout)).unwrap_or_else(|| checkout.clone()))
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

fn lead(target: &Answer, repo: &Path, meant: Option<&Checkout>, context: &Context<'_>) -> String {
    let named = format!("{} ({}: {})", shown(repo), target.confidence(), target.reason());
    if target.confidence() == Confidence::Low {
        return format!("Repo: not certain. The guess is {named}.");
    }
    let is_home = |root: &Path| context.bounds().homes.iter().any(|(home, _)| home == root);
    let mut line = format!("Repo: {named}.");
    match meant.filter(|checkout| checkout.is_worktree()) {
        Some(home) if !repo.starts_with(home.root()) => {
            line += &format!(
                " You work in its worktree {}, and writes belong there.",
                shown(home.root())
            );
        }
        Some(worktree) => {
            line += &format!(" It is a worktree of {}", shown(worktree.main()));
            if target.is_pinned() || is_home(worktree.root()) {
                line += ", and writes belong in the worktree";
            }
            line += ".";
        }
        None if target.is_pinned() => line += " Writes belong there.",
        None => {}
    }
    line
}

fn branch_line(checkout: &Checkout, old_branch: Option<&str>) -> Option<String> {
    let Some(old) = old_branch else {
        return Some(format!("Branch: {}", display::printable(checkout.branch()?)));
    };
    Some(format!(
        "Branch: {}. This session last saw or chose {}, so the branch has changed under it.",
        display::printable(checkout.branch().unwrap_or("none")),
        display::printable(old),
    ))
}

fn others_line(target: &Answer, repo: Option<&Path>) -> Option<String> {
    let mut others = Vec::new();
    for used in target.working_set().filter(|used| Some(used.path()) != repo) {
        let how = if used.wrote() { "written" } else { "only read" };
        others.push(format!("{} ({how})", shown(used.path())));
    }
    if others.is_empty() { None } else { Some(format!("Also used: {}", others.join(", "))) }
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
            "Relative paths do not lead into that repo, so its file X is {}.",
            file_in(repo)
        ),
    }
}

/// In full, because a model copies it into tool calls.
fn shown(path: &Path) -> String {
    display::show(path, None)
}
