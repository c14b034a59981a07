//! Refiling a session whose folder held another project than it does today.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use workdir_core::{Confidence, paths};

use crate::attributor::{Attribution, Attributor, Location};
use crate::remotes::InView;
use crate::session::SessionLog;

pub(super) struct Past<'a> {
    attributor: &'a Attributor<'a>,
    in_view: &'a InView,
    today: HashMap<OsString, Today>,
}

/// What is at a checkout's path now.
struct Today {
    remote: Option<String>,
    /// When the clone was made, unless it may have been moved here since.
    here_since: Option<SystemTime>,
    is_gone: bool,
}

impl Today {
    fn read(place: &Attribution, attributor: &Attributor<'_>) -> Self {
        let is_gone = attributor.checkout_at(&place.checkout).is_none();
        let root = if is_gone { &place.main } else { &place.checkout };
        let remote = attributor.checkout_at(root).and_then(|now| now.remote().map(str::to_owned));
        let mut here_since = root.join(".git").metadata().and_then(|git| git.created()).ok();
        if remote.as_deref().is_some_and(|remote| attributor.has_moved(remote)) {
            here_since = None;
        }
        Self { remote, here_since, is_gone }
    }
}

impl<'a> Past<'a> {
    pub(super) fn new(attributor: &'a Attributor<'a>, in_view: &'a InView) -> Self {
        Self { attributor, in_view, today: HashMap::new() }
    }

    pub(super) fn refile(&mut self, session: &mut SessionLog) {
        let logged = logged_remote(session);
        let visits = session.visits.iter_mut().map(|visit| (&mut visit.location, visit.seen.last));
        let touches = session.touches.iter_mut().map(|touch| (&mut touch.location, touch.time));
        for (location, time) in visits.chain(touches) {
            let Location::Resolved(place) = &**location else { continue };
            let logged = logged.as_ref().filter(|(checkout, _)| *checkout == place.checkout);
            let time = time.unwrap_or(SystemTime::UNIX_EPOCH);
            if let Some(then) = self.place_then(place, time, logged.map(|(_, remote)| &**remote)) {
                *location = Arc::new(Location::Resolved(Arc::new(then)));
            }
        }
    }

    /// The place as it was at `time`, if it was another project's.
    fn place_then(
        &mut self,
        place: &Attribution,
        time: SystemTime,
        logged: Option<&str>,
    ) -> Option<Attribution> {
        let attributor = self.attributor;
        let seen = attributor.seen_at(&place.checkout);
        if logged.is_none() && seen.is_empty() {
            return None;
        }
        let key = place.checkout.clone().into();
        let today = self.today.entry(key).or_insert_with(|| Today::read(place, attributor));
        // A clone that was here already has at most changed its remote's URL.
        if today.here_since.is_some_and(|since| since <= time) && !(today.is_gone && seen.len() > 1)
        {
            return None;
        }
        let main = if let Some(remote) = logged {
            if today.remote.as_deref() == Some(remote) {
                return None;
            }
            self.only_with_remote(remote)
        } else {
            let index = seen.iter().position(|known| known.seen() <= time);
            let index = index.unwrap_or(seen.len() - 1);
            let then = seen[index];
            let is_same = match then.remote() {
                Some(remote) => today.remote.as_deref() == Some(remote),
                None if then.main() == place.main => true,
                None => attributor
                    .checkout_at(then.main())
                    .is_some_and(|main| attributor.main_of(&main) == place.main),
            };
            // A checkout that is gone was placed by its latest record.
            if is_same || (today.is_gone && index == 0) {
                return None;
            }
            if then.may_have_lasted_until(time) {
                let main = attributor.place_removed(then).map(|place| place.main);
                let other = main.filter(|main| *main != place.main);
                other.or_else(|| self.only_with_remote(then.remote()?))
            } else {
                None
            }
        };
        let checkout = place.checkout.clone();
        Some(match main {
            Some(main) => Attribution { checkout, main, band: place.band },
            None => Attribution { checkout, main: place.main.clone(), band: Confidence::Low },
        })
    }

    fn only_with_remote(&self, remote: &str) -> Option<PathBuf> {
        self.attributor.only_with_remote(remote, Some(self.in_view))
    }
}

/// The checkout that the session started in, and the remote that it logged there.
fn logged_remote(session: &SessionLog) -> Option<(PathBuf, String)> {
    let remote = session.remote.clone()?;
    let Location::Resolved(place) = &*session.visits.first()?.location else { return None };
    let cwd: &Path = session.cwd.as_deref()?;
    paths::real(cwd).starts_with(&place.checkout).then(|| (place.checkout.clone(), remote))
}
