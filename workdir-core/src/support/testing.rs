//! What the crates' tests share.

/// The seed for a property test: `fixed`, unless `WORKDIR_TEST_SEED` picks another.
pub fn seed(fixed: u64) -> u64 {
    std::env::var("WORKDIR_TEST_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(fixed)
}
