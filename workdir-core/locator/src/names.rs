//! Picking one checkout by its name.

use std::path::{Path, PathBuf};

use workdir_core::display::{self, printable};
use workdir_core::platform;
use workdir_core::quoting::quote_posix;

const MAX_LISTED: usize = 30;

/// A path or name does not pick out one repo.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FindError {
    /// No repo was named, and the folder is in none.
    #[error(
        "this folder is in no checkout; name the repo, by its name or its path{}",
        list("known repos", .known)
    )]
    NotInCheckout {
        /// The known repos.
        known: Vec<PathBuf>,
    },
    /// Nothing has that name, and it is no folder.
    #[error(
        "no repo is named `{name}`; {}{}",
        did_you_mean(.name, .known),
        list("known repos", .known)
    )]
    #[non_exhaustive]
    Unknown {
        /// What was asked for.
        name: String,
        /// The known repos.
        known: Vec<PathBuf>,
    },
    /// Several repos have that name.
    #[error(
        "several repos fit `{name}`; give its path, or enough of the end of it, such as \
         `{}`{}",
        typable(.example),
        list("candidates", .candidates)
    )]
    #[non_exhaustive]
    Ambiguous {
        /// What was asked for.
        name: String,
        /// The repos with that name.
        candidates: Vec<PathBuf>,
        /// An end of the first one's path that fits no other known repo.
        example: PathBuf,
    },
    /// The repo does not answer, as on a mount that has died.
    #[error("{} does not answer; reconnect it, or name another repo", display::show(.path, None))]
    Stalled {
        /// Its folder.
        path: PathBuf,
    },
    /// A nearer repo of that name may lie in a folder that is too crowded to search.
    #[error(
        "{} holds too many entries to search for `{name}`; give its path, such as {}",
        display::show(.folder, None),
        display::show(.far, None)
    )]
    CutShort {
        /// What was asked for.
        name: String,
        /// The crowded folder.
        folder: PathBuf,
        /// The repo of that name that is known elsewhere.
        far: PathBuf,
    },
}

impl FindError {
    /// The one of `known` whose path ends with `name`, if there is just one.
    pub fn pick(name: &Path, known: &[PathBuf]) -> Result<PathBuf, Self> {
        let candidates = known.iter().filter(|path| ends_with(path, name)).cloned().collect();
        Self::only(name, candidates, known)
    }

    /// The only one of the `candidates` for `name`. The error for none lists the `known` repos.
    pub fn only(
        name: &Path,
        mut candidates: Vec<PathBuf>,
        known: &[PathBuf],
    ) -> Result<PathBuf, Self> {
        let name = printable(&name.to_string_lossy()).into_owned();
        match candidates.len() {
            0 => Err(Self::Unknown { name, known: known.to_vec() }),
            1 => Ok(candidates.remove(0)),
            _ => {
                let example = distinct_end(&candidates, known).to_owned();
                Err(Self::Ambiguous { name, candidates, example })
            }
        }
    }
}

fn list(title: &str, paths: &[PathBuf]) -> String {
    let mut lines: Vec<_> = paths.iter().take(MAX_LISTED).map(|path| typable(path)).collect();
    if paths.len() > MAX_LISTED {
        lines.push(format!("and {} more", paths.len() - MAX_LISTED));
    }
    if lines.is_empty() { String::new() } else { format!("\n{title}:\n  {}", lines.join("\n  ")) }
}

/// Whether the last parts of `path` are `end`, as the file system compares names.
pub fn ends_with(path: &Path, end: &Path) -> bool {
    let mut parts = path.iter().rev();
    end.iter()
        .rev()
        .all(|wanted| parts.next().is_some_and(|part| platform::is_same_name(part, wanted)))
}

fn did_you_mean(name: &str, known: &[PathBuf]) -> String {
    let typed = name.to_lowercase();
    let distance = |other: &String| strsim::osa_distance(&typed, &other.to_lowercase());
    let names = known.iter().map(|path| display::name(path));
    let is_near = |other: &String| {
        typed.len() < 256
            && (distance(other) <= typed.len().div_ceil(3)
                || other.to_lowercase().starts_with(&typed))
    };
    names
        .filter(is_near)
        .min_by_key(distance)
        .map_or("give its path".to_owned(), |near| format!("did you mean `{near}`?"))
}

/// The shortest end of the first candidate that no other candidate or known repo has.
fn distinct_end<'a>(candidates: &'a [PathBuf], known: &[PathBuf]) -> &'a Path {
    let Some(first) = candidates.first() else { return Path::new("") };
    let others = || candidates.iter().chain(known).filter(|other| *other != first);
    let mut ends = first.ancestors().skip(1).filter_map(|above| first.strip_prefix(above).ok());
    ends.find(|end| !others().any(|other| ends_with(other, end))).unwrap_or(first)
}

/// The path as one word of a command line. The shells of Windows share no way to quote.
fn typable(path: &Path) -> String {
    let shown = display::show(path, None);
    if cfg!(windows) { shown } else { quote_posix(&shown) }
}
