//! How an agent gets past a stop by repeating its call, and what that opens.

use std::path::Path;
use std::time::SystemTime;

use workdir_core::Finding;
use workdir_core::hash::fingerprint;
use workdir_core::time::to_millis;
use workdir_session::{AgentState, Denial};

use crate::guard::push_front;

const MAX_DENIALS: usize = 1024;
const MAX_WAIVERS: usize = 1024;

/// Marks a checkout in which the agent has insisted on one file.
const ONE_FILE: &str = "one file of";
/// Marks a checkout in which it has insisted on two.
const OPENED: &str = "all of";

/// One sending of a call.
pub(crate) struct Attempt {
    pub(crate) call: u64,
    pub(crate) id: Option<u64>,
    pub(crate) now: SystemTime,
}

impl Attempt {
    /// Whether the same call has been denied for each of `stops`. If so their files are waived,
    /// and if not this denial is remembered.
    ///
    /// A stop that is about no file gets no waiver. Its denial lets that one call through for as
    /// long as it is remembered.
    pub(crate) fn insists(&self, state: &mut AgentState, stops: &[&Finding]) -> bool {
        let mut calls: Vec<_> = stops.iter().map(|stop| self.stopped_for(stop)).collect();
        calls.sort_unstable();
        calls.dedup();
        let mut insists = true;
        for call in calls {
            if let Some(earlier) = state.denied.iter().find(|denial| denial.call == call) {
                // A second hook that is asked about the very same call is not the agent insisting.
                insists &= earlier.id.is_none() || earlier.id != self.id;
            } else {
                insists = false;
                remember(state, Denial { call, id: self.id, at: to_millis(self.now) });
            }
        }
        if insists {
            for stop in stops {
                waive(state, stop);
            }
        }
        insists
    }

    fn stopped_for(&self, stop: &Finding) -> u64 {
        fingerprint([self.call, stop.topic()].map(u64::to_le_bytes).as_flattened())
    }
}

/// Whether the agent has insisted on the finding's file, or has opened its checkout.
pub(crate) fn is_waived(state: &AgentState, finding: &Finding) -> bool {
    let has = |kind, path| state.insisted.contains(&waiver(kind, path));
    finding.file().is_some_and(|file| has(finding.code(), file))
        || finding.fenced().is_some_and(|checkout| has(OPENED, checkout))
}

fn remember(state: &mut AgentState, denial: Denial) {
    // If the oldest always went, a larger batch would lose each denial just before its repeat.
    if state.denied.len() >= MAX_DENIALS {
        state.denied.remove((denial.call % MAX_DENIALS as u64) as usize);
    }
    state.denied.push(denial);
}

fn waive(state: &mut AgentState, stop: &Finding) {
    let Some(file) = stop.file() else { return };
    if is_waived(state, stop) {
        return;
    }
    push_front(&mut state.insisted, waiver(stop.code(), file), MAX_WAIVERS);
    if let Some(checkout) = stop.fenced() {
        let is_second = state.insisted.contains(&waiver(ONE_FILE, checkout));
        let kind = if is_second { OPENED } else { ONE_FILE };
        push_front(&mut state.insisted, waiver(kind, checkout), MAX_WAIVERS);
    }
}

fn waiver(kind: &str, path: &Path) -> u64 {
    fingerprint(&[kind.as_bytes(), path.as_os_str().as_encoded_bytes()].join(&0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use workdir_core::Severity;

    use super::*;

    fn stop(topic: &str) -> Finding {
        Finding::new("test", Severity::Stop, topic)
    }

    /// Whether the call runs.
    fn send(state: &mut AgentState, call: u64, id: u64, findings: &[Finding]) -> bool {
        let stops: Vec<_> = findings.iter().filter(|it| !is_waived(state, it)).collect();
        Attempt { call, id: Some(id), now: SystemTime::UNIX_EPOCH }.insists(state, &stops)
    }

    #[test]
    fn a_finding_that_the_denial_did_not_say_stops_the_repeat() {
        let state = &mut AgentState::default();
        assert!(!send(state, 1, 1, &[stop("a")]));
        assert!(!send(state, 1, 2, &[stop("a"), stop("b")]));
        assert!(send(state, 1, 3, &[stop("b")]));
        assert!(!send(state, 2, 4, &[stop("b")]));
    }

    #[test]
    fn a_batch_larger_than_the_memory_gets_through_in_a_few_rounds() {
        let state = &mut AgentState::default();
        let mut left: Vec<_> = (0..1500).collect();
        for round in 0..6 {
            left.retain(|&call| !send(state, call, round, &[stop("a")]));
        }
        assert_eq!((left.len(), state.denied.len()), (0, MAX_DENIALS));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(23),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn every_stop_can_be_insisted_past_in_any_batch_and_order(
            batch in prop::collection::vec(
                (prop::collection::vec((0..3, 0..9, any::<[bool; 2]>()), 1..4), any::<u8>()),
                1..80,
            ),
        ) {
            let finding = |&(checkout, file, [has_file, is_fenced]): &(i32, i32, [bool; 2])| {
                let root = format!("/{checkout}");
                let mut finding = stop(&root);
                if has_file {
                    finding = finding.with_file(Path::new(&format!("{root}/{file}")));
                }
                if is_fenced { finding.with_fenced(Path::new(&root)) } else { finding }
            };
            let mut calls = Vec::new();
            for (call, (stops, order)) in (0..).zip(&batch) {
                calls.push((order, call, stops.iter().map(finding).collect::<Vec<_>>()));
            }
            let state = &mut AgentState::default();
            // Two hooks see each call.
            for (_, call, stops) in calls.iter().chain(&calls) {
                prop_assert!(!send(state, *call, *call, stops));
            }
            calls.sort_by_key(|call| call.0);
            for (_, call, stops) in calls.iter().chain(&calls) {
                prop_assert!(send(state, *call, call + 1000, stops));
            }
        }
    }
}
