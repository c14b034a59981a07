//! The order in which the signals are asked.

use std::sync::Arc;

use workdir_core::{Signal, Source};
use workdir_locator::FileSystem;

use crate::BuildError;
use crate::config::Config;
use crate::signals::{Nearest, Override, Recent, Workspace};

/// A host's own signal, and where it goes.
pub(crate) struct Added {
    pub(crate) anchor: Source,
    pub(crate) offset: usize,
    pub(crate) signal: Arc<dyn Signal>,
}

/// A place stays, empty, when its family is compiled out, so that a signal which is placed beside
/// it lands in the same spot under any features.
#[derive(Clone)]
pub(crate) struct Chain(Vec<(Source, Option<Arc<dyn Signal>>)>);

impl Chain {
    pub(crate) fn standard(config: &Config, file_system: &Arc<FileSystem>) -> Self {
        Self(vec![
            (Source::ENV, Some(Arc::new(Override))),
            (Source::BINDING, None),
            (Source::STICKY, None),
            (Source::RECALL, None),
            (Source::GIT, Some(Arc::new(Nearest(Source::GIT)))),
            (Source::VCS, Some(Arc::new(Nearest(Source::VCS)))),
            (Source::RECENT, Some(Arc::new(Recent { within: config.sticky_for() }))),
            (Source::WORKSPACE, Some(Arc::new(Workspace(Arc::clone(file_system))))),
            (Source::CWD, None),
        ])
    }

    pub(crate) fn insert(
        &mut self,
        Added { anchor, offset, signal }: Added,
    ) -> Result<(), BuildError> {
        let index = self
            .0
            .iter()
            .position(|(source, _)| *source == anchor)
            .ok_or(BuildError::UnknownSource(anchor))?;
        self.0.insert(index + offset, (signal.source(), Some(signal)));
        Ok(())
    }

    /// Puts a family's signal in the empty place that has its name.
    #[cfg(any(feature = "session", feature = "recall"))]
    pub(crate) fn fill(&mut self, signal: Arc<dyn Signal>) {
        if let Some((_, place)) =
            self.0.iter_mut().find(|(source, place)| *source == signal.source() && place.is_none())
        {
            *place = Some(signal);
        }
    }

    pub(crate) fn signals(self) -> impl Iterator<Item = Arc<dyn Signal>> {
        self.0.into_iter().filter_map(|(_, signal)| signal)
    }
}
