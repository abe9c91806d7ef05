//! A link to a remote server, and the address on this machine that stands for that server.

use actix_web::http::Uri;
use anyhow::Context;
use sha2::{Digest, Sha256};

use crate::api::one_line;

/// Below the ports that systems hand out for outgoing connections.
const PORTS: std::ops::Range<u16> = 20_000..30_000;

#[derive(Debug, PartialEq)]
pub struct Link {
    /// With no final slash, and spelled one way, so that every link to a server finds the same seats.
    pub server: String,
    /// The page and the fragment.
    pub rest: String,
}

impl Link {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let (address, fragment) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let wanted = "expected an address that begins http:// or https://, such as https://dice.example";
        let uri: Uri = address.parse().ok().context(wanted)?;
        let (scheme, host) = uri.scheme_str().zip(uri.host()).context(wanted)?;
        let usual_port = match scheme {
            "http" => 80,
            "https" => 443,
            _ => anyhow::bail!(wanted),
        };
        let port = uri.port_u16().filter(|port| *port != usual_port).map(|port| format!(":{port}"));

        let path = uri.path();
        let starts = ["/v1/", "/shared/", "/sessions/", "/check"].map(|start| path.find(start));
        let (prefix, page) = path.split_at(starts.into_iter().flatten().min().unwrap_or(path.len()));
        let rest = match (page.strip_prefix("/v1/sessions/"), uri.query()) {
            (Some(session), _) => format!("/#/play/{}", session.split('/').next().unwrap_or_default()),
            _ if page.is_empty() && !fragment.is_empty() => format!("/#{}", one_line(fragment)),
            _ if page.is_empty() => "/".to_owned(),
            (None, Some(query)) => format!("{page}?{query}"),
            (None, None) => page.to_owned(),
        };
        let (host, prefix) = (host.to_ascii_lowercase(), prefix.trim_end_matches('/'));
        Ok(Self { server: format!("{scheme}://{host}{}{prefix}", port.unwrap_or_default()), rest })
    }

    /// A browser keeps storage by host and port. There are too few ports to keep servers apart, since a server can
    /// choose its address, so each gets a name of its own. Browsers resolve all of `.localhost` to loopback.
    pub fn own_name(&self) -> String {
        format!("{}.localhost", const_hex::encode(&Sha256::digest(&self.server)[..12]))
    }

    /// The same at each start, so that the browser finds its seats again.
    pub fn usual_port(&self) -> u16 {
        let hash = Sha256::digest(&self.server);
        PORTS.start + u16::from_be_bytes([hash[30], hash[31]]) % (PORTS.end - PORTS.start)
    }
}

#[cfg(test)]
mod tests {
    use super::Link;

    #[test]
    fn every_link_to_a_server_names_that_server_and_keeps_its_page() -> anyhow::Result<()> {
        for (text, server, rest) in [
            (" https://dice.example/ ", "https://dice.example", "/"),
            ("HTTPS://Dice.Example:443", "https://dice.example", "/"),
            ("http://dice.example:443/#/join/ab/cd", "http://dice.example:443", "/#/join/ab/cd"),
            ("https://a.example/dice/v1/sessions/ab/events/3", "https://a.example/dice", "/#/play/ab"),
            (
                "http://[::1]:7070/sessions/ab/events/3?token=t",
                "http://[::1]:7070",
                "/sessions/ab/events/3?token=t",
            ),
            (
                "https://a.example/shared/t/sessions/ab/events/3",
                "https://a.example",
                "/shared/t/sessions/ab/events/3",
            ),
        ] {
            assert_eq!(Link::parse(text)?, Link { server: server.into(), rest: rest.into() });
        }
        for text in ["", "dice.example", "ftp://dice.example", "https://"] {
            assert!(Link::parse(text).is_err(), "{text}");
        }
        Ok(())
    }

    /// Changing either would lose every seat and key that browsers keep.
    #[test]
    fn the_address_that_stands_for_a_server_is_fixed() -> anyhow::Result<()> {
        let link = Link::parse("https://dice.example")?;
        assert_eq!(
            (link.own_name().as_str(), link.usual_port()),
            ("3573a38ca4c981f15ce0eca8.localhost", 28_381)
        );
        Ok(())
    }
}
