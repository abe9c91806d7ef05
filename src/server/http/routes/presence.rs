//! Who is at a session now.

use actix_web::HttpResponse;

use crate::api::{Present, Visit, Whereabouts};
use crate::server::http::body::Body;
use crate::server::http::caller::Site;
use crate::server::http::operation::{Access, Operation};
use crate::server::http::reply::{Json, Reply};
use crate::server::service::Caller;

pub fn operations() -> Vec<Operation> {
    let list = Operation::get("/v1/sessions/{id}/presence", "get_presence", list)
        .about(
            "Who is here now\n\nA caller is present while they have an event feed open with `also=presence`. That \
             feed carries one message `visit`, and this document as `presence` after each change, twice a second at \
             most. Nothing is logged.",
        )
        .gives::<Present>();
    vec![
        Operation { messages: Some(schemars::SchemaGenerator::subschema_for::<Visit>), ..list },
        Operation::post("/v1/sessions/{id}/presence", "move_visitor", move_visitor)
            .about("Tell the others what you are looking at")
            .access(Access::Token)
            .takes::<Whereabouts>()
            .status(204),
    ]
}

async fn list(site: Site, caller: Caller) -> Reply {
    Json::of(&site.service.present(caller).await?).ok()
}

async fn move_visitor(site: Site, caller: Caller, Body(whereabouts): Body<Whereabouts>) -> Reply {
    site.service.move_visitor(caller, whereabouts).await?;
    Ok(HttpResponse::NoContent().finish())
}
