//! Places one thread's folders and calls. Sessions repeat both, so the answers are remembered.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use workdir_agents::{ToolCall, Touch, touches};
use workdir_core::{Confidence, Request};

use crate::attributor::{Attribution, Attributor, Location};
use crate::cache::{Cache, hash};

/// The repos that a call touches, the one that counts most last, and whether each is a fallback.
pub(super) type Touches = Arc<[(Arc<Location>, Touch, bool)]>;

pub(super) struct Placer<'a> {
    attributor: &'a Attributor<'a>,
    request: &'a Request,
    commands: Cache<Touches>,
    paths: Cache<Option<Arc<Location>>>,
    folders: Cache<Option<Arc<Location>>>,
    cwds: Cache<Option<Arc<Location>>>,
    /// Equal locations share one allocation, so that comparing pointers is enough.
    locations: HashSet<Arc<Location>>,
    /// So do equal lists of touches, of which there are few.
    lists: Cache<Touches>,
    /// The last folder that a session stood in, and its location.
    last_cwd: (OsString, Option<Arc<Location>>),
}

impl<'a> Placer<'a> {
    pub(super) fn new(attributor: &'a Attributor<'a>, request: &'a Request) -> Self {
        Self {
            attributor,
            request,
            commands: Cache::new(),
            paths: Cache::new(),
            folders: Cache::new(),
            cwds: Cache::new(),
            locations: HashSet::default(),
            lists: Cache::new(),
            last_cwd: Default::default(),
        }
    }

    /// What the command with this key touches, if it has been placed.
    pub(super) fn known_command(&self, key: u64) -> Option<Touches> {
        self.commands.get(key)
    }

    /// What a call that runs a command touches. Calls with the same `key` touch the same.
    pub(super) fn command(&mut self, call: &ToolCall, key: u64) -> Touches {
        if let Some(known) = self.commands.get(key) {
            return known;
        }
        let touches = self.touches(call);
        self.commands.keep(key, touches)
    }

    /// Where a session is that stands in `cwd`.
    pub(super) fn visit(&mut self, cwd: &Path) -> Option<&Arc<Location>> {
        if self.last_cwd.0 != cwd.as_os_str() {
            let key = hash(cwd.as_os_str());
            let location = self.cwds.get(key).unwrap_or_else(|| {
                let location = self.cwd(cwd);
                self.cwds.keep(key, location)
            });
            self.last_cwd = (cwd.into(), location);
        }
        self.last_cwd.1.as_ref()
    }

    /// Standing in a folder that has been deleted from its checkout is low.
    fn cwd(&mut self, cwd: &Path) -> Option<Arc<Location>> {
        let location = self.folder(cwd)?;
        if let Location::Resolved(place) = &*location
            && !cwd.is_dir()
            && cwd.starts_with(&place.checkout)
            && place.checkout.join(".git").exists()
        {
            let place = Attribution {
                checkout: place.checkout.clone(),
                main: place.main.clone(),
                band: Confidence::Low,
            };
            return Some(self.share(Location::Resolved(Arc::new(place))));
        }
        Some(location)
    }

    pub(super) fn touches(&mut self, call: &ToolCall) -> Touches {
        let targets = call.targets_with(self.request, &|path| self.attributor.kind_of(path).ok());
        let first = touches(&targets, |path| self.touched(path));
        // A folder that is gone may never be placed, and then the next path decides.
        let is_found = |location: &Arc<Location>| matches!(**location, Location::Resolved(_));
        let fallback = if first.is_empty() || first.iter().any(|(location, _)| is_found(location)) {
            Vec::new()
        } else {
            touches(&targets, |path| self.touched(path).filter(is_found))
        };
        let first = first.iter().rev().map(|(location, kind)| (location, *kind, false));
        let fallback = fallback.iter().rev().map(|(location, kind)| (location, *kind, true));
        let list = first.chain(fallback);
        let key = list.clone().fold(0, |key, (location, kind, is_fallback)| {
            hash((key, Arc::as_ptr(location), kind as u8, is_fallback))
        });
        if let Some(known) = self.lists.get(key) {
            return known;
        }
        let owned =
            list.map(|(location, kind, is_fallback)| (Arc::clone(location), kind, is_fallback));
        self.lists.keep(key, owned.collect())
    }

    /// A weak checkout moves no session.
    fn touched(&mut self, path: &Path) -> Option<Arc<Location>> {
        let key = hash(path.as_os_str());
        if let Some(known) = self.paths.get(key) {
            return known;
        }
        let is_firm = |location: &Arc<Location>| match &**location {
            Location::Resolved(place) => place.band >= Confidence::Medium,
            Location::Gone { .. } => true,
        };
        let location = self.path(path).filter(is_firm);
        self.paths.keep(key, location)
    }

    fn path(&mut self, path: &Path) -> Option<Arc<Location>> {
        let kind = self.attributor.kind_of(path);
        let is_file = match kind {
            Ok(kind) => kind.is_file(),
            Err(_) => path.extension().is_some(),
        };
        // A file is where its folder is, and the folder has usually been placed already.
        if is_file && let Some(folder) = path.parent() {
            return if self.attributor.ignores(path) { None } else { self.folder(folder) };
        }
        if kind == Err(ErrorKind::NotFound) {
            let location = self.attributor.locate_missing(path)?;
            return Some(self.share(location));
        }
        self.folder(path)
    }

    fn folder(&mut self, folder: &Path) -> Option<Arc<Location>> {
        let key = hash(folder.as_os_str());
        if let Some(known) = self.folders.get(key) {
            return known;
        }
        let location = self.attributor.locate(folder).map(|location| self.share(location));
        self.folders.keep(key, location)
    }

    fn share(&mut self, location: Location) -> Arc<Location> {
        let shared = self.locations.get(&location).cloned().unwrap_or_else(|| Arc::new(location));
        self.locations.insert(Arc::clone(&shared));
        shared
    }
}
