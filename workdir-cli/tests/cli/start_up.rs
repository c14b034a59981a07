//! What real shells make of their start-up files.

use crate::sandbox::{BINARY, Sandbox, has};

const SHELLS: [(&str, &str); 3] =
    [("bash", "~/.bashrc"), ("zsh", "~/.zshrc"), ("fish", "~/.config/fish/config.fish")];

/// A sandbox where bash has one start-up file, whether or not it is a login shell as on macOS.
pub(crate) fn with_one_bashrc() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("~/.bashrc", "");
    std::os::unix::fs::symlink(".bashrc", sandbox.path("~/.bash_profile")).unwrap();
    sandbox
}

fn set_up_with_a_lost_binary(shell: &str, file: &str) -> Sandbox {
    let sandbox = with_one_bashrc();
    sandbox.write("~/.local/share/fish/generated_completions/none", "");
    sandbox.write(file, "");
    sandbox.run("", &format!("setup {shell}"));
    sandbox.write(file, &sandbox.read(file).replace(BINARY, "/gone/workdir"));
    sandbox
}

#[test]
fn a_new_shell_is_silent_once_the_binary_is_gone() {
    for (shell, file) in SHELLS.into_iter().filter(|shell| has(shell.0)) {
        let sandbox = set_up_with_a_lost_binary(shell, file);
        let ran =
            sandbox.finish(sandbox.program(shell, "").args(["-c", &format!("source {file}")]));
        ran.assert_prints("");
    }
}

#[test]
fn a_bare_setup_mends_each_shell_that_has_a_block_and_no_other() {
    let sandbox = set_up_with_a_lost_binary("zsh", "~/.zshrc");
    sandbox.finish(sandbox.command("", "setup").env("SHELL", "/bin/bash"));
    let text = sandbox.read("~/.zshrc");
    assert!(text.contains(BINARY) && !text.contains("/gone/"), "{text}");
    assert!(!sandbox.path("~/.config/fish").exists());
}

#[test]
fn a_zdotdir_that_is_not_exported_is_followed() {
    if has("zsh") {
        let sandbox = Sandbox::new();
        sandbox.write("~/.zshenv", "echo hello\nZDOTDIR=~/dots\n");
        sandbox.run("", "setup zsh");
        assert!(sandbox.read("~/dots/.zshrc").contains(" init zsh"));
    }
}

#[test]
fn doctor_goes_by_what_the_shell_does() {
    for (shell, file) in SHELLS.into_iter().filter(|shell| has(shell.0)) {
        let sandbox = set_up_with_a_lost_binary(shell, file);
        let doctor = || sandbox.finish(sandbox.command("", "doctor").env("SHELL", shell));
        assert_eq!(doctor().code, 1, "{shell}");

        sandbox.write("~/hook", &sandbox.run("", &format!("init {shell}")).out);
        sandbox.write(file, "source ~/hook\n");
        let ran = doctor();
        assert!(ran.code == 0 && ran.out.contains("loads the prompt hook\n"), "{ran:?}");

        sandbox.write(file, "return\n");
        sandbox.run("", &format!("setup {shell}"));
        assert_eq!(doctor().code, 1, "{shell}");

        sandbox.write(file, "exec true\n");
        assert!(doctor().out.contains("cannot tell"), "{shell}");
    }
}
