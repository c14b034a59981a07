//! What can still be used of a config file that has a mistake.

use workdir_core::glob;

/// How many bytes may be parsed in all, since a prompt waits for this.
const MAX_WORK: usize = 4 << 20;

/// The settings of `text` that `is_usable` accepts, each judged after those kept before it.
///
/// A parser's own error does not say what to drop: it blames an unclosed list on a later line.
pub(super) fn usable_settings(text: &str, is_usable: impl Fn(&str) -> bool) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !is_blank_or_comment(line)).collect();
    let mut kept = String::new();
    let mut start = 0;
    let mut work = 0;
    while start < lines.len() && work < MAX_WORK {
        let mut trial = kept.clone();
        let setting = &lines[start..];
        start += 1;
        for (index, line) in setting.iter().enumerate() {
            trial.push_str(line);
            trial.push('\n');
            work += line.len();
            // A setting of several lines can end only where a list or a table closes.
            if index > 0 && !line.contains([']', '}']) {
                continue;
            }
            work += trial.len();
            if is_usable(&trial) {
                kept = trial;
                start += index;
                break;
            }
            // A line that opens nothing is the whole setting.
            if work >= MAX_WORK || !setting[0].contains(['[', '{']) {
                break;
            }
        }
    }
    kept
}

/// The good patterns in an `ignore` that is itself broken. Losing them would record what the user
/// has asked to keep out.
pub(super) fn ignore_patterns(text: &str) -> Vec<String> {
    let mut patterns = Vec::new();
    let mut is_in_list = false;
    for line in text.lines().map(str::trim) {
        let mut rest = line;
        let mut strings = Vec::new();
        let mut key = None;
        while let Some(at) = rest.find(['"', '\'', '#', '=']) {
            let (mark, after) = rest[at..].split_at(1);
            rest = after;
            match mark {
                "#" => break,
                "=" => key = line.split('=').next().map(str::trim),
                quote => {
                    let (string, after) = rest.split_once(quote).unwrap_or((rest, ""));
                    strings.push(string);
                    rest = after;
                }
            }
        }
        if let Some(key) = key {
            is_in_list = key == "ignore";
        }
        for string in strings {
            if is_in_list && !string.trim().is_empty() && glob::check(string).is_ok() {
                patterns.push(string.to_owned());
            }
        }
    }
    patterns
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}
