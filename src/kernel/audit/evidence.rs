//! A receipt as the server makes it.

use serde::{Serialize, Serializer};

use crate::dice::Roll;
use crate::kernel::game::{Notice, Witnessed};
use crate::kernel::{Event, Rendering};
use crate::proof::Hash;
use crate::proof::encoding::b64;

/// An event with the server's evidence for it: everything that a receipt says, but its address.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub event: Event,
    pub raw: Vec<u8>,
    pub proof: Vec<Hash>,
    pub checkpoint: String,
    pub key: String,
    pub commitment: Option<String>,
    pub next_commitment: Option<String>,
    pub notices: Vec<Notice>,
}

/// Serialises as a [`Receipt`](super::Receipt), in one pass. That type holds JSON text, which takes three.
#[derive(Debug)]
pub struct NewReceipt {
    pub evidence: Evidence,
    pub url: String,
}

#[derive(Serialize)]
struct Fields<'a> {
    event: Rendering<'a>,
    proof: &'a [Hash],
    checkpoint: &'a str,
    key: &'a str,
    url: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    commitment: &'a Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_commitment: &'a Option<String>,
    notices: &'a [Notice],
    #[serde(skip_serializing_if = "Option::is_none")]
    roll: Option<Roll>,
    #[serde(skip_serializing_if = "Option::is_none")]
    witnessed: Option<Witnessed>,
}

impl Serialize for NewReceipt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Evidence { event, raw, proof, checkpoint, key, commitment, next_commitment, notices } =
            &self.evidence;
        let witnessed = event.witnessed();
        let (roll, event, url) = (roll_of(event), Rendering::new(event, raw), &self.url);
        Fields { event, proof, checkpoint, key, url, commitment, next_commitment, notices, roll, witnessed }
            .serialize(serializer)
    }
}

impl Evidence {
    /// The same proof as c2sp.org/tlog-proof, with the event's bytes as its extra data.
    pub fn tlog_proof(&self) -> String {
        let hashes: String = self.proof.iter().map(|hash| format!("{hash}\n")).collect();
        let (extra, index) = (b64::encode(&self.raw), self.event.seq);
        format!("c2sp.org/tlog-proof@v1\nextra {extra}\nindex {index}\n{hashes}\n{}", self.checkpoint)
    }

    /// What a client would read. Saved again, it must be the very same text.
    #[cfg(test)]
    pub fn into_receipt(self, url: String) -> super::Receipt {
        let sent = serde_json::to_string(&NewReceipt { evidence: self, url }).unwrap();
        let receipt = serde_json::from_str(&sent).unwrap();
        assert_eq!(serde_json::to_string(&receipt).unwrap(), sent);
        receipt
    }
}

/// The dice of an event that rolled or revealed some.
pub fn roll_of(event: &Event) -> Option<Roll> {
    event.recompute().ok()??.roll
}
