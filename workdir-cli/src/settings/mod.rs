//! An agent's settings file, edited in place so that every other byte stays as it was.

mod hooks;

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jsonc_parser::cst::{CstObject, CstRootNode};
use workdir_signals::support::files::{self, MIB};
use workdir_signals::{Request, agents};

pub(crate) use self::hooks::Hooks;
use crate::args::Agent;

const EMPTY: &str = "{}\n";
const BOM: &str = "\u{feff}";

#[derive(Debug, thiserror::Error)]
pub(crate) enum SettingsError {
    #[error("cannot find the agent's settings; set HOME")]
    NoHome,
    #[error("left {} alone, because {problem}; mend it and run this again", .path.display())]
    Unusable { path: PathBuf, problem: String },
    #[error("cannot write {}: {cause}; use --print and merge the result by hand", .path.display())]
    Write { path: PathBuf, cause: io::Error },
}

pub(crate) struct SettingsFile {
    path: PathBuf,
    text: String,
    has_bom: bool,
}

impl SettingsFile {
    /// A missing or blank file is an empty object.
    pub(crate) fn open(agent: Agent, request: &Request) -> Result<Self, SettingsError> {
        let path = location(agent, request).ok_or(SettingsError::NoHome)?;
        let text = match files::read(&path, 16 * MIB) {
            Ok(bytes) => String::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_owned()),
            Err(error) if files::is_absent(&error) => Ok(String::new()),
            Err(error) => Err(error.to_string()),
        };
        let text =
            text.map_err(|problem| SettingsError::Unusable { path: path.clone(), problem })?;
        let body = text.strip_prefix(BOM).unwrap_or(&text);
        let body = if body.trim().is_empty() { EMPTY } else { body };
        Ok(Self { path, text: body.to_owned(), has_bom: text.starts_with(BOM) })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The text after `edit`, which may say that the file has the wrong shape.
    pub(crate) fn edited(
        &self,
        edit: impl FnOnce(&CstObject) -> Result<(), String>,
    ) -> Result<String, SettingsError> {
        let edited = || {
            // The editor's own parser forgives mistakes that the agent would not.
            serde_json::from_str::<serde_json::Value>(&self.text)
                .map_err(|error| format!("it is not plain JSON ({error})"))?;
            let root = CstRootNode::parse(&self.text, &Default::default())
                .map_err(|error| error.to_string())?;
            edit(&root.object_value().ok_or("it is not a JSON object")?)?;
            Ok(root.to_string())
        };
        edited().map_err(|problem| SettingsError::Unusable { path: self.path.clone(), problem })
    }

    /// Replaces the file, or the one it links to, and returns whether that was needed.
    pub(crate) fn save(&self, text: &str) -> Result<bool, SettingsError> {
        if text == self.text {
            return Ok(false);
        }
        // Link by link, because the last target need not exist yet.
        let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
        let target = std::iter::successors(Some(self.path.clone()), follow)
            .take(40)
            .last()
            .unwrap_or_default();
        let write = || {
            fs::create_dir_all(target.parent().unwrap_or(&target))?;
            let before = target.metadata().ok();
            let keep_access = |draft: &File| {
                if let Some(before) = &before {
                    let _ =
                        std::os::unix::fs::fchown(draft, Some(before.uid()), Some(before.gid()));
                    draft.set_permissions(before.permissions())?;
                }
                draft.sync_all()
            };
            let draft = target.with_added_extension(format!("workdir-{}", std::process::id()));
            files::replace(
                &target,
                &draft,
                [if self.has_bom { BOM } else { "" }, text].concat().as_bytes(),
                keep_access,
            )
        };
        write()
            .map(|()| true)
            .map_err(|cause| SettingsError::Write { path: self.path.clone(), cause })
    }
}

fn location(agent: Agent, request: &Request) -> Option<PathBuf> {
    let (agent, file) = match agent {
        Agent::Claude => (agents::Agent::Claude, "settings.json"),
        Agent::Codex => (agents::Agent::Codex, "hooks.json"),
        Agent::Gemini => (agents::Agent::Gemini, "settings.json"),
    };
    Some(agent.folder(request)?.join(file))
}
