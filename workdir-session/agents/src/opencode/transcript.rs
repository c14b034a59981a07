//! OpenCode's sessions, which are in one SQLite database.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};
use workdir_core::platform;
use workdir_core::time::from_millis;
use workdir_session::Agent;

use crate::{DENIAL_START, Entry, Object, Position, Sink};

/// Subagents do not nest so deep, and the bound ends a loop in a damaged table.
const MAX_DEPTH: usize = 16;

/// Reads the database without writing to it, even while OpenCode does.
pub(super) fn read(path: &Path, sink: Sink<'_>) -> io::Result<Option<u64>> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_NO_MUTEX
        | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(uri(path)?, flags)
        .and_then(|mut database| read_all(&mut database, sink))
        .map_err(io::Error::other)
}

/// A database with no journal beside it is closed, and whole. Unless it is called immutable, even a
/// reader makes a `-wal` and a `-shm` file there, and fails where it cannot.
fn uri(path: &Path) -> io::Result<String> {
    let path = platform::canonicalize(path)?.into_os_string();
    let is_beside = |ending: &&str| {
        let mut journal = path.clone();
        journal.push(ending);
        Path::new(&journal).exists()
    };
    let is_closed = !["-wal", "-journal"].iter().any(is_beside);
    let file = percent_encode(path.as_encoded_bytes(), NON_ALPHANUMERIC);
    Ok(format!("file:{file}?immutable={is_closed}"))
}

fn read_all(database: &mut Connection, sink: Sink<'_>) -> rusqlite::Result<Option<u64>> {
    // One transaction sees both tables as they were at one moment.
    let database = database.transaction()?;
    if !database.table_exists(None, "session")? || !database.table_exists(None, "part")? {
        return Ok(None);
    }
    let mut damaged = 0;
    let mut sessions = HashMap::new();
    let mut parents = HashMap::<String, String>::new();
    let mut query = database.prepare("SELECT * FROM session")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let Ok(id) = row.get::<_, String>("id") else {
            damaged += 1;
            continue;
        };
        // A session with no folder still has its calls.
        let folder = row.get::<_, String>("directory").ok().filter(|folder| !folder.is_empty());
        let folder = folder.map(|folder| platform::native(folder.as_ref()).into_owned());
        let position = Position::new(Agent::OpenCode, id.clone(), folder);
        match row.get("parent_id").ok() {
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
    let starts = [DENIAL_START, "The user rejected permission", "The user has specified a rule"];
    let error = part.object("state").text("error");
    error.is_some_and(|error| starts.iter().any(|start| error.starts_with(start)))
}
