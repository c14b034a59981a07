//! Codex's rollouts.
//!
//! Newer releases log each call twice: the model's request, and an `item_completed` record. Only
//! the second shows calls made from JavaScript, so it is preferred. Requests are held until their
//! turn ends, and count only if the file has shown no such record by then.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use workdir_core::paths;
use workdir_session::Agent;

use crate::transcript::stem;
use crate::{Entry, Fork, Object, Position, Reader, Sink, ToolCall, read_input};

/// A turn with this many requests and no completed item is from an older release.
const MAX_HELD: usize = 256;
/// The length of a UUID.
const ID_LENGTH: usize = 36;

struct Rollout {
    position: Position,
    held: Vec<(ToolCall, Option<SystemTime>)>,
    has_items: bool,
    headers: usize,
}

pub(super) fn open(first: &Object<'_>, _: &Path) -> Option<Box<dyn Reader>> {
    if !first.is("type", "session_meta") {
        return None;
    }
    let meta = first.object("payload");
    let spawn = meta.object("source").object("subagent").object("thread_spawn");
    let parent = meta.string("parent_thread_id").or_else(|| spawn.string("parent_thread_id"));
    let git = meta.object("git");
    let is_subagent = parent.is_some();
    let session = meta.string("session_id").or(parent).or_else(|| meta.string("id"))?;
    let position = Position {
        branch: git.string("branch"),
        remote: git.string("repository_url"),
        fork: Fork::No.or_marked(&meta, "forked_from_id"),
        has_title: is_subagent,
        ..Position::new(Agent::Codex, session, meta.folder("cwd"))
    };
    Some(Rollout::start(position))
}

pub(super) fn open_headless(record: &Object<'_>, path: &Path) -> Option<Box<dyn Reader>> {
    if !["turn_context", "response_item", "event_msg"].iter().any(|kind| record.is("type", kind)) {
        return None;
    }
    // The name is `rollout-TIME-ID`.
    let name = stem(path)?;
    let session = name.get(name.len().saturating_sub(ID_LENGTH)..)?.to_owned();
    let position = Position { fork: Fork::Maybe, ..Position::new(Agent::Codex, session, None) };
    Some(Rollout::start(position))
}

impl Reader for Rollout {
    fn read(&mut self, record: &Object<'_>, sink: Sink<'_>) {
        let time = record.time("timestamp");
        let payload = || record.object("payload");
        let has = |needle: &str| record.mentions("payload", needle);
        let mut call = None;
        match &*record.text("type").unwrap_or_default() {
            // A fork repeats its ancestor's header after its own.
            "session_meta" => {
                self.headers += 1;
                if self.headers > 1 {
                    self.position.fork = Fork::Yes;
                }
            }
            "turn_context" => {
                self.finish(sink);
                self.position.cwd = payload().folder("cwd").or(self.position.cwd.take());
            }
            "response_item" if has("_call\"") => {
                if self.held.len() >= MAX_HELD {
                    self.finish(sink);
                }
                self.held.extend(self.request(&payload()).map(|request| (request, time)));
            }
            "event_msg" if has("\"item_completed\"") => call = self.item(&payload()),
            _ if !self.position.has_title
                && (payload().is("role", "user") || payload().is("type", "user_message")) =>
            {
                self.position.emit_title(&payload(), &["content", "message"], sink);
            }
            _ => {}
        }
        sink(Entry { call: call.as_ref(), ..self.position.entry(time) });
    }

    fn finish(&mut self, sink: Sink<'_>) {
        let held = std::mem::take(&mut self.held);
        if self.has_items {
            return;
        }
        for (call, time) in &held {
            sink(Entry { call: Some(call), ..self.position.entry(*time) });
        }
    }
}

impl Rollout {
    fn start(position: Position) -> Box<dyn Reader> {
        Box::new(Self { position, held: Vec::new(), has_items: false, headers: 0 })
    }

    fn request(&self, item: &Object<'_>) -> Option<ToolCall> {
        let is_call = item.is("type", "function_call") || item.is("type", "custom_tool_call");
        is_call.then(|| {
            self.position.call(
                item.string("name"),
                item.string("call_id"),
                item.raw(&["arguments", "input"]),
            )
        })
    }

    fn item(&mut self, event: &Object<'_>) -> Option<ToolCall> {
        let item = event.object("item");
        let mut call = self.position.call(None, item.string("id"), None);
        match &*item.text("type")? {
            "CommandExecution" => {
                call.tool = "Bash".to_owned();
                call.start_in(item.text("cwd").map(|cwd| from_uri(&cwd)));
                read_input(Agent::Codex, &mut call, event.raw("item"));
            }
            "FileChange" => {
                // The record loses the patch's order, and the hook goes by the first file.
                let request = self.held.iter().rfind(|(request, _)| request.id == call.id);
                call.writes =
                    request.map(|(request, _)| request.writes.clone()).unwrap_or_default();
                for (path, change) in item.object("changes").entries() {
                    call.writes.push(path.into_owned().into());
                    call.writes.extend(Object::of(Some(change)).path("move_path"));
                }
                call.tool = "apply_patch".to_owned();
            }
            _ => return None,
        }
        self.has_items = true;
        Some(call)
    }
}

fn from_uri(text: &str) -> PathBuf {
    match text.strip_prefix("file://") {
        Some(path) => {
            paths::from_bytes(&percent_encoding::percent_decode_str(path).collect::<Vec<_>>())
        }
        None => text.into(),
    }
}
