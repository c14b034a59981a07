//! What a hook says back to its agent.

use std::path::Path;

use serde_json::json;
use workdir_core::support::paths;
use workdir_core::support::text::printable;
use workdir_core::{Answer, Confidence, Request};

use super::{Agent, Payload};

/// Claude drops context beyond 10,000 characters.
const LONGEST_NOTE: usize = 9000;
const REPOS_NAMED: usize = 12;

/// A hook's reply. It never allows a call: that is for the user's own rules to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Text for the model.
    Context(String),
    /// The call must not run, for this reason.
    Deny(String),
}

impl Reply {
    /// The `SPATIAL AWARENESS` note: the folder, the repo and its band, and how paths map.
    /// `repos` are those under the folder, when it is a parent.
    pub fn note(focus: &Answer, request: &Request, repos: &[&Path]) -> Self {
        let cwd = request.cwd();
        let mut lines = vec!["SPATIAL AWARENESS (from workdir)".to_owned()];
        if cwd.is_absolute() {
            lines.push(format!("Working folder: {}", shown(cwd)));
        }
        if !repos.is_empty() {
            lines.push(parent_line(cwd, repos));
        }
        let (band, reason) = (focus.confidence(), focus.reason());
        match focus.at_least(Confidence::Low) {
            Ok(repo) if band == Confidence::Low => lines.extend([
                format!("Repo: not certain. The guess is {} (low: {reason}).", shown(repo)),
                "Relative paths start at the working folder. Check which repo the task is about \
                 before you change anything."
                    .to_owned(),
            ]),
            Ok(repo) => lines.extend([
                format!("Repo: {} ({band}: {reason}).", shown(repo)),
                mapping_line(cwd, repo),
            ]),
            Err(_) if repos.is_empty() => lines.push(format!("Repo: none ({reason}).")),
            Err(_) => lines.push(
                "Repo: none yet. Relative paths start at the working folder, so put the repo's \
                 folder in front, and cd into the repo before you run git or a package manager."
                    .to_owned(),
            ),
        }
        Self::Context(lines.join("\n"))
    }

    /// Says that the file which was not found at `missing` is at `found`, in `repo`.
    pub fn found_elsewhere(missing: &Path, found: &Path, repo: &Path) -> Self {
        Self::Context(format!(
            "workdir: {} does not exist, but {} does. This session has been working in {}, and \
             that relative path belongs to it, not to the working folder.",
            shown(missing),
            shown(found),
            paths::name(repo),
        ))
    }

    /// The JSON that the payload's agent expects on the hook's standard output.
    pub fn to_json(&self, payload: &Payload) -> String {
        let event = &payload.event_name;
        let cut = |text: &str| text.chars().take(LONGEST_NOTE).collect::<String>();
        let reply = match self {
            Self::Context(text) => {
                json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": cut(text)}})
            }
            Self::Deny(reason) if payload.agent() == Agent::Gemini => {
                json!({"decision": "deny", "reason": cut(reason)})
            }
            Self::Deny(reason) => json!({"hookSpecificOutput": {
                "hookEventName": event,
                "permissionDecision": "deny",
                "permissionDecisionReason": cut(reason),
            }}),
        };
        reply.to_string()
    }
}

fn parent_line(cwd: &Path, repos: &[&Path]) -> String {
    let names =
        repos.iter().take(REPOS_NAMED).map(|repo| shown(repo.strip_prefix(cwd).unwrap_or(repo)));
    let more = if repos.len() > REPOS_NAMED { ", …" } else { "" };
    let count = workdir_core::support::text::count(repos.len() as u64, "repo");
    format!("It is a parent of {count}: {}{more}", names.collect::<Vec<_>>().join(", "))
}

fn mapping_line(cwd: &Path, repo: &Path) -> String {
    match (repo.strip_prefix(cwd), cwd.strip_prefix(repo)) {
        _ if cwd == repo => "Relative paths start at the repo's root.".to_owned(),
        (Ok(down), _) if cwd.is_absolute() => {
            format!(
                "Relative paths start at the working folder, so the repo's file X is {}/X.",
                shown(down)
            )
        }
        (_, Ok(inside)) => {
            format!(
                "Relative paths start at the working folder, so X is the repo's file {}/X.",
                shown(inside)
            )
        }
        _ => format!(
            "Relative paths do not lead into that repo, so write its file X as {}/X.",
            shown(repo)
        ),
    }
}

/// In full, because a model copies it into tool calls.
fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}
