//! The pin's fence, which both gates keep.

use std::path::Path;
use std::rc::Rc;

use workdir_core::{Checkout, Context, Finding, Request, Review, Severity, Subject, display};

/// A pin, if there are any and all of them fence `checkout`. One of its own project comes first.
pub fn excluding(review: &Review<'_>, checkout: &Checkout) -> Option<Rc<Subject>> {
    let pins = review.pins();
    let first = pins.first()?;
    let context = review.context();
    let chain = context.with_superprojects(checkout);
    if chain.iter().any(|checkout| pins.iter().any(|pin| takes_in(pin, checkout))) {
        return None;
    }
    let added = context.bounds().added;
    if chain.iter().any(|checkout| added.iter().any(|root| root == checkout.root()))
        || pins.iter().all(|pin| is_scratch(checkout.root(), pin.claim().path(), context.request()))
    {
        return None;
    }
    let twin = pins.iter().find(|pin| chain.iter().any(|checkout| is_in_project(pin, checkout)));
    Some(Rc::clone(twin.unwrap_or(first)))
}

/// Whether `checkout` is another checkout of the pinned project.
pub fn is_in_project(pin: &Subject, checkout: &Checkout) -> bool {
    pin.checkout().is_some_and(|pinned| pinned.shares_project_with(checkout))
}

/// A pin takes in the checkouts inside its folder, and a pinned main checkout its worktrees.
fn takes_in(pin: &Subject, checkout: &Checkout) -> bool {
    let folder = pin.claim().path();
    if checkout.root().starts_with(folder) || checkout.main().starts_with(folder) {
        return true;
    }
    pin.checkout()
        .filter(|pinned| pinned.is_healthy())
        .is_some_and(|pinned| pinned == checkout || checkout.is_worktree_of(pinned))
}

/// Whether `root` is in a temp folder that holds neither the pin nor the home folder.
fn is_scratch(root: &Path, pinned: &Path, request: &Request) -> bool {
    request.temp_folders().any(|temp| {
        root.starts_with(&temp)
            && !pinned.starts_with(&temp)
            && !request.home().is_some_and(|home| home.starts_with(&temp))
    })
}

/// `action` leads up to the checkout's name, as "npm would run in" does.
pub fn finding(action: &str, other: &Checkout, pin: &Subject, context: &Context<'_>) -> Finding {
    let (request, pins) = (context.request(), pin.claim().pins());
    let is_alike = pins.iter().any(|path| display::name(path) == display::name(other.root()));
    let name = |path: &Path| if is_alike { request.show(path) } else { display::name(path) };
    let here = name(other.root());
    let there = pins.iter().map(|path| name(path)).collect::<Vec<_>>().join(" and ");
    let verb = if pins.len() == 1 { "is" } else { "are" };
    // The pin is the user's, so an agent is never told how to lift it.
    let fix = if context.is_agent() {
        let paths: Vec<_> = pins.iter().map(|path| request.show(path)).collect();
        format!("Keep to {}, or tell the user that the task needs {here}", paths.join(" and "))
    } else {
        format!("To work in {here}, {}", pin.claim().remedy().unwrap_or("remove the pin"))
    };
    let problem = format!("{action} {here}, but {there} {verb} pinned");
    Finding::new(Finding::OUTSIDE_PIN, Severity::Deny, problem)
        .with_fix(fix)
        .about(other.root(), "")
}
