//! How `&&`, `||`, `|`, `&` and `;` lead from one command to the next.

use super::state::{Branches, Shell};
use super::syntax::Operator;
use workdir_command::{Invocation, Word};

/// The list of pipelines that is being read.
pub(super) struct List {
    at_start: Shell,
    /// What came of the pipelines so far, and the operator that follows them.
    so_far: Option<(Branches, Operator)>,
    pipeline_start: Shell,
    pipeline_first_call: usize,
    pub(super) is_piped: bool,
    pub(super) is_negated: bool,
    /// What the lines stand for that the last command printed into a pipe or a substitution.
    pub(super) printed: Word,
    /// What came of a group that has closed, until the operator after it is read.
    pub(super) group: Option<Branches>,
    /// What came of the list before this one, for a `then` that follows it.
    pub(super) last: Option<Branches>,
}

impl List {
    pub(super) fn new(shell: &Shell, first_call: usize) -> Self {
        Self {
            at_start: shell.clone(),
            so_far: None,
            pipeline_start: shell.clone(),
            pipeline_first_call: first_call,
            is_piped: false,
            is_negated: false,
            printed: Word::unknown(),
            group: None,
            last: None,
        }
    }

    /// Takes in a command that `operator` ends, and returns the shell that the next one starts in.
    pub(super) fn advance(
        &mut self,
        command: Branches,
        operator: Operator,
        calls: &mut [Invocation],
    ) -> Shell {
        // Each part of a pipeline runs in a subshell.
        if operator == Operator::Pipe {
            self.is_piped = true;
            return self.pipeline_start.clone();
        }
        let pipeline = if self.is_piped { Branches::either(&self.pipeline_start) } else { command };
        let pipeline = if self.is_negated { pipeline.negated() } else { pipeline };
        for call in calls.iter_mut().skip(self.pipeline_first_call) {
            call.is_tested |= matches!(operator, Operator::And | Operator::Or);
            call.is_fallback |= matches!(self.so_far, Some((_, Operator::Or)));
        }
        let whole = match self.so_far.take() {
            Some((left, Operator::And)) => {
                Branches { failure: left.failure.merge(&pipeline.failure), ..pipeline }
            }
            Some((left, _)) => {
                Branches { success: left.success.merge(&pipeline.success), ..pipeline }
            }
            None => pipeline,
        };
        let whole = if operator == Operator::Background {
            Branches::certain(&self.at_start)
        } else {
            whole
        };
        let next = match operator {
            Operator::And => whole.success.clone(),
            Operator::Or => whole.failure.clone(),
            _ => whole.merged(),
        };
        let fresh = Self::new(&next, calls.len());
        *self = match operator {
            Operator::And | Operator::Or => {
                Self { at_start: self.at_start.clone(), so_far: Some((whole, operator)), ..fresh }
            }
            _ => Self { last: Some(whole), ..fresh },
        };
        next
    }
}
