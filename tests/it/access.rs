//! Who may read and write, and the host's commands.

use serde_json::{Value, json};

use crate::harness::{Server, Table, get, post, request};

const ZEROS: &str = "0000000000000000000000000000000000000000000000000000000000000000";

/// The method and path of every route below a session, from the server's own OpenAPI document.
pub fn session_routes(server: &Server) -> Vec<(String, String, Value)> {
    let document = get(&format!("{}/openapi.json", server.url)).ok();
    let mut routes = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        let Some(path) = path.strip_prefix("/v1/sessions/{id}") else { continue };
        let query = match path {
            "/consistency" => "?from=1",
            "/witnesses/answers" => &format!("?challenge={}", &ZEROS[..32]),
            "/witnesses/news" => &format!("?key={ZEROS}&size=0"),
            "/factory/frames" => "?x1=0&y1=0&x2=1&y2=1",
            _ => "",
        };
        for (method, operation) in methods.as_object().unwrap() {
            // Its credential is the checkpoint, and `faults::copies` shows it every kind.
            if operation["operationId"] == "show_checkpoint" {
                continue;
            }
            routes.push((method.to_uppercase(), path.replace("{seq}", "0") + query, operation.clone()));
        }
    }
    assert!(routes.len() >= 18);
    routes
}

/// No token, a made-up one, a removed player's and another session's.
fn strangers(server: &Server, host: &Table) -> [Option<String>; 4] {
    let removed = host.join("bo");
    host.send(json!({"type": "remove_player", "player": 2})).ok();
    [None, Some("player1_00".into()), Some(removed.token), Some(server.table().token)]
        .map(|token| token.map(|token| format!("Bearer {token}")))
}

pub fn try_route(table: &Table, method: &str, path: &str, bearer: Option<&str>) -> crate::harness::Reply {
    let signature = format!("{}==", "A".repeat(86));
    let body = match path {
        "/players" => json!({"name": "eve", "invite": "invite_00"}),
        "/commands" => json!({"type": "roll", "expr": "1d6"}),
        "/presence" => json!({"visit": 0, "place": "dice"}),
        "/qr" => json!({"link": "http://dice.example"}),
        "/witnesses" => json!({"challenge": ZEROS[..32], "key": ZEROS, "signature": signature, "size": 0}),
        _ if path.starts_with("/witnesses/answers") => {
            json!({"pledge": 0, "key": ZEROS, "lost": 0, "signature": signature, "proofs": []})
        }
        _ => json!({"x": 0, "y": 0}),
    };
    let headers: Vec<_> = bearer.map(|bearer| ("authorization", bearer)).into_iter().collect();
    request(method, &format!("{}{path}", table.url), &headers, body.to_string().as_bytes()).unwrap()
}

#[test]
fn to_a_stranger_no_route_of_a_private_session_exists() {
    let server = Server::start();
    let host = server.table_with(json!({"visibility": "private"}));
    let (strangers, size) = (strangers(&server, &host), host.size());
    for (method, path, _) in session_routes(&server) {
        for bearer in &strangers {
            try_route(&host, &method, &path, bearer.as_deref()).refused(404, "no_session");
        }
    }
    assert_eq!(host.size(), size);
}

#[test]
fn a_stranger_reads_an_unlisted_session_but_no_route_lets_one_write() {
    let server = Server::start();
    let host = server.table();
    let (strangers, size) = (strangers(&server, &host), host.size());
    // These streams have no end to wait for.
    let streams = ["/factory/frames", "/factory/overview", "/match/live"];
    for (method, path, operation) in session_routes(&server)
        .into_iter()
        .filter(|route| !streams.iter().any(|stream| route.1.starts_with(stream)))
    {
        for bearer in &strangers {
            let reply = try_route(&host, &method, &path, bearer.as_deref());
            match (path.as_str(), operation["security"] == json!([{"token": []}])) {
                ("/players", _) => drop(reply.refused(403, "bad_invite")),
                (path, _) if path.starts_with("/witnesses/answers") => {
                    drop(reply.refused(409, "no_challenge"))
                }
                ("/qr", _) => drop(reply.ok()),
                (_, true) => drop(reply.refused(401, "unauthorized")),
                _ => assert!(method == "GET" && reply.status == host.get(&path).status, "{method} {path}"),
            }
        }
    }
    assert_eq!(host.size(), size);
}

#[test]
fn the_read_only_token_works_in_a_link_and_a_members_does_not() {
    let server = Server::start();
    let host = server.table_with(json!({"visibility": "private"}));
    let read_token = host.created["read_token"].as_str().unwrap();

    assert_eq!(get(&format!("{}/events?limit=1&token={read_token}", host.url)).ok()["next"], 1);
    get(&format!("{}/events?token={}", host.url, host.token)).refused(404, "no_session");
    host.with_token(read_token).send(json!({"type": "roll", "expr": "1d6"})).refused(403, "forbidden");

    let replaced = host.send(json!({"type": "replace_invite"})).ok();
    host.with_token(read_token).get("").refused(404, "no_session");
    assert_eq!(host.with_token(replaced["read_token"].as_str().unwrap()).size(), host.size());
}

#[test]
fn only_public_sessions_are_listed() {
    let server = Server::start();
    for visibility in ["public", "unlisted", "private", "public"] {
        server.table_with(json!({"name": visibility, "visibility": visibility}));
    }
    let first = get(&format!("{}/v1/sessions?limit=1", server.url)).ok();
    let second = get(&format!("{}/v1/sessions?from={}", server.url, first["next"].as_str().unwrap())).ok();
    for page in [&first, &second] {
        assert_eq!(
            page["sessions"].as_array().unwrap().iter().map(|listed| &listed["name"]).collect::<Vec<_>>(),
            ["public"]
        );
    }
    assert_ne!(first["sessions"], second["sessions"]);
    assert_eq!(second["next"], Value::Null);
}

#[test]
fn a_replaced_invite_or_token_stops_working() {
    let server = Server::start();
    let host = server.table();
    let (bo, players) = (host.join("bo"), format!("{}/players", host.url));

    let invite = host.send(json!({"type": "replace_invite"})).ok()["invite"].clone();
    post(&players, &json!({"name": "cy", "invite": host.created["invite"]})).refused(403, "bad_invite");
    post(&players, &json!({"name": " Bo ", "invite": invite})).refused(409, "name_taken");
    assert_eq!(post(&players, &json!({"name": "cy", "invite": invite})).ok()["player"], 3);

    let rescue = json!({"type": "replace_token", "player": 2});
    let token = host.send_once("k", rescue.clone()).ok()["token"].clone();
    bo.get("/me").refused(401, "unauthorized");
    assert_eq!(host.send_once("k", rescue.clone()).ok()["token"], token);

    bo.with_token(token.as_str().unwrap()).send(json!({"type": "replace_token"})).ok();
    assert_eq!(
        host.send_once("k", rescue).ok()["token"],
        Value::Null,
        "a retry must not learn a later token"
    );
}

#[test]
fn the_servers_log_is_json_and_an_ordinary_game_raises_no_warning() {
    let mut server = Server::start();
    server.table_with(json!({"visibility": "private"})).join("bo").roll("1d6");
    server.terminate();
    assert!(server.log().lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["level"] == "INFO"));
}
