//! The marked block in a shell's start-up file, which need not be UTF-8.

use std::ops::Range;

const START: &str = "# >>> workdir >>>";
const END: &str = "# <<< workdir <<<";

/// Every word that any release has put in a block, apart from the binary, the app and the flags.
#[rustfmt::skip]
const OWN_WORDS: &[&str] = &[
    "init", "completions", "bash", "zsh", "fish", "powershell",
    "if", "then", "fi", "eval", "-n", "-x", "BASH_VERSION-", "ZSH_VERSION-",
    "typeset", "-f", "functions", "compdef", "/dev/null",
    "status", "is-interactive", "and", "test", "source", "end",
    "Test-Path", "-LiteralPath", "Invoke-Expression", "Out-String",
];

/// The file with a block of `lines`, or without a block if there are none.
///
/// A new block always follows one added newline, unless it starts a new file. Taking it out can
/// therefore tell a file that had no last newline, an empty file and a missing one apart.
pub(super) fn edit(
    file: Option<&[u8]>,
    lines: Option<&str>,
    program: &str,
) -> Result<Option<Vec<u8>>, String> {
    let bytes = file.unwrap_or_default();
    if bytes.contains(&0) {
        return Err("it is not plain text; save it as UTF-8".to_owned());
    }
    let block = lines.map(|lines| format!("{START}\n{}\n{END}\n", lines.trim_end()));
    let Some(range) = find(bytes)? else {
        let Some(block) = block else { return Ok(file.map(Vec::from)) };
        let gap = if file.is_some() { "\n" } else { "" };
        return Ok(Some([bytes, gap.as_bytes(), block.as_bytes()].concat()));
    };
    // The user's own lines move out of the block, to just after it.
    let after = [&foreign_lines(&bytes[range.clone()], program), &bytes[range.end..]].concat();
    let (before, after) = (&bytes[..range.start], &after[..]);
    if let Some(block) = block {
        return Ok(Some([before, block.as_bytes(), after].concat()));
    }
    if before.is_empty() && after.is_empty() {
        return Ok(None);
    }
    // The newline stays if the lines on either side of the block need it.
    let joined = before
        .strip_suffix(b"\n")
        .filter(|rest| after.is_empty() || rest.is_empty() || rest.ends_with(b"\n"));
    Ok(Some([joined.unwrap_or(before), after].concat()))
}

/// The lines of the file's block that load workdir. `program` is the binary's name.
pub(super) fn own_lines(file: &[u8], program: &str) -> String {
    let Ok(Some(range)) = find(file) else { return String::new() };
    let block = String::from_utf8_lossy(&file[range]);
    block.split_inclusive('\n').filter(|line| loads_us(line, program)).collect()
}

fn loads_us(line: &str, program: &str) -> bool {
    (line.contains("workdir") || line.contains(program))
        && (line.contains(" init ") || line.contains(" completions "))
}

/// Whether the user has added something to a line that loads workdir.
fn is_changed(line: &str, program: &str) -> bool {
    let is_binary =
        |text: &str| ["workdir", "workdir.exe", program].iter().any(|name| text.ends_with(name));
    // Only the binary's path is ever in single quotes, and it may hold anything.
    let unquoted = line.replace(r"'\''", "").replace(r"\'", "").replace("''", "");
    let parts = unquoted.split('\'').enumerate();
    let rest: String =
        parts.filter(|(at, part)| at % 2 == 0 || !is_binary(part)).map(|(_, part)| part).collect();
    let words = rest.split(|c: char| c.is_whitespace() || "\"$(){}[];|&>+".contains(c));
    let mut before = "";
    for word in words.filter(|word| !word.is_empty()) {
        let is_flag = ["--prompt", "--guard", "--app"].contains(&word) || before == "--app";
        if !is_flag && !is_binary(word) && !OWN_WORDS.contains(&word) {
            return true;
        }
        before = word;
    }
    false
}

/// The lines of a block that workdir did not write. `program` is the binary's name.
fn foreign_lines(block: &[u8], program: &str) -> Vec<u8> {
    let mut foreign = Vec::new();
    for line in block.split_inclusive(|&byte| byte == b'\n') {
        let text = String::from_utf8_lossy(workdir_core::text::without_bom(line));
        // A block that starts so holds whole scripts, in a file of workdir's own.
        if text.starts_with("# made by: ") {
            break;
        }
        let is_own = loads_us(&text, program) && !is_changed(&text, program);
        if !is_own && ![START, END, ""].contains(&text.trim()) {
            foreign.extend_from_slice(line);
        }
    }
    foreign
}

/// The block's lines, with its markers.
fn find(bytes: &[u8]) -> Result<Option<Range<usize>>, String> {
    let mut offset = 0;
    let mut markers = Vec::new();
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        let text = workdir_core::text::without_bom(line).trim_ascii();
        for marker in [START, END] {
            if text == marker.as_bytes() {
                markers.push((marker, offset..offset + line.len()));
            }
        }
        offset += line.len();
    }
    match &markers[..] {
        [] => Ok(None),
        [(START, first), (END, last)] => Ok(Some(first.start..last.end)),
        _ => Err(format!("it does not have one `{START}` line and then one `{END}` line")),
    }
}
