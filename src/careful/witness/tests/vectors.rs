//! The published vectors, which were worked out apart from this code.

use super::*;
use crate::test_vectors::text;

#[test]
fn a_pledge_its_answers_and_its_events_match_the_vectors() {
    let vectors: Value =
        serde_json::from_str(include_str!("../../../../tests/cases/witnesses.json")).unwrap();
    let bytes = |hex: &Value| const_hex::decode(text(hex)).unwrap();
    let site = session_key().site();
    assert_eq!((&*site.server, &*site.origin), (text(&vectors["server"]), text(&vectors["origin"])));
    let raw = bytes(&vectors["pledge"]["raw_hex"]);
    let open = OpenPledge::of(site.clone(), Event::decode(&raw).unwrap(), Hash::of_leaf(&raw)).unwrap();
    assert_eq!(json!(open.root), vectors["pledge"]["root"]);

    let mut answers = Vec::new();
    for witness in vectors["witnesses"].as_array().unwrap() {
        let (secret, player) =
            (text(&witness["key_file"]).parse().unwrap(), witness["player"].as_u64().unwrap());
        let hello = Hello::new(&site, player as Actor, &secret, Challenge([3; 16]), Cursor::default());
        assert_eq!(json!(hello), witness["hello"]);
        assert_eq!(json!(open.answer(&secret, 0)), witness["answer"]);
        answers.push(open.check(&open.answer(&secret, 0)).unwrap());
    }
    let (settlements, events) = (open.settlements(&answers), vectors["events"].as_array().unwrap());
    assert_eq!((settlements.len(), events.len()), (3, 3));
    for (settlement, vector) in settlements.into_iter().zip(events) {
        let event = Event::decode(&bytes(&vector["raw_hex"])).unwrap();
        settlement.verify(&site, &event).unwrap();
        assert_eq!(
            (event.settlement.as_deref(), event.encode()),
            (Some(&settlement), bytes(&vector["raw_hex"]))
        );
        assert_eq!(
            json!([event.link(), event.roll_seed()]),
            json!([vector["mixed_link"], vector["roll_seed"]])
        );
    }
}
