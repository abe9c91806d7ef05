//! The server: durable logs, the sessions that run on them, and their HTTP interface.

mod games;
pub mod http;
pub mod pages;
pub mod service;
pub mod store;

pub use games::{Served, page_parts};
