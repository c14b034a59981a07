//! Where the registry comes from.

use std::path::Path;
use std::rc::Rc;

use workdir_core::display::show_url;
use workdir_core::files;
use workdir_core::time::ago;
use workdir_core::{Context, MemoKey, Request, Warning};

use crate::loaded::{Loaded, MAX_REGISTRY, unavailable};
use crate::options::hide_url;
use crate::{Options, Registry};

/// The `recall` signal.
#[derive(Clone, Debug)]
pub struct Recall {
    pub(crate) options: Options,
    memo_key: MemoKey,
    #[cfg(feature = "http")]
    http: Option<std::sync::Arc<crate::flights::Flights>>,
}

impl Recall {
    /// The signal, reading only a registry file.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            memo_key: MemoKey::unique(),
            #[cfg(feature = "http")]
            http: None,
        }
    }

    /// Lets it ask the service. The feature alone does not, because Cargo turns a feature on for
    /// every user of a crate once any of them asks for it.
    ///
    /// The threads that use this signal, or clones of it, share one request at a time. None waits
    /// for longer than [`Options::timeout`].
    #[cfg(feature = "http")]
    #[must_use]
    pub fn with_http(mut self) -> Self {
        self.http = Some(Default::default());
        self.memo_key = MemoKey::unique();
        self
    }

    /// The registry, if there is one to be had, and what went wrong in getting it.
    pub fn registry(&self, context: &Context<'_>) -> (Option<Registry>, Option<Warning>) {
        let loaded = self.load(context);
        (loaded.registry.clone(), loaded.warning.clone())
    }

    /// Loads once in a run, or twice if its command goes between a checkout and a parent.
    pub(crate) fn load(&self, context: &Context<'_>) -> Rc<Loaded> {
        struct Memo<const AT_PARENT: bool>(Rc<Loaded>);
        let load = || Rc::new(self.load_afresh(context));
        if context.at_parent() {
            Rc::clone(&context.memo_for(self.memo_key, || Memo::<true>(load())).0)
        } else {
            Rc::clone(&context.memo_for(self.memo_key, || Memo::<false>(load())).0)
        }
    }

    fn load_afresh(&self, context: &Context<'_>) -> Loaded {
        let request = context.request();
        let configured = || self.options.file.as_deref().map(|file| request.absolute(file));
        if let Some(file) = request.path_var("WORKDIR_RECALL_FILE").or_else(configured) {
            return load_file(&file, request);
        }
        let url = request.var("WORKDIR_RECALL_URL").map(|url| url.to_string_lossy());
        let Some(url) = url.as_deref().or(self.options.url.as_deref()).map(str::trim) else {
            return Loaded {
                origin: "neither recall.url nor recall.file is set".to_owned(),
                ..Loaded::default()
            };
        };
        #[cfg(feature = "http")]
        if let Some(flights) = &self.http {
            return crate::cache::load(url, &self.options, flights, context);
        }
        let origin = format!("this program does not use HTTP, so it cannot ask {}", show_url(url));
        let warning = context.at_parent().then(|| unavailable(origin.clone(), "set recall.file"));
        Loaded { origin, warning, ..Loaded::default() }
    }
}

fn load_file(file: &Path, request: &Request) -> Loaded {
    let bytes = files::read(file, MAX_REGISTRY).map_err(|error| error.to_string());
    let shown = hide_url(request.show(file));
    match bytes
        .and_then(|bytes| Registry::parse(&bytes, request).map_err(|error| error.to_string()))
    {
        Ok(registry) => {
            let saved =
                file.metadata().and_then(|metadata| metadata.modified()).unwrap_or(request.now());
            let origin = format!("{shown}, saved {}", ago(saved, request.now()));
            Loaded { registry: Some(registry.resolved(request)), origin, ..Loaded::default() }
        }
        Err(why) => {
            let problem = format!("cannot use the registry {shown}: {why}");
            let warning = unavailable(problem, "correct it, or unset recall.file");
            Loaded { warning: Some(warning), ..Loaded::default() }
        }
    }
}
