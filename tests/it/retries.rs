//! Retries of the requests that are answered with a token.

use astragal::client::{Command, PlayerKey, Session};
use serde_json::{Value, json};

use crate::harness::{Reply, Server, Table, astragal, must, request};

const KEY: &str = "0f8a3c1e5b7d9246e8c0a1b3d5f79246";
const OTHER_KEY: &str = "1f8a3c1e5b7d9246e8c0a1b3d5f79246";

fn post_once(url: &str, key: &str, body: &Value) -> Reply {
    request("POST", url, &[("idempotency-key", key)], body.to_string().as_bytes()).unwrap()
}

fn replace_token(table: &Table, key: &str, secret: Option<&str>) -> Reply {
    let secret = secret.map(|secret| ("astragal-retry-secret", secret));
    let headers = Vec::from_iter([("idempotency-key", key)].into_iter().chain(secret));
    table.request("POST", "/commands", &headers, br#"{"type":"replace_token"}"#).unwrap()
}

/// Also requires a clean audit.
fn assert_log_lacks(table: &Table, secret: &str) {
    let export = table.get("/export").text;
    assert!(!export.contains(secret) && !table.url.contains(secret));
    must(astragal().args(["audit", &table.url]).env("ASTRAGAL_TOKEN", &table.token));
}

#[test]
fn opening_again_with_the_same_key_gives_the_same_reply() {
    let mut server = Server::start();
    let body = json!({"name": "Friday", "visibility": "private"});
    let open = |server: &Server, key, body| post_once(&format!("{}/v1/sessions", server.url), key, body);
    let created = open(&server, KEY, &body).ok();
    assert_eq!(open(&server, KEY, &body).ok(), created);
    server.restart();
    assert_eq!(open(&server, KEY, &body).ok(), created);

    assert_ne!(open(&server, OTHER_KEY, &body).ok()["session"], created["session"]);
    let other_body = json!({"name": "Saturday"});
    open(&server, KEY, &other_body).refused(422, "key_reused");
    assert!(
        open(&server, &KEY[1..], &body).refused(400, "invalid_command")["detail"].to_string().contains("32")
    );

    let table = Table::of_host(&server.url, created);
    assert_log_lacks(&table, KEY);
    table.send(json!({"type": "replace_token"})).ok();
    open(&server, KEY, &body).refused(422, "key_reused");
}

#[test]
fn openings_that_race_with_one_key_give_one_session() {
    let server = Server::start();
    let open = || post_once(&format!("{}/v1/sessions", server.url), KEY, &json!({})).ok();
    let replies =
        std::thread::scope(|scope| [(); 8].map(|()| scope.spawn(open)).map(|sent| sent.join().unwrap()));
    assert!(replies.iter().all(|reply| *reply == replies[0]), "{replies:?}");
}

#[test]
fn only_the_sender_of_a_join_can_retry_it() {
    let mut server = Server::start();
    let host = server.table_with(json!({"visibility": "private"}));
    let body = json!({"name": "bo", "invite": host.created["invite"]});
    let join = |host: &Table, key: &str| post_once(&format!("{}/players", host.url), key, &body);
    let joined = join(&host, KEY).ok();
    assert_eq!(join(&host, KEY).ok(), joined);
    join(&host, OTHER_KEY).refused(409, "name_taken");
    join(&host, host.events()[3]["key"].as_str().unwrap()).refused(409, "name_taken");

    host.send(json!({"type": "replace_invite"})).ok();
    server.restart();
    let host = host.at(&server.url);
    assert_eq!(join(&host, KEY).ok(), joined);
    assert_eq!(host.get("").ok()["players"].as_array().unwrap().len(), 2);
    assert_log_lacks(&host, KEY);

    host.send(json!({"type": "replace_token", "player": 2})).ok();
    join(&host, KEY).refused(404, "no_session");
}

#[test]
fn only_the_sender_of_a_replacement_gets_the_new_token() {
    let mut server = Server::start();
    let old = server.table_with(json!({}));
    let first = replace_token(&old, "mine", Some(KEY)).ok();
    server.restart();
    let old = old.at(&server.url);
    let again = replace_token(&old, "mine", Some(KEY));
    assert_eq!(again.headers["idempotent-replayed"], "true");
    let again = again.ok();
    assert_eq!([&again["token"], &again["event"]], [&first["token"], &first["event"]]);

    // A thief has the old token and the log.
    let logged_key = first["event"]["key"].as_str().unwrap();
    let hash = logged_key.strip_prefix("mine.").unwrap();
    for key in ["mine", logged_key] {
        for secret in [None, Some(OTHER_KEY), Some(hash), Some(logged_key)] {
            replace_token(&old, key, secret).refused(401, "unauthorized");
        }
    }
    let roll = br#"{"type":"roll","expr":"1d6"}"#;
    let headers = [("idempotency-key", "mine"), ("astragal-retry-secret", KEY)];
    old.request("POST", "/commands", &headers, roll).unwrap().refused(401, "unauthorized");

    let new = old.with_token(first["token"].as_str().unwrap());
    assert_log_lacks(&new, KEY);
    replace_token(&new, "short", Some(&KEY[1..])).refused(400, "invalid_command");
    replace_token(&new, "plain", None).ok();
    replace_token(&new, "plain", None).refused(401, "unauthorized");
    replace_token(&old, "mine", Some(KEY)).refused(401, "unauthorized");
}

#[test]
fn the_rust_client_retries_a_signed_replacement() {
    let server = Server::start();
    let host = server.table_with(json!({}));
    let key = PlayerKey::random();
    let invite = host.created["invite"].as_str().unwrap();
    let mut bo = Session::at(&host.url).unwrap().join("bo", invite, Some(key.clone())).unwrap();
    // This one never hears the answer.
    let mut deaf = bo.session().attach(Some(key)).unwrap();

    let command = Command::new(json!({"type": "replace_token"}));
    bo.send(&command).unwrap();
    assert!(deaf.send(&command).unwrap().repeated);
    assert_eq!(deaf.token(), bo.token());
    assert_log_lacks(&host, bo.token());
}
