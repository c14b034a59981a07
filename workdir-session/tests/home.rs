//! The state machine of a session's home.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use workdir_session::{Home, HomeEvent};

fn worktree() -> impl Strategy<Value = PathBuf> + Clone {
    (0..40).prop_map(|number| PathBuf::from(format!("/trees/{number}")))
}

/// Anything that a session with a home can do without being put somewhere else.
fn work() -> impl Strategy<Value = HomeEvent> {
    prop_oneof![
        worktree().prop_map(HomeEvent::Added),
        worktree().prop_map(HomeEvent::Landed),
        worktree().prop_map(|worktree| HomeEvent::Edited { worktree, had_home: true }),
        Just(HomeEvent::Prompt { merging: Vec::new() }),
    ]
}

/// What decides which checkouts are fenced: whether there is a home, and what is own or open.
fn fences(home: &Home, folder: &Path) -> (bool, Vec<PathBuf>) {
    let open = home.own().chain(home.opened()).map(Path::to_owned).collect();
    (!home.homes(folder).is_empty(), open)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..Default::default()
    })]

    // A read is no event at all, and a `cd` is seen only as where the session stands.
    #[test]
    fn no_run_of_moves_changes_what_is_fenced(
        place in worktree(),
        work in prop::collection::vec(work(), 0..200),
        moves in prop::collection::vec(prop::option::of(worktree()), 1..20),
    ) {
        let mut home = Home::default();
        home.apply(&HomeEvent::Put(Some(place.clone())));
        for event in &work {
            home.apply(event);
        }
        let before = fences(&home, &place);
        for worktree in moves {
            home.apply(&HomeEvent::Stood(worktree.clone()));
            let folder = worktree.unwrap_or("/".into());
            prop_assert_eq!(&fences(&home, &folder), &before);
            prop_assert!(home.homes(&folder).contains(&place.as_path()));
            prop_assert!(home.own().any(|own| own == place));
        }
    }
}

#[test]
fn a_checkout_stays_open_while_a_merge_is_in_progress_there() {
    let mut home = Home::default();
    home.apply(&HomeEvent::Landed("/main".into()));
    home.apply(&HomeEvent::Prompt { merging: vec!["/main".into()] });
    assert_eq!(home.opened().count(), 1);
    home.apply(&HomeEvent::Prompt { merging: Vec::new() });
    assert_eq!(home.opened().count(), 0);
}
