//! Programs written against the first release, which must keep working. Never edit them.
#![cfg(test)]

#[expect(dead_code, reason = "its `main` reads the real environment, so it is only compiled")]
mod every_band;
mod extend;
#[expect(dead_code, reason = "as above")]
mod own_signal;
