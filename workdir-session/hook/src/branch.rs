//! Noticing that a checkout's branch has changed under a session.

use workdir_command::{Change, VcsCall};
use workdir_core::{Checkout, Context};
use workdir_session::{ExactPath, SeenBranch};

/// A call by which the session itself changes the branch of a checkout.
pub(crate) struct Switch {
    checkout: ExactPath,
    /// The new branch, if the call names it.
    to: Option<String>,
}

impl Switch {
    /// The switches in the context's command, in order.
    pub(crate) fn all(context: &Context<'_>) -> Vec<Self> {
        let calls = workdir_shell::invocations(context);
        calls.iter().filter_map(|call| Self::of(&call.effects().vcs?, context)).collect()
    }

    fn of(vcs: &VcsCall, context: &Context<'_>) -> Option<Self> {
        let may_switch = match &*vcs.name {
            "git checkout" | "git switch" => vcs.pathspecs.is_empty(),
            "git branch" => vcs.has_option(&["-m", "-M", "--move"]),
            name => {
                vcs.change != Change::Nothing
                    && ["git rebase", "git bisect", "git stash branch", "gh pr", "jj "]
                        .iter()
                        .any(|start| name.starts_with(start))
            }
        };
        if !may_switch {
            return None;
        }
        let checkout = context.touched_by(vcs.repositories.last()?)?;
        let to = vcs.new_branch.clone().filter(|name| !name.starts_with(['-', '@']));
        Some(Self { checkout: ExactPath(checkout.root().to_owned()), to })
    }

    pub(crate) fn apply(&self, seen: &mut Option<SeenBranch>) {
        if seen.as_ref().is_some_and(|seen| seen.checkout == self.checkout) {
            let checkout = self.checkout.clone();
            *seen = self.to.clone().map(|name| SeenBranch { checkout, name, switched: true });
        }
    }
}

/// Records the branch that `checkout` is on, and gives the one that the session expected if that
/// was another.
pub(crate) fn look(seen: &mut Option<SeenBranch>, checkout: Option<&Checkout>) -> Option<String> {
    let before = seen.take();
    let checkout = checkout?;
    let root = ExactPath(checkout.root().to_owned());
    if let Some(name) = checkout.branch() {
        *seen = Some(SeenBranch { checkout: root.clone(), name: name.to_owned(), switched: false });
    }
    let before = before.filter(|before| before.checkout == root)?;
    let is_expected = match checkout.branch() {
        Some(now) => {
            before.name == now || (before.switched && before.name.ends_with(&format!("/{now}")))
        }
        None => before.switched,
    };
    if is_expected { None } else { Some(before.name) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(branch: &str) -> Checkout {
        Checkout::new("/api", "git").with_branch(Some(branch.to_owned()))
    }

    #[test]
    fn only_a_switch_by_someone_else_is_news() {
        let switch = |to: Option<&str>| Switch {
            checkout: ExactPath("/api".into()),
            to: to.map(str::to_owned),
        };
        let seen = &mut None;
        assert_eq!(look(seen, Some(&on("main"))), None);
        assert_eq!(look(seen, Some(&on("theirs"))).as_deref(), Some("main"));
        switch(Some("origin/mine")).apply(seen);
        assert_eq!(look(seen, Some(&on("mine"))), None);
        switch(None).apply(seen);
        assert_eq!(look(seen, Some(&on("main"))), None);
        switch(Some("mine")).apply(seen);
        assert_eq!(look(seen, Some(&on("theirs"))).as_deref(), Some("mine"));
    }
}
