//! `sessions --live`.

use serde_json::{Value, json};
use workdir_signals::display::{ago, name, printable, rfc3339};
use workdir_signals::session::LiveSession;
use workdir_signals::{Request, Workdir};

use super::tables::{band, table};
use crate::output;
use crate::verbs::Outcome;
use crate::verbs::columns::{IdColumn, fit};

pub(super) fn run(workdir: &Workdir, request: &Request, json: bool) -> Outcome {
    let sessions = workdir.live_sessions(request);
    if json {
        return Ok(output::json([&sessions.iter().map(to_json).collect::<Vec<_>>()])?);
    }
    if sessions.is_empty() {
        output::note("no shell or agent that is running has used a repo");
    }
    let all_ids = sessions.iter().map(|session| session.id.as_str());
    let ids = IdColumn::new(all_ids.clone(), all_ids, 12);
    let checkout_width = 40 - ids.width;
    let line = |session: &LiveSession| {
        let checkout = session.checkout.as_ref().map_or("-".to_owned(), |path| request.show(path));
        let shared = session
            .shared_writes
            .iter()
            .map(|path| format!("\n  ! another live session writes to {} too", name(path)));
        format!(
            "{}  {}  {}  {}  {}{}",
            ids.cell(&session.id),
            fit(&printable(session.program.as_deref().unwrap_or("-")), 8),
            fit(&checkout, checkout_width),
            band(session.confidence),
            ago(session.last_active, request.now()),
            shared.collect::<String>(),
        )
    };
    let heading = format!(
        "{}  PROGRAM   {}  CONFIDENCE  LAST ACTIVE",
        ids.cell("SESSION"),
        fit("CHECKOUT", checkout_width)
    );
    Ok(output::styled(&table(&heading, sessions.iter().map(line)))?)
}

fn to_json(session: &LiveSession) -> Value {
    let shared = session.shared_writes.iter().map(|path| path.to_string_lossy());
    let checkout = session.checkout.as_deref();
    let confidence = checkout.map_or(session.confidence, |path| session.confidence.for_text(path));
    json!({
        "session_id": session.id,
        "kind": if session.is_agent { "agent" } else { "shell" },
        "program": session.program,
        "checkout": checkout.map(|path| path.to_string_lossy()),
        "confidence": confidence,
        "last_active": rfc3339(session.last_active),
        "shared_writes": shared.collect::<Vec<_>>(),
    })
}
