//! The folders that coding agents keep for themselves. Their profiles come with the `session`
//! feature, so without it only Claude's folders are known.

use std::path::PathBuf;

use workdir_core::Request;
#[cfg(feature = "session")]
use workdir_session::agents::Agent;

/// Their folders of settings, skills and plugins.
pub(crate) fn in_home(request: &Request) -> Vec<PathBuf> {
    #[cfg(feature = "session")]
    return Agent::ALL.iter().filter_map(|agent| agent.folder(request)).collect();
    #[cfg(not(feature = "session"))]
    return request.home().map(|home| home.join(".claude")).into_iter().collect();
}

/// Their own folders inside a checkout.
#[cfg(feature = "gate")]
pub(crate) fn in_checkout() -> Vec<&'static str> {
    #[cfg(feature = "session")]
    return Agent::ALL.iter().map(|agent| agent.project_folder()).collect();
    #[cfg(not(feature = "session"))]
    return vec![".claude"];
}

/// Where they put their worktrees inside a checkout.
pub(crate) fn for_worktrees() -> Vec<&'static str> {
    #[cfg(feature = "session")]
    return Agent::ALL.iter().filter_map(|agent| agent.worktrees_folder()).collect();
    #[cfg(not(feature = "session"))]
    return vec![".claude/worktrees"];
}
