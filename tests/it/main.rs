//! Tests that drive the real binary. They link as one program, which keeps builds short.

// A failed `unwrap` is how a test's helper reports.
#![allow(clippy::unwrap_used)]

mod harness;

mod access;
mod arena;
mod authors;
mod bots;
mod checks;
mod client;
mod cluster;
mod commands;
mod company;
mod deploy;
mod dice;
mod durability;
mod errors;
mod factory;
mod faults;
mod feeds;
mod frozen;
mod layers;
mod leaks;
mod lifecycle;
mod limits;
mod locality;
mod log;
mod matches;
mod operator;
mod people;
mod play;
mod posts;
mod readme;
mod retries;
mod sharing;
mod sizes;
mod snapshot_tags;
mod watch;
mod witnessing;
