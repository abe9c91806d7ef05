//! The witnesses that one request asked for. The server has seen its seed, so it must not be free to use others.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Error;
use crate::kernel::audit::story::list;
use crate::kernel::witnesses::Named;
use crate::kernel::{Event, Violation, in_order};
use crate::proof::WitnessKey;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Terms {
    witness: Option<WitnessKey>,
    required: Vec<WitnessKey>,
}

impl Terms {
    pub fn of(body: &Value) -> Result<Self, Error> {
        let unusable = |field: &'static str| move |error| Error::Usage(format!("field `{field}`: {error}"));
        let witness = Deserialize::deserialize(&body["witness"]).map_err(unusable("witness"))?;
        let required: Option<_> =
            Deserialize::deserialize(&body["required"]).map_err(unusable("required"))?;
        Ok(Self { witness, required: in_order(required.unwrap_or_default()) })
    }

    /// Bytes that differ for any other terms. With no witness there are none.
    pub fn to_bytes(&self) -> Vec<u8> {
        let own = self.witness.iter().flat_map(|key| key.0.into_iter().chain([0]));
        own.chain(self.required.iter().flat_map(|key| key.0)).collect()
    }

    /// Requires an event that drew to have had these witnesses.
    pub fn check(&self, event: &Event) -> Result<(), Violation> {
        let required: Vec<_> =
            event.named_witnesses().filter(|named| named.required).map(|named| named.key).collect();
        if required != self.required {
            let words = |keys: &[WitnessKey]| if keys.is_empty() { "none".to_owned() } else { list(keys) };
            let reason = "its required witnesses are not those that the request named";
            return Err(Violation::differs(reason, words(&self.required), words(&required)));
        }
        if Named::are_as_asked(event.named_witnesses(), event.actor, self.witness) {
            return Ok(());
        }
        Err(Violation::new(match self.witness {
            Some(_) => "it lacks the sender's own witness",
            None => "it has a witness that nobody asked for, whose key may have been picked for its result",
        }))
    }
}
