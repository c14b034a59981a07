//! Lines are only skimmed, and these are the ones that a quick look could get wrong.

#![cfg(test)]
#![cfg(unix)]

use std::time::UNIX_EPOCH;

use serde_json::json;
use workdir_agents::TranscriptFile;

const CALL: &str = r#""message":{"content":[{"type":"tool_use","id":"1","name":"Edit","input":{"file_path":"/api/x"}}]}"#;

/// A record in `/api` with these fields.
fn record(second: u8, fields: &str) -> String {
    format!(
        r#"{{"cwd":"/api","sessionId":"s",{fields},"timestamp":"1970-01-01T00:00:0{second}Z"}}"#
    )
}

fn edit(second: u8) -> String {
    record(second, &format!(r#"{CALL},"type":"assistant""#))
}

/// Each time with its folder, each write and each refusal, and how many lines were damaged.
fn read(text: impl AsRef<[u8]>) -> (Vec<String>, u64) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut seen = Vec::new();
    let damaged = TranscriptFile::Lines.read(file.path(), &|_| {}, |entry| {
        if let Some(call) = entry.call {
            seen.extend(call.writes().iter().map(|path| format!("write {}", path.display())));
        } else if let Some(id) = entry.refused {
            seen.push(format!("refuse {id}"));
        } else if let Some(time) = entry.time {
            let second = time.duration_since(UNIX_EPOCH).unwrap().as_secs();
            seen.push(format!("{second} {}", entry.cwd.unwrap().display()));
        }
    });
    (seen, damaged.unwrap().unwrap())
}

#[test]
fn a_record_inside_a_result_or_a_progress_record_is_not_read() {
    let inner = edit(9).replace("/api", "/web");
    let quoted = json!(format!("{inner}\n}}]\\").repeat(40));
    let lines = [
        record(3, &format!(r#""type":"user","message":{{"content":[{{"content":{quoted}}}]}}"#)),
        record(1, &format!(r#""type":"user","toolUseResult":{inner}"#)),
        record(2, &format!(r#""data":{{"message":{inner}}},"type":"progress""#)),
        format!(
            r#"{{"data":{inner},"note":{quoted},"cwd":"/api","sessionId":"s","timestamp":4000}}"#
        ),
    ];
    let (seen, damaged) = read(lines.join("\n"));
    assert_eq!(seen, ["3 /api", "1 /api", "2 /api", "4 /api"]);
    assert_eq!(damaged, 0);
}

#[test]
fn key_order_spaces_escapes_and_line_ends_change_nothing() {
    let result =
        r#"{"tool_use_id":"1","content":"The user doesn't want to go on","is_error":true}"#;
    let refusal = record(2, &format!(r#""type":"user","message":{{"content":[{result}]}}"#));
    let lines = [edit(1), refusal];
    let sorted = lines.clone().map(|line| line.parse::<serde_json::Value>().unwrap().to_string());
    let plain = lines.join("\n");
    for text in [
        sorted.join("\n"),
        format!("\u{feff}{}\r\n", lines.join("\r\n\r\n")),
        plain.replace("\":", "\" :\t").replace(',', " , ").replace('[', "[ ").replace('}', " } "),
        plain.replace("The user", r"\u0054he user"),
        plain.replace("content", r"\u0063ontent"),
        plain.replace("cwd", r"\u0063wd").replace('/', r"\/"),
        plain.replace(r#""type""#, r#""a":[],"b":{ },"c":-1.5e3,"d":"\ud83d","e":null,"type""#),
        plain,
    ] {
        let (seen, damaged) = read(&text);
        assert_eq!(seen, ["1 /api", "write /api/x", "2 /api", "refuse 1"], "{text}");
        assert_eq!(damaged, 0, "{text}");
    }
}

#[test]
fn a_line_that_is_cut_anywhere_is_counted_and_loses_no_other() {
    let whole = edit(9).replace("/api/x", r#"/api/\"}\\"#);
    for end in 1..whole.len() {
        // A writer that starts again may go on in the same line.
        for rest in [String::new(), edit(8)] {
            let text = format!("{}{rest}\n{}", &whole[..end], edit(1));
            let (seen, damaged) = read(&text);
            assert_eq!(seen, ["1 /api", "write /api/x"], "{text}");
            assert_eq!(damaged, 1, "{text}");
        }
    }
}

#[test]
fn damage_inside_a_call_is_counted() {
    for (good, bad) in [
        (r#""content":"#, r#""content""#),
        ("[{", "[,{"),
        ("}]", r#"}]"usage":1"#),
        (r#""Edit""#, "Edit"),
        (r#""file_path":"#, r#""file_path","#),
        ("/api/x", r"/api/\x"),
    ] {
        let (seen, damaged) = read(edit(1).replace(good, bad));
        assert_eq!((seen, damaged), (vec!["1 /api".to_owned()], 1), "{bad}");
    }
}
