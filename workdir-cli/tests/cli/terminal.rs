//! An interactive shell on a real pseudo-terminal.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pty_process::blocking::{Command, Pty};

use crate::sandbox::{Sandbox, summary};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Terminal<'a> {
    sandbox: &'a Sandbox,
    pty: Arc<Pty>,
    child: Child,
    screen: mpsc::Receiver<Vec<u8>>,
    lines_typed: usize,
}

impl<'a> Terminal<'a> {
    /// Starts `command` in `~/projects/org`.
    pub(crate) fn open(sandbox: &'a Sandbox, command: &str) -> Self {
        let (pty, terminal) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(50, 500)).unwrap();
        let words: Vec<_> = command.split(' ').collect();
        let term = if words[0] == "tmux" { "xterm" } else { "dumb" };
        let shell =
            Command::new(words[0]).args(&words[1..]).env_clear().envs(sandbox.environment());
        let child = shell.env("TERM", term).current_dir(sandbox.path("")).spawn(terminal).unwrap();
        let (pty, (sender, screen)) = (Arc::new(pty), mpsc::channel());
        let reader = Arc::clone(&pty);
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = (&*reader).read(&mut buffer) {
                // Some line editors ask where the cursor is, and wait for the answer.
                for _ in buffer[..length].windows(4).filter(|bytes| bytes == b"\x1b[6n") {
                    let _ = (&*reader).write_all(b"\x1b[1;1R");
                }
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        let mut terminal = Self { sandbox, pty, child, screen, lines_typed: 0 };
        terminal.screen.recv_timeout(PATIENCE).unwrap();
        terminal.type_until("printf %s-ready shell", "shell-ready");
        terminal
    }

    /// Types lines, waits until they and the prompt after them have run, and returns the screen.
    pub(crate) fn enter(&mut self, lines: &str) -> String {
        self.lines_typed += 1;
        let number = self.lines_typed;
        self.type_until(&format!("{lines}\nprintf done-%s. {number}"), &format!("done-{number}."))
    }

    /// Types lines, and returns the screen once it shows `text`.
    pub(crate) fn type_until(&mut self, lines: &str, text: &str) -> String {
        writeln!(&*self.pty, "{lines}").unwrap();
        let mut shown = String::new();
        while !shown.contains(text) {
            let more = self
                .screen
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("no prompt after {lines}: {shown}"));
            shown += &String::from_utf8_lossy(&more);
        }
        shown
    }

    /// The answer that `command` prints as JSON.
    #[track_caller]
    pub(crate) fn answer(&mut self, command: &str) -> String {
        let shown = self.enter(&format!("{command} > ~/answer"));
        summary(
            &serde_json::from_str(&self.sandbox.read("~/answer"))
                .unwrap_or_else(|_| panic!("{shown}")),
        )
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn status_has_colour_only_on_a_terminal_that_wants_it() {
    let sandbox = Sandbox::new();
    sandbox.run("", "bind api");
    let mut terminal = Terminal::open(&sandbox, "sh");
    let mut has_colour = |line: &str| {
        let shown = terminal.enter(&format!("TERM=xterm {line}"));
        assert!(shown.contains("pinned"), "{shown}");
        shown.contains('\x1b')
    };
    assert!(has_colour("workdir status"));
    assert!(!has_colour("NO_COLOR=1 workdir status"));
    assert!(!has_colour("workdir status | cat"));
}
