//! The command line. Its names are a public contract, and its comments are the help.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use workdir_signals::Confidence;
use workdir_signals::agents::Agent;

const USAGE: &str = "workdir [--min <CONFIDENCE>] [--json | --name] [-- <WORDS>...]\n       workdir <COMMAND> [OPTIONS]";

const EXAMPLES: &str = "\
Examples:
  workdir setup                  set up your shell and your coding agents
  workdir                        print the repo, if the confidence is medium or high
  cd \"$(workdir --min low)\"      accept a guess
  workdir --json                 print the whole answer, at any confidence
  workdir bind api               pin a repo for this shell
  workdir run -- npm test        run in the session's repo, if npm belongs there
  workdir status                 see who is working where
  workdir explain                see every signal and what it said
  workdir doctor                 check the set-up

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
    /// Use another app's folder and variable, as $WORKDIR_APP does [default: coily]
    #[arg(long, global = true, value_name = "NAME", display_order = 92)]
    pub(crate) app: Option<OsString>,
}

#[derive(Subcommand)]
#[cfg_attr(test, derive(Debug, PartialEq))]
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
    /// Pin repos until `unbind`, or until this shell exits
    #[command(after_help = "\
Examples:
  workdir bind api
  workdir bind api web
  workdir bind --add web --to 5c1324
  eval \"$(workdir bind --export ../web)\"")]
    Bind {
        /// Paths, or the names of known repos [default: the checkout you stand in]
        #[arg(value_name = "REPO")]
        repos: Vec<PathBuf>,
        /// Keep the repos that are pinned already
        #[arg(long, conflicts_with = "export")]
        add: bool,
        /// Pin for a live session, named by any unique start of its id
        #[arg(long, value_name = "ID", conflicts_with = "export")]
        to: Option<String>,
        #[command(flatten)]
        export: Export,
    },
    /// Drop the pin, and stop inheriting one from outer shells
    Unbind {
        /// Drop the pin of a live session, named by any unique start of its id
        #[arg(long, value_name = "ID", conflicts_with = "export")]
        to: Option<String>,
        #[command(flatten)]
        export: Export,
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
    /// Print the path of a known checkout
    #[command(after_help = "\
Examples:
  cd \"$(workdir path api)\"      # `init` defines `wcd api` for this
  workdir path api:fix/login    # the worktree of api that is on this branch")]
    Path {
        /// A name or its start, the end of a path, a worktree's branch, PROJECT:WORKTREE or
        /// PROJECT:BRANCH [default: the session's repo]
        repo: Option<PathBuf>,
        /// The lowest confidence to accept for the session's repo
        #[arg(long, value_name = "CONFIDENCE", default_value = "medium")]
        min: Confidence,
    },
    /// Print a short segment for a prompt or a status line; always exits 0
    #[command(
        after_help = "It prints PROJECT or PROJECT:WORKTREE, with = in front for a pin and ? after \
                      for a guess."
    )]
    Prompt {
        /// Answer for the shell with this process id and its folder, as a status bar must
        #[arg(long)]
        pid: Option<u32>,
    },
    /// Run a command in the session's repo, unless the guard objects
    #[command(after_help = "\
Example:
  workdir run -- npm test

Exits 125 when it refuses, and 126 or 127 when the command cannot start.")]
    Run {
        /// The lowest confidence to accept: high, medium, low or none
        #[arg(long, value_name = "CONFIDENCE", default_value = "medium")]
        min: Confidence,
        /// Do not say where it runs
        #[arg(long, short)]
        quiet: bool,
        /// The command
        #[arg(required = true, trailing_var_arg = true)]
        #[arg(value_hint = ValueHint::CommandWithArguments)]
        words: Vec<OsString>,
    },
    /// Print the shell code that records visits and defines `wcd`
    #[command(after_help = "\
Examples:
  eval \"$(workdir init bash)\"    # in ~/.bashrc
  eval \"$(workdir init zsh)\"     # in ~/.zshrc
  workdir init fish | source     # in ~/.config/fish/config.fish")]
    Init {
        shell: Shell,
        /// Also ask before a package manager that you type runs in the wrong place
        #[arg(long)]
        guard: bool,
        /// Also put the repo in front of the prompt
        #[arg(long)]
        prompt: bool,
    },
    /// Print tab completions
    #[command(after_help = "Example:\n  eval \"$(workdir completions bash)\"")]
    Completions { shell: Shell },
    /// Handle one agent hook payload from stdin; always exits 0
    Hook(Hook),
    /// Set up your shell and your coding agents, or one of them
    #[command(after_help = "\
Examples:
  workdir setup
  workdir setup --guard
  workdir setup claude --print
  workdir setup --remove")]
    Setup(Setup),
    /// Check the config, the state and the hooks; exits 1 if there is a problem
    Doctor {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Label one tool call from stdin with its repo, for a memory or logging tool
    #[command(after_help = "Example:\n  workdir observe --format json < payload.json")]
    Observe {
        /// The form to print
        #[arg(long, value_enum, default_value = "xml")]
        format: Format,
        /// Print instructions for the model that reads the records
        #[arg(long)]
        preamble: bool,
    },
    /// Show which of the agents' sessions worked on which repo
    #[command(after_help = "\
Examples:
  workdir sessions --since 7d
  workdir sessions --repo api --titles
  workdir sessions --live")]
    Sessions(Sessions),
    /// Show who is working in which checkout, and what is uncommitted there
    #[command(after_help = "Example:\n  watch workdir status")]
    Status {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show what the guard did, latest last
    #[command(after_help = "\
Examples:
  workdir log --since 2h --repo api
  workdir log --session 5c1324")]
    Log {
        /// Only entries within AGE, such as 7d or 12h
        #[arg(long, value_name = "AGE", value_parser = humantime::parse_duration)]
        since: Option<Duration>,
        /// Only entries in one project or worktree
        #[arg(long, value_name = "NAME")]
        repo: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Record the folders that a prompt has just left, then this one (used by `init`)
    #[command(hide = true)]
    Visit { left: Vec<OsString> },
    /// Ask whether to run a command despite a finding, and exit 125 for no (used by `init`)
    #[command(hide = true)]
    Confirm {
        #[arg(long)]
        offer: bool,
        #[arg(last = true)]
        words: Vec<OsString>,
    },
}

#[derive(Args, Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) struct Show {
    /// The lowest confidence to accept: high, medium, low or none [default: medium]
    #[arg(long, value_name = "CONFIDENCE")]
    pub(crate) min: Option<Confidence>,
    /// Print the whole answer as JSON, at any confidence
    #[arg(long)]
    pub(crate) json: bool,
    /// Print the repo's name in place of its path
    #[arg(long, conflicts_with = "json")]
    pub(crate) name: bool,
}

#[derive(Args, Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) struct Detect {
    #[command(flatten)]
    pub(crate) show: Show,
    /// Do not record this as a visit
    #[arg(long)]
    pub(crate) no_record: bool,
    /// Shell text for the guard to check; it is not run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) command: Option<OsString>,
    /// A command for the guard to check; it is not run
    #[arg(last = true, conflicts_with = "command")]
    pub(crate) words: Vec<OsString>,
}

#[derive(Args)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) struct Export {
    /// Store nothing, and print a shell line that sets or clears $COILY_PRIMARY_DIR
    #[arg(long)]
    pub(crate) export: bool,
    /// The shell to write that line for [default: the calling shell]
    #[arg(long, requires = "export")]
    pub(crate) shell: Option<Shell>,
}

#[derive(Args, Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) struct Hook {
    /// The agent that sends the payload [default: detected from the payload]
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = agent_names().try_map(|name| name.parse::<Agent>()))]
    pub(crate) agent: Option<Agent>,
    /// Deny the calls that are certainly in the wrong place
    #[arg(long)]
    pub(crate) guard: bool,
    /// Do nothing if the agent's own settings run the hook too
    #[arg(long)]
    pub(crate) plugin: bool,
}

#[derive(Args)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) struct Setup {
    /// A shell or an agent [default: your shell, and every agent that is installed]
    #[arg(value_parser = setup_names())]
    pub(crate) name: Option<String>,
    /// Print each resulting file and change nothing
    #[arg(long)]
    pub(crate) print: bool,
    /// Undo the set-up
    #[arg(long)]
    pub(crate) remove: bool,
    /// Turn on the guard for agents, as a first set-up does, and the shell guard too
    #[arg(long)]
    pub(crate) guard: bool,
    /// Turn both guards off; with neither flag an existing set-up stays as it is
    #[arg(long, conflicts_with = "guard")]
    pub(crate) no_guard: bool,
    /// Show the repo in the shell's prompt, as a first set-up does
    #[arg(long)]
    pub(crate) prompt: bool,
    /// Leave the shell's prompt alone
    #[arg(long, conflicts_with = "prompt")]
    pub(crate) no_prompt: bool,
}

fn agent_names() -> PossibleValuesParser {
    Agent::ALL.iter().map(|agent| agent.name()).into()
}

fn setup_names() -> PossibleValuesParser {
    let shells = Shell::value_variants().iter().filter_map(Shell::to_possible_value);
    shells.chain(Agent::ALL.iter().map(|agent| agent.name().into())).into()
}

#[derive(Args)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) struct Sessions {
    /// Read these transcripts or folders, not the agents' own (repeatable)
    #[arg(long, value_name = "PATH")]
    pub(crate) from: Vec<PathBuf>,
    /// Only sessions active within AGE, such as 7d or 12h
    #[arg(long, value_name = "AGE", value_parser = humantime::parse_duration)]
    pub(crate) since: Option<Duration>,
    /// List the sessions of one project or worktree, with the lines that resume them
    #[arg(long, value_name = "NAME")]
    pub(crate) repo: Option<PathBuf>,
    /// The lowest confidence at which a session is filed under a repo
    #[arg(long, value_name = "CONFIDENCE", default_value = "medium")]
    pub(crate) min: Confidence,
    /// List the sessions that are filed under no repo
    #[arg(long, conflicts_with_all = ["json", "jsonl"])]
    pub(crate) unattributed: bool,
    /// Add titles, which are made from the sessions' first prompts
    #[arg(long)]
    pub(crate) titles: bool,
    /// List the shells and agents that are running now
    #[arg(long, conflicts_with_all = ["from", "since", "repo", "unattributed", "titles", "jsonl"])]
    pub(crate) live: bool,
    /// Print only the ids of the live sessions, one a line
    #[arg(long, requires = "live", conflicts_with_all = ["json", "jsonl"])]
    #[arg(conflicts_with_all = ["from", "since", "repo", "unattributed", "titles"])]
    pub(crate) ids: bool,
    /// Print each repo's session ids as JSON
    #[arg(long, conflicts_with = "jsonl")]
    pub(crate) json: bool,
    /// Print a JSON line for each session and repo, at any confidence
    #[arg(long)]
    pub(crate) jsonl: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Shell {
    Bash,
    Zsh,
    Fish,
    #[value(alias = "pwsh")]
    Powershell,
    #[value(alias = "nushell")]
    Nu,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Format {
    Xml,
    Json,
    ClaudeMem,
}

impl Cli {
    pub(crate) fn read(words: &[OsString]) -> Result<Self, clap::Error> {
        let rest = words.get(1..).unwrap_or_default();
        match Verb::frequent(rest) {
            Some(verb) => Ok(Self { verb, folder: None, session: None, app: None }),
            None if verb_in(words).is_some() => Self::try_parse_from(words),
            None => Self::try_parse_from(["workdir".into(), "detect".into()].iter().chain(rest)),
        }
    }
}

impl Verb {
    /// Whether it looks at checkouts all over the disk.
    pub(crate) fn lists_checkouts(&self) -> bool {
        matches!(
            self,
            Self::Bind { .. }
                | Self::Unbind { .. }
                | Self::Repos { .. }
                | Self::Path { .. }
                | Self::Sessions(_)
                | Self::Status { .. }
                | Self::Log { .. }
        )
    }

    /// The lines that run at every prompt and tool call. Building the parser would add a tenth to
    /// their time.
    fn frequent(words: &[OsString]) -> Option<Self> {
        let words: Vec<_> = words.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
        let (words, guard) =
            words.strip_suffix(&["--guard"]).map_or((&words[..], false), |rest| (rest, true));
        Some(match (words, guard) {
            ([] | ["detect"], false) => Self::Detect(Detect::default()),
            (["prompt"], false) => Self::Prompt { pid: None },
            (["hook"], _) => Self::Hook(Hook { guard, ..Hook::default() }),
            (["hook", "--agent", name], _) => {
                Self::Hook(Hook { agent: Some(name.parse().ok()?), guard, plugin: false })
            }
            _ => return None,
        })
    }
}

/// The word that stands where the verb does, even in a line that does not parse.
pub(crate) fn verb_in(words: &[OsString]) -> Option<&OsStr> {
    let mut words = words.iter().skip(1).take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        match word.as_encoded_bytes() {
            b"-C" | b"--session" | b"--app" | b"--min" | b"--command" => {
                words.next();
            }
            b"-h" | b"--help" | b"-V" | b"--version" => return Some(word),
            [b'-', ..] => {}
            _ => return Some(word),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frequent_lines_parse_as_clap_parses_them() {
        let mut lines = ["detect", "prompt", "hook", "hook --guard"].map(String::from).to_vec();
        for agent in Agent::ALL {
            lines.push(format!("hook --agent {agent}"));
            lines.push(format!("hook --agent {agent} --guard"));
        }
        for line in lines {
            let words: Vec<_> = format!("workdir {line}").split(' ').map(OsString::from).collect();
            let parsed = Cli::try_parse_from(&words).unwrap().verb;
            assert_eq!(Verb::frequent(&words[1..]), Some(parsed), "{line}");
        }
        assert_eq!(Verb::frequent(&[]), Verb::frequent(&["detect".into()]));
    }
}
