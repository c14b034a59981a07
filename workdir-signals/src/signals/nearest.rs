use workdir_core::{Claim, Confidence, Context, Reading, Signal, Source};

/// The nearest checkout, as `git` when it is git's and as `vcs` when it is not.
pub(crate) struct Nearest(pub(crate) Source);

impl Signal for Nearest {
    fn source(&self) -> Source {
        self.0
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        let Some(checkout) = context.checkout() else {
            return Reading::abstain("this folder is in no checkout");
        };
        let root = checkout.root();
        let vcs = checkout.vcs();
        if (vcs == "git") != (self.0 == Source::GIT) {
            return Reading::abstain(format!("the nearest checkout is kept by {vcs}"));
        }
        let Some(weakness) = checkout.weakness() else {
            return Claim::new(
                root,
                Confidence::Medium,
                format!("it is the nearest {vcs} checkout"),
            )
            .into();
        };
        context.warn(weakness.clone());
        let reason = format!("it is the nearest {vcs} checkout, but a weak one");
        Claim::new(root, Confidence::Low, reason)
            .with_remedy(format!(
                "see the warning, or pin it with `{} bind PATH`",
                context.app().command()
            ))
            .into()
    }
}
