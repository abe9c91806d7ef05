//! Opening, finding and joining sessions.

use actix_web::HttpRequest;
use actix_web::http::StatusCode;

use crate::api::{
    CreateSession, Created, Join, Joined, Me, ServerKey, SessionInfo, SessionPage, SessionsQuery,
};
use crate::server::http::Duty;
use crate::server::http::body::Body;
use crate::server::http::caller::{Query, Site, address, retry_secret};
use crate::server::http::operation::{Access, Operation};
use crate::server::http::reply::{Json, Reply};
use crate::server::service::Caller;

const KEY_HEADER: &str = "Idempotency-Key";
const ABOUT_KEY: &str = "Makes a retry safe: the same key and body give the same reply, token included. \
                         So it is a secret, of 32 to 255 random characters.";

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/key", "get_key", key)
            .about("The server's public key\n\nKeep it: receipts and exports verify with nothing else.")
            .gives::<ServerKey>(),
        Operation::post("/v1/sessions", "create_session", create)
            .about("Open a session\n\nA request that is not local needs the creation token, unless creation is open.")
            .access(Access::Depends)
            .header(KEY_HEADER, ABOUT_KEY)
            .takes::<CreateSession>()
            .status(201)
            .gives::<Created>(),
        Operation::get("/v1/sessions", "list_sessions", list)
            .about("The public sessions")
            .query::<SessionsQuery>()
            .gives::<SessionPage>(),
        Operation::get("/v1/sessions/{id}", "get_session", info)
            .about("A session's name, options, size and players")
            .gives::<SessionInfo>(),
        Operation::post("/v1/sessions/{id}/players", "join_session", join)
            .about("Join with an invite")
            .access(Access::Anyone)
            .header(KEY_HEADER, ABOUT_KEY)
            .takes::<Join>()
            .status(201)
            .gives::<Joined>(),
        Operation::get("/v1/sessions/{id}/me", "get_me", me)
            .about("The caller's number, next nonce and open commitments")
            .access(Access::Token)
            .gives::<Me>(),
    ]
}

async fn key(site: Site) -> Reply {
    let key = site.service.key().verifier();
    Json::of(&ServerKey { name: key.name().to_owned(), key: key.to_string() }).ok()
}

async fn create(site: Site, request: HttpRequest, Body(options): Body<CreateSession>) -> Reply {
    site.authorise(&request, Duty::Create)?;
    site.limits.admit_creation(address(&request, &site.settings))?;
    let key = retry_secret(&request, KEY_HEADER)?;
    Json::of(&site.service.create(options, key).await?).with_status(StatusCode::CREATED)
}

async fn list(site: Site, Query(query): Query<SessionsQuery>) -> Reply {
    Json::of(&site.service.public_sessions(query).await?).ok()
}

async fn join(site: Site, request: HttpRequest, caller: Caller, Body(join): Body<Join>) -> Reply {
    let key = retry_secret(&request, KEY_HEADER)?;
    Json::of(&site.service.join(caller.session, join, key).await?).with_status(StatusCode::CREATED)
}

async fn info(site: Site, caller: Caller) -> Reply {
    Json::of(&SessionInfo::of(caller.session, &site.service.copy(&caller).await?.session)).ok()
}

async fn me(site: Site, caller: Caller) -> Reply {
    Json::of(&site.service.me(&caller).await?).ok()
}
