use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

/// The override variable.
pub(crate) struct Override;

impl Signal for Override {
    fn source(&self) -> Source {
        Source::ENV
    }

    fn can_pin(&self) -> bool {
        true
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let request = context.request();
        let name = context.app().override_variable();
        let Some(path) = request.path_var(&name).map(|path| request.real(&path)) else {
            return Reading::abstain(format!("${name} is not set"));
        };
        if let Some(warning) = context.shared_environment() {
            context.warn(warning);
            return Reading::abstain(format!("${name} may have come from another terminal"));
        }
        // A mistyped override must never fall through to a guess.
        let (band, reason) = if path.is_absolute() && request.is_dir(&path) {
            (Confidence::High, format!("${name} names it"))
        } else {
            (
                Confidence::None,
                format!("${name} names {}, which is not a folder", request.show(&path)),
            )
        };
        Claim::new(path, band, reason)
            .pinned()
            .with_remedy(format!("unset or change {name}"))
            .into()
    }
}
