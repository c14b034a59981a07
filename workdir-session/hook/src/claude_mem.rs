//! Which calls claude-mem's worker may be told of, and the record that it takes.
//!
//! A record leaves the machine in a model request, so any doubt means that there is none.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use workdir_agents::Payload;
use workdir_core::files::{self, MIB};
use workdir_core::glob::Matcher;
use workdir_core::text::without_bom;
use workdir_core::{Answer, Confidence, Context, Request, paths, project_name};

use crate::{Hook, Observation, passed_json};

const EXCLUDED: &str = "CLAUDE_MEM_EXCLUDED_PROJECTS";
const DATA_DIR: &str = "CLAUDE_MEM_DATA_DIR";

impl Hook {
    /// The main checkout that claude-mem may file the call under, if it may be told of the call.
    /// `ignores` says whether the user's config covers a path.
    pub(crate) fn claude_mem_project(
        &self,
        payload: &Payload,
        answer: &Answer,
        context: &Context<'_>,
        ignores: impl Fn(&Path) -> bool,
    ) -> Option<String> {
        let Ok(Some(checkout)) = answer.checkout_at_least(Confidence::Medium) else {
            return None;
        };
        let root = checkout.root();
        let main = checkout.main();
        let state = self.sessions.agent_state(context);
        let is_turn_public =
            !self.sessions.is_behind(context) && state.public_turn == Some(payload.turn());
        // claude-mem's own hook files a session under the project of its first prompt.
        let is_filed = state.first_project.is_some_and(|first| first.0 == main);
        if !is_turn_public || is_filed || ignores(main) {
            return None;
        }
        let call = payload.call()?;
        let mut used = call.all_paths(context.request())?;
        let is_inside =
            |path: &PathBuf| context.working_in(path).is_some_and(|own| own.root() == root);
        if used.is_empty() || !used.iter().all(is_inside) {
            return None;
        }
        // A search of a folder also reads the checkouts inside it.
        for path in used.clone() {
            let inner = context.locator().inside(&paths::before_wildcard(&path), context.request());
            if inner.iter().any(|root| ignores(root)) {
                return None;
            }
            used.extend(inner);
        }
        let folders = [root, main].into_iter().chain(call.cwd()).chain(payload.cwd());
        used.extend(folders.map(Path::to_owned));
        let globs = exclusions(context.request())?;
        if used.iter().any(|path| covers(&globs, path) || covers(&globs, &paths::real(path))) {
            return None;
        }
        main.to_str().map(str::to_owned)
    }
}

impl Observation {
    /// The body for claude-mem's `POST /api/sessions/observations`. There is one only for a call of
    /// a public turn, whose paths all lie in a repo that is not excluded, and which claude-mem
    /// would not file there by itself.
    ///
    /// Its worker files a whole session under one project, which it names after `cwd`. So each
    /// project gets a session id of its own, and `cwd` is the main checkout.
    pub fn to_claude_mem(&self) -> Option<String> {
        if self.session_id.is_empty() || self.repo().is_none() {
            return None;
        }
        let main = Path::new(self.claude_mem_project.as_deref()?);
        let project = project_name(main);
        let folder =
            main.ancestors().take(2).find(|folder| folder.ends_with(project)).unwrap_or(main);
        let id = json!(format!("{}:{}", self.session_id, project.to_str()?));
        let (cwd, tool) = (json!(folder.to_str()?), json!(self.tool_name));
        let input = passed_json::object(&self.tool_input, "input");
        let response = passed_json::object(&self.tool_response, "output");
        Some(format!(
            "{{\"contentSessionId\":{id},\"cwd\":{cwd},\"tool_input\":{input},\
             \"tool_name\":{tool},\"tool_response\":{response}}}"
        ))
    }
}

fn covers(globs: &[Matcher], path: &Path) -> bool {
    let mut names = path.ancestors().chain(path.iter().map(Path::new));
    names.any(|name| globs.iter().any(|glob| glob.is_match(name)))
}

/// The globs from the variable and from the settings, or nothing if some cannot be read.
fn exclusions(request: &Request) -> Option<Vec<Matcher>> {
    let expand = |folder: &Path| request.absolute(&paths::expand_home(folder, request.home()));
    let folder = match request.var(DATA_DIR) {
        Some(folder) => expand(folder.as_ref()),
        None => request.home()?.join(".claude-mem"),
    };
    let settings = read_settings(&folder)?;
    let mut lists = setting(&settings, EXCLUDED)?;
    // The settings may name another data folder, which has settings of its own.
    for folder in setting(&settings, DATA_DIR)? {
        lists.extend(setting(&read_settings(&expand(folder.as_ref()))?, EXCLUDED)?);
    }
    if let Some(list) = request.var(EXCLUDED) {
        lists.push(list.to_str()?.to_owned());
    }
    let globs = lists.iter().flat_map(|list| list.split(',')).map(str::trim);
    globs.filter(|glob| !glob.is_empty()).map(|glob| compile(glob, request)).collect()
}

fn read_settings(folder: &Path) -> Option<Value> {
    match files::read(&folder.join("settings.json"), MIB) {
        Ok(bytes) => serde_json::from_slice(without_bom(&bytes)).ok().filter(Value::is_object),
        Err(error) if files::is_absent(&error) => Some(Value::Null),
        Err(_) => None,
    }
}

/// A key's values, at the top and under `env`, or nothing if one is not text.
fn setting(settings: &Value, key: &str) -> Option<Vec<String>> {
    let values = [&settings[key], &settings["env"][key]].into_iter();
    let given = values.filter(|value| !value.is_null() && **value != "");
    given.map(|value| value.as_str().map(str::to_owned)).collect()
}

/// claude-mem knows only `~`, `*`, `**` and `?`. Where its globs and ours differ, this one matches
/// more: any star spans folders, and a bracket stands for any character.
fn compile(glob: &str, request: &Request) -> Option<Matcher> {
    let path = paths::expand_home(Path::new(glob), request.home());
    let mut glob = path.to_str()?.replace('\\', "/").replace(['[', ']', '{', '}'], "?");
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    let folder = glob.trim_end_matches("/*").trim_end_matches('/');
    Matcher::new(if folder.is_empty() { "*" } else { folder }, false)
}
