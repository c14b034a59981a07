//! Codex's rollouts.
//!
//! Newer releases log each call twice: the model's request, and an `item_completed` record. Only
//! the second shows calls made from JavaScript, so it is preferred. Requests are held until their
//! turn ends, and count only if the file has shown no such record by then.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::time::SystemTime;

use super::json::Object;
use super::{Agent, Entry, ToolCall, codex};

/// A turn with this many requests and no completed item is from an older release.
const MOST_HELD: usize = 256;

#[derive(Default)]
pub(super) struct Rollout {
    session: Option<String>,
    cwd: Option<PathBuf>,
    held: Vec<(ToolCall, Option<SystemTime>)>,
    has_items: bool,
}

impl Rollout {
    pub(super) fn read(&mut self, record: &Object<'_>, sink: &mut impl FnMut(Entry<'_>)) {
        let time = record.time("timestamp");
        let payload = || record.object("payload");
        let has = |needle: &str| {
            let payload = record.raw("payload").map_or("", |payload| payload.get());
            memchr::memmem::find(payload.as_bytes(), needle.as_bytes()).is_some()
        };
        let mut call = None;
        match &*record.text("type").unwrap_or_default() {
            // A fork repeats its ancestor's header after its own.
            "session_meta" if self.session.is_none() => {
                let meta = payload();
                let spawn = meta.object("source").object("subagent").object("thread_spawn");
                let parent =
                    meta.string("parent_thread_id").or_else(|| spawn.string("parent_thread_id"));
                self.session = meta.string("session_id").or(parent).or_else(|| meta.string("id"));
                self.cwd = meta.folder("cwd");
            }
            "turn_context" => {
                self.flush(sink);
                self.cwd = payload().folder("cwd").or(self.cwd.take());
            }
            "response_item" if has("_call\"") => {
                if self.held.len() >= MOST_HELD {
                    self.flush(sink);
                }
                let request = self.request(&payload());
                self.held.extend(request.map(|request| (request, time)));
            }
            "event_msg" if has("\"item_completed\"") => call = self.item(&payload().object("item")),
            _ => {}
        }
        self.emit(call.as_ref(), time, sink);
    }

    pub(super) fn flush(&mut self, sink: &mut impl FnMut(Entry<'_>)) {
        for (call, time) in std::mem::take(&mut self.held).iter().filter(|_| !self.has_items) {
            self.emit(Some(call), *time, sink);
        }
    }

    fn emit(
        &self,
        call: Option<&ToolCall>,
        time: Option<SystemTime>,
        sink: &mut impl FnMut(Entry<'_>),
    ) {
        if let Some(session) = &self.session {
            sink(Entry { agent: Agent::Codex, session, cwd: self.cwd.as_deref(), time, call });
        }
    }

    fn new_call(&self, tool: &str, id: Option<String>) -> ToolCall {
        ToolCall {
            session: self.session.clone(),
            id,
            cwd: self.cwd.clone(),
            tool: tool.to_owned(),
            ..ToolCall::default()
        }
    }

    fn request(&self, item: &Object<'_>) -> Option<ToolCall> {
        let mut call = self.new_call(&item.text("name")?, item.string("call_id"));
        match &*item.text("type")? {
            "function_call" => {
                let arguments = item.text("arguments")?;
                codex::read_input(&mut call, &Object::parse(&arguments).ok()?);
            }
            "custom_tool_call" if call.tool == "apply_patch" => {
                call.writes = codex::patched_files(&item.text("input")?)
            }
            _ => return None,
        }
        Some(call)
    }

    fn item(&mut self, item: &Object<'_>) -> Option<ToolCall> {
        let mut call = self.new_call("Bash", item.string("id"));
        match &*item.text("type")? {
            "CommandExecution" => {
                call.start_in(item.text("cwd").map(|cwd| from_uri(&cwd)));
                codex::read_command(&mut call, item);
            }
            "FileChange" => {
                // The record loses the patch's order, and the hook goes by the first file.
                let request = self.held.iter().rfind(|(request, _)| request.id == call.id);
                call.writes =
                    request.map(|(request, _)| request.writes.clone()).unwrap_or_default();
                for (path, change) in item.object("changes").entries() {
                    call.writes.push(path.into());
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
            OsString::from_vec(percent_encoding::percent_decode_str(path).collect()).into()
        }
        None => text.into(),
    }
}
