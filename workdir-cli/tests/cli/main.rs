//! The real binary, in a scratch home with a clean environment.
#![cfg(test)]

mod answers;
mod faults;
mod gate;
mod hook;
mod manual;
mod observe;
mod prompt;
mod sandbox;
mod sessions;
mod setup;
mod terminal;
