//! `astragal play`: what reaches the browser from the server, and who may use the port.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::mpsc;

use serde_json::json;

use crate::harness::{Feed, PATIENCE, Reply, Server, astragal, get, request, run};

struct Play {
    child: Child,
    /// As printed, with its name under `.localhost`.
    link: String,
    host: String,
    /// By number, since only browsers are sure to resolve that name.
    url: String,
}

impl Play {
    fn start(link: &str) -> Self {
        let mut child =
            astragal().args(["play", link, "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let link = line.rsplit(' ').next().unwrap().to_owned();
        let host = link.split('/').nth(2).unwrap().to_owned();
        let url = format!("http://127.0.0.1:{}", host.rsplit(':').next().unwrap());
        Self { child, link, host, url }
    }

    fn ask(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let headers = [&[("host", self.host.as_str())], headers].concat();
        request(method, &format!("{}{path}", self.url), &headers, body.as_bytes()).unwrap()
    }

    fn get(&self, path: &str) -> Reply {
        self.ask("GET", path, &[], "")
    }
}

impl Drop for Play {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// Gives a real key, and answers every other request with `answer`. The channel tells of each closed connection.
fn mock(answer: fn(&str) -> &'static str) -> (String, mpsc::Receiver<String>) {
    let key = json!({"name": "dice.example", "key": include_str!("../frozen/0.1/backup/server.pub").trim()});
    let (listener, (closed, closings)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    let serve = move |mut stream: TcpStream| {
        let head = BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let path = head.collect::<Vec<_>>()[0].split(' ').nth(1).unwrap().to_owned();
        let key = format!("200 OK\r\n\r\n{key}");
        let reply = if path == "/v1/key" { &key } else { answer(&path) };
        write!(stream, "HTTP/1.1 {}", reply.replacen("\r\n", "\r\nConnection: close\r\n", 1)).unwrap();
        if reply.contains("event-stream") {
            stream.read_to_end(&mut Vec::new()).ok();
            closed.send(path).unwrap();
        }
    };
    std::thread::spawn(move || listener.incoming().map(Result::unwrap).for_each(serve));
    (url, closings)
}

#[test]
fn a_game_is_played_through_it_and_a_rolls_page_is_drawn_here() {
    let server = Server::start();
    let play = Play::start(&format!("{}/#/join/ab/cd", server.url));
    assert!(play.link.ends_with("/#/join/ab/cd"), "{}", play.link);
    assert!(play.get("/assets/lib/server.js").text.contains(&json!(server.url).to_string()));

    let opened = play.ask("POST", "/v1/sessions", &[], r#"{"host": "<ana>"}"#).ok();
    let (id, bearer) =
        (opened["session"].as_str().unwrap(), format!("Bearer {}", opened["token"].as_str().unwrap()));
    let mut feed =
        Feed::open(&format!("{}/v1/sessions/{id}/events?from=3", play.url), &[("host", &play.host)]);
    let send = |key, body| {
        let headers = [("authorization", bearer.as_str()), ("idempotency-key", key)];
        play.ask("POST", &format!("/v1/sessions/{id}/commands"), &headers, body)
    };
    let roll = r#"{"type": "roll", "expr": "3d6"}"#;
    assert_eq!(send("a", roll).ok()["event"], feed.next().unwrap());
    assert!(send("a", roll).headers.contains_key("idempotent-replayed"));
    send("b", r#"{"type": "amend", "seq": 3, "add": 2, "note": "flanking"}"#).ok();

    let page = play.get(&format!("/sessions/{id}/events/3"));
    for words in ["<bdi>&#60;ana&#62;</bdi> rolled", "flanking", "/assets/proof/page.js"] {
        assert!(page.text.contains(words), "{words}: {}", page.text);
    }
    assert_eq!(play.get(&format!("/sessions/{id}/events/9")).status, 404);
}

#[test]
fn nothing_that_the_server_sends_can_run() {
    let (url, _) = mock(|path| match path {
        "/v1/script" => "200 OK\r\nContent-Type: text/javascript\r\nService-Worker-Allowed: /\r\n\r\nsteal()",
        "/v1/moved" => "307 Moved\r\nLocation: /v1/script\r\n\r\n",
        "/v1/file" => {
            "200 OK\r\nContent-Type: application/x-ndjson\r\nContent-Disposition: attachment; filename=a.html\r\n\r\n"
        }
        _ => {
            "200 OK\r\nContent-Type: text/html\r\nSet-Cookie: a=b\r\nClear-Site-Data: \"*\"\r\nRefresh: 0\r\n\
             Access-Control-Allow-Origin: *\r\n\r\n<script>steal()</script>"
        }
    });
    let play = Play::start(&url);
    for path in ["/v1/script", "/v1/page"] {
        let Reply { headers, .. } = play.get(path);
        assert_eq!(headers["content-type"], "text/plain; charset=utf-8");
        assert_eq!(headers["x-content-type-options"], "nosniff");
        assert!(headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
        for name in [
            "set-cookie",
            "clear-site-data",
            "refresh",
            "service-worker-allowed",
            "access-control-allow-origin",
        ] {
            assert!(!headers.contains_key(name), "{name}");
        }
    }
    play.get("/v1/moved").refused(502, "unreachable");
    assert_eq!(play.get("/v1/file").headers["content-disposition"], "attachment; filename=\"session.jsonl\"");
    let event = format!("/sessions/{}/events/1", "0".repeat(32));
    for (path, status) in
        [("/", 200), ("/assets/main.js", 200), ("/assets/new.js", 404), ("/docs/", 404), (&event, 502)]
    {
        let reply = play.get(path);
        assert!(reply.status == status && !reply.text.contains("steal"), "{path}: {reply:?}");
    }
}

#[test]
fn only_its_own_pages_may_use_the_port_and_each_server_has_its_own_name() {
    let (one, other) = (Server::start(), Server::start());
    let (play, again, another) =
        (Play::start(&one.url), Play::start(&format!("{}/", one.url)), Play::start(&other.url));
    let name = |play: &Play| play.host.split(':').next().unwrap().to_owned();
    assert!(name(&play) == name(&again) && name(&play) != name(&another));

    get(&format!("{}/v1/key", play.url)).refused(421, "wrong_address");
    let (own, others) = (format!("http://{}", play.host), format!("http://{}", another.host));
    for header in [
        ("origin", others.as_str()),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        play.ask("POST", "/v1/sessions", &[header], "{}").refused(403, "other_site");
    }
    play.ask("POST", "/v1/sessions", &[("origin", &own), ("sec-fetch-site", "same-origin")], "{}").ok();

    let ran = run(astragal().args(["play", &one.url, "--port", play.url.rsplit(':').next().unwrap()]));
    assert!(ran.code == 2 && ran.stderr.contains("--port"), "{ran:?}");
}

#[test]
fn a_silent_feed_is_closed_when_the_browser_closes_its_own() {
    let (url, closings) = mock(|_| "200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: 1\n\n");
    let play = Play::start(&url);
    assert_eq!(Feed::open(&format!("{}/v1/feed", play.url), &[("host", &play.host)]).next(), Some(json!(1)));
    assert_eq!(closings.recv_timeout(PATIENCE).unwrap(), "/v1/feed");
}
