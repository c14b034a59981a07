//! A signal of your own: `OPEN_FILE=/path/to/a/file cargo run --example own_signal`.

use std::error::Error;

use workdir_signals::{Claim, Confidence, Context, Reading, Request, Signal, Source, Workdir};

/// At a parent, the repo of the file that the editor has open.
struct Editor;

impl Signal for Editor {
    fn source(&self) -> Source {
        Source::new("editor")
    }

    fn read(&self, context: &Context<'_>) -> Reading {
        if !context.at_parent() {
            return Reading::abstain("the checkout you stand in comes first");
        }
        let file =
            context.request().path_var("OPEN_FILE").and_then(|file| file.canonicalize().ok());
        match file.and_then(|file| context.locator().holding(&file, context.request())) {
            Some(checkout) => {
                Claim::new(checkout.root(), Confidence::Medium, "its file is open").into()
            }
            None => Reading::abstain("no file of a repo is open"),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let workdir = Workdir::builder().signal_before(Source::GIT, Editor).build()?;
    let answer = workdir.resolve(&Request::from_process());
    println!("{} ({})", answer.at_least(Confidence::Medium)?.display(), answer.source());
    Ok(())
}
