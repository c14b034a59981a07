//! Qwen Code's transcripts. The records are like Claude's, with Gemini's parts for messages.

use std::path::Path;

use workdir_session::Agent;

use crate::{DENIAL_START, Object, Position, Reader, Sink};

struct Transcript(Position);

pub(super) fn open(first: &Object<'_>, _: &Path) -> Option<Box<dyn Reader>> {
    let is_its = first.raw(&["provenance", "systemPayload"]).is_some()
        || first.object("message").raw("parts").is_some();
    if !is_its {
        return None;
    }
    first.text("sessionId")?;
    Some(Box::new(Transcript(Position::new(Agent::Qwen, String::new(), None))))
}

impl Reader for Transcript {
    fn read(&mut self, record: &Object<'_>, sink: Sink<'_>) {
        self.0.follow(record);
        let time = record.time("timestamp");
        sink(self.0.entry(time));
        if record.is("type", "assistant") {
            let parts = record
                .object("message")
                .objects("parts")
                .filter(|part| part.raw("functionCall").is_some());
            for part in parts {
                self.0.emit_call(&part.object("functionCall"), ["name", "id", "args"], time, sink);
            }
        } else if record.mentions("toolCallResult", "\"not_started\"")
            || record.mentions("toolCallResult", "\"execution_denied\"")
        {
            let result = record.object("toolCallResult");
            if result.is("executionStatus", "not_started")
                || result.is("errorType", "execution_denied")
            {
                self.0.emit_refusal(&result, "callId", sink);
            }
        } else if record.is("type", "tool_result") && record.raw("agentId").is_some() {
            if record.object("message").objects("parts").any(|part| is_refusal(&part)) {
                self.0.emit_refusal(&record.object("toolCallResult"), "callId", sink);
            }
        } else if record.is("type", "user") && record.raw("agentId").is_none() {
            self.0.emit_title(&record.object("message"), "parts", sink);
        }
    }
}

/// A subagent's result has no status, so only its words tell that the guard or the person said no.
fn is_refusal(part: &Object<'_>) -> bool {
    let starts = [DENIAL_START, "[Operation Cancelled] Reason: User did not allow"];
    let error = part.object("functionResponse").object("response").text("error");
    error.is_some_and(|error| starts.iter().any(|start| error.starts_with(start)))
}
