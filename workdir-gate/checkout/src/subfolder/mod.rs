//! Calls that must fail or go astray as they are written, and would work from one other folder.

mod elsewhere;
mod failed_cd;
mod missing;
mod repeated;
mod scripts;

use std::path::{Path, PathBuf};

use workdir_core::{Finding, Review, Severity, display};

use crate::calls::Calls;

/// Bounds the `stat` calls for one command.
const MAX_PATHS: usize = 32;

pub(crate) fn finding(review: &Review<'_>, calls: &Calls<'_>) -> Option<Finding> {
    failed_cd::finding(calls, review)
        .or_else(|| missing::of_tool(review))
        .or_else(|| repeated::finding(review.context().cwd(), &review.tool_writes(), review))
        .or_else(|| of_command(calls, review))
}

fn of_command(calls: &Calls<'_>, review: &Review<'_>) -> Option<Finding> {
    let mut created: Vec<&PathBuf> = Vec::new();
    let mut words_left = MAX_PATHS;
    let mut is_package_edited = false;
    for (call, effects) in calls {
        let mut finding = missing::of_call(call, effects, &created, &mut words_left, review)
            .or_else(|| repeated::finding(effects.folder.as_deref()?, &effects.created, review));
        if finding.is_none() && !is_package_edited {
            finding = scripts::finding(call, effects, review);
        }
        // After a call that may make anything, the disk says nothing of what the next one finds.
        if finding.is_some() || effects.creates_unknown {
            return finding;
        }
        created.extend(&effects.created);
        is_package_edited |= effects.written.iter().any(|path| path.ends_with("package.json"));
    }
    None
}

/// A note on `path`, which was reached from `folder`.
fn path_note(problem: String, folder: &Path, path: &Path) -> Finding {
    Finding::new(Finding::WRONG_SUBFOLDER, Severity::Note, problem)
        .with_fix(format!("Relative paths start at {}", display::show(folder, None)))
        .about(path, "path")
}
