//! Which hosts in an address stand for this machine.

use std::net::IpAddr;

/// Any other name can be pointed at this machine by whoever owns it. An IPv6 address may have its brackets.
pub fn is_loopback_host(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
