//! What real shells make of their start-up files.

use crate::sandbox::{BINARY, Sandbox, has};

const SHELLS: [(&str, &str); 3] =
    [("bash", "~/.bashrc"), ("zsh", "~/.zshrc"), ("fish", "~/.config/fish/config.fish")];

pub(crate) const NU_CONFIG: &str = if cfg!(target_os = "macos") {
    "~/Library/Application Support/nushell/config.nu"
} else {
    "~/.config/nushell/config.nu"
};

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

#[test]
fn doctor_goes_by_what_powershell_and_nushell_do() {
    let profile = "~/.config/powershell/Microsoft.PowerShell_profile.ps1";
    let shells = [
        ("powershell", "pwsh", profile, ". ~/hook.ps1", "[Environment]::Exit(0)"),
        ("nu", "nu", NU_CONFIG, "source ~/hook.ps1", "exec true"),
    ];
    for (shell, program, file, by_hand, leave) in shells.into_iter().filter(|shell| has(shell.1)) {
        let sandbox = Sandbox::new();
        let doctor = |code, text: &str| {
            let ran = sandbox.finish(sandbox.command("api", "doctor").env("SHELL", program));
            assert!(ran.code == code && ran.out.contains(text), "{shell}: {ran:?}");
        };
        let [loads, does_not] =
            ["loads", "does not load"].map(|verb| format!("a new {shell} {verb} the prompt hook"));
        doctor(1, &does_not);
        sandbox.run("", &format!("setup {shell}"));
        doctor(0, &loads);
        assert!(!sandbox.path("~/.coily").exists(), "{shell} recorded a visit");

        sandbox.run("", &format!("setup {shell} --remove"));
        let script = sandbox.run("", &format!("init {shell}")).out;
        sandbox.write("~/hook.ps1", &script);
        sandbox.write(file, by_hand);
        doctor(0, &loads);

        sandbox.write(file, leave);
        doctor(0, "cannot tell");
    }
}

#[test]
fn doctor_sees_that_nushells_block_has_lost_its_binary() {
    if has("nu") {
        let sandbox = Sandbox::new();
        let file = NU_CONFIG.replace("config.nu", "autoload/workdir.nu");
        sandbox.run("", "setup nu");
        sandbox.write(&file, &sandbox.read(&file).replace(BINARY, "/gone/workdir"));
        let ran = sandbox.run("", "doctor");
        assert!(ran.code == 1 && ran.out.contains("setup nu"), "{ran:?}");
    }
}

#[test]
fn doctor_tells_a_wrapped_powershell_prompt_from_a_replaced_one() {
    if has("pwsh") {
        let sandbox = Sandbox::new();
        let file = "~/.config/powershell/Microsoft.PowerShell_profile.ps1";
        sandbox.run("", "setup powershell");
        let block = sandbox.read(file);
        for (body, code) in [("& $global:old", 0), ("'> '", 1)] {
            let own = format!("$global:old = $function:prompt\nfunction prompt {{ {body} }}\n");
            sandbox.write(file, &format!("{block}{own}"));
            assert_eq!(sandbox.run("", "doctor").code, code, "{body}");
        }
    }
}

#[test]
fn bash_and_zsh_can_share_one_file() {
    if !has("zsh") {
        return;
    }
    let sandbox = with_one_bashrc();
    std::os::unix::fs::symlink(".bashrc", sandbox.path("~/.zshrc")).unwrap();
    let has_hook = |shell: &str| {
        let ran = sandbox.finish(sandbox.program(shell, "").args(["-c", ". ~/.bashrc; type wcd"]));
        assert!(!ran.err.contains("bashrc"), "{ran:?}");
        ran.code == 0
    };
    let steps = [
        ("setup zsh", [false, true]),
        ("setup bash", [true, true]),
        ("setup zsh --remove", [true, false]),
        ("setup zsh", [true, true]),
        ("setup --remove", [false, false]),
    ];
    for (words, hooks) in steps {
        assert_eq!(sandbox.run("", words).code, 0);
        assert_eq!(["bash", "zsh"].map(has_hook), hooks, "{words}");
    }
    assert_eq!(sandbox.read("~/.bashrc"), "");
}

#[test]
fn setup_and_doctor_name_a_theme_that_drops_the_segment() {
    let themes = [
        ("starship", "STARSHIP_SHELL", "~/.config/starship.toml"),
        ("powerlevel10k", "P9K_TTY", "~/.p10k.zsh"),
    ];
    for (theme, variable, file) in themes {
        let sandbox = with_one_bashrc();
        let is_named = |words| {
            let mut command = sandbox.command("", words);
            let ran = sandbox.finish(command.env(variable, "x").env("SHELL", "bash"));
            assert_eq!(ran.code, 0, "{ran:?}");
            let said = ran.out + &ran.err;
            said.contains(theme) && said.contains(file)
        };
        assert_eq!(["setup bash --no-prompt", "doctor"].map(is_named), [false; 2]);
        assert_eq!(["setup bash --prompt", "doctor"].map(is_named), [true; 2]);
        sandbox.write(file, "workdir prompt");
        assert_eq!(["setup bash", "doctor"].map(is_named), [false; 2]);
    }
}

#[test]
#[cfg(not(target_os = "macos"))]
fn doctor_notes_a_login_file_that_does_not_load_bashrc() {
    let sandbox = Sandbox::new();
    sandbox.run("", "setup bash");
    for (text, is_noted) in [("", true), (". ~/.bashrc", false)] {
        sandbox.write("~/.profile", text);
        let out = sandbox.run("", "doctor").out;
        assert_eq!(out.contains(". ~/.bashrc; fi` to ~/.profile"), is_noted, "{out}");
    }
}

#[test]
fn a_line_of_the_block_that_the_user_has_changed_is_kept() {
    for (shell, file) in SHELLS {
        let sandbox = with_one_bashrc();
        sandbox.write(file, "");
        sandbox.run("", &format!("setup {shell}"));
        let block = sandbox.read(file);
        let line = block.lines().find(|line| line.contains(" init ")).unwrap();
        let changed = format!("{line}; export MINE=2");
        // A path that needs quotes does not make the other line the user's.
        let moved = block.replace(BINARY, r"'/it'\''s here/workdir'");
        let old_line = moved.lines().find(|line| line.contains(" init ")).unwrap();
        sandbox.write(file, &moved.replace(old_line, &changed));
        sandbox.run("", &format!("setup {shell} --remove"));
        assert_eq!(sandbox.read(file).trim(), changed);
    }
}

#[test]
fn doctor_sees_that_a_later_line_has_dropped_the_hook() {
    for (shell, file, line, is_kept) in [
        ("bash", "~/.bashrc", "PROMPT_COMMAND='history -a'", false),
        ("bash", "~/.bashrc", "SAVED=$PROMPT_COMMAND; PROMPT_COMMAND='eval \"$SAVED\"'", true),
        ("zsh", "~/.zshrc", "precmd_functions=()", false),
    ] {
        if !has(shell) {
            continue;
        }
        let sandbox = with_one_bashrc();
        sandbox.run("", &format!("setup {shell}"));
        sandbox.write(file, &format!("{}{line}\n", sandbox.read(file)));
        let said = sandbox.run("", "doctor").out;
        assert_eq!(said.contains(&format!("a new {shell} loads")), is_kept, "{line}: {said}");
    }
}
