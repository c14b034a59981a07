//! Most lines only repeat where the session is, at a time between those of two calls. Such an idle
//! line adds nothing to a row, and a search for a few words tells that far sooner than reading it.

use std::sync::LazyLock;

use memchr::memchr;
use memchr::memmem::Finder;
use workdir_json::{Object, Raw, Words};

/// The fields that say where a session is.
const PLACE: [&str; 3] = ["sessionId", "cwd", "gitBranch"];
pub(super) static WORDS: Words =
    Words::new(&[PLACE[0], PLACE[1], PLACE[2], "timestamp", "is_error", "tool_use"]);
static PROGRESS: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(r#","type":"progress""#));
static SIDECHAIN: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(r#","isSidechain":true"#));

/// A time in the form `2026-01-05T09:30:00.000Z`, which sorts as its text does.
pub(super) type TimeText = [u8; 24];

/// The records that have been read since the session came to its present place.
#[derive(Default)]
pub(super) struct Stay {
    /// The JSON of each field of the place, which is empty if there is no such field.
    place: [Vec<u8>; PLACE.len()],
    /// The first time that was passed on there.
    pub(super) since: Option<TimeText>,
}

impl Stay {
    pub(super) fn at(record: &Object<'_>) -> Self {
        Self { place: place_of(record).map(<[u8]>::to_vec), since: None }
    }

    /// Whether the record is at the same place.
    pub(super) fn has(&self, record: &Object<'_>) -> bool {
        self.place == place_of(record)
    }

    /// The latest time in a line that can do no more than make the stay longer. `quotes` are those
    /// that [`WORDS`] found. A word may belong to a nested record, so each one must be harmless.
    pub(super) fn time_of_idle<'a>(
        &self,
        line: &'a [u8],
        quotes: &[usize],
    ) -> Option<&'a TimeText> {
        let since = self.since.as_ref()?;
        let mut latest = None;
        // A name that is not seen may be written with escapes.
        let mut is_seen = self.place.each_ref().map(Vec::is_empty);
        for &quote in quotes {
            let (before, after) = line.split_at_checked(quote)?;
            let is = |word: &str| {
                before.strip_suffix(word.as_bytes()).is_some_and(|rest| rest.ends_with(b"\""))
            };
            let value = after.strip_prefix(b"\":");
            if let Some(index) = PLACE.iter().position(|name| is(name)) {
                // A second one may be of a record that was appended to a cut one.
                if is_seen[index] || !value?.starts_with(&self.place[index]) {
                    return None;
                }
                is_seen[index] = true;
            } else if is("timestamp") {
                let time = time_text(value?).filter(|time| *time >= since)?;
                latest = latest.max(Some(time));
            } else if (is("tool_use") && !starts_with_field(line, &PROGRESS))
                || (is("is_error") && !value?.starts_with(b"false"))
            {
                return None;
            }
        }
        let is_cut = !line.trim_ascii_end().ends_with(b"}");
        if is_cut || is_seen.contains(&false) { None } else { latest }
    }
}

/// Whether the line is seen to be a subagent's, which holds no prompt of the person's.
pub(super) fn is_sidechain(line: &[u8]) -> bool {
    starts_with_field(line, &SIDECHAIN)
}

/// Whether the line has this field before any nested object, which makes it the record's own.
fn starts_with_field(line: &[u8], field: &Finder<'_>) -> bool {
    let fields = line.get(1..).unwrap_or_default();
    let end = memchr(b'{', fields).unwrap_or(fields.len());
    field.find(&fields[..end]).is_some()
}

fn place_of<'a>(record: &Object<'a>) -> [&'a [u8]; PLACE.len()] {
    let fields = [record.raw(PLACE[0]), record.raw(PLACE[1]), record.raw(PLACE[2])];
    fields.map(|field| field.map(Raw::bytes).unwrap_or_default())
}

/// The time that `json` starts with, if it has the usual form.
pub(super) fn time_text(json: &[u8]) -> Option<&TimeText> {
    let (text, rest): (&TimeText, _) = json.strip_prefix(b"\"")?.split_first_chunk()?;
    let is_usual = text[10] == b'T' && text[23] == b'Z' && rest.starts_with(b"\"");
    if is_usual { Some(text) } else { None }
}
