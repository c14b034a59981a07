//! The rule by which a session comes to be at home in a worktree. It reads no clock and no file.
//!
//! Only the events here count. A `cd` or a read is none of them, so it cannot move a fence.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::ExactPath;
use crate::store::is_default;

const MAX_OWN: usize = 32;
const MAX_OPENED: usize = 8;

/// Something that bears on a session's home. Each path but the start is the top folder of a
/// checkout.
#[derive(Clone, Debug, PartialEq)]
pub enum HomeEvent {
    /// It started, was resumed, or was moved by its agent: into this worktree, or into none.
    Put(Option<PathBuf>),
    /// The workspace that it was just put in has this worktree as one of several roots.
    Root(PathBuf),
    /// It started or was resumed in this folder, or in one that may not be stored.
    Started(Option<PathBuf>),
    /// It is a subagent that started where its parent is, and this is the parent's home.
    Forked(Box<Home>),
    /// It called its agent's worktree tool, so its next event shows where it was put.
    Leaving,
    /// It was seen in this worktree, or in none. That tells only where its subagents start.
    Stood(Option<PathBuf>),
    /// It added this worktree.
    Added(PathBuf),
    /// An edit tool or a patch wrote to a worktree.
    Edited {
        /// The worktree.
        worktree: PathBuf,
        /// Whether the session had a home at the time.
        had_home: bool,
    },
    /// It merged, pulled or cherry-picked in this checkout.
    Landed(PathBuf),
    /// The person sent a prompt.
    Prompt {
        /// The opened checkouts that have a merge in progress.
        merging: Vec<PathBuf>,
    },
}

/// Which worktrees are a session's own, and which of them it is at home in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Home {
    #[serde(skip_serializing_if = "is_default")]
    is_put: bool,
    /// The last place that it was put, if that is a worktree.
    #[serde(skip_serializing_if = "is_default")]
    place: Option<ExactPath>,
    /// The worktrees among the roots of that place, if it is a workspace with several.
    #[serde(skip_serializing_if = "is_default")]
    roots: Vec<ExactPath>,
    #[serde(skip_serializing_if = "is_default")]
    standing: Option<ExactPath>,
    #[serde(skip_serializing_if = "is_default")]
    start: Option<ExactPath>,
    /// Latest first.
    #[serde(skip_serializing_if = "is_default")]
    own: Vec<Own>,
    #[serde(skip_serializing_if = "is_default")]
    opened: Vec<ExactPath>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) roams: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Own {
    root: ExactPath,
    #[serde(default, skip_serializing_if = "is_default")]
    added: bool,
    /// Whether it has been edited since the last prompt, and since the session was last put.
    #[serde(default, skip_serializing_if = "is_default")]
    edited: bool,
}

impl Home {
    /// Takes one step.
    pub fn apply(&mut self, event: &HomeEvent) {
        match event {
            HomeEvent::Put(worktree) => {
                self.is_put = true;
                self.place = worktree.clone().map(ExactPath);
                self.roots.clear();
                self.forget_edits();
                if let Some(worktree) = worktree {
                    self.own_mut(worktree);
                }
            }
            HomeEvent::Root(worktree) => {
                if self.roots.len() < MAX_OWN {
                    self.roots.push(ExactPath(worktree.clone()));
                    self.own_mut(worktree);
                }
            }
            HomeEvent::Forked(parent) => {
                *self = Self { is_put: true, roams: true, ..Self::clone(parent) };
            }
            HomeEvent::Started(folder) => self.start = folder.clone().map(ExactPath),
            HomeEvent::Leaving => self.is_put = false,
            HomeEvent::Stood(worktree) => self.standing = worktree.clone().map(ExactPath),
            HomeEvent::Added(worktree) => self.own_mut(worktree).added = true,
            HomeEvent::Edited { worktree, had_home } => {
                if !had_home || self.roams || self.own().any(|own| own == worktree) {
                    self.own_mut(worktree).edited = true;
                }
            }
            HomeEvent::Landed(checkout) => {
                if !self.opened().chain(self.own()).any(|known| known == checkout) {
                    self.opened.insert(0, ExactPath(checkout.clone()));
                    self.opened.truncate(MAX_OPENED);
                }
            }
            HomeEvent::Prompt { merging } => {
                self.forget_edits();
                self.opened.retain(|opened| merging.contains(&opened.0));
            }
        }
    }

    /// Whether it is known where the session was put. If not, its next event says so.
    pub fn is_put(&self) -> bool {
        self.is_put
    }

    /// The worktrees that are home to the session while it stands in `folder`, the nearest first.
    /// Some may have been removed since.
    pub fn homes(&self, folder: &Path) -> Vec<&Path> {
        let standing = self.own().filter(|own| folder.starts_with(own));
        let edited = self.own.iter().filter(|own| own.edited).map(|own| own.root.0.as_path());
        let place = self.place.iter().chain(&self.roots).map(|place| place.0.as_path());
        let mut homes = Vec::new();
        for home in standing.chain(edited).chain(place) {
            if !homes.contains(&home) {
                homes.push(home);
            }
        }
        homes
    }

    /// The session's own worktrees.
    pub fn own(&self) -> impl Iterator<Item = &Path> {
        self.own.iter().map(|own| own.root.0.as_path())
    }

    /// The checkouts where the session is landing its work.
    pub fn opened(&self) -> impl Iterator<Item = &Path> {
        self.opened.iter().map(|opened| opened.0.as_path())
    }

    pub(crate) fn start(&self) -> Option<&Path> {
        self.start.as_ref().map(|start| start.0.as_path())
    }

    pub(crate) fn added(&self) -> impl Iterator<Item = &Path> {
        self.own.iter().filter(|own| own.added).map(|own| own.root.0.as_path())
    }

    pub(crate) fn is_standing_in(&self, worktree: &Path) -> bool {
        self.standing.as_ref().is_some_and(|standing| standing.0 == worktree)
    }

    fn forget_edits(&mut self) {
        for own in &mut self.own {
            own.edited = false;
        }
    }

    /// The entry for `worktree`, which becomes the latest.
    fn own_mut(&mut self, worktree: &Path) -> &mut Own {
        let own = match self.own.iter().position(|own| own.root.0 == worktree) {
            Some(position) => self.own.remove(position),
            None => Own { root: ExactPath(worktree.to_owned()), added: false, edited: false },
        };
        // The place that it was put stays its own, however many worktrees it adds.
        if self.own.len() >= MAX_OWN
            && let Some(oldest) =
                self.own.iter().rposition(|own| Some(&own.root) != self.place.as_ref())
        {
            self.own.remove(oldest);
        }
        self.own.insert(0, own);
        &mut self.own[0]
    }
}
