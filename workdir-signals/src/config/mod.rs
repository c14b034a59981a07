//! The config file. It is never read from a repo, so that a clone cannot steer its own detection.

mod guard;
mod salvage;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use workdir_core::display::show_url;
use workdir_core::files::{self, MIB};
use workdir_core::text::{check_toml_size, is_utf16, without_bom};
use workdir_core::{App, Levels, Request, Warning};

/// The settings in `workdir.toml`. The keys of a family that is compiled out stay known.
#[derive(Clone, Debug, Default)]
pub(crate) struct Config {
    file: Settings,
    /// What relative paths in it start from.
    folder: PathBuf,
    warnings: Vec<Warning>,
}

/// The config file cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}; {}", self.problem(), self.remedy())]
#[non_exhaustive]
pub enum ConfigError {
    /// It cannot be read, or is over 1 MiB.
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
    /// It is not TOML, or a value is wrong.
    #[non_exhaustive]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
}

impl ConfigError {
    fn problem(&self) -> String {
        match self {
            Self::Read { path, cause } => {
                format!("cannot read the config {}: {cause}", path.display())
            }
            Self::Invalid { path, line, problem } => {
                format!("{}, line {line}: {problem}", path.display())
            }
        }
    }

    fn remedy(&self) -> &'static str {
        match self {
            Self::Read { .. } => "correct it, or point WORKDIR_CONFIG at another file",
            Self::Invalid { .. } => "correct or remove that line",
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Settings {
    workspace_roots: Option<Vec<String>>,
    ignore: Vec<Pattern>,
    moved: BTreeMap<String, String>,
    session: SessionTable,
    recall: RecallTable,
    guard: guard::GuardTable,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(expecting = "a [session] table")]
#[cfg_attr(not(feature = "session"), expect(dead_code, reason = "the keys stay known"))]
struct SessionTable {
    sticky_for: Option<Period>,
    expire_after: Option<Period>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(expecting = "a [recall] table")]
#[cfg_attr(not(feature = "recall"), expect(dead_code, reason = "the keys stay known"))]
struct RecallTable {
    url: Option<Secret>,
    file: Option<Secret>,
    timeout: Option<Period>,
    cache_for: Option<Period>,
    fresh_for: Option<Period>,
}

#[derive(Clone, Copy, Debug)]
struct Period(Duration);

#[derive(Clone, Debug)]
struct Pattern(String);

/// Text that may be a URL with a password.
#[derive(Clone, Deserialize)]
#[serde(transparent)]
struct Secret(String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_url(&self.0).fmt(f)
    }
}

impl Config {
    /// Reads `$WORKDIR_CONFIG`, which must exist, or else the app's `workdir.toml`, which need not.
    pub(crate) fn load(app: &App, request: &Request) -> Result<Self, ConfigError> {
        Self::load_with(app, request, Self::parse)
    }

    /// Loads all that can be used, with a warning in place of an error.
    pub(crate) fn load_tolerantly(app: &App, request: &Request) -> Self {
        Self::load_with(app, request, |bytes, path| Ok(Self::parse_tolerantly(bytes, path)))
            .unwrap_or_else(|error| Self::default().warning_of(&error))
    }

    fn load_with(
        app: &App,
        request: &Request,
        parse: fn(&[u8], &Path) -> Result<Self, ConfigError>,
    ) -> Result<Self, ConfigError> {
        let named = request.path_var("WORKDIR_CONFIG");
        let is_optional = named.is_none();
        let Some(path) = named.or_else(|| Some(app.folder(request)?.join("workdir.toml"))) else {
            return Ok(Self::default());
        };
        // In a home folder that cannot be entered, there is no telling that a config exists.
        let is_missing =
            |cause: &io::Error| files::is_absent(cause) || path.symlink_metadata().is_err();
        match files::read(&path, MIB).and_then(|bytes| check_toml_size(&bytes).map(|()| bytes)) {
            Ok(bytes) => Ok(parse(&bytes, &path)?.with_ignore_bounded(&path)),
            Err(cause) if is_optional && is_missing(&cause) => Ok(Self::default()),
            Err(cause) => Err(ConfigError::Read { path, cause }),
        }
    }

    /// Reads the contents of a config file. Relative paths in it start from `path`'s folder.
    fn parse(bytes: &[u8], path: &Path) -> Result<Self, ConfigError> {
        let bytes = without_bom(bytes);
        let invalid = |offset: usize, problem: &str| ConfigError::Invalid {
            path: path.to_owned(),
            line: 1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count(),
            problem: without_value(problem.trim_end()),
        };
        if is_utf16(bytes) {
            let cause = io::Error::new(io::ErrorKind::InvalidData, "it must be saved as UTF-8");
            return Err(ConfigError::Read { path: path.to_owned(), cause });
        }
        let text = str::from_utf8(bytes)
            .map_err(|error| invalid(error.valid_up_to(), "the file must be saved as UTF-8"))?;
        let mut warnings = Vec::new();
        let mut unknown = |key: serde_ignored::Path<'_>| {
            let message =
                format!("{} has an unknown key `{}`", path.display(), show_url(&key.to_string()));
            warnings.push(
                Warning::new(Warning::CONFIG_UNKNOWN_KEY, message)
                    .with_remedy("correct or remove it"),
            );
        };
        let file = toml::Deserializer::parse(text)
            .and_then(|document| serde_ignored::deserialize(document, &mut unknown))
            .map_err(|error| invalid(error.span().map_or(0, |span| span.start), error.message()))?;
        warnings.truncate(32);
        Ok(Self { file, folder: path.parent().unwrap_or(path).to_owned(), warnings })
    }

    fn parse_tolerantly(bytes: &[u8], path: &Path) -> Self {
        let error = match Self::parse(bytes, path) {
            Ok(config) => return config,
            Err(error) => error,
        };
        let text = String::from_utf8_lossy(without_bom(bytes));
        let usable =
            salvage::usable_settings(&text, |text| toml::from_str::<Settings>(text).is_ok());
        let mut config = Self::parse(usable.as_bytes(), path).unwrap_or_default();
        if config.file.ignore.is_empty() {
            config.file.ignore = salvage::ignore_patterns(&text).into_iter().map(Pattern).collect();
        }
        config.warning_of(&error)
    }

    /// Each compiled glob takes kilobytes, and more if it is long.
    fn with_ignore_bounded(mut self, path: &Path) -> Self {
        let mut bytes = 0;
        let fits = |pattern: &&Pattern| {
            bytes += pattern.0.len();
            bytes <= 64 * 1024
        };
        let kept = self.file.ignore.iter().take(1000).take_while(fits).count();
        if kept < self.file.ignore.len() {
            self.file.ignore.truncate(kept);
            let message = format!(
                "only the first {kept} patterns of `ignore` in {} are used, as it is over the \
                 limit of 1,000 or 64 KiB",
                path.display()
            );
            let warning = Warning::new(Warning::CONFIG_UNUSABLE, message);
            self.warnings.insert(0, warning.with_remedy("use fewer and wider ones"));
        }
        self
    }

    fn warning_of(mut self, error: &ConfigError) -> Self {
        let message = format!(
            "workdir is going on with the settings that it can use, despite this: {}",
            error.problem()
        );
        self.warnings
            .insert(0, Warning::new(Warning::CONFIG_UNUSABLE, message).with_remedy(error.remedy()));
        self
    }

    /// Whether the workspace roots are the user's own, and not the default.
    #[cfg(feature = "setup")]
    pub(crate) fn names_roots(&self) -> bool {
        self.file.workspace_roots.is_some()
    }

    /// Where checkouts used to be, and where they are now.
    #[cfg(feature = "agents")]
    pub(crate) fn moved(&self) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        // The old place may be another system's, where a path is absolute though here it is not.
        self.file.moved.iter().filter_map(|(old, new)| Some((old.trim().into(), self.path(new)?)))
    }

    /// One warning for each unknown key, and one for a mistake that was tolerated.
    pub(crate) fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn workspace_roots(&self) -> Vec<PathBuf> {
        match &self.file.workspace_roots {
            Some(roots) => roots.iter().filter_map(|root| self.path(root)).collect(),
            None => vec!["~/projects/coilysiren".into()],
        }
    }

    pub(crate) fn ignore(&self) -> Vec<String> {
        self.file.ignore.iter().map(|pattern| pattern.0.clone()).collect()
    }

    pub(crate) fn levels(&self) -> Levels {
        self.file.guard.levels.clone()
    }

    /// The `recent` signal uses this too, so it is needed without the `session` feature.
    pub(crate) fn sticky_for(&self) -> Duration {
        self.file.session.sticky_for.map_or(Duration::from_mins(30), |span| span.0)
    }

    #[cfg(feature = "session")]
    pub(crate) fn session(&self) -> workdir_session::Options {
        let table = &self.file.session;
        let mut options = workdir_session::Options::default();
        options.sticky_for = self.sticky_for();
        options.expire_after = table.expire_after.map_or(options.expire_after, |span| span.0);
        options
    }

    #[cfg(feature = "recall")]
    pub(crate) fn recall(&self) -> workdir_recall::Options {
        let table = &self.file.recall;
        let mut options = workdir_recall::Options::default();
        options.url = table.url.clone().map(|url| url.0).filter(|url| !url.trim().is_empty());
        options.file = table.file.as_ref().and_then(|file| self.path(&file.0));
        options.timeout = table.timeout.map_or(options.timeout, |span| span.0);
        options.cache_for = table.cache_for.map_or(options.cache_for, |span| span.0);
        options.fresh_for = table.fresh_for.map_or(options.fresh_for, |span| span.0);
        options
    }

    /// A leading `~` is left for each request's own home folder. A blank path is unset.
    fn path(&self, text: &str) -> Option<PathBuf> {
        let text = text.trim();
        if text.is_empty() {
            return None;
        }
        let path = Path::new(text);
        Some(if path.starts_with("~") { path.to_owned() } else { self.folder.join(path) })
    }
}

/// serde quotes a string that is in the wrong place, and it may be a URL with a password.
fn without_value(problem: &str) -> String {
    match (problem.split_once(" \""), problem.rsplit_once("\", expected")) {
        (Some((before, _)), Some((_, after))) => format!("{before}, expected{after}"),
        _ => problem.to_owned(),
    }
}

impl<'de> Deserialize<'de> for Period {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let span = String::deserialize(deserializer)
            .ok()
            .and_then(|text| humantime::parse_duration(text.trim()).ok());
        span.map(Self).ok_or_else(|| {
            D::Error::custom(r#"expected a duration in quotes, such as "150ms", "30m" or "12h""#)
        })
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        workdir_core::glob::check(&text).map_err(D::Error::custom)?;
        Ok(Self(text))
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn parse(text: impl AsRef<[u8]>) -> Result<Config, ConfigError> {
        Config::parse(text.as_ref(), Path::new("/c/workdir.toml"))
    }

    #[test]
    fn a_file_as_people_save_it_is_ordinary() {
        let config = parse(
            "\u{feff}\r\nworkspace_roots = [\"~/a/\", \" /b// \", \"c\", \
             \"\"]\r\n\r\n[session]\r\nsticky_for = \"1h 30m\"\r\n",
        )
        .unwrap();
        assert_eq!(config.workspace_roots(), ["~/a", "/b", "/c/c"].map(PathBuf::from));
        assert_eq!(config.sticky_for(), Duration::from_mins(90));
        assert!(config.warnings().is_empty());
    }

    #[test]
    fn an_error_names_the_file_and_line() {
        let cases: [(&[u8], &str); 6] = [
            (b"\n\nignore = [", "line 3"),
            (b"\nignore = ['a[']", "line 2: error parsing glob"),
            (b"[session]\n\nsticky_for = 30", "line 3: expected a duration"),
            (b"[recall]\ntimeout = 'soon'", "line 2: expected a duration"),
            (b"workspace_roots = '~/a'", "line 1"),
            (b"\n# caf\xe9", "line 2: the file must be saved as UTF-8"),
        ];
        for (text, expected) in cases {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.starts_with(&format!("/c/workdir.toml, {expected}")), "{message}");
        }
    }

    #[test]
    fn a_tolerated_mistake_costs_only_its_own_key() {
        let mistakes: [&[u8]; 9] = [
            b"workspace_roots = 3",
            b"workspace_roots = ~/a",
            b"workspace_roots = ['a'",
            b"workspace_roots = [\n  'a',\n  'b',",
            b"workspace_roots = \"a",
            b"workspace_roots = '''a",
            b"# caf\xe9",
            b"recall = 'x'\nmoved = [",
            b"<<<<<<< HEAD",
        ];
        let rest = b"\r\nignore = [\r\n  'a', # one\r\n  'b',\r\n]\r\n[session]\r\n\
                     expire_after = 30m\r\nsticky_for = '5m'";
        for mistake in mistakes {
            let config = Config::parse_tolerantly(&[mistake, rest].concat(), Path::new("/c/w"));
            assert_eq!(config.ignore(), ["a", "b"], "{config:?}");
            assert_eq!(config.sticky_for(), Duration::from_mins(5), "{config:?}");
            let codes: Vec<_> = config.warnings().iter().map(Warning::code).collect();
            assert_eq!(codes, [Warning::CONFIG_UNUSABLE], "{config:?}");
        }
    }

    #[test]
    fn a_mistake_in_ignore_keeps_its_good_patterns() {
        for list in
            ["['a', 'x[', \"b\"]", "['a', 'b'", "'a', 'b'", "[\n  'a' # not 'c'\n\n  3,\n  'b'\n]"]
        {
            let text = format!("ignore = {list}\nworkspace_roots = ['/r']\n[moved]\n'/x' = '/y'");
            let config = Config::parse_tolerantly(text.as_bytes(), Path::new("/c/w"));
            assert_eq!(config.ignore(), ["a", "b"], "{list}");
            assert_eq!(config.workspace_roots(), [PathBuf::from("/r")]);
        }
    }

    #[test]
    fn a_bad_level_names_its_key_and_the_choices_and_costs_only_itself() {
        let mut good = Levels::default();
        good.set("no-manifest", workdir_core::Severity::Deny);
        for (mistake, key, choices) in [
            ("other-chekout = 'off'", "other-chekout", "outside-pin, other-checkout"),
            ("others-work = 'warn'", "others-work", "off, note, stop, ask, deny"),
            ("others-work = false", "others-work", "off, note, stop, ask, deny"),
        ] {
            let text = format!("[guard.levels]\n{mistake}\nno-manifest = 'deny'");
            let message = parse(&text).unwrap_err().to_string();
            assert!(message.contains(&format!("line 2: `guard.levels.{key}`")), "{message}");
            assert!(message.contains(choices), "{message}");
            assert_eq!(Config::parse_tolerantly(text.as_bytes(), Path::new("/c/w")).levels(), good);
        }
    }

    #[test]
    fn an_unknown_key_is_a_warning_that_names_it() {
        let config = parse("[session]\nstiky_for = '1m'\n[recall]\nurl = 'x'").unwrap();
        let [warning] = config.warnings() else { panic!("{config:?}") };
        assert!(warning.message().contains("`session.stiky_for`"), "{warning}");
    }
}
