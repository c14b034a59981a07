//! A consumer that gives each band what it is owed: `cargo run --example every_band`.

use std::error::Error;

use workdir_signals::{Confidence, Request, Workdir};

fn main() -> Result<(), Box<dyn Error>> {
    let answer = Workdir::builder().build()?.resolve(&Request::from_process());
    for warning in answer.warnings() {
        eprintln!("warning: {warning}");
    }
    match answer.confidence() {
        Confidence::High => println!("acting on {}", answer.at_least(Confidence::High)?.display()),
        Confidence::Medium => {
            let repo = answer.at_least(Confidence::Medium)?;
            println!("acting on {}, because {}", repo.display(), answer.reason());
        }
        Confidence::Low => {
            let guess = answer.at_least(Confidence::Low)?;
            println!("did you mean {}? {}", guess.display(), answer.remedy());
        }
        Confidence::None => println!("doing nothing: {}; {}", answer.reason(), answer.remedy()),
    }
    Ok(())
}
