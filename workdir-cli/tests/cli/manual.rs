//! The examples in the README and `docs/`.

use std::fs;
use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::hook::{ORG, call, event, with};
use crate::sandbox::{Sandbox, has};
use crate::terminal::Terminal;

/// Pages whose examples show agents at work. Their own tests play the agents' part.
const STORIES: [&str; 4] =
    ["README.md", "docs/status.md", "docs/worktrees.md", "docs/wrong-denials.md"];

fn top() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The page's fenced blocks in one language.
pub(crate) fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(top().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect()
}

fn pages() -> Vec<String> {
    let docs = fs::read_dir(top().join("docs")).unwrap();
    docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()))
        .chain(["README.md".to_owned()])
        .collect()
}

/// Ages, and so the widths of their columns, depend on how fast the test runs.
fn timeless(text: &str) -> String {
    let mut text = text.to_owned();
    for seconds in (5..60).rev() {
        text = text.replace(&format!("{seconds} seconds ago"), "just now");
    }
    while text.contains("  ") {
        text = text.replace("  ", " ");
    }
    text
}

/// Types an example's commands, and checks that they print what it shows.
#[track_caller]
fn replay(sandbox: &Sandbox, terminal: &mut Terminal<'_>, example: &str) {
    let mut session = String::new();
    for command in example.lines().filter_map(|line| line.strip_prefix("$ ")) {
        terminal.enter(&format!("{{ {}\n}} > ~/shown 2>&1", sandbox.expand(command)));
        session += &format!("$ {command}\n{}", sandbox.read("~/shown"));
    }
    assert_eq!(timeless(&session), timeless(example));
}

#[test]
fn each_terminal_example_prints_what_it_shows() {
    let mut pages = pages();
    pages.retain(|page| !STORIES.contains(&page.as_str()));
    let examples: Vec<_> = pages.iter().flat_map(|page| blocks(page, "console")).collect();
    assert!(examples.len() >= 4);
    for example in examples.iter().filter(|example| !example.contains("jq ") || has("jq")) {
        let sandbox = Sandbox::new();
        replay(&sandbox, &mut Terminal::open(&sandbox, "bash --norc"), example);
    }
}

#[test]
fn the_config_example_is_valid() {
    let sandbox = Sandbox::new();
    let example = blocks("docs/config.md", "toml").concat();
    assert!(example.contains("[recall]"));
    sandbox.write("~/.coily/workdir.toml", &example);
    sandbox.write("~/repos.json", &blocks("docs/config.md", "json").concat());
    sandbox.run("api", "--name").assert_prints("api\n");
}

#[test]
fn the_status_line_recipe_prints_the_focus() {
    let sandbox = Sandbox::new();
    let settings: Value = serde_json::from_str(&blocks("docs/agents.md", "json")[0]).unwrap();
    sandbox.run("", "touch --write api --session agent");
    let mut shell = sandbox.program("sh", "");
    shell.args(["-c", settings["statusLine"]["command"].as_str().unwrap()]);
    shell.env_remove("WORKDIR_SESSION");
    sandbox.finish(shell.env("CLAUDE_CODE_SESSION_ID", "agent")).assert_prints("api\n");
    sandbox.finish(shell.env("CLAUDE_CODE_SESSION_ID", "idle")).assert_prints("");
}

/// A Claude Code session with the guard on.
struct Agent<'a> {
    sandbox: &'a Sandbox,
    id: String,
    folder: &'a str,
}

impl<'a> Agent<'a> {
    fn start(sandbox: &'a Sandbox, short_id: &str, folder: &'a str) -> Self {
        let agent = Self { sandbox, id: format!("{short_id}-0000-4000-8000-000000000000"), folder };
        agent.send(with(event("SessionStart"), json!({"source": "startup"})));
        agent
    }

    /// The hook's reply, which is null if it is silent.
    fn send(&self, payload: Value) -> Value {
        let sender = json!({"session_id": self.id, "cwd": format!("{ORG}/{}", self.folder)});
        let mut hook = self.sandbox.command("~", "hook --guard --agent claude");
        hook.env_remove("WORKDIR_SESSION");
        self.sandbox.feed(&mut hook, with(payload, sender)).json_or_null()
    }

    fn run(&self, command: &str) -> Value {
        self.send(call("PreToolUse", "Bash", json!({"command": command})))
    }

    /// Writes the file, if the guard has nothing to say.
    fn write(&self, file: &str) -> Value {
        let input = json!({"file_path": format!("{ORG}/{file}")});
        let reply = self.send(call("PreToolUse", "Write", input));
        if reply.is_null() {
            self.sandbox.write(file, "new");
        }
        reply
    }
}

fn decision(reply: &Value) -> Option<&str> {
    reply["hookSpecificOutput"]["permissionDecision"].as_str()
}

/// Checks that the page's first `text` block is this denial, however it is wrapped.
#[track_caller]
fn assert_quotes(page: &str, denial: &Value) {
    let reason = denial["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    assert_eq!(reason.replace('\n', " "), blocks(page, "text")[0].trim().replace('\n', " "));
}

/// A terminal in which git has an author, and each repo has a commit.
fn with_commits(sandbox: &Sandbox) -> Terminal<'_> {
    sandbox.write("~/.gitconfig", "[user]\nname = u\nemail = u@example.com\n");
    let mut terminal = Terminal::open(sandbox, "bash --norc");
    terminal.enter("for r in api web; do git -C $r add -A; git -C $r commit -qm start; done");
    terminal
}

#[test]
fn the_status_examples_show_three_agents_at_work() {
    if !has("git") {
        return;
    }
    let sandbox = Sandbox::new();
    let mut terminal = with_commits(&sandbox);
    terminal.enter("cd api; git worktree add ../api-fix -b fix/login");
    let in_worktree = Agent::start(&sandbox, "5c1324cf", "api-fix");
    in_worktree.write("api-fix/src/login.rs");
    assert_quotes("README.md", &in_worktree.write("api/src/main.rs"));
    Agent::start(&sandbox, "a41f09be", "api").write("api/src/a.rs");
    Agent::start(&sandbox, "7d20c6e1", "api").write("api/src/b.rs");
    for example in [blocks("README.md", "console"), blocks("docs/status.md", "console")].concat() {
        replay(&sandbox, &mut terminal, &example);
    }
}

#[test]
fn the_guard_page_quotes_a_real_denial() {
    let sandbox = Sandbox::new();
    assert_quotes("docs/guard.md", &Agent::start(&sandbox, "5c1324cf", "api").run("npm install"));
}

#[test]
fn two_agents_go_from_worktrees_to_a_merge() {
    if !has("git") {
        return;
    }
    let [add, status, merge] = blocks("docs/worktrees.md", "console").try_into().unwrap();
    let sandbox = Sandbox::new();
    let mut terminal = with_commits(&sandbox);
    replay(&sandbox, &mut terminal, &add);

    Agent::start(&sandbox, "a41f09be", "api-search").write("api-search/src/search.rs");
    let agent = Agent::start(&sandbox, "5c1324cf", "api-login");
    agent.write("api-login/src/login.rs");
    assert_eq!(decision(&agent.write("api/src/login.rs")), Some("deny"));
    replay(&sandbox, &mut terminal, &status);

    terminal.enter("cd api-login");
    for line in merge.split_inclusive('\n') {
        assert_eq!(agent.run(line.strip_prefix("$ ").unwrap()), Value::Null, "{line}");
        replay(&sandbox, &mut terminal, line);
    }
    assert!(sandbox.path("api/src/login.rs").exists() && !sandbox.path("api-login").exists());
}

#[test]
fn each_remedy_for_a_wrong_denial_works() {
    if !has("git") || !has("jq") {
        return;
    }
    let page = "docs/wrong-denials.md";
    let [log, status, explain, widen, turn_off] = blocks(page, "console").try_into().unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("web/pnpm-lock.yaml", "");
    let mut terminal = with_commits(&sandbox);
    terminal.enter("workdir setup claude");
    let agent = Agent::start(&sandbox, "5c1324cf", "web");
    terminal.enter("workdir bind web --to 5c13");
    agent.write("web/README.md");
    let (install, commit) = ("npm install", "git -C ../api commit");
    assert_eq!(decision(&agent.run(install)), Some("deny"));
    assert_eq!(decision(&agent.run(commit)), Some("deny"));
    for example in [log, status, explain] {
        replay(&sandbox, &mut terminal, &example);
    }

    assert_eq!(decision(&agent.run(install)), None);
    assert_eq!(decision(&agent.run(commit)), Some("deny"));

    replay(&sandbox, &mut terminal, &widen);
    assert_eq!(decision(&agent.run(commit)), None);

    terminal.enter("workdir bind web --to 5c13");
    sandbox.write("~/.coily/workdir.toml", &blocks(page, "toml").concat());
    assert_eq!(decision(&agent.run("npm install left-pad")), None);
    assert_eq!(decision(&agent.run(commit)), Some("ask"));

    assert!(sandbox.read("~/.claude/settings.json").contains("--guard"));
    replay(&sandbox, &mut terminal, &turn_off);
    assert!(!sandbox.read("~/.claude/settings.json").contains("--guard"));
}

/// The targets of a page's links.
fn links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut links = Vec::new();
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
            links.push(dest_url.into_string());
        }
    }
    links
}

/// The anchors that GitHub makes of a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut anchors = Vec::new();
    let mut words = String::new();
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(part) | Event::Code(part) => words += &part,
            Event::End(TagEnd::Heading(_)) => {
                words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.push(words.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn every_relative_link_leads_somewhere() {
    let mut checked = 0;
    let mut broken = Vec::new();
    for name in pages().into_iter().chain(["CHANGELOG.md".to_owned()]) {
        let page = top().join(&name);
        for link in links(&page).iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_found = target.exists()
                && (anchor.is_empty() || anchors(&target).contains(&anchor.to_owned()));
            if !is_found {
                broken.push(format!("{name}: {link}"));
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
    assert!(broken.is_empty(), "{broken:#?}");
}
