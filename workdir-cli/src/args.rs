//! The command line. Its names are a public contract, and its comments are the help.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use workdir_signals::Confidence;

const USAGE: &str =
    "workdir [--min <BAND>] [--json | --name] [-- <WORDS>...]\n       workdir <COMMAND> [OPTIONS]";

const EXAMPLES: &str = "\
Examples:
  workdir                        print the repo, if it is known at medium or better
  cd \"$(workdir --min low)\"      accept a guess
  workdir --json                 print the whole answer, at any band
  workdir bind api               pin a repo for this shell
  workdir run -- npm test        run in the session's repo, if npm belongs there
  workdir explain                see every signal and what it said
  eval \"$(workdir init bash)\"    remember the repos that this shell visits

Exit codes: 0 an answer, 1 below --min, 2 bad usage, 3 bad config or a failed write.";

/// Says which repo this shell or coding agent is really working in, and how sure that is
#[derive(Parser)]
#[command(name = "workdir", version, after_help = EXAMPLES, override_usage = USAGE)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) verb: Verb,
    /// Answer as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(display_order = 90)]
    pub(crate) folder: Option<PathBuf>,
    /// Name the session, as $WORKDIR_SESSION does
    #[arg(long, global = true, value_name = "NAME", display_order = 91)]
    pub(crate) session: Option<OsString>,
}

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Print the repo that a command run here belongs to (the default)
    #[command(after_help = "\
Examples:
  workdir detect --json
  workdir detect -- npm install
  workdir detect --command 'cd web && npm ci'")]
    Detect(Detect),
    /// Print the repo that the session is working on, wherever it stands
    #[command(after_help = "Example:\n  workdir focus --name --min low")]
    Focus(Show),
    /// Show every signal, what it said and why
    #[command(after_help = "Example:\n  workdir explain -- cargo build")]
    Explain(Detect),
    /// Pin a repo until `unbind`, or until this shell exits
    #[command(after_help = "\
Examples:
  workdir bind api
  eval \"$(workdir bind --export ../web)\"")]
    Bind {
        /// A path, or the name of a known repo [default: the checkout you stand in]
        repo: Option<PathBuf>,
        /// Print the shell line that sets the override variable instead
        #[arg(long)]
        export: bool,
    },
    /// Drop the pinned repo, and stop inheriting from the shells above
    Unbind {
        /// Print the shell line that clears the override variable instead
        #[arg(long)]
        export: bool,
    },
    /// Record that the session used a path, for editors and scripts
    #[command(after_help = "Example:\n  workdir touch --write api/src/main.rs")]
    Touch {
        /// The path was written to
        #[arg(long)]
        write: bool,
        /// The first of these that is in a checkout decides
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// List the known repos, most recent first
    #[command(after_help = "Example:\n  workdir bind \"$(workdir repos | fzf)\"")]
    Repos {
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Print names in place of paths
        #[arg(long, conflicts_with = "json")]
        name: bool,
    },
    /// Run a command in the session's repo, unless the gate objects
    #[command(after_help = "\
Example:
  workdir run -- npm test

Exits 125 when it refuses, and 126 or 127 when the command cannot start.")]
    Run {
        /// The weakest band to accept: high, medium, low or none
        #[arg(long, value_name = "BAND", default_value = "medium")]
        min: Confidence,
        /// The command
        #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
        words: Vec<OsString>,
    },
    /// Print the prompt hook that records the repos a shell visits
    #[command(after_help = "\
Examples:
  eval \"$(workdir init bash)\"    # in ~/.bashrc
  eval \"$(workdir init zsh)\"     # in ~/.zshrc
  workdir init fish | source     # in ~/.config/fish/config.fish")]
    Init { shell: Shell },
    /// Print tab completions
    #[command(after_help = "Example:\n  eval \"$(workdir completions bash)\"")]
    Completions { shell: Shell },
    /// Handle one agent hook payload from stdin; always exits 0
    Hook {
        /// Deny package-manager calls that would run in the wrong repo
        #[arg(long)]
        guard: bool,
    },
    /// Add workdir's hooks to a coding agent's settings
    #[command(after_help = "\
Examples:
  workdir setup claude --guard
  workdir setup codex --remove")]
    Setup(Setup),
    /// Print one tool-call payload from stdin with its place, for a memory or logging agent
    #[command(after_help = "Example:\n  workdir observe --format json < payload.json")]
    Observe {
        /// The form to print
        #[arg(long, value_enum, default_value = "xml")]
        format: Format,
        /// Print the observer's instructions instead
        #[arg(long)]
        preamble: bool,
    },
    /// Show which Claude Code and Codex sessions worked on which repo
    #[command(after_help = "\
Examples:
  workdir sessions --since 7d
  workdir sessions --repo api")]
    Sessions(Sessions),
    /// Record the folders that a prompt has just left, then this one (used by `init`)
    #[command(hide = true)]
    Visit { left: Vec<OsString> },
}

#[derive(Args, Default)]
pub(crate) struct Show {
    /// The weakest band to accept: high, medium, low or none [default: medium]
    #[arg(long, value_name = "BAND")]
    pub(crate) min: Option<Confidence>,
    /// Print the whole answer as JSON, at any band
    #[arg(long)]
    pub(crate) json: bool,
    /// Print the repo's name in place of its path
    #[arg(long, conflicts_with = "json")]
    pub(crate) name: bool,
}

#[derive(Args, Default)]
pub(crate) struct Detect {
    #[command(flatten)]
    pub(crate) show: Show,
    /// Do not record this as a visit
    #[arg(long)]
    pub(crate) no_record: bool,
    /// Shell text for the gate to judge; it is not run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) command: Option<OsString>,
    /// A command for the gate to judge; it is not run
    #[arg(last = true, conflicts_with = "command")]
    pub(crate) words: Vec<OsString>,
}

#[derive(Args)]
pub(crate) struct Setup {
    pub(crate) agent: Agent,
    /// Print the resulting settings and change nothing
    #[arg(long)]
    pub(crate) print: bool,
    /// Take workdir's hooks out again
    #[arg(long)]
    pub(crate) remove: bool,
    /// Also deny package-manager calls that would run in the wrong repo
    #[arg(long)]
    pub(crate) guard: bool,
}

#[derive(Args)]
pub(crate) struct Sessions {
    /// Read these transcripts or folders, not the agents' own (repeatable)
    #[arg(long, value_name = "PATH")]
    pub(crate) from: Vec<PathBuf>,
    /// Only sessions active within AGE, such as 7d or 12h
    #[arg(long, value_name = "AGE", value_parser = humantime::parse_duration)]
    pub(crate) since: Option<Duration>,
    /// List one repo's sessions, by its name or path
    #[arg(long, value_name = "NAME")]
    pub(crate) repo: Option<PathBuf>,
    /// The weakest band at which a session is filed under a repo
    #[arg(long, value_name = "BAND", default_value = "medium")]
    pub(crate) min: Confidence,
    /// List the sessions that are filed under no repo
    #[arg(long, conflicts_with_all = ["json", "jsonl"])]
    pub(crate) unattributed: bool,
    /// Print the view as JSON
    #[arg(long, conflicts_with = "jsonl")]
    pub(crate) json: bool,
    /// Print a JSON line for each session and repo, at every band
    #[arg(long)]
    pub(crate) jsonl: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Shell {
    Bash,
    Zsh,
    Fish,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Agent {
    Claude,
    Codex,
    Gemini,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Xml,
    Json,
}

impl Cli {
    pub(crate) fn read(words: &[OsString]) -> Result<Self, clap::Error> {
        // The lines that run on every prompt and tool call are spared the building of the parser.
        let verb = match words.get(1..).unwrap_or_default() {
            [] => Verb::Detect(Detect::default()),
            [verb] if verb == "detect" => Verb::Detect(Detect::default()),
            [verb] if verb == "hook" => Verb::Hook { guard: false },
            [verb, flag] if verb == "hook" && flag == "--guard" => Verb::Hook { guard: true },
            rest if verb_in(words).is_none() => {
                return Self::try_parse_from(
                    ["workdir".into(), "detect".into()].iter().chain(rest),
                );
            }
            _ => return Self::try_parse_from(words),
        };
        Ok(Self { verb, folder: None, session: None })
    }
}

/// The word that stands where the verb does, even in a line that does not parse.
pub(crate) fn verb_in(words: &[OsString]) -> Option<&OsStr> {
    let mut words = words.iter().skip(1).take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        match word.as_encoded_bytes() {
            b"-C" | b"--session" | b"--min" | b"--command" => drop(words.next()),
            b"-h" | b"--help" | b"-V" | b"--version" => return Some(word),
            [b'-', ..] => {}
            _ => return Some(word),
        }
    }
    None
}
