//! Claude's idle lines are passed over unread, which must change nothing that a row is made from.

#![cfg(test)]
#![cfg(unix)]

use std::time::{SystemTime, UNIX_EPOCH};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use workdir_agents::TranscriptFile;

const PLACE: &str = r#""cwd":"/api","sessionId":"s","gitBranch":"main""#;
const PROMPT: &str = r#""type":"user","message":{"content":"Go on"}"#;
const RESULT: &str = r#""type":"user","message":{"content":[{"content":"ok","is_error":false}]}"#;
const CALL: &str = r#""type":"assistant","message":{"content":[{"type":"tool_use","id":"1","input":{"a":1,"type":"progress"}}]}"#;
const REFUSAL: &str = r#""type":"user","message":{"content":[{"tool_use_id":"1","content":"PreToolUse: no","is_error":true}]}"#;

fn stamp(second: u8) -> String {
    format!(r#""timestamp":"1970-01-01T00:00:{second:02}.000Z""#)
}

fn line(second: u8, fields: &str) -> String {
    format!("{{{PLACE},{fields},{}}}\n", stamp(second))
}

/// The seconds of the records that were read, and how many lines were damaged.
fn seconds(lines: &[String]) -> (Vec<u64>, u64) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, lines.concat()).unwrap();
    let mut seconds = Vec::new();
    let damaged = TranscriptFile::Lines.read(file.path(), &|_| {}, |entry| {
        seconds.extend(entry.time.map(|time| time.duration_since(UNIX_EPOCH).unwrap().as_secs()));
    });
    seconds.dedup();
    (seconds, damaged.unwrap().unwrap())
}

#[test]
fn only_the_lines_that_can_add_to_a_row_are_read() {
    let progress = format!(r#""type":"progress","data":{{{CALL},{}}}"#, stamp(3));
    let lines = [
        line(1, PROMPT),
        line(2, RESULT),
        line(3, &progress),
        line(4, CALL),
        line(5, RESULT),
        line(6, RESULT),
    ];
    assert_eq!(seconds(&lines), (vec![1, 4, 6], 0));
    let of_subagent =
        [1, 2, 3].map(|second| line(second, &format!(r#""isSidechain":true,{PROMPT}"#)));
    assert_eq!(seconds(&of_subagent), (vec![1, 3], 0));
}

#[test]
fn a_damaged_line_does_not_lose_the_time_of_the_one_before_it() {
    let broken = line(3, RESULT).replace(r#""user""#, "user");
    let impossible = line(99, RESULT);
    for (last, damaged) in [(broken, 1), (impossible, 0)] {
        assert_eq!(seconds(&[line(1, PROMPT), line(2, RESULT), last]), (vec![1, 2], damaged));
    }
}

#[test]
fn a_call_that_is_cut_off_between_two_records_is_counted() {
    let whole = line(2, CALL);
    for end in PLACE.len()..whole.trim_end().len() {
        for rest in ["\n".to_owned(), line(3, RESULT)] {
            let cut = format!("{}{rest}", &whole[..end]);
            assert_eq!(seconds(&[line(1, PROMPT), cut, line(4, CALL)]), (vec![1, 4], 1), "{end}");
        }
    }
}

/// Each stay's place with its first and last time, and each event with the last time before it.
fn summary(text: &str) -> Vec<(String, Option<SystemTime>, Option<SystemTime>)> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let (mut stays, mut events) = (Vec::<(String, _, _)>::new(), Vec::new());
    let mut latest = None;
    let outcome = TranscriptFile::Lines.read(file.path(), &|_| {}, |entry| {
        let place = format!("{:?}", (entry.session, entry.cwd, entry.branch));
        let time = entry.time.or(latest);
        latest = latest.max(time);
        match stays.last_mut() {
            Some((known, first, last)) if *known == place => {
                *first = time.into_iter().chain(*first).min();
                *last = time.max(*last);
            }
            _ => stays.push((place, time, time)),
        }
        if entry.call.is_some() || entry.refused.is_some() || entry.title.is_some() {
            events.push((format!("{entry:?}"), time, latest));
        }
    });
    outcome.unwrap();
    [stays, events].concat()
}

fn lines() -> impl Strategy<Value = String> {
    let other_places = vec![
        PLACE.replace("api", "api2"),
        PLACE.replace(r#""s""#, r#""t""#),
        PLACE.replace("main", "fix"),
        PLACE.replace("gitBranch", "other"),
        PLACE.replace("cwd", "other"),
        PLACE.replace(r#""cwd":"/api"#, r#""c\u0077d":"/web"#),
        format!(r#""isSidechain":true,{PLACE}"#),
    ];
    let place = prop_oneof![12 => Just(PLACE.to_owned()), 1 => prop::sample::select(other_places)];
    let time = prop_oneof![
        20 => (0..60_u8).prop_map(stamp),
        1 => Just(r#""timestamp":"1970-01-01T01:00:30+0100""#.to_owned()),
        1 => Just(r#""timestamp":null"#.to_owned()),
    ];
    let kinds = vec![PROMPT, RESULT, RESULT, RESULT, RESULT, CALL, REFUSAL, r#""type":user"#];
    let own = (prop::sample::select(kinds.clone()), place.clone(), time.clone());
    let nested = prop::option::weighted(0.2, (prop::sample::select(kinds), place, time));
    (own, nested).prop_map(|((kind, place, time), nested)| match nested {
        Some((a, b, c)) => {
            format!(r#"{{"data":{{"x":1,"type":"progress",{a},{b},{c}}},{kind},{time},{place}}}"#)
        }
        None => format!("{{{place},{kind},{time}}}"),
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(29),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_transcript_says_what_it_would_if_every_line_were_read(
        lines in prop::collection::vec(lines(), 0..40),
    ) {
        let text = lines.join("\n") + "\n";
        // No line with a blank before its colons is taken to be idle.
        prop_assert_eq!(summary(&text), summary(&text.replace("\":", "\" :")));
    }
}
