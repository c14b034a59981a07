//! Which checkout a call of git or jj really acts on.

use workdir_core::{Checkout, Context};

use super::VcsCall;

impl VcsCall {
    /// The checkout that it acts on when it is run in `checkout`, if that is another one.
    pub fn acts_elsewhere(&self, checkout: &Checkout, context: &Context<'_>) -> Option<Checkout> {
        let is_jj = self.name.starts_with("jj");
        let root = match checkout.git_acts_on() {
            Some(other) if !is_jj => other,
            _ if is_jj == (checkout.vcs() == "jj") => return None,
            // Each tool walks up to its own marker, and passes over the other's.
            _ => {
                let marker = if is_jj { ".jj" } else { ".git" };
                checkout.root().ancestors().find(|folder| folder.join(marker).exists())?
            }
        };
        context.touched_by(root).filter(|other| other != checkout)
    }
}
