//! The folders that coding agents keep for themselves. Their profiles come with the `session`
//! feature, so without it only Claude's folders are known.

use workdir_locator::Options;
#[cfg(feature = "session")]
use workdir_session::Agent;

/// Their own folders inside a checkout.
#[cfg(feature = "gate")]
pub(crate) fn in_checkout() -> Vec<&'static str> {
    #[cfg(feature = "session")]
    return Agent::ALL.iter().map(|agent| agent.project_folder()).collect();
    #[cfg(not(feature = "session"))]
    return vec![".claude"];
}

/// The locator's options, with the agents' folders of settings and of worktrees.
pub(crate) fn for_locator() -> Options {
    #[cfg_attr(not(feature = "session"), expect(unused_mut))]
    let mut options = Options::default();
    #[cfg(feature = "session")]
    {
        options.worktree_folders =
            Agent::ALL.iter().filter_map(|agent| agent.worktrees_folder()).collect();
        options.agent_folders =
            |request| Agent::ALL.iter().filter_map(|agent| agent.folder(request)).collect();
    }
    options
}
