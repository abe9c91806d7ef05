//! A hidden match in which a witness has part in every draw.

use astragal::audit::Audit;
use astragal::client::{self, Command, PlayerKey};
use serde_json::{Value, json};

use super::{play, seen_by, server};
use crate::harness::{Table, WitnessProgram, eventually, keys_in};

#[test]
fn a_required_witness_has_part_in_every_draw_and_its_pledges_hide_the_moves() {
    let server = server();
    let site = client::Server::at(&server.url).unwrap();
    let opened = site.open(json!({}), None).unwrap();
    let session = opened.host.session();
    let created = json!({"session": session.url().rsplit('/').next(), "token": opened.host.token()});
    let ana = Table::of_host(&server.url, created);
    let mut witness = WitnessProgram::required(&ana, &ana);
    let mut bo = session.join("bo", &opened.invite, Some(PlayerKey::random())).unwrap();
    let mut as_bo = |body: Value| bo.send(&Command::new(body)).unwrap();

    ana.send(json!({"type": "open_match", "game": "vault"})).ok();
    as_bo(json!({"type": "join_match"}));
    for name in ["join_match", "begin_match"] {
        super::order(&ana, name).ok();
    }
    assert_eq!(keys_in(&seen_by(&ana)["deal"]["witnessed"]["by"]), [witness.key.clone()]);
    let hidden = as_bo(json!({"type": "play", "move": "hide", "args": {"word": "persimmon"}}));
    let pledge = hidden.verified.witnessed().unwrap().pledge;
    let intent = ana.events()[pledge as usize]["command"]["commands"][0]["intent"].clone();
    let intent = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, intent.as_str().unwrap()).unwrap();
    assert!(intent.len() > 1024 && !String::from_utf8_lossy(&intent).contains("persimmon"));

    witness.kill();
    eventually("the witness is away", || ana.present().is_empty().then_some(()));
    play(&ana, "draw", json!({})).refused(503, "witness_away");
    witness.restart(&[&ana], &[]);
    witness.wait_until_present(&ana);
    play(&ana, "draw", json!({})).ok();
    as_bo(json!({"type": "leave_match"}));
    play(&ana, "open", json!({})).ok();
    let source = include_str!("../../game-files/vault.js").replace('\r', "");
    let audit = Audit::new().with_witness(witness.key.parse().unwrap()).with_game(&source);
    audit.run(ana.get("/export").text.as_bytes()).unwrap();
}
