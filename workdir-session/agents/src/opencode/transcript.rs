//! OpenCode's sessions, which are in one SQLite database.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};
use workdir_core::platform;
use workdir_core::time::from_millis;
use workdir_session::Agent;

use crate::{Entry, Object, Position, Sink};

/// Subagents do not nest so deep, and the bound ends a loop in a damaged table.
const MAX_DEPTH: usize = 16;

/// Reads the database without writing to it, even while OpenCode does.
pub(super) fn read(path: &Path, sink: Sink<'_>) -> io::Result<Option<u64>> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(path, flags)
        .and_then(|mut database| read_all(&mut database, sink))
        .map_err(io::Error::other)
}

fn read_all(database: &mut Connection, sink: Sink<'_>) -> rusqlite::Result<Option<u64>> {
    // One transaction sees both tables as they were at one moment.
    let database = database.transaction()?;
    if !database.table_exists(None, "session")? || !database.table_exists(None, "part")? {
        return Ok(None);
    }
    let mut sessions = HashMap::new();
    let mut parents = HashMap::<String, String>::new();
    let mut query = database.prepare("SELECT * FROM session")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let (id, folder): (String, String) = (row.get("id")?, row.get("directory")?);
        let position = Position::new(
            Agent::OpenCode,
            id.clone(),
            Some(platform::native(folder.as_ref()).into_owned()),
        );
        match row.get("parent_id")? {
            Some(parent) => {
                parents.insert(id.clone(), parent);
            }
            None => {
                let title: Option<String> = row.get("title").ok();
                for column in ["time_created", "time_updated"] {
                    sink(Entry {
                        title: title.as_deref(),
                        ..position.entry(row.get(column).ok().map(from_millis))
                    });
                }
            }
        }
        sessions.insert(id, position);
    }
    for (id, position) in &mut sessions {
        let ancestors = std::iter::successors(Some(id), |id| parents.get(*id)).take(MAX_DEPTH);
        position.session = ancestors.last().unwrap_or(id).clone();
    }

    let mut damaged = 0;
    let mut query = database.prepare("SELECT session_id, time_created, data FROM part")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let Some(part) = row.get_ref(2)?.as_str().ok().and_then(|text| Object::parse(text).ok())
        else {
            damaged += 1;
            continue;
        };
        let session = row.get_ref(0)?.as_str().ok().and_then(|id| sessions.get(id));
        if let Some(position) = session
            && part.is("type", "tool")
        {
            let call = position.call(
                part.string("tool"),
                part.string("callID"),
                part.object("state").raw("input"),
            );
            sink(Entry { call: Some(&call), ..position.entry(row.get(1).ok().map(from_millis)) });
            if is_refused(&part) {
                position.emit_refusal(&part, "callID", sink);
            }
        }
    }
    Ok(Some(damaged))
}

/// Whether the guard, the person or one of their rules stopped the call.
fn is_refused(part: &Object<'_>) -> bool {
    let starts = ["workdir: ", "The user rejected permission", "The user has specified a rule"];
    let error = part.object("state").text("error");
    error.is_some_and(|error| starts.iter().any(|start| error.starts_with(start)))
}
