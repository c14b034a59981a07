//! The finding that both gates give for a change outside the pinned checkout.

use workdir_core::{Checkout, Context, Finding, Severity, Subject, display};

/// `action` leads up to the checkout's name, as "npm would run in" does.
pub fn finding(action: &str, other: &Checkout, pin: &Subject, context: &Context<'_>) -> Finding {
    let (request, pinned) = (context.request(), pin.claim().path());
    let [here, there] = match [other.root(), pinned].map(display::name) {
        [a, b] if a == b => [other.root(), pinned].map(|path| request.show(path)),
        names => names,
    };
    // The pin is the user's, so an agent is never told how to lift it.
    let fix = if context.is_agent() {
        format!("Keep to {}, or tell the user that the task needs {here}", request.show(pinned))
    } else {
        format!("To work in {here}, {}", pin.claim().remedy().unwrap_or("remove the pin"))
    };
    let problem = format!("{action} {here}, but {there} is pinned");
    Finding::new(Finding::OUTSIDE_PIN, Severity::Deny, problem)
        .with_fix(fix)
        .about(other.root(), "")
}
