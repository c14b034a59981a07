//! OpenCode's tools. Its events come through `plugin.js`.

#[cfg(feature = "sqlite")]
mod transcript;

use std::path::{Path, PathBuf};

use workdir_core::Request;
use workdir_session::Agent;
use workdir_session::Folder;

use crate::{EventRow, Fields, Layout, Protocol, Settings, Tool, Transcripts, Use, module_reply};

pub(super) const PROTOCOL: Protocol = Protocol {
    agent: Agent::OpenCode,
    recognises: |_, _| false,
    fields: Fields::USUAL,
    events: EventRow::OF_MODULES,
    tools: &[
        Tool(&["bash"], Use::Shell { command: &["command"], folder: &["workdir"] }),
        Tool(&["read"], Use::Read(&["filePath"])),
        Tool(&["edit", "multiedit", "write"], Use::Write(&["filePath"])),
        Tool(&["apply_patch", "patch"], Use::Patch(&["patchText"])),
        Tool(&["glob"], Use::Search { folders: &["path"], glob: &["pattern"] }),
        Tool(&["grep", "list"], Use::Search { folders: &["path"], glob: &[] }),
    ],
    adjust_call: |_| {},
    adjust_payload: |_, _, _| {},
    reply: module_reply,
    takes_note_before_call: true,
    can_ask: false,
    uses_powershell: true,
    settings: Settings::new("plugins/workdir.js", Layout::Module(include_str!("plugin.js"))),
    transcripts: Transcripts {
        home: Some(Folder {
            variable: "XDG_DATA_HOME",
            below_variable: "opencode",
            below_home: ".local/share/opencode",
        }),
        more_places: other_databases,
        #[cfg(feature = "sqlite")]
        read_database: transcript::read,
        ..Transcripts::new(&["opencode.db"], "opencode -s ")
    },
};

/// The database that `OPENCODE_DB` names, and those of the other release channels.
fn other_databases(request: &Request, folder: Option<&Path>) -> Vec<PathBuf> {
    let Some(folder) = folder else { return Vec::new() };
    let mut databases = Vec::from_iter(request.var("OPENCODE_DB").map(|name| folder.join(name)));
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with("opencode-") && name.ends_with(".db"))
        {
            databases.push(entry.path());
        }
    }
    databases
}
