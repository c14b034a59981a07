//! The manual's Rust examples, compiled and run as doc tests.
#![cfg_attr(doctest, doc = include_str!("../../docs/library.md"))]
