use std::collections::BTreeMap;

use crate::{Finding, Severity, Warning};

/// The severities that the user has chosen for kinds of finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Levels(BTreeMap<&'static str, Severity>);

impl Levels {
    /// The codes that the config may give a level.
    pub const CODES: &[&str] = &[
        Finding::OUTSIDE_PIN,
        Finding::OTHER_CHECKOUT,
        Finding::RUNS_ELSEWHERE,
        Finding::OTHERS_WORK,
        Finding::NO_MANIFEST,
        Warning::OTHER_MANAGER,
        Warning::LINKED_DEPENDENCIES,
        Warning::OUTER_WORKSPACE,
        Finding::WRONG_SUBFOLDER,
        Finding::COMMIT_ELSEWHERE,
        Finding::LIFTS_PIN,
    ];

    /// Gives the findings with this code another severity.
    pub fn set(&mut self, code: &'static str, severity: Severity) {
        self.0.insert(code, severity);
    }

    /// A quiet finding stays quiet, because its call is often a good one.
    pub(crate) fn apply(&self, finding: Finding) -> Finding {
        match self.0.get(finding.code()) {
            Some(&level) if finding.severity() >= Severity::Note => finding.with_severity(level),
            _ => finding,
        }
    }
}
