//! Every route, one file for each subject.

mod accept;
mod admin;
mod commands;
mod dice;
mod event_page;
mod health;
mod log;
mod presence;
mod qr;
mod sessions;
mod state;
mod web;
mod witnesses;

use actix_web::http::Method;
use actix_web::http::header::{ALLOW, HeaderValue};
use actix_web::web::{ServiceConfig, resource, to};
use actix_web::{ResponseError, guard};

pub use self::witnesses::is_awaited_answer;
use super::operation::Operation;
use super::reply::Reply;
use crate::api::Problem;

/// Routes are tried in this order, so commands come first.
pub fn all() -> Vec<Operation> {
    [
        commands::operations(),
        witnesses::operations(),
        sessions::operations(),
        log::operations(),
        state::operations(),
        presence::operations(),
        qr::operations(),
        crate::server::games::operations(),
        dice::operations(),
        health::operations(),
        admin::operations(),
        super::docs::operations(),
        web::operations(),
        event_page::operations(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub fn configure(config: &mut ServiceConfig) {
    let mut operations = all();
    while let Some(path) = operations.first().map(|operation| operation.path) {
        let (mut resource, mut allowed) = (resource(path), Vec::new());
        for Operation { method, route, .. } in operations.extract_if(.., |operation| operation.path == path) {
            allowed.push(method.to_string());
            let also = if method == Method::GET { Method::HEAD } else { method.clone() };
            resource = resource.route(route.guard(guard::Any(guard::Method(method)).or(guard::Method(also))));
        }
        let allowed = allowed.join(", ");
        config.service(resource.default_service(to(move || std::future::ready(wrong_method(&allowed)))));
    }
    config.default_service(to(|| async { Reply::Err(no_route()) }));
}

/// The browser client and the checker alone, which need no service.
pub fn configure_client_files(config: &mut ServiceConfig) {
    for Operation { path, route, .. } in web::operations() {
        config.route(path, route.guard(guard::Get()));
    }
}

pub fn no_route() -> Problem {
    Problem::new(404, "no_route", "there is no such route; /docs lists them")
}

fn wrong_method(allowed: &str) -> actix_web::HttpResponse {
    let mut response =
        Problem::new(405, "wrong_method", format!("this route takes {allowed}")).error_response();
    response.headers_mut().insert(ALLOW, HeaderValue::from_str(allowed).expect("methods are ASCII"));
    response
}
