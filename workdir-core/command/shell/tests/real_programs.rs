//! Runs generated command lines with the real programs, and holds the table to what they changed.
#![cfg(test)]
#![cfg(target_os = "linux")]

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use workdir_command::{Activity, Change, Effects};
use workdir_core::Request;

const ROUNDS: usize = 3;

/// `FILE` and `DIR` stand for ones that exist, and `NEW` for a free name. `[a,b]` is a choice.
const LINES: &[&str] = &[
    "rm [,-f,-v --] FILE FILE",
    "rm [-r DIR,DIR -rf]",
    "[cp,mv,cp -p,ln -f,ln -sf,install -m 600] FILE [NEW,DIR,FILE]",
    "[cp,mv] [-t DIR,-vtDIR,--target-directory=DIR] FILE",
    "[touch,mkdir -p,mkdir -m 700,truncate -s 1,tee -a] NEW",
    "chmod [600,-R go-r,-w] FILE",
    "[cat,wc -l,head -n 1,sort,grep -c x] FILE [,> NEW,>> FILE]",
    "sort [-o NEW,-roNEW,--output=NEW] FILE",
    "sed [-i,-i.bak,-Ei,--in-place,-n,-E] [,-e] s/x/y/ FILE",
    "sed s/x/y/ FILE [-i,-s]",
    "perl [-pi -e,-i.bak -pe,-Mstrict -ne,-Ilib -pe] s/x/y/ FILE",
    "find DIR -type f [-delete,-print,-exec rm {} +,-exec sed -i s/x/y/ {} \\;,-exec cat {} +]",
    "[find DIR -type f,grep -rl x DIR] [,| sort] | xargs [rm,sed -i s/x/y/,wc,-I{} cp {} {}.bak]",
    "find DIR -type f | while read -r f; do [rm $f,echo y >$f,mv $f $f.bak,cat $f]; done",
    "for f in [DIR/*.txt,$(find DIR -type f)]; do [rm,sed -i s/x/y/,cat] \"$f\"; done",
    "tar [-xf,xf,-tf,-xvf] pack.tar [,-C DIR,--directory=DIR]",
    "tar [-cf,cf,--create --file] NEW DIR",
    "patch [,--dry-run,-b] [FILE fix.diff,-d DIR -i ../fix.diff,FILE -i fix.diff]",
    "rsync [-aI,-avn,-rI --delete,-a --dry-run,-I -r --remove-source-files] DIR/ [DIR/,NEW]",
    "git -C repo [log,diff,config user.name,branch,tag -l,clean -n,stash list,add -n .]",
    "git -C repo [add .,commit -am x,reset --hard,stash,clean -f,tag v,branch b,config a.b c]",
    "cd repo && git [checkout -- .,restore one.txt,rm -f one.txt,switch -c b,mv one.txt b]",
];

const SETUP: &str = "mkdir a b c repo
    for d in a b c repo; do echo x >$d/one.txt; echo x $d >$d/two.txt; done
    echo packed >packed; tar -cf pack.tar packed; rm packed
    printf -- '--- one.txt\\n+++ one.txt\\n@@ -1 +1 @@\\n-x\\n+y\\n' >fix.diff
    cd repo; git init -q --template=; git config user.name n; git config user.email n@example.com
    git config gc.auto 0; git config maintenance.auto false
    git add .; git commit -qm start; echo y >one.txt; echo z >loose";

fn bash(line: &str, folder: &Path) -> bool {
    let mut command = Command::new("bash");
    command.args(["-c", line]).current_dir(folder).env_clear();
    command.env("PATH", env::var_os("PATH").unwrap()).env("HOME", folder);
    command.env("GIT_CONFIG_NOSYSTEM", "1").stdin(Stdio::null());
    command.output().unwrap().status.success()
}

fn generate(template: &str, runner: &mut TestRunner) -> String {
    let mut pick = |choices: &str| {
        let choices: Vec<_> = choices.split(',').map(str::to_owned).collect();
        prop::sample::select(choices).new_tree(runner).unwrap().current()
    };
    let mut line = template.to_owned();
    while let (Some(start), Some(end)) = (line.find('['), line.find(']')) {
        let choice = pick(&line[start + 1..end]);
        line.replace_range(start..=end, &choice);
    }
    for (name, choices) in
        [("FILE", "DIR/one.txt,DIR/two.txt"), ("NEW", "new,DIR/new"), ("DIR", "a,b,./c")]
    {
        while line.contains(name) {
            line = line.replacen(name, &pick(choices), 1);
        }
    }
    line
}

/// The mode and content of everything under `root`.
fn snapshot(root: &Path) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let metadata = path.symlink_metadata().unwrap();
            if metadata.is_dir() {
                folders.push(path.clone());
            }
            let content = if metadata.is_file() { fs::read(&path).unwrap() } else { Vec::new() };
            // Git refreshes its index even when it only reads.
            if !path.ends_with(".git/index") {
                found.insert(path, (metadata.mode(), content));
            }
        }
    }
    found
}

fn accounts_for(effects: &Effects, changed: &Path) -> bool {
    if let Some(vcs) = &effects.vcs
        && vcs.change != Change::Nothing
    {
        return vcs.folder.as_ref().is_some_and(|folder| changed.starts_with(folder));
    }
    // A backup is made beside the file that was named.
    let original = changed.with_extension("");
    let is_backup =
        changed.extension().is_some_and(|end| end == "bak" || end == "orig" || end == "rej");
    effects.written.iter().any(|path| changed.starts_with(path) || (is_backup && original == *path))
}

#[test]
fn whatever_changes_was_named() {
    let scratch = tempfile::tempdir().unwrap();
    let top = scratch.path().canonicalize().unwrap();
    let mut missing = vec!["sed", "perl", "find", "xargs", "tar", "patch", "rsync", "git"];
    missing.retain(|program| !bash(&format!("command -v {program}"), &top));
    assert!(missing.is_empty() || env::var_os("CI").is_none(), "install {missing:?}");
    fs::create_dir(top.join("start")).unwrap();
    bash(SETUP, &top.join("start"));

    let (mut runner, root) = (TestRunner::deterministic(), top.join("tree"));
    let (mut ran, mut changing, mut faults) = (0, 0, Vec::new());
    for template in LINES.iter().cycle().take(LINES.len() * ROUNDS) {
        let line = generate(template, &mut runner);
        if line.split(' ').any(|word| missing.contains(&word)) {
            continue;
        }
        assert!(bash("rm -rf tree && cp -a start tree", &top));
        let script = workdir_shell::read(&line, &root, &Request::new(&root)).unwrap();
        let calls = script.invocations();
        let effects: Vec<_> = calls.iter().map(|call| call.effects()).collect();
        let before = snapshot(&root);
        bash(&line, &root);
        let after = snapshot(&root);
        let paths = before.keys().chain(after.keys());
        let changed: BTreeSet<_> =
            paths.filter(|path| before.get(*path) != after.get(*path)).collect();
        ran += 1;
        changing += usize::from(!changed.is_empty());

        let only_reads = calls.iter().all(|call| call.writes().is_empty())
            && effects.iter().all(|call| call.activity == Activity::Reads && call.vcs.is_none());
        let is_named = |path: &Path| effects.iter().any(|call| accounts_for(call, path));
        if let Some(path) = changed.iter().find(|path| only_reads || !is_named(path)) {
            faults.push(format!("`{line}` changed {}", path.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(changing * 2 >= ran, "only {changing} of {ran} commands changed something");
}
